"""The settings that fix a network's shape. A saved model stores every one of them."""

from typing import Annotated, Literal

import msgspec

Precision = Literal["int8", "float32"]
Positive = Annotated[int, msgspec.Meta(gt=0)]
NotNegative = Annotated[int, msgspec.Meta(ge=0)]
Share = Annotated[float, msgspec.Meta(ge=0, lt=1)]


class Settings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key is an error, not a default."""


class EncoderName(Settings, frozen=True):
    name: str = "FacebookAI/roberta-base"
    revision: str | None = None


class EncoderSettings(EncoderName, frozen=True):
    """With `layers`, only that many are used, from the bottom up.

    Layers count from 1. Those below `first_tuned_layer`, and the embeddings, stay as they are, and
    so cost training half as much. With None for `unspaced_scripts`, training turns it on if a
    document is in such a script. With None for the last two, it turns them on for a new model.
    """

    window: Annotated[int, msgspec.Meta(ge=8)] = 384
    overlap: NotNegative = 48
    tuning: Literal["adapters", "full", "frozen"] = "adapters"
    adapter_rank: Positive = 16
    adapter_scale: Annotated[float, msgspec.Meta(gt=0)] = 2.0
    layers: Positive | None = None
    first_tuned_layer: Positive | None = None
    word_shapes: bool = False
    unspaced_scripts: bool | None = None
    bare_openings: bool | None = None
    joins_punctuation: bool | None = None

    def __post_init__(self) -> None:
        if self.tuning == "frozen" and (self.first_tuned_layer or self.word_shapes):
            raise ValueError("a frozen encoder takes neither `first_tuned_layer` nor `word_shapes`")
        if 2 * self.overlap > self.window:
            raise ValueError("`overlap` must be at most half of `window`")


def mixed_layers(count: int) -> range:
    """The layers, counted from 1, whose mean is the output of a frozen encoder.

    They are the upper half but the last, which serves the pretraining task.
    """
    first = count // 2 + 1
    return range(first, max(first + 1, count))
