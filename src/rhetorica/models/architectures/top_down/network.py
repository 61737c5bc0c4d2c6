"""The network that points at each span's split, from the top down."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.models.architectures.top_down.settings import TopDownManifest
from rhetorica.models.neural.encoders.subwords import Subwords
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.engines.on_torch import Network
from rhetorica.models.neural.networks.means import RunMeans
from rhetorica.parsing.decoding.top_down import Rows, best_labels, candidate_splits
from rhetorica.tree.binary import Split, splits_of, tree_of
from rhetorica.tree.document import Document, Edu, tree_required
from rhetorica.tree.node import Node

_SPLITS_PER_CALL = 512


class TopDown(Network):
    def __init__(self, manifest: TopDownManifest, encoder: WindowedEncoder) -> None:
        super().__init__(manifest, encoder)
        self.settings = settings = manifest.network
        size, label_size = settings.edu_size, settings.label_size
        self.norm = nn.LayerNorm(encoder.size)
        self.dropout = nn.Dropout(settings.dropout)
        self.edges = nn.Linear(encoder.size, 2)
        self.context = nn.GRU(
            encoder.size, size // 2, 2, bidirectional=True, dropout=settings.recurrent_dropout
        )
        self.edu_projection = nn.Linear(size + 2 * encoder.size, size, bias=False)
        self.decoder = nn.GRU(size, size)
        self.left = nn.Linear(size, label_size, bias=False)
        self.right = nn.Linear(size, label_size, bias=False)
        self.bilinear = nn.Linear(label_size, len(self.labels) * label_size, bias=False)
        self.linear = nn.Linear(2 * label_size, len(self.labels))
        nn.init.zeros_(self.bilinear.weight)

    @torch.inference_mode()
    def boundary_scores(self, states: Tensor, subwords: Subwords) -> Tensor:
        return self._edge_scores(self.norm(states), subwords)[0]

    def loss(self, document: Document) -> Tensor:
        subwords = self.encoder.tokenizer.encode(document)
        states = self.dropout(self.norm(self.encoder(subwords.ids)))
        loss = self._segmentation_loss(states, subwords, document.edus)
        if not (splits := splits_of(tree_required(document, "training"))):
            return loss
        vectors, memory = self._edu_vectors(states, subwords, document.edus)
        means = RunMeans.of(vectors)
        # Parents come first and left before right, which is the decoder's order.
        rows = self.tensor([split[:3] for split in splits])
        first, middle, last = rows.T
        queries = self.decoder(means(first, last), memory)[0]
        edus = torch.arange(len(vectors), device=vectors.device)
        outside = (edus < first[:, None]) | (edus >= last[:, None])
        pointers = (queries @ vectors.T).masked_fill(outside, -torch.inf)
        choices = (last - first > 1).sum().clamp(min=1)
        pointing: Tensor = functional.cross_entropy(pointers, middle, reduction="sum") / choices
        labels = self.tensor([self.labels.index((s.nuclearity, s.relation)) for s in splits])
        return loss + pointing + functional.cross_entropy(self._label_scores(means, rows), labels)

    @torch.inference_mode()
    def tree(self, states: Tensor, subwords: Subwords, edus: tuple[Edu, ...]) -> Node:
        if len(edus) == 1:
            return tree_of([])
        vectors, memory = self._edu_vectors(self.norm(states), subwords, edus)
        means = RunMeans.of(vectors)
        rows = self._split(vectors, means, memory)
        chunks = self.tensor(rows).split(_SPLITS_PER_CALL)
        scores = torch.cat([self._label_scores(means, chunk) for chunk in chunks])
        return tree_of(
            Split(first, middle, last, *self.labels[label])
            for (first, middle, last), label in zip(
                rows.tolist(), best_labels(scores.cpu().numpy(), self.labels), strict=True
            )
        )

    def _split(self, vectors: Tensor, means: RunMeans, memory: Tensor) -> Rows:
        rows, spans = [], [(0, len(vectors) - 1)]
        while spans:
            first, last = spans.pop()
            query, memory = self.decoder(means(*self.tensor([[first], [last]])), memory)
            allowed = candidate_splits(np.array([[first, last]]))[0][:, 1]
            middle = int(allowed[int((vectors[allowed[0] : allowed[-1] + 1] @ query[0]).argmax())])
            rows.append((first, middle, last))
            spans += [(a, b) for a, b in ((middle + 1, last), (first, middle)) if a < b]
        return np.array(rows)

    def _edge_scores(self, states: Tensor, subwords: Subwords) -> tuple[Tensor, Tensor]:
        """For each piece, the log-odds that an EDU ends before it, and that one starts with it."""
        ends, starts = self.edges(states).T
        own, before = self.tensor(subwords.boundary_pairs()).T
        return ends.index_select(0, before), starts.index_select(0, own)

    def _segmentation_loss(
        self, states: Tensor, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> Tensor:
        scores = torch.stack(self._edge_scores(states, subwords))
        gold = torch.zeros_like(scores)
        gold[:, subwords.first_pieces(edus).tolist()] = 1
        weights = 1 + (self.settings.boundary_weight - 1) * gold
        weights[:, 0] = 0  # The first piece is no choice.
        total = functional.binary_cross_entropy_with_logits(scores, gold, weights, reduction="sum")
        return total / weights[0].sum().clamp(min=1)

    def _edu_vectors(
        self, states: Tensor, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> tuple[Tensor, Tensor]:
        """Each EDU's vector, and the decoder's first state."""
        first, last = map(self.tensor, subwords.locate(edus)[:2])
        in_context, final = self.context(RunMeans.of(states)(first, last))
        joined = torch.cat([in_context, *(states.index_select(0, i) for i in (first, last))], dim=1)
        return self.edu_projection(joined), final[-2:].reshape(1, -1)

    def _label_scores(self, means: RunMeans, rows: Tensor) -> Tensor:
        first, middle, last = rows.T
        left = functional.elu(self.left(self.dropout(means(first, middle))))
        right = functional.elu(self.right(self.dropout(means(middle + 1, last))))
        products = self.bilinear(left).unflatten(1, (len(self.labels), -1)) @ right[:, :, None]
        scores: Tensor = products[:, :, 0] + self.linear(torch.cat([left, right], dim=1))
        return scores
