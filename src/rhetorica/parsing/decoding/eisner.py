"""The best projective dependency tree (Eisner 1996), with each unit a subtree.

Only the head of a unit has arcs that leave it. Every EDU of a unit is tried as its head, so the
tree is the best of all that keep to the units.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rhetorica.parsing.decoding.kernels import LOWEST, NO_HEAD, Integers, Matrix, Reals, compiled
from rhetorica.parsing.decoding.rules import Levels, groups


class _Chart(NamedTuple):
    """The chart over some units, whose `bounds` count from the EDU `offset`.

    `halves[h, u]` scores the dependents of EDU h on one side, out to unit u. `links[h, d]` scores
    the arc from h to d, with d's own unit and all between the two.
    """

    offset: int
    bounds: Integers
    halves: Reals
    links: Reals


def decode_eisner(weights: Matrix, root: int | None, levels: Levels) -> Integers:
    """Each EDU's head, where `weights[h, d]` scores an arc. With no `root`, the best is found."""
    # For each EDU, the score of the best tree that it heads over its unit of the level reached.
    inside = np.zeros(len(weights))
    charts = []
    for pair in pairwise(levels):
        for group in groups(*pair):
            edus = slice(group[0], group[-1])
            bounds = np.array(group, dtype=np.int64) - group[0]
            halves, links = _fill(np.ascontiguousarray(weights[edus, edus]), bounds, inside[edus])
            inside[edus] += halves[:, 0] + halves[:, -1]
            charts.append(_Chart(group[0], bounds, halves, links))
    root = int(inside.argmax()) if root is None else root
    heads = np.full(len(weights), NO_HEAD, dtype=np.int64)
    for chart in reversed(charts):
        # The charts above have attached exactly one of these EDUs, unless the root is among them.
        own = heads[chart.offset : chart.offset + len(chart.links)]
        top = int(own.argmax()) if own.max() != NO_HEAD else root - chart.offset
        _trace(chart.bounds, chart.halves, chart.links, top, chart.offset, own)
    return heads


@compiled
def _fill(weights: Matrix, bounds: Integers, inside: Reals) -> tuple[Reals, Reals]:
    size, count = len(weights), len(bounds) - 1
    halves, links = np.zeros((size, count)), np.zeros((size, size))
    halves_by_unit = np.zeros((count, size))
    for width in range(1, count):
        for first in range(count - width):
            last = first + width
            for left in range(bounds[first], bounds[first + 1]):
                for right in range(bounds[last], bounds[last + 1]):
                    between = _best_sum(halves, left, first, halves, right, first + 1, width)
                    links[left, right] = between + weights[left, right] + inside[right]
                    links[right, left] = between + weights[right, left] + inside[left]
            for near, far, start, end in (
                (first, last, bounds[first + 1], bounds[last + 1]),
                (last, first, bounds[first], bounds[last]),
            ):
                for head in range(bounds[near], bounds[near + 1]):
                    best = _best_sum(links, head, start, halves_by_unit, far, start, end - start)
                    halves[head, far] = halves_by_unit[far, head] = best
    return halves, links


@compiled
def _best_sum(
    one: Reals, row: int, start: int, other: Reals, other_row: int, other_start: int, length: int
) -> float:
    """The largest sum of two runs of cells, taken side by side."""
    best = LOWEST
    for step in range(length):
        # Unsigned, or Numba's check for negative indexes keeps the loop from being vectorised.
        column, other_column = np.uint64(start + step), np.uint64(other_start + step)
        best = max(best, one[row, column] + other[other_row, other_column])
    return best


@compiled
def _trace(
    bounds: Integers, halves: Reals, links: Reals, top: int, offset: int, heads: Integers
) -> None:
    """Write the heads of the best tree under `top`. Ties go to the first candidate."""
    unit_of = np.searchsorted(bounds, np.arange(len(links)), side="right") - 1
    pending = [(top, 0), (top, len(bounds) - 2)]
    while pending:
        head, far = pending.pop()
        near = unit_of[head]
        if near == far:
            continue
        start = bounds[near + 1] if near < far else bounds[far]
        end = bounds[far + 1] if near < far else bounds[near]
        dependent = start + (links[head, start:end] + halves[start:end, far]).argmax()
        heads[dependent] = head + offset
        left, right = min(head, dependent), max(head, dependent)
        first, last = unit_of[left], unit_of[right]
        cut = first + (halves[left, first:last] + halves[right, first + 1 : last + 1]).argmax()
        pending += [(dependent, far), (left, cut), (right, cut + 1)]
