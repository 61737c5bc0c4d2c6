"""The top-down network as a parser."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from rhetorica.models.neural.encoders.subwords import Subwords
from rhetorica.models.neural.engines.base import OwnArray
from rhetorica.models.neural.segmenting import SegmentingParser
from rhetorica.models.running import network_of
from rhetorica.models.saved import SavedModel
from rhetorica.parsing.decoding.top_down import Scores
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import Helper, Parser
from rhetorica.tree.document import Document, relation_types_of

if TYPE_CHECKING:
    from rhetorica.models.architectures.top_down.network import TopDown


def load(model: SavedModel) -> Parser:
    return TopDownParser(network_of(model), model.maker, model.helper)


class TopDownParser(SegmentingParser):
    def __init__(
        self, network: "TopDown", maker: Maker | None = None, helper: Helper | None = None
    ) -> None:
        from rhetorica.models.neural.engines.on_torch import TorchEngine

        super().__init__(TorchEngine(network), network.labels, None, maker, helper)
        self._network = network

    def _boundary_scores(self, states: OwnArray, subwords: Subwords) -> Scores:
        return self._engine.numbers(self._network.boundary_scores(states, subwords))

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        for (document, _, subwords, *_), states in self._encode_each(documents):
            tree = self._network.tree(states, subwords, document.edus)
            yield replace(document, tree=tree, relation_types=relation_types_of(self._labels))
