"""What parsers share that find the EDUs and the tree from one pass of an encoder."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rhetorica.decoding.top_down import Numbers, Scores
from rhetorica.encoders.subwords import Indexes, Subwords, SubwordTokenizer
from rhetorica.engines.base import Engine, OwnArray
from rhetorica.errors import InputError
from rhetorica.models.calibration import Calibration
from rhetorica.parsers.base import Parser
from rhetorica.parsers.confidence import boundary_cues, probabilities
from rhetorica.parsers.familiarity import caution_for
from rhetorica.tree.binary import Label
from rhetorica.tree.document import Document, Edu

# English stays well below this at the limit on characters; other scripts and random bytes may not.
MAX_SUBWORDS = 2_000_000


class Encoded(NamedTuple):
    """`boundary_log_odds` has those of each EDU's start, and infinity where it was no choice."""

    document: Document
    boundary_log_odds: Numbers
    subwords: Subwords
    states: OwnArray


class SegmentingParser(Parser):
    def __init__(
        self, engine: Engine, labels: Sequence[Label], calibration: Calibration | None = None
    ) -> None:
        self._engine, self._labels, self._calibration = engine, labels, calibration

    @abstractmethod
    def _boundary_scores(self, states: OwnArray, subwords: Subwords) -> Scores:
        """For each piece, the log-odds that an EDU starts with it."""

    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return (encoded.document for encoded in self._encode_each(documents))

    def _encode_each(self, documents: Iterable[Document]) -> Iterator[Encoded]:
        for (document, subwords), states in self._engine.read(map(self._tokenize, documents)):
            edus, log_odds = document.edus, np.full(len(document.edus), np.inf)
            if not edus:
                edus, log_odds = self._find_edus(document, subwords, states)
            profile = self._calibration.profile if self._calibration else None
            paragraphs = len(document.paragraph_starts)
            caution = caution_for(document.text, profile, paragraphs) if profile else None
            yield Encoded(replace(document, edus=edus, caution=caution), log_odds, subwords, states)

    def _tokenize(self, document: Document) -> tuple[tuple[Document, Subwords], Indexes]:
        subwords = tokenized(document, self._engine.tokenizer)
        return (document, subwords), subwords.ids

    def _find_edus(
        self, document: Document, subwords: Subwords, states: OwnArray
    ) -> tuple[tuple[Edu, ...], Numbers]:
        scores = self._boundary_scores(states, subwords)
        edus = subwords.edus(document.text, scores > 0)
        pieces = subwords.first_pieces(edus)
        forced, log_odds = subwords.must_start_edu[pieces], scores[pieces].astype(np.float64)
        if self._calibration:
            found = probabilities(self._calibration.boundaries, boundary_cues(log_odds))
            rated = zip(edus, np.where(forced, 1.0, found).tolist(), strict=True)
            edus = tuple(replace(edu, confidence=confidence) for edu, confidence in rated)
        return edus, np.where(forced, np.inf, log_odds)


def tokenized(document: Document, tokenizer: SubwordTokenizer) -> Subwords:
    subwords = tokenizer.encode(document)
    if len(subwords.ids) > MAX_SUBWORDS:
        raise InputError(
            f"{document.id} makes {len(subwords.ids):,} subwords, and the limit for one "
            f"document is {MAX_SUBWORDS:,}. Split it, for instance by chapter."
        )
    return subwords
