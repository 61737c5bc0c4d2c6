"""The default network: one reading of a document gives its EDUs, splits and labels."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.decoding.top_down import Label, Scorer, averaged
from rhetorica.encoding.subwords import Subwords
from rhetorica.models.settings import SecondHeadSettings, SplitterSettings
from rhetorica.networks.encoder import WindowedEncoder
from rhetorica.networks.tree_heads import PIECES_PER_CALL, TreeHeads
from rhetorica.tree.document import Document, Edu


class Splitter(TreeHeads):
    """With second heads, a subword's state is its last vector and then the one that they read."""

    def __init__(
        self,
        encoder: WindowedEncoder,
        settings: SplitterSettings,
        labels: Sequence[Label],
        second_heads: SecondHeadSettings | None = None,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.boundary_norm = nn.LayerNorm(encoder.size)
        self.boundary = nn.Linear(2 * encoder.size, 1)
        self.add_tree_layers(encoder.size, settings, labels)
        self.second: TreeHeads | None = None
        if second_heads:
            encoder.append_mean_of(second_heads.layers)
            self.second = TreeHeads()
            self.second.add_tree_layers(encoder.size, second_heads.beside(settings), labels)

    def boundary_scores(self, states: Tensor, subwords: Subwords) -> Tensor:
        pairs, last = self.tensor(subwords.boundary_pairs()), states[:, : self.encoder.size]
        vectors = (functional.embedding(chunk, last) for chunk in pairs.split(PIECES_PER_CALL))
        return torch.cat([self.boundary(self.boundary_norm(v).flatten(1))[:, 0] for v in vectors])

    def scorers(
        self, states: Tensor, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> tuple[Scorer, Scorer]:
        size = self.encoder.size
        each = [self.tree_scorers(states[:, :size], subwords, edus)]
        if self.second:
            each.append(self.second.tree_scorers(states[:, size:], subwords, edus))
        return averaged(each)

    def loss(self, document: Document) -> Tensor:
        subwords, size = self.encoder.tokenizer.encode(document), self.encoder.size
        states = self.encoder(subwords.ids)
        segmentation = self._segmentation_loss(states, subwords, document.edus)
        loss = self.settings.segmentation_weight * segmentation
        loss = self.add_tree_loss(loss, states[:, :size], subwords, document)
        if self.second:
            # They help because their layers are not fitted to the training trees.
            loss = self.second.add_tree_loss(loss, states[:, size:].detach(), subwords, document)
        return loss

    def second_loss(self, document: Document) -> Tensor:
        """That of the second heads alone, which moves no other weight."""
        assert self.second
        subwords = self.encoder.tokenizer.encode(document)
        with torch.no_grad():
            states = self.encoder(subwords.ids)[:, self.encoder.size :]
        # A tree of one EDU adds nothing to it, and the loop still takes its gradient.
        nothing = states.new_zeros((), requires_grad=True)
        return self.second.add_tree_loss(nothing, states, subwords, document)

    def _segmentation_loss(
        self, states: Tensor, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> Tensor:
        scores = self.boundary_scores(states, subwords)
        gold = torch.zeros_like(scores)
        gold[subwords.first_pieces(edus).tolist()] = 1
        open_choices = torch.as_tensor(subwords.may_start_edu).to(scores)
        total = functional.binary_cross_entropy_with_logits(
            scores, gold, weight=open_choices, reduction="sum"
        )
        return total / open_choices.sum().clamp(min=1)
