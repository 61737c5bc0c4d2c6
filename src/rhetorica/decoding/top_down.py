"""Greedy top-down splitting, one tree level at a time."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhetorica.tree.binary import Nuclearity, Split, tree_of
from rhetorica.tree.node import Node
from rhetorica.tree.relations import relation_class

Rows = NDArray[np.int64]
Scores = NDArray[np.float32]
Label = tuple[Nuclearity, str]
Scorer = Callable[[Rows], Scores]
"""Scores for rows of (first, middle, last) EDUs, where `middle` ends the left child."""

# Peeling single EDUs off a book would take quadratic time, and no treebank has spans this long to
# learn from. Past this length each side of a split gets at least a tenth.
LONG_SPAN = 512
_ROWS_PER_CALL = 2048


def candidate_splits(spans: Rows) -> tuple[Rows, Rows]:
    """The allowed splits of each (first, last) span as rows, and how many each span has."""
    first, last = spans.T
    margin = np.where(last - first >= LONG_SPAN, (last - first) // 10, 0)
    counts = last - first - 2 * margin
    owner = np.repeat(np.arange(len(spans)), counts)
    rank = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    return np.stack([first[owner], (first + margin)[owner] + rank, last[owner]], axis=1), counts


class Decisions(NamedTuple):
    """A row and a label for each inner node, parents first, with the network's probabilities.

    `split_shares` are those of the splits before the chosen one, of that one, and of those after.
    `class_shares` are those of the chosen nuclearity and class.
    """

    rows: Rows
    labels: list[Label]
    split_shares: NDArray[np.float64]
    class_shares: NDArray[np.float64]

    def tree(self, confidences: Sequence[float] = ()) -> Node:
        pairs = zip(self.rows.tolist(), self.labels, strict=True)
        splits = [Split(first, middle, last, *label) for (first, middle, last), label in pairs]
        return tree_of(splits, dict(zip(splits, confidences, strict=False)))


def decode_top_down(
    edu_count: int, score_splits: Scorer, score_labels: Scorer, labels: Sequence[Label]
) -> Decisions:
    """The binary tree that takes the best split of each span, with the best label of each."""
    levels, shares = [], []
    spans = np.array([[0, edu_count - 1]], dtype=np.int64)
    while len(spans := spans[spans[:, 0] < spans[:, 1]]):
        rows, counts = candidate_splits(spans)
        offsets = np.cumsum(counts) - counts
        scores = _in_chunks(score_splits, rows)
        best = offsets + [group.argmax() for group in np.split(scores, offsets[1:])]
        levels.append(rows[best])
        shares.append(_split_shares(scores, offsets, counts, best))
        first, middle, last = levels[-1].T
        spans = np.concatenate([np.stack([first, middle], 1), np.stack([middle + 1, last], 1)])
    if not levels:
        return Decisions(np.empty((0, 3), np.int64), [], np.empty((0, 3)), np.empty(0))
    rows = np.concatenate(levels)
    chosen, class_shares = _best_of_best_class(_in_chunks(score_labels, rows), labels)
    return Decisions(rows, [labels[n] for n in chosen], np.concatenate(shares), class_shares)


def _split_shares(scores: Scores, offsets: Rows, counts: Rows, best: Rows) -> NDArray[np.float64]:
    weights = np.exp(scores - np.repeat(scores[best], counts), dtype=np.float64)
    sums = np.append(0, weights.cumsum())
    parts = np.diff(sums[np.stack([offsets, best, best + 1, offsets + counts], axis=1)])
    shares: NDArray[np.float64] = parts / parts.sum(axis=1, keepdims=True)
    return shares


def _in_chunks(score: Scorer, rows: Rows) -> Scores:
    starts = range(0, len(rows), _ROWS_PER_CALL)
    return np.concatenate([score(rows[start : start + _ROWS_PER_CALL]) for start in starts])


def best_labels(scores: Scores, labels: Sequence[Label]) -> list[int]:
    """The likeliest class first, so that a class is not beaten for having many relations."""
    return _best_of_best_class(scores, labels)[0]


def _best_of_best_class(
    scores: Scores, labels: Sequence[Label]
) -> tuple[list[int], NDArray[np.float64]]:
    classes = np.array([f"{nuclearity} {relation_class(name)}" for nuclearity, name in labels])
    membership = np.unique(classes)[:, None] == classes
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    of_classes = weights @ membership.T
    best = np.where(membership[of_classes.argmax(axis=1)], weights, -1).argmax(axis=1)
    return best.tolist(), (of_classes.max(axis=1) / of_classes.sum(axis=1)).astype(np.float64)
