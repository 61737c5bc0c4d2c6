"""The clearest instances of each relation in each group of documents."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from rhetorica.analysis.links import Link, Side, links_of
from rhetorica.formats.lines import one_line
from rhetorica.tree.document import Document

_KEPT = 3
_QUICK_TO_READ = 300  # Characters.
_LONGEST_SIDE = 240


class Example(NamedTuple):
    """Its two parts are in the order of the text, as `nuclearity` has them."""

    rank: tuple[bool, float, int]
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
        self._best: dict[tuple[str, str], list[Example]] = defaultdict(list)

    def add(self, document: Document, group: str) -> None:
        ranked = [(_rank(document, link), link) for link in links_of(document)]
        ranked.sort(key=lambda pair: pair[0], reverse=True)
        for relation, (rank, link) in {p[1].relation.lower(): p for p in ranked}.items():
            parts = (_text(document, side) for side in sorted((link.nucleus, link.satellite)))
            first, second = parts
            example = Example(
                rank, document.id, group, relation, link.nuclearity, first, second, link.confidence
            )
            self._best[group, relation] = _best_of([*self._best[group, relation], example])

    def of(self, groups: Iterable[str], relations: Collection[str]) -> list[Example]:
        found = (e for group in groups for name in relations for e in self._best[group, name])
        return _best_of(found)


def _best_of(examples: Iterable[Example]) -> list[Example]:
    return sorted(examples, key=lambda example: example.rank)[:_KEPT]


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
