"""What GUM's relations mean, each with an example. docs/rst.md shows the same."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Literal

import msgspec

_GUM_DEFINITIONS = Path(__file__).parent / "inventories" / "gum-definitions.toml"


class ExampleEdu(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """An EDU with no `role` interrupts the others, and is not a part of the relation."""

    text: str
    role: Literal["nucleus", "satellite"] | None = None


class RelationDefinition(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A relation's meaning, and the EDUs of an invented example in the order of the text."""

    definition: str
    example: tuple[ExampleEdu, ...]

    @property
    def nuclearity(self) -> str:
        """The example's: "NS", "SN" or "NN"."""
        return "".join(edu.role[0].upper() for edu in self.example if edu.role)


@cache
def gum_definitions() -> Mapping[str, RelationDefinition]:
    """The definitions of GUM's 32 relations by name, in the order of the inventory."""
    stored = _GUM_DEFINITIONS.read_bytes()
    return MappingProxyType(msgspec.toml.decode(stored, type=dict[str, RelationDefinition]))
