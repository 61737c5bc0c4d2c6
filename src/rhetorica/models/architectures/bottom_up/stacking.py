"""One model's predictions as hints for another (Liu & Zeldes 2023, section 3.2)."""

from bisect import bisect_right
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from rhetorica.errors import ModelError
from rhetorica.models.neural.encoders.subwords import Indexes
from rhetorica.models.running import network_of
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.configs import HintKind
from rhetorica.parsing.parser import Parser
from rhetorica.parsing.task import Task
from rhetorica.tree.dependencies import Arc, nuclearity_of
from rhetorica.tree.document import Document, Edu
from rhetorica.tree.tags import tag_set, tags_of

STACKED = "stacked"
"""The subfolder with a copy of the model that a stacked parser takes its hints from."""

# The paper's bins are not published. These are 1, 2, 3 to 5, and 6 or more.
_DISTANCE_BINS = (1, 2, 3, 6)
_NUCLEARITY_HINTS = {"NS": 1, "SN": 2, "NN": 3}


class Hints(NamedTuple):
    """Another model's view of each EDU: for each of `sizes`, a number below it, or 0 for none."""

    sizes: tuple[int, ...]
    predict: Callable[[Document], Indexes]

    def remembered(self) -> "Hints":
        """So that they are predicted once, and not again in each epoch."""
        kept: dict[tuple[tuple[Edu, ...], tuple[int, ...]], Indexes] = {}

        def predict(document: Document) -> Indexes:
            if (key := (document.edus, document.paragraph_starts)) not in kept:
                kept[key] = self.predict(document)
            return kept[key]

        return Hints(self.sizes, predict)


def load_hints(source: SavedModel, kind: HintKind) -> Hints:
    tags = tag_set(source.manifest.labels)
    if kind == "labels" and source.architecture.can("tag EDUs"):
        return _label_hints(tags, network_of(source).tags)
    if not source.manifest.labels:
        raise ModelError(f"{source.folder} predicts no relations, so it has no hints to give.")
    parser = source.parser()
    if kind == "graph":
        sizes = 1 + len(_NUCLEARITY_HINTS), 1 + len(_DISTANCE_BINS)
        return Hints(sizes, partial(attachments, parser))
    return _label_hints(tags, lambda document: tags_of(_parsed(parser, document)))


def _label_hints(tags: list[str], tag: Callable[[Document], list[str]]) -> Hints:
    """Each EDU's predicted dependency label, which is one of `tags`."""
    return Hints((1 + len(tags),), lambda text: np.array([[1 + tags.index(t)] for t in tag(text)]))


def attachments(parser: Parser, document: Document) -> Indexes:
    """The nuclearity with which each EDU is predicted to attach, and how far off its head is."""
    arcs = _parsed(parser, document).arcs()
    return np.array([_attachment(edu, arc) for edu, arc in enumerate(arcs)])


def _parsed(parser: Parser, document: Document) -> Document:
    return Task(binary=True).result(parser, document)


def _attachment(edu: int, arc: Arc) -> tuple[int, int]:
    if arc.head is None:
        return 0, 0
    kind = _NUCLEARITY_HINTS[nuclearity_of(edu, arc)]
    return kind, bisect_right(_DISTANCE_BINS, abs(arc.head - edu))
