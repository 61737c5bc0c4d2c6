"""Baselines that build a tree from its shape alone."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from rhetorica.errors import ModelError
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import NO_SIGNALS, Helper, ParserOfEdus
from rhetorica.tree.binary import Split, tree_of
from rhetorica.tree.document import Document
from rhetorica.tree.layout import edus_starting, rough_sentence_firsts

# The relations are fixed: GUM's general ones for a satellite after and before its nucleus.
_AFTER, _BEFORE = "elaboration-additional", "context-background"


def _right_chain(starts: Sequence[int], last: int) -> Iterator[Split]:
    return (
        Split(first, following - 1, last, "NS", _AFTER) for first, following in pairwise(starts)
    )


def _right_branching(document: Document) -> Iterator[Split]:
    return _right_chain(range(len(document.edus)), len(document.edus) - 1)


def _left_branching(document: Document) -> Iterator[Split]:
    return (Split(0, last - 1, last, "SN", _BEFORE) for last in range(1, len(document.edus)))


def _right_branching_nested(document: Document) -> Iterator[Split]:
    """Right-branching over paragraphs, over the sentences of each, and over the EDUs of each."""
    count = len(document.edus)
    levels = [
        [0],
        edus_starting(document, document.paragraph_starts),
        rough_sentence_firsts(document),
        list(range(count)),
    ]
    for outer, inner in pairwise(levels):
        members = set(inner)
        for first, following in pairwise([*outer, count]):
            yield from _right_chain(
                [e for e in range(first, following) if e in members], following - 1
            )


SHAPES: dict[str, Callable[[Document], Iterator[Split]]] = {
    "right-branching": _right_branching,
    "left-branching": _left_branching,
    "right-branching-nested": _right_branching_nested,
}


class BranchingParser(ParserOfEdus):
    def __init__(self, shape: str, helper: Helper) -> None:
        super().__init__(Maker.of(shape, shape), helper)
        self._splits = SHAPES[shape]

    def _add_signals(self, documents: Iterable[Document]) -> Iterator[Document]:
        raise ModelError(NO_SIGNALS)

    def _analyse(self, document: Document) -> Document:
        return replace(document, tree=tree_of(self._splits(document)))
