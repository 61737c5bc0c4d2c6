"""Matching eRST's signals and secondary edges. docs/reference/scoring.md defines the metrics."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

from rhetorica.analysis.scoring.alignment import Alignment, Scale, alignments_of
from rhetorica.analysis.scoring.attachment import Extent, compared_arcs
from rhetorica.analysis.scoring.breakdown import grouped
from rhetorica.analysis.scoring.counts import Counts
from rhetorica.tree.dependencies import head_places
from rhetorica.tree.document import Document, Signal
from rhetorica.tree.node import EduRange
from rhetorica.tree.signals import MARKER, is_loose, kind_of
from rhetorica.tree.text import bare
from rhetorica.tree.words import words_and_marks

_Metrics = dict[str, Counts]


class _Cue(NamedTuple):
    """`words` has where each word starts, and `characters` where each of their characters is."""

    kind: str
    is_primary: bool
    relation: Hashable
    words: frozenset[int]
    characters: frozenset[int]

    @property
    def type(self) -> str:
        return self.kind.partition("/")[0]


class Edge(NamedTuple):
    source: Extent
    target: Extent
    relation: str


def signal_counts(
    gold: Document, predicted: Document, alignment: Alignment, label: Callable[[str], str]
) -> tuple[_Metrics, dict[str, dict[str, _Metrics]]]:
    """The totals, and the counts by type and by kind."""
    sides = list(zip((gold, predicted), alignment, strict=True))
    cues = [_cues(*side) for side in sides]
    markers = [[cue for cue in side if cue.kind == MARKER] for side in cues]
    on_the_tree = [[cue for cue in side if cue.is_primary] for side in markers]
    totals = {
        "marker_words": _cue_counts(*markers)["signal_words"],
        "markers": _cue_counts(*on_the_tree)["signal_anchoring"],
        **_cue_counts(*cues),
        **_edge_counts([_edges(*side, label) for side in sides]),
    }
    groupings = {"signal": lambda cue: cue.type, "subtype": lambda cue: cue.kind}
    return totals, {name: grouped(cues, key, _cue_counts) for name, key in groupings.items()}


def words_by_kind(gold: Document, predicted: Document) -> dict[str, Counts]:
    cues = list(map(_cues, (gold, predicted), alignments_of([(gold, predicted)])[0]))
    by_kind = grouped(cues, lambda cue: cue.kind, _cue_counts)
    return {kind: counts["signal_words"] for kind, counts in by_kind.items()}


def edge_items(gold: Document, predicted: Document) -> list[list[Edge]]:
    sides = zip((gold, predicted), alignments_of([(gold, predicted)])[0], strict=True)
    return [_edges(*side, str.lower) for side in sides]


def _cues(document: Document, scale: Scale) -> list[_Cue]:
    if not document.signals:
        return []
    assert document.tree
    text, edus, arcs = document.text, document.edus, compared_arcs(document)
    heads = {node: head for node, (head, _) in head_places(document.tree).items()}
    starts = [edu.start for edu in edus]
    before = [0, *accumulate(len(bare(edu.text)) or 1 for edu in edus)]

    def places(start: int, end: int) -> list[int]:
        edu = max(0, bisect_right(starts, start) - 1)
        first = before[edu] + len(bare(text[starts[edu] : start]))
        return list(map(scale.place, range(first, first + len(bare(text[start:end])))))

    def relation(signal: Signal) -> Hashable:
        if signal.secondary_target:
            return "edge", _extent(signal.source, scale), _extent(signal.secondary_target, scale)
        if is_loose(signal):
            return None
        own = heads.get(signal.source, signal.source[0])
        return tuple(e is not None and _extent((e, e), scale) for e in (own, arcs[own].head))

    cues = []
    for signal in document.signals:
        words = [places(*w) for anchor in signal.anchors for w in words_and_marks(text, *anchor)]
        is_primary = not signal.secondary_target and not is_loose(signal)
        firsts = frozenset(word[0] for word in words if word)
        characters = frozenset(place for word in words for place in word)
        cues.append(_Cue(kind_of(signal), is_primary, relation(signal), firsts, characters))
    return cues


def _extent(edus: EduRange, scale: Scale) -> Extent:
    return scale.bounds[edus[0]], scale.bounds[edus[1] + 1]


def _edges(document: Document, scale: Scale, label: Callable[[str], str]) -> list[Edge]:
    return [
        Edge(_extent(edge.source, scale), _extent(edge.target, scale), label(edge.relation))
        for edge in document.secondary_edges
    ]


def _matches(sides: Iterable[Iterable[Hashable]]) -> Counts:
    """Each item matches at most one, so that two signals of a kind count as two."""
    gold, predicted = map(Counter, sides)
    return Counts((gold & predicted).total(), gold.total(), predicted.total())


def _cue_counts(*sides: list[_Cue]) -> _Metrics:
    return {
        "signal_words": _matches({(c.type, w) for c in side for w in c.words} for side in sides),
        "signal_detection": _matches([(c.kind, c.relation) for c in side] for side in sides),
        "signal_anchoring": _matches(
            [(c.kind, c.relation, c.characters) for c in side] for side in sides
        ),
    }


def _edge_counts(sides: Sequence[list[Edge]]) -> _Metrics:
    keys: dict[str, Callable[[Edge], Hashable]] = {
        "secondary_span": lambda edge: frozenset(edge[:2]),
        "secondary_nuclearity": lambda edge: edge[:2],
        "secondary_relation": lambda edge: (frozenset(edge[:2]), edge.relation),
        "secondary_full": lambda edge: edge,
    }
    return {name: _matches(map(key, side) for side in sides) for name, key in keys.items()}
