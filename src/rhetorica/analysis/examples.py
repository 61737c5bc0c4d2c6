"""Examples of each measure in each group of documents, kept while the documents stream past."""

from bisect import insort
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

from rhetorica.analysis.instances import (
    Instance,
    Rank,
    Shapes,
    instance_of,
    instance_of_pair,
    rank_of,
    rank_of_pair,
)
from rhetorica.analysis.links import Link, links_of
from rhetorica.analysis.measures import Measure, Tally
from rhetorica.analysis.patterns import Pattern, patterns_in
from rhetorica.tree.document import Document

_SHOWN = 3
# Some documents are left out of a comparison only once all have been read.
_CANDIDATES = 10
# There are thousands of patterns.
_CANDIDATES_OF_A_PATTERN = 4
# Enough that some lie near their group's mean, which is not known until then either.
_CANDIDATES_OF_A_SHAPE = 30

_Topic = str | Pattern | tuple[str, bool | None]
"""A shape's column, a pattern, or a relation and whether it has a marker, if that is known."""


class Example(NamedTuple):
    """`number` tells its document from others of that name.

    That of a relation has a `rank`, and that of a shape its document's `value`.
    """

    instance: Instance
    number: int
    document: str
    language: str | None
    is_right_to_left: bool
    is_masked: bool
    group: str = ""
    rank: Rank = (False, False, 0, 0)
    value: float | None = None


class Examples:
    def __init__(self) -> None:
        self._kept: dict[tuple[Hashable, _Topic], list[Example]] = defaultdict(list)

    def add(
        self, document: Document, tally: Tally, number: int, kind: Hashable, is_right_to_left: bool
    ) -> None:
        """Documents of one `kind` will be in one group, whose name is not known yet."""
        origin = number, document.id, tally.language, is_right_to_left, tally.is_masked
        # Masked texts must not crowd out those that can be read.
        kind = kind, tally.is_masked
        links = links_of(document)
        for topic, (rank, quote) in _clearest(document, tally, links).items():
            kept = self._kept[kind, topic]
            most = _CANDIDATES_OF_A_PATTERN if isinstance(topic, Pattern) else _CANDIDATES
            if len(kept) < most or rank < kept[-1].rank:
                example = Example(quote(), *origin, rank=rank)
                insort(kept, example, key=lambda each: each.rank)
                del kept[most:]
        shapes = Shapes(document, links)
        for column, value in tally.shape.items():
            kept = self._kept[kind, column]
            is_wanted = len(kept) < _CANDIDATES_OF_A_SHAPE
            if is_wanted and value is not None and (instance := shapes.instance(column, value)):
                kept.append(Example(instance, *origin, value=value))

    def grouped(self, groups: Mapping[int, str]) -> "Examples":
        """Those of the documents that have a group, by their numbers."""
        found = Examples()
        for (_, topic), examples in self._kept.items():
            for example in examples:
                if group := groups.get(example.number):
                    found._kept[group, topic].append(example._replace(group=group))
        return found

    def of(
        self, measure: Measure, groups: Sequence[str], mean: float, is_higher: bool
    ) -> list[Example]:
        """For the side of a difference that these groups make up, and which has this `mean`."""

        def candidates(*markings: bool | None) -> list[Example]:
            keys = product(groups, product(measure.relations, markings))
            return sorted((e for key in keys for e in self._kept[key]), key=lambda e: e.rank)

        if measure.pattern:
            found = [e for group in groups for e in self._kept[group, measure.pattern]]
            return _varied(sorted(found, key=lambda e: e.rank), _SHOWN)
        if measure.kind == "shape":
            found = [e for group in groups for e in self._kept[group, measure.column]]
            return _varied(sorted(found, key=lambda e: abs((e.value or 0) - mean)), _SHOWN)
        if measure.kind == "marked":
            # The side that marks less also shows how it does without.
            marked = _varied(candidates(True), _SHOWN if is_higher else 1)
            return marked + _varied(candidates(False), 0 if is_higher else _SHOWN - len(marked))
        return _varied(candidates(True, False, None), _SHOWN)


def _clearest(
    document: Document, tally: Tally, links: Sequence[Link]
) -> dict[_Topic, tuple[Rank, Callable[[], Instance]]]:
    found: list[tuple[_Topic, Rank, Callable[[], Instance]]] = [
        (
            (link.relation.lower(), None if tally.marked is None else bool(link.markers)),
            rank_of(document, link),
            partial(instance_of, document, link),
        )
        for link in links
    ]
    by_boundary = {link.boundary: link for link in links}
    for pattern, *pair in patterns_in(document) if tally.patterns else ():
        rank = rank_of_pair(document, by_boundary, *pair)
        found.append((pattern, rank, partial(instance_of_pair, document, *pair)))
    ranked = sorted(found, key=lambda each: each[1])
    return {topic: (rank, quote) for topic, rank, quote in reversed(ranked)}


def _varied(examples: Sequence[Example], most: int) -> list[Example]:
    """The first ones, from as many groups and documents as can be. Masked text is a last resort."""
    waiting = [example for example in examples if not example.is_masked] or list(examples)
    chosen: list[Example] = []
    while waiting and len(chosen) < most:
        groups, documents = {e.group for e in chosen}, {e.number for e in chosen}
        chosen.append(min(waiting, key=lambda e: (e.number in documents, e.group in groups)))
        waiting.remove(chosen[-1])
    return chosen
