"""The best binary tree over an attention matrix, by the recurrence of Xiao et al. (2021).

A span scores half the sum of its children's scores and of their mean attention to each other.
"""

from itertools import pairwise

import numpy as np

from rhetorica.parsing.decoding.kernels import LOWEST, Integers, Matrix, Reals, compiled
from rhetorica.parsing.decoding.rules import Levels, Ties, groups

# Rounding must not settle ties: with equal leaves, the two trees over three EDUs always tie.
_ROUNDING = 1e-14


def decode_cky(matrix: Matrix, leaf_scores: Reals, levels: Levels, ties: Ties) -> Integers:
    """Rows of (first, middle, last, 1 if the left child is the nucleus), in no set order."""
    scores, rows = leaf_scores, []
    for inner, outer in pairwise(levels):
        unit_scores, start = [], 0
        for group in groups(inner, outer):
            end = start + len(group) - 1
            bounds = np.array(group, dtype=np.int64)
            score, splits = _best_tree(matrix, bounds, scores[start:end], ties == "last")
            unit_scores.append(score)
            rows.append(splits)
            start = end
        scores = np.array(unit_scores)
    return np.concatenate(rows)


@compiled
def _best_tree(
    matrix: Matrix, bounds: Integers, leaf_scores: Reals, last_wins: bool
) -> tuple[float, Integers]:
    """The score and splits of the best tree over the units between these bounds."""
    count = len(leaf_scores)
    sums = _prefix_sums(matrix, bounds)
    corners, edges = np.diag(sums).copy(), bounds.astype(np.float64)
    # The span from bound i to bound j is at both [i, j] and [j, i], so that only rows are read.
    chart = np.zeros((count + 1, count + 1))
    candidates = np.empty(count)
    for unit in range(count):
        chart[unit, unit + 1] = chart[unit + 1, unit] = leaf_scores[unit]
    for width in range(2, count + 1):
        for start in range(count - width + 1):
            end = start + width
            _score_cuts(chart, sums, corners, edges, start, end, candidates)
            best = LOWEST
            for cut in range(width - 1):
                best = max(best, candidates[cut])
            chart[start, end] = chart[end, start] = best / 2

    splits = np.empty((count - 1, 4), dtype=np.int64)
    rounding = _ROUNDING * (sums[count, count] + chart[0, count])
    pending, row = [(0, count)], 0
    while pending:
        start, end = pending.pop()
        if end - start > 1:
            _score_cuts(chart, sums, corners, edges, start, end, candidates)
            scores = candidates[: end - start - 1]
            tied = np.flatnonzero(scores >= scores.max() - rounding)
            cut = start + 1 + tied[-1 if last_wins else 0]
            left, right = slice(bounds[start], bounds[cut]), slice(bounds[cut], bounds[end])
            left_leads = _largest(matrix[right, left]) > _largest(matrix[left, right])
            splits[row] = bounds[start], bounds[cut] - 1, bounds[end] - 1, int(left_leads)
            pending += [(start, cut), (cut, end)]
            row += 1
    return chart[0, count], splits


@compiled
def _score_cuts(
    chart: Reals, sums: Reals, corners: Reals, edges: Reals, start: int, end: int, scores: Reals
) -> None:
    outer, left_edge, right_edge = sums[start, end], edges[start], edges[end]
    for offset in range(end - start - 1):
        # Unsigned, or Numba's check for negative indexes keeps the loop from being vectorised.
        cut = np.uint64(start + 1 + offset)
        between = sums[end, cut] - outer - corners[cut] + sums[start, cut]
        pairs = (edges[cut] - left_edge) * (right_edge - edges[cut])
        scores[offset] = chart[start, cut] + chart[end, cut] + between / pairs


@compiled
def _prefix_sums(matrix: Matrix, bounds: Integers) -> Reals:
    """[i, j] is the attention, in both directions, between the first i units and the first j."""
    count = len(bounds) - 1
    sums = np.zeros((count + 1, count + 1))
    for row in range(count):
        sums[row + 1] = sums[row]
        for edu in range(bounds[row], bounds[row + 1]):
            running = 0.0
            for column in range(count):
                for other in range(bounds[column], bounds[column + 1]):
                    running += matrix[edu, other]
                sums[row + 1, column + 1] += running
    return sums + sums.T


@compiled
def _largest(block: Matrix) -> float:
    largest = LOWEST
    for row in range(block.shape[0]):
        for column in range(block.shape[1]):
            largest = max(largest, block[row, column])
    return largest
