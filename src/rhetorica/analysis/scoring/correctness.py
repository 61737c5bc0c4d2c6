"""Which of a parser's decisions were right, and how well its confidence foretold that."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from rhetorica.analysis.scoring.alignment import align
from rhetorica.analysis.scoring.parseval import original_constituents
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import EduRange

_BINS = 10


def right_nodes(
    gold: Document, predicted: Document, label: Callable[[str], str]
) -> dict[EduRange, bool]:
    """For each inner node of the predicted binary tree, whether Full counts it as right."""
    trees = [tree_required(document, "scoring") for document in (gold, predicted)]
    wanted, found = (
        original_constituents(tree, bounds, label)
        for tree, bounds in zip(trees, align(gold, predicted), strict=True)
    )
    right = set(wanted)
    return {(s.first, s.last): c in right for s, c in zip(splits_of(trees[1]), found, strict=True)}


def right_boundaries(gold: Document, predicted: Document) -> list[bool]:
    """For each predicted EDU, whether a gold one starts with it."""
    wanted, found = align(gold, predicted)
    starts = set(wanted[:-1])
    return [start in starts for start in found[:-1]]


def calibration_error(decisions: Iterable[tuple[float, bool]]) -> float:
    """The expected calibration error of pairs of confidence and outcome, in ten equal bins."""
    surplus: dict[int, float] = defaultdict(float)
    count = 0
    for confidence, is_right in decisions:
        surplus[min(int(confidence * _BINS), _BINS - 1)] += confidence - is_right
        count += 1
    return sum(map(abs, surplus.values())) / count
