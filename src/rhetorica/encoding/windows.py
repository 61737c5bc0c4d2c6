"""Overlapping windows, through which an encoder of fixed width reads a text of any length."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from rhetorica.encoding.subwords import Flags, Indexes

_SUBWORDS_PER_BATCH = 2048


class Window(NamedTuple):
    """Subwords `start` to `end` are read; those from `keep_start` to `keep_end` are kept."""

    start: int
    end: int
    keep_start: int
    keep_end: int


class WindowBatch(NamedTuple):
    """Padded rows of ids, each with the number of the text that it comes from and its window."""

    ids: Indexes
    mask: Flags
    origins: list[tuple[int, Window]]


def plan_windows(length: int, size: int, overlap: int) -> list[Window]:
    """The fewest equal windows that cover `length`; each position is kept where most central."""
    count = max(1, ceil((length - overlap) / (size - overlap)))
    width = ceil((length + (count - 1) * overlap) / count)
    starts = [index * (length - width) // max(1, count - 1) for index in range(count)]
    cuts = [0, *((left + width + right) // 2 for left, right in pairwise(starts)), length]
    return [
        Window(start, start + width, *kept)
        for start, kept in zip(starts, pairwise(cuts), strict=True)
    ]


def batch_windows(
    texts: Sequence[Indexes], size: int, overlap: int, opening_id: int, closing_id: int
) -> Iterator[WindowBatch]:
    """The windows of all texts, each between its two marks, in batches of similar length."""
    origins = [
        (number, window)
        for number, ids in enumerate(texts)
        for window in plan_windows(len(ids), size - 2, overlap)
    ]
    origins.sort(key=lambda origin: origin[1].start - origin[1].end)
    position = 0
    while position < len(origins):
        widest = origins[position][1]
        width = widest.end - widest.start + 2
        chosen = origins[position : position + max(1, _SUBWORDS_PER_BATCH // width)]
        ids = np.full((len(chosen), width), closing_id, dtype=np.int64)
        mask = np.zeros(ids.shape, dtype=np.bool_)
        ids[:, 0] = opening_id
        for row, (number, window) in enumerate(chosen):
            ids[row, 1 : 1 + window.end - window.start] = texts[number][window.start : window.end]
            mask[row, : 2 + window.end - window.start] = True
        yield WindowBatch(ids, mask, chosen)
        position += len(chosen)
