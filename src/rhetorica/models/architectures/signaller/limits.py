"""Choosing on dev which kinds of signal, and which secondary edges, are precise enough to give."""

from collections import defaultdict
from collections.abc import Sequence

from rhetorica.analysis.scoring.counts import Counts
from rhetorica.analysis.scoring.signals import edge_items, words_by_kind
from rhetorica.models.architectures.signaller.settings import Limits
from rhetorica.tree.document import Document

Pairs = Sequence[tuple[Document, Document]]
"""Gold documents, each with its prediction under no limits."""

# With fewer predictions, a high precision could be luck.
_FEWEST = 5
_ROUNDING_MARGIN = 0.01


def counts_by_kind(pairs: Pairs) -> dict[str, Counts]:
    totals: dict[str, Counts] = defaultdict(Counts)
    for gold, predicted in pairs:
        for kind, counts in words_by_kind(gold, predicted).items():
            totals[kind] += counts
    return dict(sorted(totals.items()))


def limits_for(pairs: Pairs, least_precision: float) -> Limits:
    kinds = (
        kind
        for kind, counts in counts_by_kind(pairs).items()
        if counts.predicted >= _FEWEST and counts.correct >= least_precision * counts.predicted
    )
    return Limits(tuple(kinds), _edge_confidence(pairs, least_precision))


def _edge_confidence(pairs: Pairs, least_precision: float) -> float | None:
    """The lowest from which edges are precise enough, if there is one."""
    rated = []
    for gold, predicted in pairs:
        wanted, found = edge_items(gold, predicted)
        confidences: dict[object, float] = defaultdict(float)
        for signal in predicted.signals:
            ends = signal.source, signal.secondary_target
            confidences[ends] = max(confidences[ends], signal.confidence or 0)
        for edge, item in zip(predicted.secondary_edges, found, strict=True):
            rated.append((confidences[edge.source, edge.target], item in wanted))
    lowest, right = None, 0
    for count, (confidence, is_right) in enumerate(sorted(rated, reverse=True), 1):
        right += is_right
        if is_right and count >= _FEWEST and right >= least_precision * count:
            # This edge must pass, though the finished model rounds differently.
            lowest = round(confidence - _ROUNDING_MARGIN, 3)
    return lowest
