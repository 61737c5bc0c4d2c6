"""Several models' readings of one text as a single reading, with the mean of their scores."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from rhetorica.models.neural.segmenting import SegmentedReading, with_edus
from rhetorica.parsing.decoding.top_down import Rows, Scorer, Scores
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.reading import SpanScorers
from rhetorica.tree.document import Edu


def averaged(readings: Sequence[SegmentedReading], weights: Sequence[float]) -> SegmentedReading:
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

    members = [reading._segmented for reading in readings]
    first, scores = members[0], [m.piece_scores for m in members if m.piece_scores is not None]
    if scores and all(np.array_equal(m.subwords.start, first.subwords.start) for m in members):
        first = with_edus(first.document, first.subwords, mean(scores), trust=None)
    name = " + ".join(str(member.document.model) for member in members)
    maker = Maker.of(name, [member.document.model_version for member in members], list(weights))
    together = first._replace(document=maker.signed(first.document), fit=None)
    return SegmentedReading(together, score, readings[0]._labels)
