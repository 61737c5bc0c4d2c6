"""One model's predictions as hints for another (Liu & Zeldes 2023, section 3.2)."""

from bisect import bisect_right
from collections.abc import Callable

import numpy as np

from rhetorica.encoding.subwords import Indexes
from rhetorica.models.networks import ROOT
from rhetorica.parsers.base import Parser
from rhetorica.tree.dependencies import Arc
from rhetorica.tree.document import Document

# The paper's bins are not published. These are 1, 2, 3 to 5, and 6 or more.
_DISTANCE_BINS = (1, 2, 3, 6)
_NS, _SN, _NN = 1, 2, 3


class LabelHints:
    """Each EDU's predicted dependency label, which is one of `labels`."""

    def __init__(self, labels: list[str], predict: Callable[[Document], list[str]]) -> None:
        self.sizes = (1 + len(labels),)
        self._labels, self._predict = labels, predict

    def __call__(self, document: Document) -> Indexes:
        return np.array([[1 + self._labels.index(label)] for label in self._predict(document)])


class GraphHints:
    """The nuclearity with which each EDU is predicted to attach, and how far off its head is."""

    sizes = (1 + _NN, 1 + len(_DISTANCE_BINS))

    def __init__(self, parser: Parser) -> None:
        self._parser = parser

    def __call__(self, document: Document) -> Indexes:
        arcs = self._parser.parse(document, binary=True).arcs()
        return np.array([_attachment(edu, arc) for edu, arc in enumerate(arcs)])


def predicted_labels(parser: Parser, document: Document) -> list[str]:
    return [arc.relation or ROOT for arc in parser.parse(document, binary=True).arcs()]


def _attachment(edu: int, arc: Arc) -> tuple[int, int]:
    if arc.head is None:
        return 0, 0
    kind = _NN if arc.multinuclear else _NS if arc.head < edu else _SN
    return kind, bisect_right(_DISTANCE_BINS, abs(arc.head - edu))
