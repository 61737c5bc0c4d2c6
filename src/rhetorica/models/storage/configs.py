"""What a training run's TOML file holds. An architecture adds its own settings, by a subclass.

Stored runs and studies are found by a hash of these, in their order. So a new setting's default is
UNSET, which keeps it out of the hash.
"""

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
    """`only_decided` holds unless it is false."""

    only_decided: bool | msgspec.UnsetType = msgspec.UNSET
    annotator: str | msgspec.UnsetType = msgspec.UNSET


class CorpusSettings(WhoseTrees, frozen=True):
    corpus: str
    version: str | None = None
    text_field: str | None = None
    dev_share: Annotated[float, msgspec.Meta(gt=0, lt=1)] = 0.1


class DataSettings(CorpusSettings, frozen=True):
    tokenized_share: Share = 0.3
    unparagraphed_share: Share = 0.3
    list_share: Share | msgspec.UnsetType = msgspec.UNSET
    transcript_share: Share | msgspec.UnsetType = msgspec.UNSET
    excerpts: NotNegative | msgspec.UnsetType = msgspec.UNSET
    detokenized_share: Annotated[float, msgspec.Meta(ge=0, le=1)] | msgspec.UnsetType = (
        msgspec.UNSET
    )


class TreebankSettings(CorpusSettings, frozen=True):
    """A further treebank. Without an `inventory`, its relations count as the first one's."""

    inventory: Annotated[str, msgspec.Meta(pattern=r"^[\w-]+$")] | None = None
    repeats: Positive = 1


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
    score_every: Positive | msgspec.UnsetType = msgspec.UNSET
    masked_share: Share | msgspec.UnsetType = msgspec.UNSET
    full_weight_edus: Positive | msgspec.UnsetType = msgspec.UNSET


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
    storage: StorageSettings | msgspec.UnsetType = msgspec.UNSET
    distillation: DistillationSettings | msgspec.UnsetType = msgspec.UNSET
    treebanks: tuple[TreebankSettings, ...] | msgspec.UnsetType = msgspec.UNSET

    def with_models(self, rename: Rename) -> Self:
        if not self.distillation:
            return super().with_models(rename)
        renamed = replace(
            self.distillation, teachers=tuple(map(rename, self.distillation.teachers))
        )
        return replace(super().with_models(rename), distillation=renamed)
