"""The clearest instances of each relation in each group of documents."""

from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Mapping
from itertools import product
from typing import NamedTuple

from rhetorica.analysis.links import Link, Side, links_of
from rhetorica.formats.lines import one_line
from rhetorica.tree.document import Document

_KEPT = 3
# Some documents are left out of a comparison only once all have been read.
_CANDIDATES = 10
_QUICK_TO_READ = 300  # Characters.
_LONGEST_SIDE = 240


class Example(NamedTuple):
    """Its two parts are in the order of the text, as `nuclearity` has them.

    `number` tells its document from others of that name.
    """

    rank: tuple[bool, float, int]
    number: int
    document: str
    group: str
    relation: str
    nuclearity: str
    first: str
    second: str
    confidence: float | None


class Examples:
    """Short ones come first, and of those the surest. No document gives two of a relation."""

    def __init__(self) -> None:
        self._best: dict[tuple[Hashable, str, bool], list[Example]] = defaultdict(list)

    def add(self, document: Document, number: int, kind: Hashable) -> None:
        """Documents of one `kind` will be in one group, whose name is not known yet."""
        ranked = [(_rank(document, link), link) for link in links_of(document)]
        ranked.sort(key=lambda pair: pair[0], reverse=True)
        best = {(link.relation.lower(), bool(link.markers)): (rank, link) for rank, link in ranked}
        for (relation, marked), (rank, link) in best.items():
            parts = (_text(document, side) for side in sorted((link.nucleus, link.satellite)))
            first, second = parts
            rest = relation, link.nuclearity, first, second, link.confidence
            key, example = (kind, relation, marked), Example(rank, number, document.id, "", *rest)
            self._best[key] = _best_of([*self._best[key], example], _CANDIDATES)

    def grouped(self, groups: Mapping[int, str]) -> "Examples":
        """Those of the documents that have a group, by their numbers."""
        found = Examples()
        for (_, relation, marked), examples in self._best.items():
            for example in examples:
                if group := groups.get(example.number):
                    found._best[group, relation, marked].append(example._replace(group=group))
        return found

    def of(
        self, groups: Iterable[str], relations: Collection[str], marked: bool | None = None
    ) -> list[Example]:
        """With or without a discourse marker, if `marked` says so."""
        keys = product(groups, relations, (False, True) if marked is None else (marked,))
        found = sorted((e for key in keys for e in self._best[key]), key=lambda e: e.rank)
        return _best_of({(e.number, e.relation): e for e in reversed(found)}.values())


def _best_of(examples: Iterable[Example], most: int = _KEPT) -> list[Example]:
    return sorted(examples, key=lambda example: example.rank)[:most]


def _rank(document: Document, link: Link) -> tuple[bool, float, int]:
    sides = link.nucleus, link.satellite
    size = sum(document.edus[side.last].end - document.edus[side.first].start for side in sides)
    # Without confidence, one of middling length is likelier to be a whole thought.
    return size > _QUICK_TO_READ, -(link.confidence or 0), abs(size - _QUICK_TO_READ // 3)


def _text(document: Document, side: Side) -> str:
    start, end = document.edus[side.first].start, document.edus[side.last].end
    if end - start <= _LONGEST_SIDE + 20:
        return one_line(document.text[start:end])
    half = _LONGEST_SIDE // 2
    opening, closing = document.text[start : start + half], document.text[end - half : end]
    return one_line(f"{opening.rsplit(maxsplit=1)[0]} […] {closing.split(maxsplit=1)[-1]}")
