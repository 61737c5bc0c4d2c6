"""Scoring a span's split from vectors that are computed once for each EDU."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.encoding.spans import BREAK_KINDS, LENGTH_KINDS, sides_of
from rhetorica.encoding.subwords import Indexes


class RunMeans:
    """The mean of any run of a sequence's vectors, in constant time."""

    def __init__(self, vectors: Tensor) -> None:
        # Centred sums stay small, so float32 is exact enough at the end of a book.
        self._centre = vectors.mean(0)
        self._sums = functional.pad((vectors - self._centre).cumsum(0), (0, 0, 1, 0))

    def __call__(self, first: Tensor, last: Tensor) -> Tensor:
        sums = self._sums.index_select(0, last + 1) - self._sums.index_select(0, first)
        return self._centre + sums / (last - first + 1)[:, None]


@dataclass(frozen=True)
class SpanTables:
    """One document's projections. `means` are those of left sides and of right sides."""

    edges: tuple[Tensor, ...]
    means: tuple[RunMeans, RunMeans]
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
        return SpanTables(tuple(edges), (RunMeans(left), RunMeans(right)), paragraph_numbers)

    def forward(self, tables: SpanTables, rows: Indexes) -> Tensor:
        hidden = self.output.weight.new_zeros(())
        for index, side in enumerate(sides_of(rows, tables.paragraph_numbers)):
            start, end, length_kind, break_kind = (
                torch.as_tensor(array, device=hidden.device) for array in side
            )
            hidden = (
                hidden
                + tables.edges[2 * index].index_select(0, start)
                + tables.edges[2 * index + 1].index_select(0, end)
                + tables.means[index](start, end)
                + self.lengths(length_kind)
                + self.paragraphs(break_kind)
            )
        scores: Tensor = self.output(self.dropout(functional.gelu(hidden)))
        return scores
