"""The layers that score a document's splits and labels from its subwords' vectors."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.decoding.top_down import Label, Rows, Scorer, Scores, candidate_splits
from rhetorica.encoding.subwords import Indexes, Subwords
from rhetorica.models.settings import SplitterSettings
from rhetorica.networks.spans import SpanHead
from rhetorica.networks.trained import Trained
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document, Edu, tree_required

PIECES_PER_CALL = 4096


class TreeHeads(Trained):
    def add_tree_layers(
        self, state_size: int, settings: SplitterSettings, labels: Sequence[Label]
    ) -> None:
        """Not in `__init__`, since checkpoints hold a subclass's own layers before these."""
        self.settings, self.labels = settings, tuple(labels)
        size, dropout = settings.edu_size, settings.dropout
        self.dropout = nn.Dropout(dropout)
        self.edu_norm = nn.LayerNorm(3 * state_size)
        self.edu_projection = nn.Linear(3 * state_size, size)
        self.paragraph_place = nn.Embedding(4, size)
        self.context = nn.LSTM(size, size // 2, bidirectional=True)
        self.split_head = SpanHead(size, settings.split_size, 1, dropout)
        self.label_head = SpanHead(size, settings.label_size, len(labels), dropout)
        nn.init.normal_(self.paragraph_place.weight, std=0.3)

    def tree_scorers(
        self, states: Tensor, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> tuple[Scorer, Scorer]:
        edu_vectors = self._edu_vectors(states, subwords, edus)
        split_tables = self.split_head.tabulate(*edu_vectors)
        label_tables = self.label_head.tabulate(*edu_vectors)

        def score_splits(rows: Rows) -> Scores:
            return np.asarray(self.split_head(split_tables, rows)[:, 0].cpu())

        def score_labels(rows: Rows) -> Scores:
            return np.asarray(self.label_head(label_tables, rows).cpu())

        return score_splits, score_labels

    def add_tree_loss(
        self, loss: Tensor, states: Tensor, subwords: Subwords, document: Document
    ) -> Tensor:
        splits = splits_of(tree_required(document, "training"))
        if not splits:
            return loss
        edu_vectors = self._edu_vectors(states, subwords, document.edus)
        gold_rows = np.array([split[:3] for split in splits], dtype=np.int64)
        label_scores = self.label_head(self.label_head.tabulate(*edu_vectors), gold_rows)
        gold_labels = [self.labels.index((split.nuclearity, split.relation)) for split in splits]
        label_loss = functional.cross_entropy(
            label_scores,
            self.tensor(gold_labels),
            label_smoothing=self.settings.label_smoothing,
        )
        return loss + label_loss + self._split_loss(edu_vectors, gold_rows)

    def _split_loss(self, edu_vectors: tuple[Tensor, Indexes], gold_rows: Rows) -> Tensor:
        rows, counts = candidate_splits(gold_rows[:, [0, 2]])
        tables = self.split_head.tabulate(*edu_vectors)
        scores = self.split_head(tables, rows)[:, 0]
        is_gold = self.tensor(rows[:, 1] == np.repeat(gold_rows[:, 1], counts))
        log_probabilities = torch.cat([s.log_softmax(0) for s in scores.split(counts.tolist())])
        return -log_probabilities[is_gold].sum() / max(1, int((counts > 1).sum()))

    def _edu_vectors(
        self, states: Tensor, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> tuple[Tensor, Indexes]:
        """Each EDU's vector in context, and the number of its paragraph."""
        firsts, lasts, in_paragraph, paragraph_numbers = subwords.locate(edus)
        lengths = lasts - firsts + 1
        offsets = np.cumsum(lengths) - lengths
        members = np.arange(lengths.sum()) + np.repeat(firsts - offsets, lengths)

        owners = self.tensor(np.repeat(np.arange(len(edus)), lengths))
        sums = states.new_zeros(len(edus), states.shape[1])
        for owner_chunk, member_chunk in zip(
            owners.split(PIECES_PER_CALL),
            self.tensor(members).split(PIECES_PER_CALL),
            strict=True,
        ):
            sums.index_add_(0, owner_chunk, states.index_select(0, member_chunk))
        ends = (states.index_select(0, self.tensor(indexes)) for indexes in (firsts, lasts))
        pooled = torch.cat([*ends, sums / self.tensor(lengths)[:, None]], dim=1)
        vectors = self.edu_projection(self.dropout(self.edu_norm(pooled)))
        vectors = vectors + self.paragraph_place(self.tensor(in_paragraph))
        vectors = vectors + self.context(self.dropout(vectors))[0]
        return self.dropout(vectors), paragraph_numbers
