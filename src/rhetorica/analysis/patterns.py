"""Pairs of relations that lie one inside the other, or follow one another."""

from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from rhetorica.tree.binary import Split, splits_of
from rhetorica.tree.document import Document
from rhetorica.tree.node import roots_of
from rhetorica.tree.relations import is_same_unit


class Pattern(NamedTuple):
    """`first` makes up one part of `second`, or its parts meet one EDU before those of `second`."""

    first: str
    way: Literal["inside", "then"]
    second: str

    @property
    def title(self) -> str:
        return " ".join(self)


# Every document of a corpus counts the same few hundred.
_shared = cache(Pattern)


def patterns_in(document: Document) -> Iterator[tuple[Pattern, Split, Split]]:
    """With the nodes of its first and its second relation. Same-unit relates nothing."""
    roots = roots_of(document.tree) if document.tree else ()
    splits = [s for root in roots for s in splits_of(root) if not is_same_unit(s.relation)]
    by_span = {(split.first, split.last): split for split in splits}
    by_middle = {split.middle: split for split in splits}
    for split in splits:
        name = split.relation.lower()
        for part in (split.first, split.middle), (split.middle + 1, split.last):
            if (inner := by_span.get(part)) and not _are_one_list(inner, split):
                yield _shared(inner.relation.lower(), "inside", name), inner, split
        if following := by_middle.get(split.middle + 1):
            yield _shared(name, "then", following.relation.lower()), split, following


def _are_one_list(inner: Split, outer: Split) -> bool:
    return inner.nuclearity == outer.nuclearity == "NN" and inner.relation == outer.relation
