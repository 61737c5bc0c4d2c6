"""What the top-down parsers share: a span's candidate splits, and the choice of a label."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from rhetorica.tree.binary import Label
from rhetorica.tree.relations import relation_class

Rows = NDArray[np.int64]
Scores = NDArray[np.float32]
Numbers = NDArray[np.float64]
Scorer = Callable[[Rows], Scores]
"""Scores for rows of (first, middle, last) EDUs, where `middle` ends the left child."""

# Peeling single EDUs off a book would take quadratic time, and no treebank has spans this long to
# learn from. Past this length each side of a split gets at least a tenth.
LONG_SPAN = 512


def margin_of(length: Rows | int) -> Rows:
    """How many splits at each end of a span of this many EDUs are no candidates."""
    return np.where(length > LONG_SPAN, (length - 1) // 10, 0)


def candidate_splits(spans: Rows) -> tuple[Rows, Rows]:
    """The allowed splits of each (first, last) span as rows, and how many each span has."""
    first, last = spans.T
    margin = margin_of(last - first + 1)
    counts = last - first - 2 * margin
    owner = np.repeat(np.arange(len(spans)), counts)
    rank = np.arange(len(owner)) - (np.cumsum(counts) - counts)[owner]
    return np.stack([first[owner], (first + margin)[owner] + rank, last[owner]], axis=1), counts


def softmax(scores: Scores) -> Numbers:
    shares: Numbers = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float64)
    shares /= shares.sum(axis=1, keepdims=True)
    return shares


def best_labels(scores: Scores, labels: Sequence[Label]) -> list[int]:
    return best_of_best_class(softmax(scores), labels)[0]


def best_of_best_class(weights: Numbers, labels: Sequence[Label]) -> tuple[list[int], Numbers]:
    """Each row's label, and the weight of that label's nuclearity and class.

    The likeliest class comes first, so that a class is not beaten for having many relations.
    """
    classes = np.array([f"{nuclearity} {relation_class(name)}" for nuclearity, name in labels])
    membership = np.unique(classes)[:, None] == classes
    of_classes = weights @ membership.T
    best = np.where(membership[of_classes.argmax(axis=1)], weights, -1).argmax(axis=1)
    return best.tolist(), of_classes.max(axis=1)
