"""What decides an attention matrix, apart from the text."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

import msgspec

from rhetorica.errors import InputError
from rhetorica.models.storage.settings import Positive, Settings

DEFAULT_STRIDE = 64
WHOLE_LAYER = 0


class AttentionSettings(Settings, frozen=True):
    """`encoder` is a name on the hub, a folder, or a Rhetorica model, whose adapters then count.

    With `random_seed`, the encoder's weights are drawn anew. `window` counts the two marks that a
    `wrapped` window has around its text.
    """

    encoder: str
    revision: str | None = None
    random_seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] | None = None
    window: Annotated[int, msgspec.Meta(ge=4)] | None = None
    stride: Positive = DEFAULT_STRIDE
    wrapped: bool = True
    precision: Literal["float32", "bfloat16"] = "float32"


class Head(NamedTuple):
    """An attention head. Both numbers count from 1, and `WHOLE_LAYER` stands for every head."""

    layer: int
    number: int

    @classmethod
    def named(cls, name: str) -> "Head":
        # Reports, like the paper, write L9H8.
        dotted = re.sub(r"^L(\d+)H", r"\1.", name.strip(), flags=re.IGNORECASE)
        match = re.fullmatch(r"0*([1-9][0-9]{0,3})\.(?:0*([1-9][0-9]{0,3})|all)", dotted)
        if not match:
            raise InputError(
                f"{name!r} is not a head. Write LAYER.HEAD, counting both from 1, as in 9.8."
            )
        return cls(int(match[1]), int(match[2] or WHOLE_LAYER))

    def members(self, heads_per_layer: int) -> list["Head"]:
        numbers = range(1, heads_per_layer + 1) if self.number == WHOLE_LAYER else [self.number]
        return [Head(self.layer, number) for number in numbers]

    def __str__(self) -> str:
        return f"{self.layer}.{self.number or 'all'}"


def heads_named(names: str | Iterable[str]) -> tuple[Head, ...]:
    """Each name may hold several heads, with commas between."""
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if not all(isinstance(name, str) for name in listed):
        raise TypeError('name heads by strings, such as "9.10", which as a number would be 9.1.')
    return tuple(map(Head.named, ",".join(listed).split(",")))
