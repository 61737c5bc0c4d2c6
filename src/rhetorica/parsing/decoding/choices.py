"""The probabilities of a span's splits and labels, among those that the constraints leave."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from rhetorica.parsing.decoding.top_down import (
    Numbers,
    Rows,
    Runs,
    Scorer,
    Scores,
    all_splits,
    margin_of,
    softmax,
)
from rhetorica.tree.binary import Label
from rhetorica.tree.constraints import Pins
from rhetorica.tree.node import EduRange

# A trained network is surer of its splits than it is right.
TEMPERATURE = 2.0
LEAST_PROBABILITY = 0.005
# More at once would outgrow the processor's cache.
_ROWS_PER_CALL = 256
# A first tree scores about 20, and edits keep adding others.
_MOST_ROWS_KNOWN_PER_EDU = 100

Options = tuple[list[int], list[float]]
"""The middles of some of a span's splits, and their probabilities."""
Demands = tuple[tuple[EduRange, tuple[Label, ...]], ...]
"""Required spans, each with the labels that it may have, or with none if it may have any."""
_Values = TypeVar("_Values", Scores, Numbers)


@dataclass
class Known:
    """What has been worked out with the same scorers and labels.

    Each entry holds under any constraints, or has those that it holds under. So threads may share
    it. In `split_scores`, NaN stands where a split has never been wanted.
    """

    split_scores: dict[EduRange, Scores] = field(default_factory=dict)
    label_scores: dict[int, bytes] = field(default_factory=dict)
    options: dict[EduRange, tuple[Demands, Options]] = field(default_factory=dict)

    def is_full(self, edu_count: int) -> bool:
        return len(self.label_scores) > _MOST_ROWS_KNOWN_PER_EDU * edu_count


class Choices:
    def __init__(
        self,
        edu_count: int,
        score_splits: Scorer,
        score_labels: Scorer,
        labels: Sequence[Label],
        pins: Pins,
        known: Known | None,
    ) -> None:
        self._score_splits, self._score_labels, self._known = score_splits, score_labels, known
        self._edu_count = edu_count
        required = sorted([*pins.spans, *pins.helpers], key=outer_first)
        self._places = list(map(outer_first, required))
        self._demands = tuple([(span, tuple(pins.labels.get(span, ()))) for span in required])
        # For the gap after each EDU, the size of the smallest required span that it lies in.
        self._enclosing = np.full(edu_count - 1, edu_count)
        for first, last in required:
            self._enclosing[first:last] = last - first + 1

        @cache
        def mask_of(*allowed: Label) -> NDArray[np.bool_] | None:
            mask = np.array([label in allowed for label in labels])
            # Of a label that it does not have, the network has no opinion.
            return mask if mask.any() else None

        masks = ((span, mask_of(*allowed)) for span, allowed in pins.labels.items())
        self._masks = {span: mask for span, mask in masks if mask is not None}

    def demands_in(self, span: EduRange) -> Demands:
        """All of the constraints that bear on a span that is reached, since it crosses none."""
        start = bisect_left(self._places, (span[0], -span[1]))
        return self._demands[start : bisect_left(self._places, (span[1],), start)]

    def options(self, spans: list[EduRange]) -> dict[EduRange, Options]:
        """For each span, the splits that could be likely enough to keep."""
        if not self._known:
            return dict(zip(spans, self._options(spans), strict=True))
        known, found, stale = self._known.options, {}, {}
        for span in spans:
            demands, earlier = self.demands_in(span), known.get(span)
            if earlier and earlier[0] == demands:
                found[span] = earlier[1]
            else:
                stale[span] = demands
        for span, options in zip(stale, self._options([*stale]), strict=True):
            found[span], known[span] = options, (stale[span], options)
        return found

    def _options(self, spans: list[EduRange]) -> list[Options]:
        if not spans:
            return []
        rows, runs = all_splits(np.array(spans))
        first, middle, last = rows.T
        # No span that is reached crosses a required one. So a shorter one lies inside it.
        allowed = self._enclosing[middle] > last - first
        if (margins := margin_of(runs.counts + 1)).any():
            margin = margins.repeat(runs.counts)
            central = allowed & (np.minimum(middle - first, last - 1 - middle) >= margin)
            allowed = np.where(runs.spread(np.logical_or, central), central, allowed)
        rivals = allowed & (runs.spread(np.add, allowed.astype(np.int64)) > 1)
        scores = np.where(rivals, self._split_scores(spans, rows, runs, rivals) / TEMPERATURE, 0)
        scores[~allowed] = -np.inf
        for span, run in zip(spans, runs.slices(), strict=True) if self._masks else ():
            if (mask := self._masks.get(span)) is not None and (own := rivals[run]).any():
                # A split counts as far as it leads to a label that is allowed.
                fitting = softmax(self._label_scores(rows[run][own])) @ mask
                scores[run][own] += np.log(np.maximum(fitting, np.finfo(float).tiny))
        scores -= runs.spread(np.maximum, scores)
        shares = np.exp(scores, dtype=np.float64)
        shares /= runs.spread(np.add, shares)
        kept = np.flatnonzero((shares > LEAST_PROBABILITY) | ~(scores < 0))
        middles, kept_shares = middle[kept].tolist(), shares[kept].tolist()
        edges = [*kept.searchsorted(runs.starts).tolist(), len(kept)]
        return [(middles[start:end], kept_shares[start:end]) for start, end in pairwise(edges)]

    def labels(self, rows: Rows, runs: Runs) -> Numbers:
        """Each run has the rows of one span."""
        scores = self._label_scores(rows)
        if self._masks:
            spans = zip(*rows[runs.starts][:, [0, 2]].T.tolist(), strict=True)
            for mask, run in zip(map(self._masks.get, spans), runs.slices(), strict=True):
                if mask is not None:
                    scores[run, ~mask] = -np.inf
        return softmax(scores)

    def _split_scores(
        self, spans: list[EduRange], rows: Rows, runs: Runs, wanted: NDArray[np.bool_]
    ) -> Scores:
        scores = np.full(len(rows), np.nan, dtype=np.float32)
        known = self._known.split_scores if self._known else None
        if known:
            for span, run in zip(spans, runs.slices(), strict=True):
                if span in known:
                    scores[run] = known[span]
        if (missing := wanted & np.isnan(scores)).any():
            scores[missing] = in_chunks(self._score_splits, rows[missing])
            if known is not None:
                known.update(zip(spans, map(scores.__getitem__, runs.slices()), strict=True))
        return scores

    def _label_scores(self, rows: Rows) -> Scores:
        if not self._known:
            return in_chunks(self._score_labels, rows)
        # Numbers and bytes, which are several times as quick to look up and join as arrays are.
        known = self._known.label_scores
        keys = np.ravel_multi_index(tuple(rows.T), (self._edu_count,) * 3).tolist()
        if missing := [number for number, key in enumerate(keys) if key not in known]:
            scores = in_chunks(self._score_labels, rows[missing]).astype(np.float32)
            known.update({keys[n]: row.tobytes() for n, row in zip(missing, scores, strict=True)})
        joined = bytearray().join(map(known.__getitem__, keys))
        return np.frombuffer(joined, np.float32).reshape(len(rows), -1)


def outer_first(span: EduRange) -> tuple[int, int]:
    """Sorts a tree's spans as `Node.walk` does."""
    return span[0], -span[1]


def in_chunks(score: Callable[[Rows], _Values], rows: Rows) -> _Values:
    starts = range(0, len(rows), _ROWS_PER_CALL)
    chunks: _Values = np.concatenate([score(rows[at : at + _ROWS_PER_CALL]) for at in starts])
    return chunks
