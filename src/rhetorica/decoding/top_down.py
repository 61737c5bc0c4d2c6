"""Greedy top-down splitting, one tree level at a time."""

from collections.abc import Callable, Sequence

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


def decode_top_down(
    edu_count: int, score_splits: Scorer, score_labels: Scorer, labels: Sequence[Label]
) -> Node:
    """The binary tree that takes the best split of each span, with the best label of each."""
    levels = []
    spans = np.array([[0, edu_count - 1]], dtype=np.int64)
    while len(spans := spans[spans[:, 0] < spans[:, 1]]):
        rows, counts = candidate_splits(spans)
        offsets = np.cumsum(counts) - counts
        groups = np.split(_in_chunks(score_splits, rows), offsets[1:])
        chosen = rows[offsets + [group.argmax() for group in groups]]
        levels.append(chosen)
        first, middle, last = chosen.T
        spans = np.concatenate([np.stack([first, middle], 1), np.stack([middle + 1, last], 1)])
    if not levels:
        return tree_of([])
    rows = np.concatenate(levels)
    best = best_labels(_in_chunks(score_labels, rows), labels)
    return tree_of(
        Split(first, middle, last, *labels[label])
        for (first, middle, last), label in zip(rows.tolist(), best, strict=True)
    )


def _in_chunks(score: Scorer, rows: Rows) -> Scores:
    starts = range(0, len(rows), _ROWS_PER_CALL)
    return np.concatenate([score(rows[start : start + _ROWS_PER_CALL]) for start in starts])


def best_labels(scores: Scores, labels: Sequence[Label]) -> list[int]:
    """The likeliest class first, so that a class is not beaten for having many relations."""
    classes = np.array([f"{nuclearity} {relation_class(name)}" for nuclearity, name in labels])
    membership = np.unique(classes)[:, None] == classes
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    best_class = (weights @ membership.T).argmax(axis=1)
    best: list[int] = np.where(membership[best_class], weights, -1).argmax(axis=1).tolist()
    return best
