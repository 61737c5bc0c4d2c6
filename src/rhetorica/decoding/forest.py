"""The tree with the most nodes that can be expected to be right (minimum Bayes risk decoding).

Splitting each span at random, by its scores, gives a distribution over trees. Its likely part is
kept as a forest, in which every labelled span has the probability of all the trees that hold it.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rhetorica.decoding.top_down import (
    LONG_SPAN,
    Label,
    Numbers,
    Rows,
    Scorer,
    Scores,
    best_of_best_class,
    candidate_splits,
    softmax,
)
from rhetorica.tree.binary import Split, tree_of
from rhetorica.tree.node import EduRange, Node

# A trained network is surer of its splits than it is right.
TEMPERATURE = 2.0
_LEAST_PROBABILITY = 0.005
_TIE_WEIGHT = 1e-3
_ROWS_PER_CALL = 2048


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
    edu_count: int, score_splits: Scorer, score_labels: Scorer, labels: Sequence[Label]
) -> Decisions:
    if edu_count == 1:
        return Decisions(np.empty((0, 3), np.int64), [], np.empty(0), np.empty(0))
    rows, shares = _likely_splits(edu_count, score_splits)
    opens_span = np.diff(rows[:, [0, 2]], axis=0, prepend=-1).any(axis=1)
    weighted = softmax(_in_chunks(score_labels, rows))
    weighted *= shares[:, None]
    by_label = np.add.reduceat(weighted, np.flatnonzero(opens_span))
    best_labels, node_shares = best_of_best_class(by_label, labels)
    span_of_row = opens_span.cumsum() - 1
    chosen = _best_tree(rows, node_shares[span_of_row] + _TIE_WEIGHT * shares)
    spans = span_of_row[chosen]
    return Decisions(
        rows[chosen],
        [labels[best_labels[span]] for span in spans],
        by_label[spans].sum(axis=1),
        node_shares[spans],
    )


def _likely_splits(edu_count: int, score_splits: Scorer) -> tuple[Rows, Numbers]:
    """Rows and their probabilities, with a span's rows together and longer spans first.

    An unlikely split passes its probability to its rivals, so every span that is reached is split.
    """
    by_length: dict[int, dict[int, float]] = defaultdict(lambda: defaultdict(float))
    by_length[edu_count][0] = 1.0
    all_rows, all_shares = [], []
    for length in range(edu_count, 1, -1):
        if not (reached := by_length.pop(length, None)):
            continue
        spans = np.array([(first, first + length - 1) for first in reached], dtype=np.int64)
        span_shares = np.array(list(reached.values()))[:, None]
        rows, _ = candidate_splits(spans)
        given_span = softmax(_in_chunks(score_splits, rows).reshape(len(spans), -1) / TEMPERATURE)
        # The top of a book's tree is a guess, and not worth the time that rivals would take.
        kept = (given_span * span_shares > _LEAST_PROBABILITY) & (length <= LONG_SPAN)
        kept[np.arange(len(spans)), given_span.argmax(axis=1)] = True
        given_span *= kept
        all_shares.append((span_shares * given_span / given_span.sum(axis=1)[:, None])[kept])
        all_rows.append(rows[kept.ravel()])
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
