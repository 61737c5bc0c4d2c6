"""Scoring a span's split from vectors that are computed once for each EDU."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

_LENGTH_BUCKETS = (1, 2, 3, 4, 5, 7, 10, 15, 23, 35, 55, 90)
_BREAK_BUCKETS = (0, 1, 2, 4, 8)


@dataclass(frozen=True)
class SpanTables:
    """One document's projections. Sums over EDUs start with a row of zeros."""

    edges: tuple[Tensor, ...]
    left_sums: Tensor
    right_sums: Tensor
    centre: Tensor
    breaks: Tensor


class SpanHead(nn.Module):
    """A hidden layer over each side's first, last and mean EDU, its length and its paragraphs."""

    def __init__(self, edu_size: int, size: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Linear(edu_size, 6 * size)
        self.lengths = nn.Embedding(2 * (len(_LENGTH_BUCKETS) + 1), size)
        self.paragraphs = nn.Embedding(2 * (len(_BREAK_BUCKETS) + 1), size)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(size, outputs)
        for table in self.lengths, self.paragraphs:
            nn.init.normal_(table.weight, std=0.1)

    def tabulate(self, edus: Tensor, starts_paragraph: Tensor) -> SpanTables:
        *edges, left, right = self.project(edus).chunk(6, dim=1)
        # Centred sums stay small, so float32 is exact enough at the end of a book.
        left_centre, right_centre = left.mean(0), right.mean(0)
        return SpanTables(
            tuple(edges),
            functional.pad((left - left_centre).cumsum(0), (0, 0, 1, 0)),
            functional.pad((right - right_centre).cumsum(0), (0, 0, 1, 0)),
            left_centre + right_centre,
            starts_paragraph.cumsum(0),
        )

    def forward(self, tables: SpanTables, rows: Tensor) -> Tensor:
        first, middle, last = rows.unbind(1)
        hidden = tables.centre
        sides = (first, middle, tables.left_sums), (middle + 1, last, tables.right_sums)
        for side, (start, end, sums) in enumerate(sides):
            length = end - start + 1
            breaks = tables.breaks[end] - tables.breaks[start]
            hidden = (
                hidden
                + tables.edges[2 * side].index_select(0, start)
                + tables.edges[2 * side + 1].index_select(0, end)
                + (sums.index_select(0, end + 1) - sums.index_select(0, start)) / length[:, None]
                + self.lengths(2 * _bucket(length, _LENGTH_BUCKETS) + side)
                + self.paragraphs(2 * _bucket(breaks, _BREAK_BUCKETS) + side)
            )
        scores: Tensor = self.output(self.dropout(functional.gelu(hidden)))
        return scores


def _bucket(values: Tensor, upper_bounds: tuple[int, ...]) -> Tensor:
    return torch.bucketize(values, values.new_tensor(upper_bounds))
