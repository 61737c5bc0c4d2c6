"""Telling whether two sets of trees name their relations by one scheme."""

from collections.abc import Callable, Collection, Iterable
from functools import cache
from typing import NamedTuple

from rhetorica.tree.binary import FOREST_RELATION
from rhetorica.tree.document import Document
from rhetorica.tree.pins import UNDECIDED
from rhetorica.tree.relations import built_in_map, inventory, relations_of, without_suffixes

# Fewer names may be all different by chance.
_FEWEST_NAMES = 5
_MOSTLY = 0.85


class Scheme(NamedTuple):
    """The `names` of some trees' relations. If it `is_whole`, they could have had no others."""

    names: frozenset[str]
    is_whole: bool

    @classmethod
    def of(cls, documents: Iterable[Document], label: Callable[[str], str] = str.lower) -> "Scheme":
        used: set[str] = set()
        offered: set[str] = set()
        for document in documents:
            used.update(map(str.lower, relations_of(document)))
            offered.update(kind.name.lower() for kind in document.relation_types)
        used -= {UNDECIDED, FOREST_RELATION}
        if used <= _names_in("gum") and not used <= _names_in("rstdt"):
            offered |= _names_in("gum")
        names = (used | offered) - {UNDECIDED, FOREST_RELATION}
        return cls(frozenset(map(label, names)), names > used)

    def differs_from(self, other: "Scheme", mapped: Collection[str] = ()) -> bool:
        """`mapped` are the names that a user's relation map gives."""
        for known in (*_known_schemes(), mapped):
            if self._lies_in(known) and other._lies_in(known):
                return False
        fewer, shared = min(len(self.names), len(other.names)), len(self.names & other.names)
        if self.is_whole or other.is_whole:
            # Unrelated schemes have up to half of their names in common, such as "elaboration".
            return fewer > 0 and 2 * shared <= fewer
        return fewer >= _FEWEST_NAMES and 3 * shared < fewer

    def _lies_in(self, known: Collection[str]) -> bool:
        found = sum(name in known or without_suffixes(name) in known for name in self.names)
        return found >= _MOSTLY * len(self.names)


@cache
def _names_in(table: str) -> frozenset[str]:
    return frozenset(row["relation"] for row in inventory(table))


@cache
def _known_schemes() -> list[frozenset[str]]:
    classes = (built_in_map(f"{table}-classes").targets.values() for table in ("gum", "rstdt"))
    return [
        *map(_names_in, ("gum", "gum7", "rstdt")),
        *(frozenset(map(str.lower, names)) for names in classes),
    ]
