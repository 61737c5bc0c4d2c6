"""One model's predictions as hints for another (Liu & Zeldes 2023, section 3.2)."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from rhetorica.errors import ModelError
from rhetorica.models.neural.encoders.subwords import Indexes
from rhetorica.models.running import network_of
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.configs import HintKind
from rhetorica.parsing.parser import Parser, parse_quietly
from rhetorica.tree.dependencies import Arc, nuclearity_of
from rhetorica.tree.document import Document, Edu
from rhetorica.tree.tags import tag_set, tags_of

STACKED = "stacked"
"""The subfolder with a copy of the model that a stacked parser takes its hints from."""

# The paper's bins are not published. These are 1, 2, 3 to 5, and 6 or more.
_DISTANCE_BINS = (1, 2, 3, 6)
_NUCLEARITY_HINTS = {"NS": 1, "SN": 2, "NN": 3}


class Hints(Protocol):
    """Another model's view of each EDU: for each of `sizes`, a number below it, or 0 for none."""

    @property
    def sizes(self) -> Sequence[int]: ...

    def __call__(self, document: Document) -> Indexes: ...


def load_hints(source: SavedModel, kind: HintKind) -> Hints:
    tags = tag_set(source.manifest.labels)
    if kind == "labels" and source.architecture.can("tag EDUs"):
        return LabelHints(tags, network_of(source).tags)
    if not source.manifest.labels:
        raise ModelError(f"{source.folder} predicts no relations, so it has no hints to give.")
    parser = source.parser()
    if kind == "graph":
        return GraphHints(parser)
    return LabelHints(tags, lambda document: tags_of(_parsed(parser, document)))


class LabelHints:
    """Each EDU's predicted dependency label, which is one of `labels`."""

    def __init__(self, labels: list[str], predict: Callable[[Document], list[str]]) -> None:
        self.sizes = (1 + len(labels),)
        self._labels, self._predict = labels, predict

    def __call__(self, document: Document) -> Indexes:
        return np.array([[1 + self._labels.index(label)] for label in self._predict(document)])


class GraphHints:
    """The nuclearity with which each EDU is predicted to attach, and how far off its head is."""

    sizes = (1 + len(_NUCLEARITY_HINTS), 1 + len(_DISTANCE_BINS))

    def __init__(self, parser: Parser) -> None:
        self._parser = parser

    def __call__(self, document: Document) -> Indexes:
        arcs = _parsed(self._parser, document).arcs()
        return np.array([_attachment(edu, arc) for edu, arc in enumerate(arcs)])


class RememberedHints:
    """Hints that are predicted once, and not again in each epoch."""

    def __init__(self, hints: Hints) -> None:
        self.sizes, self._hints = hints.sizes, hints
        self._kept: dict[tuple[tuple[Edu, ...], tuple[int, ...]], Indexes] = {}

    def __call__(self, document: Document) -> Indexes:
        if (key := (document.edus, document.paragraph_starts)) not in self._kept:
            self._kept[key] = self._hints(document)
        return self._kept[key]


def _parsed(parser: Parser, document: Document) -> Document:
    return next(parse_quietly(parser, [document], True, None))


def _attachment(edu: int, arc: Arc) -> tuple[int, int]:
    if arc.head is None:
        return 0, 0
    kind = _NUCLEARITY_HINTS[nuclearity_of(edu, arc)]
    return kind, bisect_right(_DISTANCE_BINS, abs(arc.head - edu))
