"""The tree with the most nodes that can be expected to be right (minimum Bayes risk decoding).

Splitting each span at random, by its scores, gives a distribution over trees. Its likely part is
kept as a forest, in which every labelled span has the probability of all the trees that hold it.
Constraints decide which splits are candidates at all, so every tree of the forest keeps them.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from rhetorica.decoding.top_down import (
    LONG_SPAN,
    Numbers,
    Rows,
    Runs,
    Scorer,
    Scores,
    all_splits,
    best_of_best_class,
    margin_of,
    softmax,
)
from rhetorica.tree.binary import Label, Split, tree_of
from rhetorica.tree.constraints import Pins
from rhetorica.tree.node import EduRange, Node

# A trained network is surer of its splits than it is right.
TEMPERATURE = 2.0
_LEAST_PROBABILITY = 0.005
_TIE_WEIGHT = 1e-3
# More at once would outgrow the processor's cache.
_ROWS_PER_CALL = 256
_SPANS_PER_CALL = 256

_Options = list[tuple[int, float]]
"""Some of a span's splits, each as its middle and a probability."""
_Values = TypeVar("_Values", Scores, Numbers)


class Decisions(NamedTuple):
    """A row and a label for each inner node, parents first.

    `span_shares` are the probabilities of the spans, and `node_shares` those of the spans with the
    chosen nuclearity and class. `label_counts` has how many nodes can be expected to have each of
    the model's labels, over the whole forest.
    """

    rows: Rows
    labels: list[Label]
    span_shares: Numbers
    node_shares: Numbers
    label_counts: Numbers

    def tree(self, confidences: Sequence[float] = ()) -> Node:
        pairs = zip(self.rows.tolist(), self.labels, strict=True)
        splits = [Split(first, middle, last, *label) for (first, middle, last), label in pairs]
        return tree_of(splits, dict(zip(splits, confidences, strict=False)))


def decode_forest(
    edu_count: int,
    score_splits: Scorer,
    score_labels: Scorer,
    labels: Sequence[Label],
    pins: Pins | None = None,
    known: dict[EduRange, Scores] | None = None,
) -> Decisions:
    """`known` keeps the scores of each span's splits, for the next call with the same scorer."""
    if edu_count == 1:
        nothing = np.empty(0)
        return Decisions(np.empty((0, 3), np.int64), [], nothing, nothing, np.zeros(len(labels)))
    pins = pins or Pins()
    choices = _Choices(edu_count, score_splits, score_labels, labels, pins, known)
    rows, shares = _likely_splits(edu_count, choices)
    opens_span = np.diff(rows[:, [0, 2]], axis=0, prepend=-1).any(axis=1)
    edges = np.append(np.flatnonzero(opens_span), len(rows))
    # Some spans at a time, since a share for each label of each of a book's rows is a lot to hold.
    starts = range(0, len(edges) - 1, _SPANS_PER_CALL)
    groups = (edges[start : start + _SPANS_PER_CALL + 1] for start in starts)
    rated = (_label_spans(rows, shares, group, choices, labels) for group in groups)
    best_labels, node_shares, span_shares, counts = map(np.concatenate, zip(*rated, strict=True))
    span_of_row = opens_span.cumsum() - 1
    chosen = _best_tree(rows, node_shares[span_of_row] + _TIE_WEIGHT * shares)
    spans, found = span_of_row[chosen], []
    for (first, _, last), span in zip(rows[chosen].tolist(), spans.tolist(), strict=True):
        label = labels[best_labels[span]]
        allowed = pins.labels.get((first, last), [label])
        found.append(label if label in allowed else allowed[0])
    return Decisions(rows[chosen], found, span_shares[spans], node_shares[spans], counts.sum(0))


def likely_splits(edu_count: int, score_splits: Scorer) -> tuple[Rows, Numbers]:
    """The forest of a text of several EDUs: its rows, and the probability of each."""
    choices = _Choices(edu_count, score_splits, score_splits, (), Pins(), None)
    return _likely_splits(edu_count, choices)


def split_shares(first: int, last: int, score_splits: Scorer) -> Numbers:
    """The probability of each split of a span."""
    scores = in_chunks(score_splits, all_splits(np.array([[first, last]]))[0])
    shares: Numbers = softmax(scores[None] / TEMPERATURE)[0]
    return shares


def label_shares(
    first: int, middle: int | None, last: int, score_splits: Scorer, score_labels: Scorer
) -> Numbers:
    """The probability of each label of a span, with one split or over all of them."""
    if middle is None:
        rows, _ = all_splits(np.array([[first, last]]))
        weights = split_shares(first, last, score_splits)
    else:
        rows, weights = np.array([[first, middle, last]], dtype=np.int64), np.ones(1)
    return weights @ softmax(in_chunks(score_labels, rows))


class _Choices:
    """The probabilities of splits and labels, among those that the constraints leave."""

    def __init__(
        self,
        edu_count: int,
        score_splits: Scorer,
        score_labels: Scorer,
        labels: Sequence[Label],
        pins: Pins,
        known: dict[EduRange, Scores] | None,
    ) -> None:
        self._score_splits, self._score_labels, self._known = score_splits, score_labels, known
        # For the gap after each EDU, the size of the smallest required span that it lies in.
        self._enclosing = np.full(edu_count - 1, edu_count)
        for first, last in sorted([*pins.spans, *pins.helpers], key=lambda s: s[0] - s[1]):
            self._enclosing[first:last] = last - first + 1
        masks = {s: np.array([one in fit for one in labels]) for s, fit in pins.labels.items()}
        # Of a label that it does not have, the network has no opinion.
        self._masks = {span: mask for span, mask in masks.items() if mask.any()}

    def options(self, spans: list[EduRange]) -> list[_Options]:
        """For each span, the splits that could be likely enough to keep."""
        rows, runs = all_splits(np.array(spans))
        first, middle, last = rows.T
        # No span that is reached crosses a required one. So a shorter one lies inside it.
        allowed = self._enclosing[middle] > last - first
        if (margin := margin_of(last - first + 1)).any():
            central = allowed & (np.minimum(middle - first, last - 1 - middle) >= margin)
            allowed = np.where(runs.spread(np.logical_or, central), central, allowed)
        rivals = allowed & (runs.spread(np.add, allowed.astype(np.int64)) > 1)
        scores = np.where(rivals, self._scores(spans, rows, runs, rivals) / TEMPERATURE, 0)
        scores[~allowed] = -np.inf
        for span, run in zip(spans, runs.slices(), strict=True) if self._masks else ():
            if (mask := self._masks.get(span)) is not None and (own := rivals[run]).any():
                # A split counts as far as it leads to a label that is allowed.
                fitting = softmax(in_chunks(self._score_labels, rows[run][own])) @ mask
                scores[run][own] += np.log(np.maximum(fitting, np.finfo(float).tiny))
        scores -= runs.spread(np.maximum, scores)
        shares = np.exp(scores, dtype=np.float64)
        shares /= runs.spread(np.add, shares)
        kept = np.flatnonzero((shares > _LEAST_PROBABILITY) | ~(scores < 0))
        pairs = list(zip(middle[kept].tolist(), shares[kept].tolist(), strict=True))
        edges = [*kept.searchsorted(runs.starts).tolist(), len(kept)]
        return [pairs[start:end] for start, end in pairwise(edges)]

    def _scores(
        self, spans: list[EduRange], rows: Rows, runs: Runs, wanted: NDArray[np.bool_]
    ) -> Scores:
        """NaN stands where a split has never been wanted."""
        scores = np.full(len(rows), np.nan, dtype=np.float32)
        if self._known is not None:
            for span, run in zip(spans, runs.slices(), strict=True):
                if span in self._known:
                    scores[run] = self._known[span]
        if (missing := wanted & np.isnan(scores)).any():
            scores[missing] = in_chunks(self._score_splits, rows[missing])
            if self._known is not None:
                self._known.update(zip(spans, map(scores.__getitem__, runs.slices()), strict=True))
        return scores

    def labels(self, rows: Rows) -> Numbers:
        scores = self._score_labels(rows)
        for number, (first, _, last) in enumerate(rows.tolist() if self._masks else ()):
            if (mask := self._masks.get((first, last))) is not None:
                scores[number, ~mask] = -np.inf
        return softmax(scores)


def _likely_splits(edu_count: int, choices: _Choices) -> tuple[Rows, Numbers]:
    """Rows and their probabilities, with a span's rows together and longer spans first.

    An unlikely split passes its probability to its rivals, so every span that is reached is split.
    """
    by_length: dict[int, dict[int, float]] = defaultdict(dict)
    by_length[edu_count][0] = 1.0
    # A call has a cost of its own, so each scores every span that has been reached by then.
    unscored, options = [(0, edu_count - 1)], dict[EduRange, _Options]()
    rows, shares = array("q"), array("d")
    for length in range(edu_count, 1, -1):
        for first, span_share in by_length.pop(length, {}).items():
            last = first + length - 1
            while (first, last) not in options:
                spans, unscored = unscored[:_SPANS_PER_CALL], unscored[_SPANS_PER_CALL:]
                options.update(zip(spans, choices.options(spans), strict=True))
            for middle, share in _kept(options.pop((first, last)), span_share, length):
                rows.extend((first, middle, last))
                shares.append(share)
                for start, end in (first, middle), (middle + 1, last):
                    if start < end:
                        reached = by_length[end - start + 1]
                        if start not in reached:
                            unscored.append((start, end))
                        reached[start] = reached.get(start, 0.0) + share
    return np.array(rows).reshape(-1, 3), np.array(shares)


def _kept(options: _Options, span_share: float, length: int) -> _Options:
    """The splits that are likely enough, or else the best, with all of the span's share."""
    # The top of a book's tree is a guess, and not worth the time that rivals would take.
    rivals = options if length <= LONG_SPAN else []
    kept = [option for option in rivals if option[1] * span_share > _LEAST_PROBABILITY]
    if len(kept) < 2:
        return [(max(options, key=itemgetter(1))[0], span_share)]
    total = sum([given_span for _, given_span in kept])
    return [(middle, span_share * given_span / total) for middle, given_span in kept]


def _label_spans(
    rows: Rows, shares: Numbers, edges: Rows, choices: _Choices, labels: Sequence[Label]
) -> tuple[list[int], Numbers, Numbers, Numbers]:
    """For each span whose rows lie between two `edges`: its best label, that share and its own.

    Last comes one row with each label's shares in all of these spans.
    """
    own = slice(edges[0], edges[-1])
    weighted = in_chunks(choices.labels, rows[own]) * shares[own, None]
    by_label = np.add.reduceat(weighted, edges[:-1] - edges[0])
    return *best_of_best_class(by_label, labels), by_label.sum(axis=1), by_label.sum(axis=0)[None]


def _best_tree(rows: Rows, gains: Numbers) -> list[int]:
    """The numbers of the rows that make the tree with the largest sum of gains."""
    totals: dict[EduRange, float] = {}
    best: dict[EduRange, int] = {}
    splits = rows.tolist()
    for number, gain in reversed(list(enumerate(gains.tolist()))):
        first, middle, last = splits[number]
        total = gain + totals.get((first, middle), 0) + totals.get((middle + 1, last), 0)
        if (first, last) not in totals or total >= totals[first, last]:
            totals[first, last], best[first, last] = total, number
    first, _, last = splits[0]
    chosen, waiting = [], [(first, last)]
    while waiting:
        chosen.append(best[waiting.pop()])
        first, middle, last = splits[chosen[-1]]
        waiting += [span for span in ((middle + 1, last), (first, middle)) if span in best]
    return chosen


def in_chunks(score: Callable[[Rows], _Values], rows: Rows) -> _Values:
    starts = range(0, len(rows), _ROWS_PER_CALL)
    chunks: _Values = np.concatenate([score(rows[at : at + _ROWS_PER_CALL]) for at in starts])
    return chunks
