"""Whether groups of documents differ by more than chance: effect sizes and permutation tests."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_Array = NDArray[np.float64]

_SEED = 0
_SHUFFLES = 10_000
# Past this many documents, the shuffles are cut to a fifth, or they would take minutes.
_MANY_DOCUMENTS = 5_000
_DRAWS_PER_BATCH = 2_000_000
_Z_OF_95_PERCENT = 1.959964
# Rounding must not tell a shuffle from the observed groups where it has the same documents.
_TOLERANCE = 1e-7
_LEAST_VARIANCE = 1e-9


class Side(NamedTuple):
    """`documents` are those that have a value."""

    documents: int
    mean: float
    sd: float


class Contrast(NamedTuple):
    """One measure in one group, against all the other documents.

    `effect` is Hedges' g with the ends of its 95% interval, unless neither side varies.
    """

    group: int
    measure: int
    own: Side
    others: Side
    effect: tuple[float, float, float] | None
    p: float
    p_adjusted: float


def shuffles_for(documents: int) -> int:
    return _SHUFFLES if documents <= _MANY_DOCUMENTS else _SHUFFLES // 5


def contrasts(
    values: Sequence[Sequence[float | None]], groups: Sequence[int], lengths: Sequence[int]
) -> list[Contrast]:
    """`values` has a row for each measure, `groups` each document's from 0, and `lengths` its EDUs.

    Of two groups, only the first is tested. So is no measure that is the same in all documents.
    """
    table, labels = np.array(values, dtype=np.float64).T, np.array(groups)
    tested = range(max(groups) + 1 if max(groups) > 1 else 1)
    sides = {
        (group, measure): (_side(column[labels == group]), _side(column[labels != group]))
        for group in tested
        for measure, column in enumerate(table.T)
        if len(np.unique(column[~np.isnan(column)].round(9))) > 1
    }
    sides = {key: pair for key, pair in sides.items() if min(s.documents for s in pair) > 1}
    if not sides:
        return []
    places = tuple(np.array(list(sides)).T)
    terms = _terms(table, np.array(lengths, dtype=np.float64)[:, None])
    observed = _statistics(terms, labels[None], tested)[0][places]
    shuffled = (_statistics(terms, batch, tested)[:, *places] for batch in _shuffled(labels))
    raw, adjusted = _p_values(observed, shuffled, shuffles_for(len(labels)))
    return [
        Contrast(*key, *pair, _effect(*pair), p, p_adjusted)
        for (key, pair), p, p_adjusted in zip(sides.items(), raw, adjusted, strict=True)
    ]


def _side(column: _Array) -> Side:
    if len(known := column[~np.isnan(column)]) < 2:
        return Side(len(known), np.nan, np.nan)
    return Side(len(known), float(known.mean()), float(known.std(ddof=1)))


def _effect(own: Side, others: Side) -> tuple[float, float, float] | None:
    """Hedges and Olkin (1985)."""
    total = own.documents + others.documents
    spread = sum((side.documents - 1) * side.sd**2 for side in (own, others)) / (total - 2)
    if spread < _LEAST_VARIANCE**2:
        return None
    g = (own.mean - others.mean) / spread**0.5 * (1 - 3 / (4 * total - 9))
    error = (total / (own.documents * others.documents) + g**2 / (2 * total)) ** 0.5
    return g, g - _Z_OF_95_PERCENT * error, g + _Z_OF_95_PERCENT * error


def _terms(table: _Array, lengths: _Array) -> _Array:
    """For each document: whether it has each value, the standardised values, and their squares.

    Last comes the variance that each would have if it were all noise, which falls with length.
    """
    known = ~np.isnan(table)
    counts = np.maximum(known.sum(axis=0), 1)
    centred = np.where(known, table - np.nansum(table, axis=0) / counts, 0)
    scaled = centred / np.sqrt(np.maximum(np.square(centred).sum(axis=0) / counts, 1e-30))
    noise = known * (np.square(scaled) * lengths).sum(axis=0) / counts / lengths
    return np.concatenate([known, scaled, np.square(scaled), noise], axis=1)


def _shuffled(labels: NDArray[np.int64]) -> Iterator[NDArray[np.int64]]:
    random, total = np.random.default_rng(_SEED), shuffles_for(len(labels))
    size = min(1000, max(1, _DRAWS_PER_BATCH // len(labels)))
    for done in range(0, total, size):
        yield random.permuted(np.tile(labels, (min(size, total - done), 1)), axis=1)


def _statistics(terms: _Array, labellings: NDArray[np.int64], groups: range) -> _Array:
    """By labelling, group and measure: the difference, over the largest of three standard errors.

    Student's is too small where the smaller group varies more, and Welch's where it has only zeros.
    Both are too small for a group of short texts, in which a rare relation is often just missed.
    """
    own = np.stack([(labellings == group) @ terms for group in groups], axis=1)
    sizes, sums, squares, noise = np.split(np.stack([own, terms.sum(axis=0) - own]), 4, axis=-1)
    is_testable = (sizes > 1).all(axis=0)
    sizes = np.maximum(sizes, 2)
    means, scatter = sums / sizes, squares - np.square(sums) / sizes
    pooled = scatter.sum(axis=0) / (sizes.sum(axis=0) - 2) * (1 / sizes).sum(axis=0)
    separate = (scatter / (sizes - 1) / sizes).sum(axis=0)
    by_length = (noise / np.square(sizes)).sum(axis=0)
    variance = np.maximum(np.maximum(pooled, separate), np.maximum(by_length, _LEAST_VARIANCE))
    return np.where(is_testable, np.abs(means[0] - means[1]) / np.sqrt(variance), 0)


def _p_values(
    observed: _Array, shuffled: Iterator[_Array], shuffles: int
) -> tuple[list[float], list[float]]:
    """Each test's own, and those adjusted by Westfall and Young's step-down maxT (1993).

    It allows for measures that go together, as a class and its relations do.
    """
    ascending, bar = np.argsort(observed), observed * (1 - _TOLERANCE) - _TOLERANCE
    alone, among_all = np.ones(len(observed)), np.ones(len(observed))
    for batch in shuffled:
        alone += (batch >= bar).sum(axis=0)
        largest = np.maximum.accumulate(batch[:, ascending], axis=1)
        among_all[ascending] += (largest >= bar[ascending]).sum(axis=0)
    descending = ascending[::-1]
    among_all[descending] = np.maximum.accumulate(among_all[descending])
    return (alone / (shuffles + 1)).tolist(), (among_all / (shuffles + 1)).tolist()
