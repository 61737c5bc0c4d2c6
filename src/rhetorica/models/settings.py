"""The settings that fix a network's shape. A saved model stores every one of them."""

from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

Precision = Literal["int8", "float32"]
Positive = Annotated[int, msgspec.Meta(gt=0)]
NotNegative = Annotated[int, msgspec.Meta(ge=0)]
Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, not a default."""


class EncoderSettings(Settings, frozen=True):
    name: str = "FacebookAI/roberta-base"
    revision: str | None = None
    window: Annotated[int, msgspec.Meta(ge=8)] = 384
    overlap: NotNegative = 48
    tuning: Literal["adapters", "full", "frozen"] = "adapters"
    adapter_rank: Positive = 16
    adapter_scale: Annotated[float, msgspec.Meta(gt=0)] = 2.0

    def __post_init__(self) -> None:
        if 2 * self.overlap > self.window:
            raise ValueError("`overlap` must be at most half of `window`")


class SplitterSettings(Settings, frozen=True):
    edu_size: Annotated[int, msgspec.Meta(gt=0, multiple_of=2)] = 512
    split_size: Positive = 256
    label_size: Positive = 512
    dropout: Share = 0.25
    label_smoothing: Share = 0.05
    segmentation_weight: Annotated[float, msgspec.Meta(ge=0)] = 5.0


class SecondHeadSettings(Settings, frozen=True):
    """Further tree heads, on the mean of the encoder's `layers`, which count from 1."""

    layers: Annotated[tuple[Positive, ...], msgspec.Meta(min_length=1)] = (4, 5, 6)
    edu_size: Annotated[int, msgspec.Meta(gt=0, multiple_of=2)] = 256
    split_size: Positive = 128
    label_size: Positive = 256

    def beside(self, first: SplitterSettings) -> SplitterSettings:
        return replace(
            first, edu_size=self.edu_size, split_size=self.split_size, label_size=self.label_size
        )
