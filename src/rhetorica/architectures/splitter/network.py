"""The splitter's network: a boundary layer and one or two sets of tree heads, on an encoder."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.architectures.splitter.settings import SECOND_HEADS, SplitterManifest
from rhetorica.architectures.splitter.tree_heads import TreeHeads
from rhetorica.encoders.subwords import Subwords
from rhetorica.encoders.windowed import WindowedEncoder
from rhetorica.engines.on_torch import Head, Network
from rhetorica.tree.document import Document, Edu


class Splitter(Network, TreeHeads):
    """With second heads, a subword's state is its last vector and then the one that they read."""

    def __init__(self, manifest: SplitterManifest, encoder: WindowedEncoder) -> None:
        super().__init__(manifest, encoder)
        self.boundary_norm = nn.LayerNorm(encoder.size)
        self.boundary = nn.Linear(2 * encoder.size, 1)
        self.add_tree_layers(encoder.size, manifest.network, self.labels)
        self.second: TreeHeads | None = None
        if manifest.second_heads:
            self.second = TreeHeads()
            settings = manifest.second_heads.beside(manifest.network)
            self.second.add_tree_layers(encoder.size, settings, self.labels)

    def heads(self) -> dict[str, Head]:
        pairs = self.boundary.weight.new_zeros(3, 2, self.encoder.size)
        heads = {"boundaries": Head(self._boundaries, (pairs,)), **self.tree_heads()}
        second = self.second.tree_heads() if self.second else {}
        return heads | {SECOND_HEADS + name: head for name, head in second.items()}

    def _boundaries(self, pairs: Tensor) -> Tensor:
        """From each piece's first subword and the one before, the log-odds that an EDU starts."""
        scores: Tensor = self.boundary(self.boundary_norm(pairs).flatten(1))[:, 0]
        return scores

    def loss(self, document: Document) -> Tensor:
        subwords, size = self.encoder.tokenizer.encode(document), self.encoder.size
        states = self.encoder(subwords.ids)
        segmentation = self._segmentation_loss(states[:, :size], subwords, document.edus)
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
        scores = self._boundaries(
            functional.embedding(self.tensor(subwords.boundary_pairs()), states)
        )
        gold = torch.zeros_like(scores)
        gold[subwords.first_pieces(edus).tolist()] = 1
        open_choices = torch.as_tensor(subwords.may_start_edu).to(scores)
        total = functional.binary_cross_entropy_with_logits(
            scores, gold, weight=open_choices, reduction="sum"
        )
        return total / open_choices.sum().clamp(min=1)
