"""What a training run's TOML file holds. An architecture adds its own settings, by a subclass."""

from collections.abc import Callable
from typing import Annotated, Literal, Self

import msgspec
from msgspec.structs import replace

from rhetorica.models.storage.settings import (
    EncoderName,
    EncoderSettings,
    NotNegative,
    Positive,
    Settings,
    Share,
)

Rate = Annotated[float, msgspec.Meta(ge=0)]
HintKind = Literal["labels", "graph"]
Rename = Callable[[str], str]


class WhoseTrees(Settings, frozen=True, kw_only=True):
    only_decided: bool = True
    annotator: str | None = None


class CorpusSettings(WhoseTrees, frozen=True):
    corpus: str
    version: str | None = None
    text_field: str | None = None
    dev_share: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.1


class DataSettings(CorpusSettings, frozen=True):
    """With None for `detokenized_share`, each document's script decides."""

    tokenized_share: Share = 0.3
    unparagraphed_share: Share = 0.3
    list_share: Share = 0.0
    transcript_share: Share = 0.0
    excerpts: NotNegative = 0
    detokenized_share: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None


class TreebankSettings(CorpusSettings, frozen=True, kw_only=True):
    """A further treebank. Without an `inventory`, its relations count as the first one's.

    With None for `only_decided`, the first one's holds.
    """

    inventory: Annotated[str, msgspec.Meta(pattern=r"^[\w-]+$")] | None = None
    repeats: Positive = 1
    only_decided: bool | None = None  # type: ignore[assignment]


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
    score_every: Positive = 1
    masked_share: Share = 0.0
    full_weight_edus: Positive | None = None


class StorageSettings(Settings, frozen=True):
    bits: Literal[8, 16] = 16
    own_encoder: bool = False


class DistillationSettings(Settings, frozen=True):
    """The models whose mean scores for the unlabelled `texts` are learnt beside the treebank."""

    teachers: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    texts: str
    weights: tuple[Annotated[float, msgspec.Meta(gt=0, le=1e6)], ...] = ()
    text_field: str | None = None
    text_share: Annotated[float, msgspec.Meta(gt=0, le=1)] = 1.0
    treebank_repeats: NotNegative = 1

    def __post_init__(self) -> None:
        if self.weights and len(self.weights) != len(self.teachers):
            raise ValueError("`weights` needs one number for each of the `teachers`")


class Stacking(Settings, frozen=True):
    """The model whose predictions are hints for the one that is trained."""

    model: str
    hints: HintKind = "labels"


class Config(Settings, frozen=True):
    data: CorpusSettings

    def with_models(self, rename: Rename) -> Self:
        """The same, with each name or folder of an encoder or a model passed through `rename`."""
        return self


class EncoderConfig(Config, frozen=True):
    encoder: EncoderName = EncoderName()

    def with_models(self, rename: Rename) -> Self:
        return replace(self, encoder=replace(self.encoder, name=rename(self.encoder.name)))


class NetworkConfig(EncoderConfig, frozen=True):
    """That of a network which learns from trees, and reads a whole text through its encoder."""

    data: DataSettings
    encoder: EncoderSettings = EncoderSettings()
    network: Settings = Settings()
    training: NetworkSchedule = NetworkSchedule()
    storage: StorageSettings = StorageSettings()
    distillation: DistillationSettings | None = None
    treebanks: tuple[TreebankSettings, ...] = ()

    def with_models(self, rename: Rename) -> Self:
        if not self.distillation:
            return super().with_models(rename)
        renamed = replace(
            self.distillation, teachers=tuple(map(rename, self.distillation.teachers))
        )
        return replace(super().with_models(rename), distillation=renamed)
