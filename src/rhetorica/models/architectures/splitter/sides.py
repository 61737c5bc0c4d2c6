"""What the heads are told of a split's two sides, apart from their EDUs' vectors."""

import numpy as np

from rhetorica.models.neural.encoders.subwords import Indexes

_LENGTH_BOUNDS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 23, 35, 55, 90])
_BREAK_BOUNDS = np.array([0, 1, 2, 4, 8])
_SIDES = np.array([[0], [1]])

LENGTH_KINDS = 2 * (len(_LENGTH_BOUNDS) + 1)
BREAK_KINDS = 2 * (len(_BREAK_BOUNDS) + 1)


class Sides:
    """A side's kind stands for two buckets: that of its length, and that of its paragraph breaks.

    The left side has the even buckets, and the right side the odd ones.
    """

    def __init__(self, paragraph_numbers: Indexes) -> None:
        self._paragraph_numbers = paragraph_numbers
        counts = np.arange(len(paragraph_numbers) + 1)
        self._of_length = 2 * _LENGTH_BOUNDS.searchsorted(counts + 1) * BREAK_KINDS
        self._of_breaks = 2 * _BREAK_BOUNDS.searchsorted(counts)

    def __call__(self, rows: Indexes) -> tuple[Indexes, ...]:
        """For (first, middle, last) rows: those three, and the left and the right side's kind."""
        edges = np.ascontiguousarray(rows.T)
        first, last = edges[:2] + _SIDES, edges[1:]
        breaks = self._paragraph_numbers[last] - self._paragraph_numbers[first]
        kinds = self._of_length[last - first] + self._of_breaks[breaks] + _SIDES * (BREAK_KINDS + 1)
        return *edges, *kinds
