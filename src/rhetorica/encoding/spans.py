"""What the heads are told of a span, apart from its EDUs' vectors."""

from typing import NamedTuple

import numpy as np

from rhetorica.encoding.subwords import Indexes

_LENGTH_BOUNDS = (1, 2, 3, 4, 5, 7, 10, 15, 23, 35, 55, 90)
_BREAK_BOUNDS = (0, 1, 2, 4, 8)

LENGTH_KINDS = 2 * (len(_LENGTH_BOUNDS) + 1)
BREAK_KINDS = 2 * (len(_BREAK_BOUNDS) + 1)


class Side(NamedTuple):
    """One child of each split: its EDUs, and the buckets of its length and paragraph breaks."""

    first: Indexes
    last: Indexes
    length_kind: Indexes
    break_kind: Indexes


def sides_of(rows: Indexes, paragraph_numbers: Indexes) -> list[Side]:
    """The left and right children of (first, middle, last) rows. Each has buckets of its own."""
    first, middle, last = rows.T
    return [
        Side(
            start,
            end,
            2 * np.searchsorted(_LENGTH_BOUNDS, end - start + 1) + side,
            2 * np.searchsorted(_BREAK_BOUNDS, paragraph_numbers[end] - paragraph_numbers[start])
            + side,
        )
        for side, (start, end) in enumerate([(first, middle), (middle + 1, last)])
    ]
