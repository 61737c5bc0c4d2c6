"""Where two analyses of one text differ, relation by relation."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from rhetorica.analysis.links import Link, links_of
from rhetorica.analysis.scoring.alignment import Scale, alignments_of
from rhetorica.tree.binary import splits_of
from rhetorica.tree.dependencies import Arcs
from rhetorica.tree.document import Document, Offsets, tree_required
from rhetorica.tree.text import bare
from rhetorica.tree.textless import is_textless

Difference = Literal["boundary", "span", "nuclearity", "head", "relation", "edge"]
Place = tuple[int, ...]
"""On the scale that both share: a relation's boundary, an arc's EDU, or an edge's two ends."""


class Mismatch(NamedTuple):
    """Where both analyses have something at the `place`, they have the same mismatch."""

    place: Place
    kinds: tuple[Difference, ...]


class Compared(NamedTuple):
    """One of the two, with the mismatches of its relations and, by their EDUs, of its `arcs`.

    The nuclei of a list form a chain of arcs, which is the same whether or not it is binary.
    """

    document: Document
    scale: Scale
    arcs: Arcs
    of_links: Mapping[Link, Mismatch]
    of_arcs: Mapping[int, Mismatch]


class Tally(NamedTuple):
    """Of the `places` where either analysis has something, how many differ, and in what."""

    places: int
    differing: int
    kinds: Counter[Difference]


class Comparison(NamedTuple):
    """Secondary edges count in both tallies."""

    sides: tuple[Compared, Compared]
    relations: Tally
    arcs: Tally


class _Facts(NamedTuple):
    """Two are about the same stretches of text if they have one of their `spans` in common."""

    spans: frozenset[tuple[int, int]]
    values: dict[Difference, object]


def compare(first: Document, second: Document) -> Comparison:
    """The EDUs may differ, and so may the way in which a list is nested to make it binary."""
    documents = first, second
    for document in documents:
        tree_required(document, "a comparison")
    (scales,) = alignments_of([documents], ("the first", "the second"))
    bounds = [scale.bounds for scale in scales]
    links = [links_of(document, secondary=True) for document in documents]
    arcs = [document.arcs("chain") for document in documents]
    shared = set(bounds[0]) & set(bounds[1])
    in_trees = _mismatches(map(_of_tree, documents, links, bounds), "span")
    for place in in_trees:
        if place[0] not in shared:
            in_trees[place] = ("boundary",)
    in_edges = _mismatches(map(_of_edges, links, bounds), "edge")
    in_arcs = _mismatches(map(_of_arcs, arcs, bounds), "boundary")
    found = {p: Mismatch(p, kinds) for p, kinds in (in_trees | in_edges | in_arcs).items() if kinds}
    one, other = (
        Compared(
            documents[side],
            scales[side],
            arcs[side],
            {link: found[p] for link in links[side] if (p := _place(link, bounds[side])) in found},
            {edu: found[p] for edu, p in enumerate(pairwise(bounds[side])) if p in found},
        )
        for side in (0, 1)
    )
    return Comparison((one, other), _tally(in_trees | in_edges), _tally(in_arcs | in_edges))


def _place(link: Link, bounds: Sequence[int]) -> Place:
    if not link.secondary:
        return (bounds[link.boundary],)
    ends = link.satellite, link.nucleus
    return tuple(bounds[edu] for end in ends for edu in (end.first, end.last + 1))


def _of_tree(document: Document, links: list[Link], bounds: Sequence[int]) -> dict[Place, _Facts]:
    """An item of a list is joined to the next one or, which is the same, to all that follow."""
    splits = splits_of(tree_required(document, "a comparison"))
    by_boundary = {split.middle + 1: split for split in splits}
    by_span = {(split.first, split.last): split for split in splits}
    facts = {}
    for link in (link for link in links if not link.secondary):
        split = by_boundary[link.boundary]
        rest, lasts = by_span.get((split.middle + 1, split.last)), [split.last]
        if link.multinuclear and rest and (rest.nuclearity, rest.relation) == ("NN", link.relation):
            lasts.append(rest.middle)
        facts[_place(link, bounds)] = _Facts(
            frozenset((bounds[split.first], bounds[last + 1]) for last in lasts),
            {"nuclearity": link.nuclearity, "relation": link.relation.lower()},
        )
    return facts


def _of_edges(links: list[Link], bounds: Sequence[int]) -> dict[Place, _Facts]:
    names: dict[Place, set[str]] = {}
    for link in (link for link in links if link.secondary):
        names.setdefault(_place(link, bounds), set()).add(link.relation.lower())
    return {place: _Facts(frozenset(), {"relation": own}) for place, own in names.items()}


def _of_arcs(arcs: Arcs, bounds: Sequence[int]) -> dict[Place, _Facts]:
    edus = list(pairwise(bounds))
    return {
        edu: _Facts(
            frozenset(),
            {
                "head": arc.head is not None and edus[arc.head],
                "nuclearity": arc.multinuclear,
                "relation": str(arc.relation).lower(),
            },
        )
        for edu, arc in zip(edus, arcs, strict=True)
    }


def _mismatches(
    sides: Iterable[Mapping[Place, _Facts]], if_lacking: Difference
) -> dict[Place, tuple[Difference, ...]]:
    """For every place of either, with no kinds where they agree."""
    one, other = sides
    found: dict[Place, tuple[Difference, ...]] = {}
    for place in one.keys() | other.keys():
        a, b = one.get(place), other.get(place)
        if a and b and (a.spans == b.spans or a.spans & b.spans):
            found[place] = tuple(kind for kind in a.values if a.values[kind] != b.values[kind])
        else:
            found[place] = (if_lacking,)
    return found


def _tally(found: Mapping[Place, tuple[Difference, ...]]) -> Tally:
    kinds = Counter(kind for kinds in found.values() for kind in kinds)
    return Tally(len(found), sum(map(bool, found.values())), kinds)


class Counterparts:
    """Finds the words of the second analysis in the text of the first, whatever its spacing."""

    def __init__(self, comparison: Comparison) -> None:
        first, second = comparison.sides
        has_words = not any(is_textless(side.document) for side in comparison.sides)
        self._first = _visible_offsets(first.document) if has_words else []
        self._second, self._place = _visible_offsets(second.document), second.scale.place

    def of(self, anchor: Offsets) -> list[Offsets]:
        """One stretch, or none if the first text lacks the words."""
        start, end = (bisect_left(self._second, offset) for offset in anchor)
        found = self._first[self._place(start) : self._place(end - 1) + 1] if start < end else []
        return [(found[0], found[-1] + 1)] if found else []


def _visible_offsets(document: Document) -> list[int]:
    """Of the characters that a scale counts. It counts one for an EDU that has none."""
    offsets = []
    for edu in document.edus:
        offsets += [at for at, c in enumerate(edu.text, edu.start) if bare(c)] or [edu.start]
    return offsets
