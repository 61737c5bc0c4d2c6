"""The splitter's network: a boundary layer and one or two sets of tree heads, on an encoder."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from rhetorica.models.architectures.splitter.losses import boundary_loss, lesson_loss, tree_loss
from rhetorica.models.architectures.splitter.settings import (
    FIRST_HEADS,
    SECOND_HEADS,
    SplitterManifest,
    boundary_head,
)
from rhetorica.models.architectures.splitter.tree_heads import TreeHeads
from rhetorica.models.neural.encoders.subwords import Subwords
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.engines.on_torch import Head, Network
from rhetorica.models.storage.manifest import Output
from rhetorica.models.training.lessons import Lesson
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.pins import UNDECIDED


class Splitter(Network):
    """With second heads, a subword's state is its last vector and then the one that they read.

    Inventories share every layer but the last one for boundaries, and the last one for labels.
    """

    def __init__(self, manifest: SplitterManifest, encoder: WindowedEncoder) -> None:
        super().__init__(manifest, encoder)
        self.outputs, self._output = manifest.outputs, manifest.output
        labels = self.outputs[-1].rows.stop
        self.boundary_norm = nn.LayerNorm(encoder.size)
        self.boundary = nn.Linear(2 * encoder.size, len(self.outputs))
        self._segmentation_weight = manifest.network.segmentation_weight
        self._tree_heads = {FIRST_HEADS: TreeHeads(encoder.size, manifest.network, labels)}
        # A model's files name the first set's weights with no prefix, as the splitter's own.
        for name, layer in self._tree_heads[FIRST_HEADS].named_children():
            self.add_module(name, layer)
        if manifest.second_heads:
            settings = manifest.second_heads.beside(manifest.network)
            self.second = self._tree_heads[SECOND_HEADS] = TreeHeads(encoder.size, settings, labels)

    def heads(self) -> dict[str, Head]:
        pairs = self.boundary.weight.new_zeros(3, 2, self.encoder.size)
        heads = {
            boundary_head(output): Head(partial(self._boundaries, output), (pairs,))
            for output in self.outputs
        }
        for prefix, tree_heads in self._tree_heads.items():
            heads |= {prefix + name: head for name, head in tree_heads.heads().items()}
        return heads

    def _boundaries(self, output: Output, pairs: Tensor) -> Tensor:
        """From each piece's first subword and the one before, the log-odds that an EDU starts."""
        scores: Tensor = self.boundary(self.boundary_norm(pairs).flatten(1))[:, output.number]
        return scores

    def loss(
        self, document: Document, lesson: Lesson | None = None, inventory: str | None = None
    ) -> Tensor:
        """With a `lesson`, the document has its EDUs, in this or another form of its text."""
        output = self._output(inventory)
        subwords, size = self.encoder.tokenizer.encode(document), self.encoder.size
        states = self.encoder(subwords.ids)
        pairs = functional.embedding(self.tensor(subwords.boundary_pairs()), states[:, :size])
        taught = lesson.piece_scores if lesson and lesson.document.text == document.text else None
        if taught is not None and len(taught) != len(pairs):
            # The teacher cut an unspaced script into other pieces.
            taught = None
        scores = self._boundaries(output, pairs)
        segmentation = boundary_loss(scores, subwords, document.edus, taught)
        loss, first = self._segmentation_weight * segmentation, self._tree_heads[FIRST_HEADS]
        loss = loss + _tree_loss(first, output, states[:, :size], subwords, document, lesson)
        if SECOND_HEADS in self._tree_heads:
            # They help because their layers are not fitted to the training trees.
            lower = states[:, size:].detach()
            loss = loss + _tree_loss(self.second, output, lower, subwords, document, lesson)
        return loss

    def second_loss(
        self, document: Document, lesson: Lesson | None = None, inventory: str | None = None
    ) -> Tensor:
        """That of the second heads alone, which moves no other weight."""
        subwords = self.encoder.tokenizer.encode(document)
        with torch.no_grad():
            states = self.encoder(subwords.ids)[:, self.encoder.size :]
        return _tree_loss(self.second, self._output(inventory), states, subwords, document, lesson)


def _tree_loss(
    heads: TreeHeads,
    output: Output,
    states: Tensor,
    subwords: Subwords,
    document: Document,
    lesson: Lesson | None,
) -> Tensor:
    splits = [s for s in splits_of(tree_required(document, "training")) if s.relation != UNDECIDED]
    if not splits:
        # There is nothing to learn, and the loop still takes the gradient.
        return states.new_zeros((), requires_grad=True)
    scorers = heads.scorers(states, subwords.locate(document.edus), output.rows)
    if lesson:
        return lesson_loss(*scorers, lesson, output.labels)
    return tree_loss(*scorers, splits, output.labels, heads.settings.label_smoothing)
