"""How near a model's measures come to those of gold trees, when it parses the raw texts."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import StatisticsError, correlation, fmean
from typing import get_args

import msgspec

from rhetorica.analysis.measures import Counting, Measure, Measured, Value, rounded, tally_of
from rhetorica.analysis.scoring.alignment import align
from rhetorica.analysis.scoring.parseval import original_constituents
from rhetorica.migrations import RELIABILITY_FORMAT
from rhetorica.tree.document import Document, tree_required

_Found = list[tuple[str, str | None]]
"""For each of the parser's nodes, its relation and that of the gold node over the same text."""


class Accuracy(msgspec.Struct, frozen=True, omit_defaults=True):
    """`gold` and `parsed` are counts in all documents or, for a measure of shape, means.

    `correlation` is that of the documents' values. A relation is right if its span is too.
    """

    gold: float
    parsed: dict[Counting, float]
    correlation: dict[Counting, float | None]
    precision: float | None = None
    recall: float | None = None

    def bias(self, counts: Counting) -> float | None:
        return self.parsed[counts] / self.gold if self.gold else None


class Reliability(msgspec.Struct, frozen=True):
    format_version: int
    documents: int
    measures: dict[str, Accuracy]


def reliability_of(gold: Sequence[Document], parsed: Sequence[Document]) -> Reliability:
    wanted = Measured([tally_of(replace(document, _estimate=None)) for document in gold], "tree")
    tallies = list(map(tally_of, parsed))
    sides = {counts: Measured(tallies, counts) for counts in get_args(Counting)}
    found = [pair for documents in zip(gold, parsed, strict=True) for pair in _found(*documents)]
    measures = {m.column: _accuracy(m, wanted, sides, found) for m in sides["tree"].measures}
    return Reliability(RELIABILITY_FORMAT.version, len(gold), measures)


def _found(gold: Document, parsed: Document) -> _Found:
    wanted, found = (
        original_constituents(tree_required(document, "scoring"), bounds, str.lower)
        for document, bounds in zip((gold, parsed), align(gold, parsed), strict=True)
    )
    relations = {constituent.extent: constituent.relation for constituent in wanted}
    return [(constituent.relation, relations.get(constituent.extent)) for constituent in found]


def _accuracy(
    measure: Measure, gold: Measured, sides: dict[Counting, Measured], found: _Found
) -> Accuracy:
    def total(side: Measured) -> float:
        if measure.kind == "shape":
            return round(fmean([v for v in side.values(measure) if v is not None] or [0]), 3)
        return round(sum(side.count(tally, measure) for tally in side.tallies), 1)

    accuracy = Accuracy(
        total(gold),
        {counts: total(side) for counts, side in sides.items()},
        {c: _correlation(gold.values(measure), side.values(measure)) for c, side in sides.items()},
    )
    if measure.kind == "shape":
        return accuracy
    right = sum(set(pair) <= set(measure.relations) for pair in found)
    precision, recall = (
        rounded(right / count) if count else None
        for count in (accuracy.parsed["tree"], accuracy.gold)
    )
    return msgspec.structs.replace(accuracy, precision=precision, recall=recall)


def _correlation(first: Sequence[Value], second: Sequence[Value]) -> float | None:
    pairs = [(a, b) for a, b in zip(first, second, strict=True) if a is not None and b is not None]
    try:
        return rounded(correlation([a for a, _ in pairs], [b for _, b in pairs]))
    except StatisticsError:
        return None
