"""Several models' readings of one text as a single reading, with the mean of their scores."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from rhetorica.models.neural.segmenting import with_edus
from rhetorica.parsing.decoding.top_down import Rows, Scorer, Scores
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.reading import PieceScores, Reading, SpanScorers
from rhetorica.tree.document import Edu


def averaged(readings: Sequence[Reading], weights: Sequence[float]) -> Reading:
    """The models must have the same labels.

    Their tokenizers may differ. Where those cut an unspaced script into other pieces, the first
    model segments the text alone.
    """

    def mean(scores: Sequence[Scores]) -> Scores:
        found: Scores = np.average(scores, axis=0, weights=weights).astype(np.float32)
        return found

    def score(edus: tuple[Edu, ...]) -> SpanScorers:
        splits, labels, vectors = zip(*(reading._score(edus) for reading in readings), strict=True)

        def of_all(scorers: Sequence[Scorer], rows: Rows) -> Scores:
            return mean([scorer(rows) for scorer in scorers])

        return SpanScorers(partial(of_all, splits), partial(of_all, labels), vectors[0])

    first, pieces = readings[0], readings[0]._pieces
    document, log_odds = first._document, first._boundary_log_odds
    each = [reading._pieces for reading in readings if reading._pieces]
    if pieces and all(np.array_equal(own.subwords.start, pieces.subwords.start) for own in each):
        pieces = PieceScores(pieces.subwords, mean([own.log_odds for own in each]))
        document, log_odds, *_ = with_edus(document, *pieces, trust=None)
    documents = [reading._document for reading in readings]
    name = " + ".join(str(each.model) for each in documents)
    maker = Maker.of(name, [each.model_version for each in documents], list(weights))
    return Reading(maker.signed(document), log_odds, score, first._labels, None, pieces)
