"""The settings that fix a network's shape. A saved model stores every one of them."""

from typing import Annotated, Literal

import msgspec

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
