"""What decides an attention matrix, apart from the text."""

import re
from typing import Annotated, Literal, NamedTuple

import msgspec

from rhetorica.errors import InputError
from rhetorica.models.settings import NotNegative, Positive, Settings

DEFAULT_STRIDE = 64


class AttentionSettings(Settings, frozen=True):
    """`encoder` is a name on the hub, a folder, or a Rhetorica model, whose adapters then count.

    With `random_seed`, the encoder's weights are drawn anew. `window` counts the two marks that a
    `wrapped` window has around its text.
    """

    encoder: str
    revision: str | None = None
    random_seed: NotNegative | None = None
    window: Annotated[int, msgspec.Meta(ge=4)] | None = None
    stride: Positive = DEFAULT_STRIDE
    wrapped: bool = True
    precision: Literal["float32", "bfloat16"] = "float32"


class Head(NamedTuple):
    """An attention head. Both numbers count from 1."""

    layer: int
    number: int

    @classmethod
    def named(cls, name: str) -> "Head":
        match = re.fullmatch(r"([0-9]{1,4})\.([0-9]{1,4})", name.strip())
        if not match or not int(match[1]) or not int(match[2]):
            raise InputError(
                f"{name!r} is not a head. Write LAYER.HEAD, counting both from 1, as in 9.8."
            )
        return cls(int(match[1]), int(match[2]))

    def __str__(self) -> str:
        return f"{self.layer}.{self.number}"
