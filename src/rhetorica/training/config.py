"""The TOML file that describes a training run."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from rhetorica.corpora.corpus import Corpus
from rhetorica.corpora.download import gum_folder
from rhetorica.corpora.gum import DEFAULT_GUM_VERSION
from rhetorica.corpora.reading import open_corpus
from rhetorica.errors import InputError, first_line
from rhetorica.formats.source import open_source
from rhetorica.models.settings import (
    EncoderSettings,
    NotNegative,
    Positive,
    Settings,
    Share,
    SplitterSettings,
)

GUM = "gum"

Rate = Annotated[float, msgspec.Meta(ge=0)]


class DataSettings(Settings, frozen=True):
    corpus: str
    version: str | None = None
    dev_share: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.1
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


class TrainingConfig(Settings, frozen=True):
    data: DataSettings
    encoder: EncoderSettings = EncoderSettings()
    network: SplitterSettings = SplitterSettings()
    training: ScheduleSettings = ScheduleSettings()


def read_config(path: Path) -> TrainingConfig:
    """The configuration, with its folders taken as relative to the file."""
    try:
        config = msgspec.toml.decode(open_source(path).text(), type=TrainingConfig)
    except msgspec.DecodeError as error:
        problem = first_line(error).replace("`$.", "`")
        raise InputError(f"{path}: {problem}. docs/training.md lists every setting.") from error
    data, encoder = config.data, config.encoder
    if data.corpus != GUM:
        data = replace(data, corpus=str(path.parent / Path(data.corpus).expanduser()))
    if (folder := path.parent / Path(encoder.name).expanduser()).is_dir():
        encoder = replace(encoder, name=str(folder.resolve()))
    return replace(config, data=data, encoder=encoder)


def open_configured_corpus(settings: DataSettings, folder: Path | None = None) -> Corpus:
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
    return open_corpus(folder)
