"""What the heads are told of a span, apart from its EDUs' vectors."""

import numpy as np

from rhetorica.encoders.subwords import Indexes

_LENGTH_BOUNDS = np.array([1, 2, 3, 4, 5, 7, 10, 15, 23, 35, 55, 90])
_BREAK_BOUNDS = np.array([0, 1, 2, 4, 8])
_SIDES = np.array([0, 1])

LENGTH_KINDS = 2 * (len(_LENGTH_BOUNDS) + 1)
BREAK_KINDS = 2 * (len(_BREAK_BOUNDS) + 1)


def sides_of(rows: Indexes, paragraph_numbers: Indexes) -> Indexes:
    """The left and right child of each (first, middle, last) row.

    A child is its first and last EDU, and the buckets of its length and of its paragraph breaks.
    Each side has buckets of its own.
    """
    sides = np.empty((len(rows), 2, 4), dtype=np.int64)
    first, last = sides[..., 0], sides[..., 1]
    first[:], last[:] = rows[:, :2] + _SIDES, rows[:, 1:]
    breaks = paragraph_numbers[last] - paragraph_numbers[first]
    sides[..., 2] = 2 * _LENGTH_BOUNDS.searchsorted(last - first + 1) + _SIDES
    sides[..., 3] = 2 * _BREAK_BOUNDS.searchsorted(breaks) + _SIDES
    return sides
