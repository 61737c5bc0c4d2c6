"""The tree with the most nodes that can be expected to be right (minimum Bayes risk decoding).

Splitting each span at random, by its scores, gives a distribution over trees. Its likely part is
kept as a forest, in which every labelled span has the probability of all the trees that hold it.
Constraints decide which splits are candidates at all, so every tree of the forest keeps them.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhetorica.decoding.top_down import (
    LONG_SPAN,
    Numbers,
    Rows,
    Scorer,
    Scores,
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
_ROWS_PER_CALL = 512


class Decisions(NamedTuple):
    """A row and a label for each inner node, parents first.

    `span_shares` are the probabilities of the spans, and `node_shares` those of the spans with the
    chosen nuclearity and class.
    """

    rows: Rows
    labels: list[Label]
    span_shares: Numbers
    node_shares: Numbers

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
        return Decisions(np.empty((0, 3), np.int64), [], np.empty(0), np.empty(0))
    pins = pins or Pins()
    choices = _Choices(edu_count, score_splits, score_labels, labels, pins, known)
    rows, shares = _likely_splits(edu_count, choices)
    opens_span = np.diff(rows[:, [0, 2]], axis=0, prepend=-1).any(axis=1)
    weighted = choices.labels(rows)
    weighted *= shares[:, None]
    by_label = np.add.reduceat(weighted, np.flatnonzero(opens_span))
    best_labels, node_shares = best_of_best_class(by_label, labels)
    span_of_row = opens_span.cumsum() - 1
    chosen = _best_tree(rows, node_shares[span_of_row] + _TIE_WEIGHT * shares)
    spans, found = span_of_row[chosen], []
    for (first, _, last), span in zip(rows[chosen].tolist(), spans.tolist(), strict=True):
        label = labels[best_labels[span]]
        allowed = pins.labels.get((first, last), [label])
        found.append(label if label in allowed else allowed[0])
    return Decisions(rows[chosen], found, by_label[spans].sum(axis=1), node_shares[spans])


def split_shares(first: int, last: int, score_splits: Scorer) -> Numbers:
    """The probability of each split of a span."""
    scores = _in_chunks(score_splits, _rows(np.array([first]), last - first + 1)[0])
    shares: Numbers = softmax(scores[None] / TEMPERATURE)[0]
    return shares


def label_shares(
    first: int, middle: int | None, last: int, score_splits: Scorer, score_labels: Scorer
) -> Numbers:
    """The probability of each label of a span, with one split or over all of them."""
    if middle is None:
        rows = _rows(np.array([first]), last - first + 1)[0]
        weights = split_shares(first, last, score_splits)
    else:
        rows, weights = np.array([[first, middle, last]], dtype=np.int64), np.ones(1)
    return weights @ softmax(_in_chunks(score_labels, rows))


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

    def splits(self, firsts: Rows, length: int) -> tuple[Rows, Numbers]:
        """For spans of one length, a row for each split of each, and its probability."""
        rows = _rows(firsts, length)
        # No span that is reached crosses a required one. So a shorter one lies inside it.
        allowed = self._enclosing[rows[..., 1]] >= length
        if margin := int(margin_of(length)):
            central = allowed.copy()
            central[:, :margin] = central[:, -margin:] = False
            allowed = np.where(central.any(axis=1, keepdims=True), central, allowed)
        rivals = allowed & (allowed.sum(axis=1, keepdims=True) > 1)
        spans = [(first, first + length - 1) for first in firsts.tolist()]
        scores = np.where(rivals, self._scores(spans, rows, rivals) / TEMPERATURE, 0)
        scores[~allowed] = -np.inf
        for number, span in enumerate(spans if self._masks else ()):
            mask, own = self._masks.get(span), rivals[number]
            if mask is not None and own.any():
                # A split counts as far as it leads to a label that is allowed.
                fitting = softmax(_in_chunks(self._score_labels, rows[number, own])) @ mask
                scores[number, own] += np.log(np.maximum(fitting, np.finfo(float).tiny))
        return rows, softmax(scores)

    def _scores(self, spans: list[EduRange], rows: Rows, wanted: NDArray[np.bool_]) -> Scores:
        """NaN stands where a split has never been wanted."""
        known = {} if self._known is None else self._known
        unknown = np.full(rows.shape[1], np.nan, dtype=np.float32)
        scores = np.array([known.get(span, unknown) for span in spans])
        if (missing := wanted & np.isnan(scores)).any():
            scores[missing] = _in_chunks(self._score_splits, rows[missing])
            known.update(zip(spans, scores, strict=True))
        return scores

    def labels(self, rows: Rows) -> Numbers:
        scores = _in_chunks(self._score_labels, rows)
        for number, (first, _, last) in enumerate(rows.tolist() if self._masks else ()):
            if (mask := self._masks.get((first, last))) is not None:
                scores[number, ~mask] = -np.inf
        return softmax(scores)


def _rows(firsts: Rows, length: int) -> Rows:
    """By span and by split, (first, middle, last)."""
    rows = np.empty((len(firsts), length - 1, 3), dtype=np.int64)
    rows[:] = firsts[:, None, None]
    rows[..., 1] += np.arange(length - 1)
    rows[..., 2] += length - 1
    return rows


def _likely_splits(edu_count: int, choices: _Choices) -> tuple[Rows, Numbers]:
    """Rows and their probabilities, with a span's rows together and longer spans first.

    An unlikely split passes its probability to its rivals, so every span that is reached is split.
    """
    by_length: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    by_length[edu_count][0] = 1.0
    all_rows, all_shares = [], []
    for length in range(edu_count, 1, -1):
        if not (reached := by_length.pop(length, None)):
            continue
        span_shares = np.array(list(reached.values()))[:, None]
        rows, given_span = choices.splits(np.array(list(reached)), length)
        # The top of a book's tree is a guess, and not worth the time that rivals would take.
        kept = (given_span * span_shares > _LEAST_PROBABILITY) & (length <= LONG_SPAN)
        kept[np.arange(len(reached)), given_span.argmax(axis=1)] = True
        given_span *= kept
        all_shares.append((span_shares * given_span / given_span.sum(axis=1)[:, None])[kept])
        all_rows.append(rows[kept])
        for (first, middle, last), share in zip(
            all_rows[-1].tolist(), all_shares[-1].tolist(), strict=True
        ):
            by_length[middle - first + 1][first] += share
            by_length[last - middle][middle + 1] += share
    return np.concatenate(all_rows), np.concatenate(all_shares)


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


def _in_chunks(score: Scorer, rows: Rows) -> Scores:
    starts = range(0, len(rows), _ROWS_PER_CALL)
    return np.concatenate([score(rows[start : start + _ROWS_PER_CALL]) for start in starts])
