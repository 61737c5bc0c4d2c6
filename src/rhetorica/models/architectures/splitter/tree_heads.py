"""The layers that score a document's splits and labels from its subwords' vectors."""

from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.models.architectures.splitter.settings import TABLES, SplitterSettings
from rhetorica.models.architectures.splitter.sides import BREAK_KINDS, LENGTH_KINDS, Sides
from rhetorica.models.neural.encoders.subwords import EduPlaces
from rhetorica.models.neural.engines.on_torch import Head, WithHeads
from rhetorica.models.neural.networks.means import RunMeans
from rhetorica.parsing.decoding.top_down import Rows

TensorScorer = Callable[[Rows], Tensor]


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

    def tabulate(self, edus: Tensor) -> tuple[Tensor, ...]:
        """Each EDU's part in the hidden layer, so that a split is scored by looking up and adding.

        The tables are for a span that starts with it, for a split after it, and for a span that
        ends with it. Then come the running sums for the left side's mean and for the right side's.
        """
        # A product for each table, since cutting up a single one would copy a book's tables.
        layers = zip(self.project.weight.chunk(6), self.project.bias.chunk(6), strict=True)
        starts, before, after, ends, *means = (functional.linear(edus, *layer) for layer in layers)
        left, right = map(RunMeans.of, means)
        gaps = before[:-1] + after[1:] + (left.centre + right.centre)
        return starts, gaps, ends, left.sums, right.sums

    def forward(self, first: Tensor, middle: Tensor, last: Tensor, *rest: Tensor) -> Tensor:
        """After the rows come their sides' kinds, and then the tables."""
        left_kind, right_kind, starts, gaps, ends, left_sums, right_sums = rest
        kinds = (self.lengths.weight[:, None] + self.paragraphs.weight).flatten(0, 1)
        hidden = starts.index_select(0, first) + gaps.index_select(0, middle)
        hidden = hidden + ends.index_select(0, last)
        for sums, start, end, kind in (
            (left_sums, first, middle + 1, left_kind),
            (right_sums, middle + 1, last + 1, right_kind),
        ):
            total = sums.index_select(0, end) - sums.index_select(0, start)
            hidden = hidden + total / (end - start)[:, None] + kinds.index_select(0, kind)
        scores: Tensor = self.output(self.dropout(functional.gelu(hidden)))
        return scores


class TreeHeads(WithHeads):
    def __init__(self, state_size: int, settings: SplitterSettings, labels: int) -> None:
        super().__init__()
        self.settings, self._state_size = settings, state_size
        size, dropout = settings.edu_size, settings.dropout
        self.dropout = nn.Dropout(dropout)
        self.edu_norm = nn.LayerNorm(3 * state_size)
        self.edu_projection = nn.Linear(3 * state_size, size)
        self.paragraph_place = nn.Embedding(4, size)
        self.context = nn.LSTM(size, size // 2, bidirectional=True)
        self.split_head = SpanHead(size, settings.split_size, 1, dropout)
        self.label_head = SpanHead(size, settings.label_size, labels, dropout)
        nn.init.normal_(self.paragraph_place.weight, std=0.3)

    @torch.no_grad()
    def heads(self) -> dict[str, Head]:
        zeros = self.edu_norm.weight.new_zeros
        states, vectors = zeros(5, self._state_size), zeros(3, self.settings.edu_size)
        numbers, sides = zeros(3).long(), [zeros(2).long() + n for n in (0, 1, 2, 0, 1)]
        heads = {
            "edus": Head(self._edus, (states, numbers, numbers + 1, numbers + 2)),
            "context": Head(self._context, (vectors,)),
        }
        for name, head in ("splits", self.split_head), ("labels", self.label_head):
            heads[name] = Head(head, (*sides, *head.tabulate(vectors)))
            heads[name + TABLES] = Head(head.tabulate, (vectors,))
        return heads

    def _edus(self, states: Tensor, first: Tensor, last: Tensor, in_paragraph: Tensor) -> Tensor:
        """From each EDU's first, last and mean subword to its vector."""
        ends = states.index_select(0, first), states.index_select(0, last)
        pooled = torch.cat([*ends, RunMeans.of(states)(first, last)], dim=1)
        vectors: Tensor = self.edu_projection(self.dropout(self.edu_norm(pooled)))
        return torch.add(vectors, self.paragraph_place(in_paragraph))

    def _context(self, vectors: Tensor) -> Tensor:
        """All of a document's EDU vectors, each in the context of the others."""
        in_context: Tensor = self.dropout(vectors + self.context(self.dropout(vectors))[0])
        return in_context

    def scorers(
        self, states: Tensor, places: EduPlaces, labels: slice
    ) -> tuple[TensorScorer, TensorScorer]:
        """For training: from rows to the scores of their splits, and to those of these labels."""
        vectors = self._context(self._edus(states, *map(self.tensor, places[:3])))
        sides = Sides(places.paragraph_number)

        def score(head: SpanHead, rows: Rows) -> Tensor:
            scores: Tensor = head(*map(self.tensor, sides(rows)), *head.tabulate(vectors))
            return scores

        return (
            lambda rows: score(self.split_head, rows)[:, 0],
            lambda rows: score(self.label_head, rows)[:, labels],
        )
