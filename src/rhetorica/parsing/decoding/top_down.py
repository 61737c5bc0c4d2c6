"""What the top-down parsers share: a span's candidate splits, and the choice of a label."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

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


class Runs(NamedTuple):
    """An array's division into consecutive runs, none of them empty."""

    starts: Rows
    counts: Rows

    def spread(self, combine: np.ufunc, values: NDArray[Any]) -> NDArray[Any]:
        """Each value replaced by the combination of its run, such as its sum."""
        return combine.reduceat(values, self.starts).repeat(self.counts)

    def slices(self) -> Iterator[slice]:
        return map(slice, self.starts.tolist(), (self.starts + self.counts).tolist())


def margin_of(length: Rows | int) -> Rows:
    """How many splits at each end of a span of this many EDUs are no candidates."""
    return np.where(length > LONG_SPAN, (length - 1) // 10, 0)


def all_splits(spans: Rows) -> tuple[Rows, Runs]:
    """Every split of each (first, last) span as a row, and which rows are whose."""
    counts = spans[:, 1] - spans[:, 0]
    runs = Runs(counts.cumsum() - counts, counts)
    rows = spans[:, [0, 0, 1]].repeat(counts, axis=0)
    rows[:, 1] += np.arange(len(rows)) - runs.starts.repeat(counts)
    return rows, runs


def candidate_splits(spans: Rows) -> tuple[Rows, Rows]:
    """The allowed splits of each (first, last) span as rows, and how many each span has."""
    margin = margin_of(spans[:, 1] - spans[:, 0] + 1)
    rows, runs = all_splits(spans + np.stack([margin, -margin], axis=1))
    rows[:, [0, 2]] = spans.repeat(runs.counts, axis=0)
    return rows, runs.counts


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
    membership = _membership(tuple(labels))
    # Not a matrix product, whose library would wake threads of its own that spin for a while.
    of_classes = np.stack([weights[:, members].sum(axis=1) for members in membership], axis=1)
    best = np.where(membership[of_classes.argmax(axis=1)], weights, -1).argmax(axis=1)
    return best.tolist(), of_classes.max(axis=1)


@lru_cache(maxsize=16)
def _membership(labels: tuple[Label, ...]) -> NDArray[np.bool_]:
    """For each pair of a nuclearity and a class, which labels have it."""
    classes = np.array([f"{nuclearity} {relation_class(name)}" for nuclearity, name in labels])
    # np.unique would import numpy.ma, which delays the first answer.
    membership: NDArray[np.bool_] = np.array(sorted(set(classes)))[:, None] == classes
    return membership
