"""The TOML file that describes a training run."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, TypeVar

import msgspec
from msgspec.structs import replace

from rhetorica.corpora.corpus import Corpus
from rhetorica.corpora.download import gum_folder
from rhetorica.corpora.folder import ReadOptions
from rhetorica.corpora.gum import DEFAULT_GUM_VERSION
from rhetorica.corpora.reading import open_corpus
from rhetorica.errors import InputError, first_line
from rhetorica.formats.source import open_source
from rhetorica.models.networks import BottomUpSettings, HintKind, TaggerSettings, TopDownSettings
from rhetorica.models.settings import (
    EncoderSettings,
    NotNegative,
    Positive,
    SecondHeadSettings,
    Settings,
    Share,
    SplitterSettings,
)
from rhetorica.models.summariser import FrozenEncoderSettings, SummariserSettings
from rhetorica.paths import given_path

GUM = "gum"

Rate = Annotated[float, msgspec.Meta(ge=0)]
_Read = TypeVar("_Read")


class CorpusSettings(Settings, frozen=True):
    corpus: str
    version: str | None = None
    text_field: str | None = None
    dev_share: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.1


class DataSettings(CorpusSettings, frozen=True):
    tokenized_share: Share = 0.3
    unparagraphed_share: Share = 0.3


class ScheduleSettings(Settings, frozen=True):
    seed: NotNegative = 1
    epochs: Positive = 10
    adapter_learning_rate: Rate = 5e-4
    head_learning_rate: Rate = 1e-3
    weight_decay: Rate = 0.01
    warmup_steps: NotNegative = 60
    max_gradient_norm: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    precision: Literal["auto", "float32", "bfloat16"] = "auto"


class NetworkSchedule(ScheduleSettings, frozen=True):
    encoder_learning_rate: Rate = 2e-5
    keep: Literal["best", "last"] = "best"


class TrainingConfig(Settings, frozen=True):
    data: DataSettings
    encoder: EncoderSettings = EncoderSettings()
    network: SplitterSettings = SplitterSettings()
    training: NetworkSchedule = NetworkSchedule()
    # Unset and not None, which keeps it out of the hashes of runs that were made without it.
    start_from: str | msgspec.UnsetType = msgspec.UNSET
    second_heads: SecondHeadSettings | msgspec.UnsetType = msgspec.UNSET

    def __post_init__(self) -> None:
        if self.second_heads and not self.start_from:
            raise ValueError("`second_heads` are added to a trained model, named by `start_from`")


class Stacking(Settings, frozen=True):
    model: str
    hints: HintKind = "labels"


class BottomUpConfig(Settings, frozen=True):
    data: DataSettings
    encoder: EncoderSettings = EncoderSettings()
    network: BottomUpSettings = BottomUpSettings()
    training: NetworkSchedule = NetworkSchedule()
    stacking: Stacking | None = None


class TopDownConfig(Settings, frozen=True):
    data: DataSettings
    encoder: EncoderSettings = EncoderSettings()
    network: TopDownSettings = TopDownSettings()
    training: NetworkSchedule = NetworkSchedule()


class TaggerConfig(Settings, frozen=True):
    data: DataSettings
    encoder: EncoderSettings = EncoderSettings()
    network: TaggerSettings = TaggerSettings()
    training: NetworkSchedule = NetworkSchedule()


class SvmSettings(Settings, frozen=True):
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 1
    syntax: bool = True
    cost: Annotated[float, msgspec.Meta(gt=0)] = 1.0
    tolerance: Annotated[float, msgspec.Meta(gt=0)] = 1e-7
    action_features: Positive = 330_000
    relation_features: Positive = 300_000


class TwoStageConfig(Settings, frozen=True):
    data: CorpusSettings
    training: SvmSettings = SvmSettings()


class SummaryDataSettings(CorpusSettings, frozen=True):
    summary_field: str = "summary"
    summary_edus: Positive = 6


class SummariserSchedule(ScheduleSettings, frozen=True):
    epochs: Positive = 4
    # The peak of the original's schedule. A post-norm transformer diverges at much more.
    head_learning_rate: Rate = 4e-5


class SummariserConfig(Settings, frozen=True):
    data: SummaryDataSettings
    encoder: FrozenEncoderSettings = FrozenEncoderSettings()
    network: SummariserSettings = SummariserSettings()
    training: SummariserSchedule = SummariserSchedule()


NetworkConfig = TrainingConfig | BottomUpConfig | TopDownConfig | TaggerConfig
Config = NetworkConfig | TwoStageConfig | SummariserConfig
NETWORKS: dict[str, type[NetworkConfig]] = {
    "splitter": TrainingConfig,
    "bottom-up": BottomUpConfig,
    "top-down": TopDownConfig,
    "tagger": TaggerConfig,
}
_ARCHITECTURES: dict[str, type[Config]] = {
    **NETWORKS,
    "two-stage": TwoStageConfig,
    "summariser": SummariserConfig,
}


def read_config(path: Path) -> Config:
    """The configuration, with its folders taken as relative to the file."""
    config = read_toml(path, "architecture", _ARCHITECTURES, "docs/training.md")
    data = replace(config.data, corpus=corpus_beside(path, config.data.corpus))
    if isinstance(config, TwoStageConfig):
        return replace(config, data=data)
    if isinstance(config, BottomUpConfig) and config.stacking:
        stacking = replace(config.stacking, model=folder_or_name(path, config.stacking.model))
        config = replace(config, stacking=stacking)
    if isinstance(config, TrainingConfig) and config.start_from:
        config = replace(config, start_from=folder_or_name(path, config.start_from))
    encoder = replace(config.encoder, name=folder_or_name(path, config.encoder.name))
    return replace(config, data=data, encoder=encoder)


def read_toml(path: Path, key: str, kinds: Mapping[str, type[_Read]], manual: str) -> _Read:
    text = open_source(path).text()
    try:
        return of_kind(msgspec.toml.decode(text), key, kinds)
    except InputError as error:
        raise InputError(f"{path}: {error}.") from None
    except msgspec.DecodeError as error:
        problem = first_line(error).replace("`$.", "`")
        raise InputError(f"{path}: {problem}. {manual} lists every setting.") from error


def of_kind(fields: Mapping[str, object], key: str, kinds: Mapping[str, type[_Read]]) -> _Read:
    """The settings of the kind that `key` names, or else of the first kind."""
    if (kind := str(fields.get(key, next(iter(kinds))))) not in kinds:
        raise InputError(f"unknown {key} {kind!r}. Use one of: {', '.join(kinds)}")
    return msgspec.convert({name: v for name, v in fields.items() if name != key}, kinds[kind])


def corpus_beside(path: Path, name: str) -> str:
    return name if name == GUM else str(given_path(name, path.parent))


def folder_or_name(path: Path, name: str) -> str:
    """The full path of a folder, if there is one of this name as seen from the file."""
    folder = given_path(name, path.parent)
    return str(folder.resolve()) if folder.is_dir() else name


def open_configured_corpus(settings: CorpusSettings, folder: Path | None = None) -> Corpus:
    """The corpus in `folder` or, without one, the corpus that the settings name."""
    if folder is None and settings.corpus == GUM:
        folder = gum_folder(settings.version or DEFAULT_GUM_VERSION)
        if not folder.is_dir():
            raise InputError(
                f"GUM {folder.name} has not been downloaded. Run `rhetorica data get gum --version "
                f"{folder.name}`, or give a copy's folder with --data."
            )
    folder = folder or Path(settings.corpus)
    if not folder.exists():
        raise InputError(f"the corpus {folder} does not exist. Give a folder of trees.")
    return open_corpus(folder, ReadOptions(text_field=settings.text_field))
