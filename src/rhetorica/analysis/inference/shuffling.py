"""What chance could have made of a predictor, and the p-values that follow from that."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from math import exp, lgamma, log

import numpy as np

from rhetorica.analysis.inference.regression import Array, Codes, membership

Shuffle = Callable[[Array], Array]
"""Gives a column for each of some shuffles of a predictor."""

_SEED = 0
_SHUFFLES = 10_000
# Past so many documents for all predictors together, fewer must do, or they would take minutes.
_FEWER_SHUFFLES = {5_000: 2_000, 25_000: 1_000}
# More at once would outgrow the processor's cache.
_DRAWS_PER_BATCH = 100_000
# Rounding must not tell a shuffle from the real groups where it has the same documents.
_TOLERANCE = 1e-7


class Shuffling:
    """Documents change places within their blocks, and the documents of a cluster together.

    Where a predictor varies inside a cluster, there is no value to hand to another. Then each
    cluster `is_flipped` as a whole, or left as it is.
    """

    def __init__(self, predictors: Array, blocks: Codes, clusters: Codes | None) -> None:
        fewer = (count for size, count in _FEWER_SHUFFLES.items() if predictors.size > size)
        self.count = min([_SHUFFLES, *fewer])
        units = np.arange(len(blocks)) if clusters is None else clusters
        _, firsts, self._units = np.unique(units, return_index=True, return_inverse=True)
        self.is_flipped = not is_alike_within(units, predictors)
        self.keeps_blocks = not self.is_flipped and is_alike_within(units, blocks)
        self._blocks = blocks[firsts] * self.keeps_blocks
        self._values = predictors[firsts]
        members = membership(units)
        self._means = (members / members.sum(axis=0)).T.tocsr()

    def ways(self) -> float:
        """How many different shuffles there are of the predictor that has the fewest."""

        def orders(keys: Iterable[object]) -> float:
            return sum(lgamma(count + 1) for count in Counter(keys).values())

        alike = (orders(zip(self._blocks, values, strict=True)) for values in self._values.T)
        logarithm = (
            len(self._blocks) * log(2) if self.is_flipped else orders(self._blocks) - max(alike)
        )
        return exp(min(logarithm, 100))

    def batches(self) -> Iterator[Shuffle]:
        random, size = np.random.default_rng(_SEED), max(16, _DRAWS_PER_BATCH // len(self._units))
        for done in range(0, self.count, size):
            draws = random.random((min(size, self.count - done), len(self._blocks)))
            yield self._flipping(draws) if self.is_flipped else self._moving(draws)

    def _flipping(self, draws: Array) -> Shuffle:
        signs = np.where(draws.T < 0.5, -1.0, 1.0)[self._units]
        return lambda predictor: predictor[:, None] * signs

    def _moving(self, draws: Array) -> Shuffle:
        places = np.argsort(np.argsort(self._blocks, kind="stable"))
        sources = np.argsort(self._blocks + draws).T[places[self._units]]
        return lambda predictor: (self._means @ predictor)[sources]


def is_alike_within(units: Codes, values: Array | Codes) -> bool:
    _, firsts, own = np.unique(units, return_index=True, return_inverse=True)
    return bool(np.array_equal(values, values[firsts[own]]))


class PValues:
    """Each test's own, and those adjusted by Westfall and Young's step-down maxT (1993).

    It allows for measures that go together, as a class and its relations do.
    """

    def __init__(self, observed: Array) -> None:
        self._ascending = np.argsort(observed)
        self._bar = observed * (1 - _TOLERANCE) - _TOLERANCE
        self._alone, self._among_all = np.ones(len(observed)), np.ones(len(observed))
        self._count = 1

    def add(self, shuffled: Array) -> None:
        """It has a row of statistics for each shuffle."""
        ascending = self._ascending
        self._count += len(shuffled)
        self._alone += (shuffled >= self._bar).sum(axis=0)
        largest = np.maximum.accumulate(shuffled[:, ascending], axis=1)
        self._among_all[ascending] += (largest >= self._bar[ascending]).sum(axis=0)

    @property
    def alone(self) -> Array:
        return self._alone / self._count

    @property
    def adjusted(self) -> Array:
        counts, descending = self._among_all.copy(), self._ascending[::-1]
        counts[descending] = np.maximum.accumulate(counts[descending])
        return counts / self._count
