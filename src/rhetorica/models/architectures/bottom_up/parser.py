"""The bottom-up network as a parser."""

from dataclasses import replace
from typing import TYPE_CHECKING

from rhetorica.models.architectures.bottom_up.stacking import STACKED, load_hints
from rhetorica.models.neural.segmenting import tokenized
from rhetorica.models.running import compute_for, network_of
from rhetorica.models.saved import SavedModel
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import Helper, Parser, ParserOfEdus
from rhetorica.tree.document import Document, relation_types_of

if TYPE_CHECKING:
    from rhetorica.models.architectures.bottom_up.network import BottomUp


def load(model: SavedModel) -> Parser:
    compute, hints = compute_for(model), None
    if kind := model.manifest.hints:
        source = SavedModel(model.folder / STACKED, compute=compute)
        if source.has_encoder and source.manifest.encoder.name == model.manifest.encoder.name:
            source = replace(source, encoder=model.encoder)
        hints = load_hints(source, kind)
    return BottomUpParser(network_of(model, hints=hints), model.maker, model.helper)


class BottomUpParser(ParserOfEdus):
    def __init__(
        self, network: "BottomUp", maker: Maker | None = None, helper: Helper | None = None
    ) -> None:
        super().__init__(maker, helper)
        self._network = network

    def _analyse(self, document: Document) -> Document:
        tree = self._network.tree(document, tokenized(document, self._network.encoder.tokenizer))
        return replace(document, tree=tree, relation_types=relation_types_of(self._network.labels))
