"""The layers that score a document's splits and labels from its subwords' vectors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.architectures.splitter.settings import SplitterSettings
from rhetorica.architectures.splitter.sides import BREAK_KINDS, LENGTH_KINDS, sides_of
from rhetorica.decoding.top_down import Rows, candidate_splits
from rhetorica.encoders.subwords import Subwords
from rhetorica.engines.on_torch import Head
from rhetorica.networks.means import RunMeans
from rhetorica.networks.trained import Trained
from rhetorica.tree.binary import Label, splits_of
from rhetorica.tree.document import Document, tree_required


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

        Each side has a table for its first EDU, one for its last, and two for its mean.
        """
        # A product for each table, since cutting up a single one would copy a book's tables.
        layers = zip(self.project.weight.chunk(6), self.project.bias.chunk(6), strict=True)
        *edges, left, right = (functional.linear(edus, *layer) for layer in layers)
        return *edges[:2], *RunMeans.of(left), *edges[2:], *RunMeans.of(right)

    def forward(self, sides: Tensor, *tables: Tensor) -> Tensor:
        parts = []
        for side, (firsts, lasts, *means) in zip(
            sides.unbind(1), (tables[:4], tables[4:]), strict=True
        ):
            first, last, length_kind, break_kind = side.unbind(1)
            parts += [firsts.index_select(0, first), lasts.index_select(0, last)]
            parts += [
                RunMeans(*means)(first, last),
                self.lengths(length_kind),
                self.paragraphs(break_kind),
            ]
        scores: Tensor = self.output(self.dropout(functional.gelu(sum(parts[1:], parts[0]))))
        return scores


class TreeHeads(Trained):
    def add_tree_layers(
        self, state_size: int, settings: SplitterSettings, labels: Sequence[Label]
    ) -> None:
        """Not in `__init__`, since checkpoints hold a subclass's own layers before these."""
        self.settings, self.labels, self._state_size = settings, tuple(labels), state_size
        size, dropout = settings.edu_size, settings.dropout
        self.dropout = nn.Dropout(dropout)
        self.edu_norm = nn.LayerNorm(3 * state_size)
        self.edu_projection = nn.Linear(3 * state_size, size)
        self.paragraph_place = nn.Embedding(4, size)
        self.context = nn.LSTM(size, size // 2, bidirectional=True)
        self.split_head = SpanHead(size, settings.split_size, 1, dropout)
        self.label_head = SpanHead(size, settings.label_size, len(labels), dropout)
        nn.init.normal_(self.paragraph_place.weight, std=0.3)

    @torch.no_grad()
    def tree_heads(self) -> dict[str, Head]:
        zeros = self.edu_norm.weight.new_zeros
        states, vectors = zeros(5, self._state_size), zeros(3, self.settings.edu_size)
        numbers, sides = zeros(3).long(), zeros(2, 2, 4).long()
        return {
            "edus": Head(self._edus, (states, numbers, numbers + 1, numbers + 2)),
            "context": Head(self._context, (vectors,)),
            "splits": Head(self.split_head, (sides, *self.split_head.tabulate(vectors))),
            "labels": Head(self.label_head, (sides, *self.label_head.tabulate(vectors))),
        }

    def _edus(self, states: Tensor, first: Tensor, last: Tensor, in_paragraph: Tensor) -> Tensor:
        """From each EDU's first, last and mean subword to its vector."""
        ends = states.index_select(0, first), states.index_select(0, last)
        pooled = torch.cat([*ends, RunMeans.of(states)(first, last)], dim=1)
        vectors: Tensor = self.edu_projection(self.dropout(self.edu_norm(pooled)))
        return torch.add(vectors, self.paragraph_place(in_paragraph))

    def _context(self, vectors: Tensor) -> tuple[Tensor, ...]:
        """All of a document's EDU vectors in context, then the tables for splits and for labels."""
        vectors = self.dropout(vectors + self.context(self.dropout(vectors))[0])
        return vectors, *self.split_head.tabulate(vectors), *self.label_head.tabulate(vectors)

    def add_tree_loss(
        self, loss: Tensor, states: Tensor, subwords: Subwords, document: Document
    ) -> Tensor:
        if not (splits := splits_of(tree_required(document, "training"))):
            return loss
        *places, paragraph_numbers = subwords.locate(document.edus)
        _, *tables = self._context(self._edus(states, *map(self.tensor, places)))
        half = len(tables) // 2

        def sides(rows: Rows) -> Tensor:
            return self.tensor(sides_of(rows, paragraph_numbers))

        gold = np.array([split[:3] for split in splits], dtype=np.int64)
        label_loss = functional.cross_entropy(
            self.label_head(sides(gold), *tables[half:]),
            self.tensor([self.labels.index((s.nuclearity, s.relation)) for s in splits]),
            label_smoothing=self.settings.label_smoothing,
        )
        rows, counts = candidate_splits(gold[:, [0, 2]])
        scores = self.split_head(sides(rows), *tables[:half])[:, 0]
        is_gold = self.tensor(rows[:, 1] == np.repeat(gold[:, 1], counts))
        log_probabilities = torch.cat([s.log_softmax(0) for s in scores.split(counts.tolist())])
        return (
            loss + label_loss - log_probabilities[is_gold].sum() / max(1, int((counts > 1).sum()))
        )
