"""Overlapping windows, through which an encoder of fixed width reads a text of any length."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

import numpy as np

from rhetorica.models.neural.encoders.subwords import Indexes, SubwordTokenizer
from rhetorica.models.storage.settings import EncoderSettings


class Window(NamedTuple):
    """Subwords `start` to `end` are read; those from `keep_start` to `keep_end` are kept."""

    start: int
    end: int
    keep_start: int
    keep_end: int

    @property
    def kept_in_text(self) -> slice:
        return slice(self.keep_start, self.keep_end)

    @property
    def kept_in_row(self) -> slice:
        """The same subwords in the window's row, which starts with a mark."""
        return slice(1 + self.keep_start - self.start, 1 + self.keep_end - self.start)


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


def cut_windows(
    ids: Indexes, settings: EncoderSettings, tokenizer: SubwordTokenizer
) -> tuple[Sequence[Window], Indexes]:
    """A text's windows, and a row for each: its ids between the encoder's two marks.

    The rows are of one length and one text, so nothing is padded and no other text can matter.
    """
    windows = plan_windows(len(ids), settings.window - 2, settings.overlap)
    return windows, np.stack([tokenizer.wrap(ids[each.start : each.end]) for each in windows])
