"""Scoring a span's split from vectors that are computed once for each EDU."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.encoding.spans import BREAK_KINDS, LENGTH_KINDS, sides_of
from rhetorica.encoding.subwords import Indexes


@dataclass(frozen=True)
class SpanTables:
    """One document's projections. Sums over EDUs start with a row of zeros."""

    edges: tuple[Tensor, ...]
    left_sums: Tensor
    right_sums: Tensor
    centre: Tensor
    paragraph_numbers: Indexes


class SpanHead(nn.Module):
    """A hidden layer over each side's first, last and mean EDU, its length and its paragraphs."""

    def __init__(self, edu_size: int, size: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.project = nn.Linear(edu_size, 6 * size)
        self.lengths = nn.Embedding(LENGTH_KINDS, size)
        self.paragraphs = nn.Embedding(BREAK_KINDS, size)
        self.dropout = nn.Dropout(dropout)
        self.output = nn.Linear(size, outputs)
        for table in self.lengths, self.paragraphs:
            nn.init.normal_(table.weight, std=0.1)

    def tabulate(self, edus: Tensor, paragraph_numbers: Indexes) -> SpanTables:
        *edges, left, right = self.project(edus).chunk(6, dim=1)
        # Centred sums stay small, so float32 is exact enough at the end of a book.
        left_centre, right_centre = left.mean(0), right.mean(0)
        return SpanTables(
            tuple(edges),
            functional.pad((left - left_centre).cumsum(0), (0, 0, 1, 0)),
            functional.pad((right - right_centre).cumsum(0), (0, 0, 1, 0)),
            left_centre + right_centre,
            paragraph_numbers,
        )

    def forward(self, tables: SpanTables, rows: Indexes) -> Tensor:
        hidden = tables.centre
        for index, side in enumerate(sides_of(rows, tables.paragraph_numbers)):
            start, end, length_kind, break_kind = (
                torch.as_tensor(array, device=hidden.device) for array in side
            )
            sums = (tables.left_sums, tables.right_sums)[index]
            length = end - start + 1
            hidden = (
                hidden
                + tables.edges[2 * index].index_select(0, start)
                + tables.edges[2 * index + 1].index_select(0, end)
                + (sums.index_select(0, end + 1) - sums.index_select(0, start)) / length[:, None]
                + self.lengths(length_kind)
                + self.paragraphs(break_kind)
            )
        scores: Tensor = self.output(self.dropout(functional.gelu(hidden)))
        return scores
