"""Parseval over constituents, in its two variants (Morey et al. 2017)."""

from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from rhetorica.analysis.scoring.counts import Counts
from rhetorica.tree.binary import binarize, splits_of
from rhetorica.tree.node import SPAN, Node

Variant = Literal["original", "rst-parseval"]


class Constituent(NamedTuple):
    extent: tuple[int, int]
    nuclearity: str
    relation: str


_MUST_MATCH = {
    "span": attrgetter("extent"),
    "nuclearity": attrgetter("extent", "nuclearity"),
    "relation": attrgetter("extent", "relation"),
    "full": attrgetter("extent", "nuclearity", "relation"),
}


def original_constituents(
    tree: Node, bounds: Sequence[int], label: Callable[[str], str]
) -> list[Constituent]:
    """One for each inner node of the binarised tree: the root counts and leaves do not."""
    return [
        Constituent((bounds[s.first], bounds[s.last + 1]), s.nuclearity, label(s.relation))
        for s in splits_of(tree)
    ]


def rst_constituents(
    tree: Node, bounds: Sequence[int], label: Callable[[str], str]
) -> list[Constituent]:
    """Marcu's: one for each node but the root, leaves too, with its own role and relation."""
    return [
        Constituent(
            (bounds[node.first], bounds[node.last + 1]),
            node.role,
            SPAN if node.relation == SPAN else label(node.relation),
        )
        for node in binarize(tree).walk()
        if node.relation
    ]


CONSTITUENTS = {"original": original_constituents, "rst-parseval": rst_constituents}


def parseval(gold: Sequence[Constituent], predicted: Sequence[Constituent]) -> dict[str, Counts]:
    return {
        name: Counts.of(map(key, gold), map(key, predicted)) for name, key in _MUST_MATCH.items()
    }
