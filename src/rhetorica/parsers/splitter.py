"""Parsers that segment and parse from one reading. The default one runs on either engine."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Protocol, TypeVar

from rhetorica.decoding.top_down import Label, Scorer, Scores, decode_top_down
from rhetorica.encoding.subwords import Indexes, Subwords, SubwordTokenizer
from rhetorica.errors import InputError
from rhetorica.parsers.base import Parser
from rhetorica.tree.document import Document, Edu, relation_types_of
from rhetorica.tree.node import Node

# English stays well below this at the limit on characters; other scripts and random bytes may not.
MAX_SUBWORDS = 2_000_000

Tag = TypeVar("Tag")
States = Any
"""A vector for each subword of a text, in an engine's own kind of array."""


class Segmenter(Protocol):
    tokenizer: SubwordTokenizer

    def read(self, texts: Iterable[tuple[Tag, Indexes]]) -> Iterator[tuple[Tag, States]]:
        """Each text's states, in order. An error from `texts` comes after all that precede it."""

    def boundary_scores(self, states: States, subwords: Subwords) -> Scores:
        """For each piece, the log-odds that an EDU starts with it."""


class Engine(Segmenter, Protocol):
    """The network's arithmetic. Tokenising, windows and decoding are the same on every engine."""

    def scorers(
        self, states: States, subwords: Subwords, edus: tuple[Edu, ...]
    ) -> tuple[Scorer, Scorer]:
        """The decoder's view of one document: functions that score splits and labels."""


class SegmentingParser(Parser):
    def __init__(
        self,
        engine: Segmenter,
        build_tree: Callable[[States, Subwords, tuple[Edu, ...]], Node],
        labels: Sequence[Label],
    ) -> None:
        self._engine = engine
        self._build_tree = build_tree
        self._relation_types = relation_types_of(labels)

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        for (document, subwords), states in self._engine.read(map(self._tokenize, documents)):
            edus = document.edus or self._find_edus(document, subwords, states)
            tree = self._build_tree(states, subwords, edus)
            yield replace(document, edus=edus, tree=tree, relation_types=self._relation_types)

    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        for (document, subwords), states in self._engine.read(map(self._tokenize, documents)):
            yield replace(document, edus=self._find_edus(document, subwords, states))

    def _tokenize(self, document: Document) -> tuple[tuple[Document, Subwords], Indexes]:
        subwords = tokenized(document, self._engine.tokenizer)
        return (document, subwords), subwords.ids

    def _find_edus(self, document: Document, subwords: Subwords, states: States) -> tuple[Edu, ...]:
        return subwords.edus(document.text, self._engine.boundary_scores(states, subwords) > 0)


class SplitterParser(SegmentingParser):
    def __init__(self, engine: Engine, labels: Sequence[Label]) -> None:
        def build_tree(states: States, subwords: Subwords, edus: tuple[Edu, ...]) -> Node:
            return decode_top_down(len(edus), *engine.scorers(states, subwords, edus), labels)

        super().__init__(engine, build_tree, labels)


def tokenized(document: Document, tokenizer: SubwordTokenizer) -> Subwords:
    subwords = tokenizer.encode(document)
    if len(subwords.ids) > MAX_SUBWORDS:
        raise InputError(
            f"{document.id} makes {len(subwords.ids):,} subwords, and the limit for one "
            f"document is {MAX_SUBWORDS:,}. Split it, for instance by chapter."
        )
    return subwords
