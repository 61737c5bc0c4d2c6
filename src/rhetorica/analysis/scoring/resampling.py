"""How far a score would move with other documents: intervals and significance."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rhetorica.analysis.scoring.counts import Counts

SAMPLES = 10_000
_SEED = 0
_DRAWS_PER_BATCH = 2_000_000

_Array = NDArray[np.float64]


def _terms(counts: Sequence[Counts], macro: bool) -> _Array:
    """A numerator and a denominator for each document, whose sums give the score."""
    if macro:
        return np.array([(0, 0) if c.is_empty else (c.f1, 1) for c in counts], dtype=np.float64)
    return np.array([(200 * c.correct, c.gold + c.predicted) for c in counts], dtype=np.float64)


def _scores(sums: _Array) -> _Array:
    return sums[..., 0] / np.maximum(sums[..., 1], 1)


def _batch_sizes(document_count: int) -> list[int]:
    size = max(1, _DRAWS_PER_BATCH // document_count)
    return [min(size, SAMPLES - done) for done in range(0, SAMPLES, size)]


def bootstrap_interval(counts: Sequence[Counts], macro: bool) -> tuple[float, float]:
    """The central 95% of the scores of documents drawn with replacement."""
    # A draw of nothing but documents with nothing to count would have no score.
    counts = [each for each in counts if not each.is_empty]
    terms, random = _terms(counts, macro), np.random.default_rng(_SEED)
    scores = [
        _scores(terms[random.integers(len(terms), size=(size, len(terms)))].sum(axis=1))
        for size in _batch_sizes(len(terms))
    ]
    low, high = np.percentile(np.concatenate(scores), [2.5, 97.5])
    return float(low), float(high)


def permutation_p_value(one: Sequence[Counts], other: Sequence[Counts], macro: bool) -> float:
    """How often swapping the two systems' results by document gives a gap at least as wide."""
    first, second = _terms(one, macro), _terms(other, macro)
    totals = first.sum(axis=0), second.sum(axis=0)
    observed = abs(_scores(totals[0]) - _scores(totals[1]))
    random = np.random.default_rng(_SEED)
    as_wide = 0
    for size in _batch_sizes(len(first)):
        moved = random.integers(2, size=(size, len(first))) @ (second - first)
        gaps = abs(_scores(totals[0] + moved) - _scores(totals[1] - moved))
        as_wide += int((gaps >= observed - 1e-9).sum())
    return (as_wide + 1) / (SAMPLES + 1)
