"""Parsers that segment and parse from one reading. The default one runs on either engine."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

import numpy as np

from rhetorica.decoding.forest import Decisions, decode_forest
from rhetorica.decoding.top_down import Label, Numbers, Scorer, Scores
from rhetorica.encoding.subwords import Indexes, Subwords, SubwordTokenizer
from rhetorica.errors import InputError
from rhetorica.models.calibration import Calibration
from rhetorica.parsers.base import Parser
from rhetorica.parsers.confidence import boundary_cues, node_cues, probabilities
from rhetorica.parsers.familiarity import caution_for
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


_Engine = TypeVar("_Engine", bound=Segmenter)


class Decided(NamedTuple):
    """`boundary_log_odds` has those of each EDU's start, and infinity where it was no choice."""

    document: Document
    decisions: Decisions
    boundary_log_odds: Numbers


class _Segmenting(Parser, Generic[_Engine]):
    def __init__(
        self, engine: _Engine, labels: Sequence[Label], calibration: Calibration | None = None
    ) -> None:
        self._engine: _Engine = engine
        self._labels, self._calibration = labels, calibration
        self._relation_types = relation_types_of(labels)

    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return (document for document, *_ in self._with_edus(documents))

    def _with_edus(
        self, documents: Iterable[Document]
    ) -> Iterator[tuple[Document, Numbers, Subwords, States]]:
        for (document, subwords), states in self._engine.read(map(self._tokenize, documents)):
            edus, log_odds = document.edus, np.full(len(document.edus), np.inf)
            if not edus:
                edus, log_odds = self._find_edus(document, subwords, states)
            profile = self._calibration.profile if self._calibration else None
            paragraphs = len(document.paragraph_starts)
            caution = caution_for(document.text, profile, paragraphs) if profile else None
            yield replace(document, edus=edus, caution=caution), log_odds, subwords, states

    def _tokenize(self, document: Document) -> tuple[tuple[Document, Subwords], Indexes]:
        subwords = tokenized(document, self._engine.tokenizer)
        return (document, subwords), subwords.ids

    def _find_edus(
        self, document: Document, subwords: Subwords, states: States
    ) -> tuple[tuple[Edu, ...], Numbers]:
        scores = self._engine.boundary_scores(states, subwords)
        edus = subwords.edus(document.text, scores > 0)
        pieces = subwords.first_pieces(edus)
        forced, log_odds = subwords.must_start_edu[pieces], scores[pieces].astype(np.float64)
        if self._calibration:
            found = probabilities(self._calibration.boundaries, boundary_cues(log_odds))
            rated = zip(edus, np.where(forced, 1.0, found).tolist(), strict=True)
            edus = tuple(replace(edu, confidence=confidence) for edu, confidence in rated)
        return edus, np.where(forced, np.inf, log_odds)


class SegmentingParser(_Segmenting[Segmenter]):
    """For a network that builds its tree by itself."""

    def __init__(
        self,
        engine: Segmenter,
        build_tree: Callable[[States, Subwords, tuple[Edu, ...]], Node],
        labels: Sequence[Label],
    ) -> None:
        super().__init__(engine, labels)
        self._build_tree = build_tree

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document, _, subwords, states in self._with_edus(documents):
            tree = self._build_tree(states, subwords, document.edus)
            yield replace(document, tree=tree, relation_types=self._relation_types)


class SplitterParser(_Segmenting[Engine]):
    def decide(self, documents: Iterable[Document]) -> Iterator[Decided]:
        """Each document with its tree, and with what calibration learns from."""
        for document, log_odds, subwords, states in self._with_edus(documents):
            scorers = self._engine.scorers(states, subwords, document.edus)
            decisions = decode_forest(len(document.edus), *scorers, self._labels)
            confidences = []
            if self._calibration:
                cues = node_cues(decisions, log_odds)
                confidences = probabilities(self._calibration.nodes, cues)
            parsed = replace(
                document,
                tree=decisions.tree(confidences),
                relation_types=self._relation_types,
                expected_full=round(100 * fmean(confidences), 1) if confidences else None,
            )
            yield Decided(parsed, decisions, log_odds)

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return (decided.document for decided in self.decide(documents))


def tokenized(document: Document, tokenizer: SubwordTokenizer) -> Subwords:
    subwords = tokenizer.encode(document)
    if len(subwords.ids) > MAX_SUBWORDS:
        raise InputError(
            f"{document.id} makes {len(subwords.ids):,} subwords, and the limit for one "
            f"document is {MAX_SUBWORDS:,}. Split it, for instance by chapter."
        )
    return subwords
