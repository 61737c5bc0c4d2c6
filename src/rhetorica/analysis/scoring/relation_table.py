"""Agreement on relations by the method of Iruskieta et al. (2015), as RST-Tace computes it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple

from rhetorica.analysis.scoring.assignment import best_pairs
from rhetorica.tree.node import EduRange, Node
from rhetorica.tree.pins import is_undecided

DIMENSIONS = "nuclearity", "relation", "constituent", "attachment"
MATCHES = "same centre", "same parts", "parts swapped", "shared nucleus"

_Extent = tuple[int, int]


class Entry(NamedTuple):
    """A satellite with its nucleus, or a nucleus with all that follow it.

    Its extents are on a scale that both annotations share, and `edus` has the first two as EDUs.
    """

    nuclearity: str
    relation: str
    constituent: _Extent
    attachment: _Extent
    centres: tuple[_Extent, ...]
    edus: tuple[EduRange, EduRange]

    @property
    def is_multinuclear(self) -> bool:
        return self.nuclearity == "NN"


class Item(NamedTuple):
    """Two matched entries, or one that has no match."""

    first: Entry | None
    second: Entry | None
    match: str | None


class Agreement(NamedTuple):
    """`kappa` is None where chance alone would agree on everything."""

    ratio: float | None
    kappa: float | None


def entries_of(tree: Node, bounds: Sequence[int]) -> list[Entry]:
    def extent(span: EduRange) -> _Extent:
        return bounds[span[0]], bounds[span[1] + 1]

    entries = [
        Entry(
            pattern,
            name.lower(),
            extent(own),
            extent(other),
            tuple(map(extent, centres)),
            (own, other),
        )
        for node in tree.walk()
        if node.children and not (node.is_forest or is_undecided(node))
        for pattern, name, own, other, centres in _relations_in(node)
    ]
    return sorted(entries, key=lambda e: (e.is_multinuclear, e.centres[0][0], e.centres[-1][1]))


def _relations_in(node: Node) -> Iterator[tuple[str, str, EduRange, EduRange, list[EduRange]]]:
    parts = node.children
    if node.is_multinuclear:
        centres = list(map(_centre, parts))
        for number, part in enumerate(parts[:-1]):
            rest = part.last + 1, node.last
            yield "NN", str(part.relation), (part.first, part.last), rest, centres[number:]
        return
    # Several satellites join their nucleus in the order of the binary tree.
    place = node.nuclearity.index("N")
    first, last = parts[place].first, parts[place].last
    for part in (*parts[place + 1 :], *parts[:place][::-1]):
        pattern = "SN" if part.first < first else "NS"
        yield pattern, str(part.relation), (part.first, part.last), (first, last), [_centre(part)]
        first, last = min(first, part.first), max(last, part.last)


def _centre(node: Node) -> EduRange:
    """Its nucleus if it has just one. That goes down one level, and not to the head."""
    inner = node.children[node.nuclearity.index("N")] if "S" in node.nuclearity else node
    return inner.first, inner.last


def matched(first: Sequence[Entry], second: Sequence[Entry]) -> list[Item]:
    """The closest one-to-one matching. The names of relations play no part."""
    near: dict[Hashable, list[int]] = defaultdict(list)
    for column, entry in enumerate(second):
        for key in _keys(entry):
            near[key].append(column)
    gains = {
        (row, column): gain
        for row, entry in enumerate(first)
        for column in {column for key in _keys(entry) for column in near[key]}
        if (gain := len(MATCHES) - _distance(entry, second[column]))
    }
    pairs = best_pairs(gains)
    items = [
        Item(entry, second[pairs[row]], MATCHES[-gains[row, pairs[row]]])
        if row in pairs
        else Item(entry, None, None)
        for row, entry in enumerate(first)
    ]
    taken = set(pairs.values())
    return items + [Item(None, entry, None) for n, entry in enumerate(second) if n not in taken]


def _keys(entry: Entry) -> list[Hashable]:
    """Two entries that share none of these cannot match."""
    return [frozenset((entry.constituent, entry.attachment)), *entry.centres]


def _distance(one: Entry, other: Entry) -> int:
    """An index into `MATCHES`, or the one past it."""
    is_multinuclear = one.is_multinuclear or other.is_multinuclear
    holds = (
        one.centres == other.centres,
        (one.constituent, one.attachment) == (other.constituent, other.attachment),
        (one.constituent, one.attachment) == (other.attachment, other.constituent),
        is_multinuclear and not set(one.centres).isdisjoint(other.centres),
        True,
    )
    return holds.index(True)


def agreement_on(dimension: str, items: Sequence[Item]) -> Agreement:
    def labels(entries: Iterator[Entry | None]) -> list[Hashable]:
        return [entry and getattr(entry, dimension) for entry in entries]

    def agrees(item: Item) -> bool:
        one, other = item.first, item.second
        if not (one and other) or getattr(one, dimension) != getattr(other, dimension):
            return False
        # The ratio asks this too, and RST-Tace's kappa does not.
        return dimension != "constituent" or one.is_multinuclear == other.is_multinuclear

    ratio = sum(map(agrees, items)) / len(items) if items else None
    return Agreement(ratio, kappa(labels(i.first for i in items), labels(i.second for i in items)))


def kappa(first: Sequence[Hashable], second: Sequence[Hashable]) -> float | None:
    """Cohen's."""
    ours, theirs, total = Counter(first), Counter(second), len(first)
    by_chance = sum(count * theirs[label] for label, count in ours.items())
    observed = total * sum(a == b for a, b in zip(first, second, strict=True))
    return None if by_chance == total**2 else (observed - by_chance) / (total**2 - by_chance)
