"""What parsers share that find the EDUs and the tree from one pass of an encoder."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rhetorica.errors import TooLargeError
from rhetorica.models.neural.encoders.subwords import Subwords, SubwordTokenizer
from rhetorica.models.neural.engines.base import Engine, OwnArray
from rhetorica.parsing.decoding.top_down import Numbers, Scores
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.parser import Helper, Parser
from rhetorica.parsing.reading import Reading, SpanScorers
from rhetorica.parsing.trust.calibration import Fit, Logistic
from rhetorica.parsing.trust.confidence import boundary_cues, probabilities
from rhetorica.parsing.trust.judgement import Trust
from rhetorica.tree.binary import Label
from rhetorica.tree.document import Document, Edu
from rhetorica.tree.languages import language_code

# English stays well below this at the limit on characters; other scripts and random bytes may not.
MAX_SUBWORDS = 2_000_000
# Even a model with no calibration gives its EDUs a confidence, which marks them as a parser's.
_UNCALIBRATED = Logistic(0.0, {"log-odds": 1.0})


class Segmented(NamedTuple):
    """A document with its EDUs.

    `boundary_log_odds` has those of each EDU's start, and infinity where it was no choice.
    `piece_scores` has those of every piece, unless the EDUs were given. `fit` is the calibration
    for its language.
    """

    document: Document
    boundary_log_odds: Numbers
    subwords: Subwords
    piece_scores: Scores | None
    fit: Fit | None


class SegmentedReading(Reading):
    """It keeps the scores of the pieces too, for an ensemble to average and a student to learn."""

    def __init__(
        self,
        segmented: Segmented,
        score: Callable[[tuple[Edu, ...]], SpanScorers],
        labels: Sequence[Label],
    ) -> None:
        document, log_odds, *_, fit = self._segmented = segmented
        super().__init__(document, log_odds, score, labels, fit)


class SegmentingParser(Parser):
    def __init__(
        self,
        engine: Engine,
        labels: Sequence[Label],
        trust: Trust | None = None,
        maker: Maker | None = None,
        helper: Helper | None = None,
    ) -> None:
        super().__init__(maker, helper)
        self._engine, self._labels, self._trust = engine, labels, trust

    @abstractmethod
    def _boundary_scores(self, states: OwnArray, subwords: Subwords) -> Scores:
        """For each piece, the log-odds that an EDU starts with it."""

    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return (segmented.document for segmented, _ in self._encode_each(documents))

    def _encode_each(self, documents: Iterable[Document]) -> Iterator[tuple[Segmented, OwnArray]]:
        """With the vectors of all of each one's subwords."""
        texts = (((each, subwords), subwords.ids) for each, subwords in self._tokenized(documents))
        for (document, subwords), states in self._engine.read(texts):
            scores = None if document.edus else self._boundary_scores(states, subwords)
            yield with_edus(self._signed(document), subwords, scores, self._trust), states

    def _tokenized(self, documents: Iterable[Document]) -> Iterator[tuple[Document, Subwords]]:
        return ((each, tokenized(each, self._engine.tokenizer)) for each in documents)


def with_edus(
    document: Document, subwords: Subwords, scores: Scores | None, trust: Trust | None
) -> Segmented:
    """Without `scores` for its pieces, the document keeps its own EDUs."""
    edus, log_odds = document.edus, np.full(len(document.edus), np.inf)
    paragraphs, language = len(document.paragraph_starts), language_code(document)
    fit, caution = trust.judge(document.text, paragraphs, language) if trust else (None, None)
    if scores is not None:
        pieces = subwords.edu_starts(scores > 0)
        edus = subwords.edus(document.text, pieces)
        forced, log_odds = subwords.must_start_edu[pieces], scores[pieces].astype(np.float64)
        found = probabilities(fit.boundaries if fit else _UNCALIBRATED, boundary_cues(log_odds))
        rated = zip(edus, np.where(forced, 1.0, found).tolist(), strict=True)
        edus = tuple(Edu(edu.start, edu.end, edu.text, confidence) for edu, confidence in rated)
        log_odds[forced] = np.inf
    return Segmented(replace(document, edus=edus, caution=caution), log_odds, subwords, scores, fit)


def tokenized(document: Document, tokenizer: SubwordTokenizer) -> Subwords:
    subwords = tokenizer.encode(document)
    if len(subwords.ids) > MAX_SUBWORDS:
        raise TooLargeError(
            f"{document.id} makes {len(subwords.ids):,} subwords, and the limit for one "
            f"document is {MAX_SUBWORDS:,}. Split it, for instance by chapter."
        )
    return subwords
