"""The best dependency tree whose arcs may cross, in quadratic time (Tarjan 1977)."""

from bisect import bisect_right
from itertools import pairwise

import numpy as np

from rhetorica.parsing.decoding.kernels import LOWEST, NO_HEAD, Integers, Matrix, Reals, compiled
from rhetorica.parsing.decoding.rules import Levels, groups

_ANY_ROOT = -1


def decode_chu_liu_edmonds(weights: Matrix, root: int | None, levels: Levels) -> Integers:
    """Each EDU's head, where `weights[h, d]` scores an arc. With no `root`, the best is found.

    Units are joined from the top down by their mean weights, as in Xiao et al. (2021). Each such
    arc becomes its best pair of EDUs, whose dependent is then the root inside its unit.
    """
    heads = np.full(len(weights), NO_HEAD, dtype=np.int64)
    for pair in reversed(list(pairwise(levels))):
        for group in groups(*pair):
            edus = slice(group[0], group[-1])
            entry = group[0] + int(heads[edus].argmax()) if heads[edus].max() != NO_HEAD else root
            top = _ANY_ROOT if entry is None else bisect_right(group, entry) - 1
            bounds = np.array(group, dtype=np.int64)
            unit_heads = _arborescence(_incoming_means(weights, bounds), top)
            _attach_best_pairs(weights, bounds, unit_heads, heads)
    return heads


@compiled
def _incoming_means(weights: Matrix, bounds: Integers) -> Reals:
    """[d, h] is the mean weight of the arcs from unit h to unit d."""
    count = len(bounds) - 1
    means = np.zeros((count, count))
    for head in range(count):
        for dependent in range(count):
            total = 0.0
            for source in range(bounds[head], bounds[head + 1]):
                for target in range(bounds[dependent], bounds[dependent + 1]):
                    total += weights[source, target]
            pairs = (bounds[head + 1] - bounds[head]) * (bounds[dependent + 1] - bounds[dependent])
            means[dependent, head] = total / pairs
    return means


@compiled
def _attach_best_pairs(
    weights: Matrix, bounds: Integers, unit_heads: Integers, heads: Integers
) -> None:
    for unit, head in enumerate(unit_heads):
        if head != NO_HEAD:
            block = weights[bounds[head] : bounds[head + 1], bounds[unit] : bounds[unit + 1]]
            source, target = divmod(block.argmax(), block.shape[1])
            heads[bounds[unit] + target] = bounds[head] + source


@compiled
def _arborescence(incoming: Reals, root: int) -> Integers:
    count = len(incoming)
    parents, arcs, gains = _contract(incoming)
    if root == _ANY_ROOT:
        # A root costs the arcs into it and into every cycle around it.
        costs = gains.copy()
        for node in range(len(parents) - 2, -1, -1):
            costs[node] += costs[parents[node]]
        root = int(costs[:count].argmin())
    heads = np.full(count, NO_HEAD, dtype=np.int64)
    entered = np.zeros(len(parents), dtype=np.bool_)
    for node in range(len(parents) - 1, -1, -1):
        if not entered[node]:
            head, inner = arcs[node] if node < len(parents) - 1 else np.array([NO_HEAD, root])
            heads[inner] = head
            # This arc takes the place of those into the cycles that it passes into.
            while inner != node:
                entered[inner] = True
                inner = parents[inner]
    return heads


@compiled
def _contract(incoming: Reals) -> tuple[Integers, Integers, Reals]:
    """Follow best arcs backwards, making each cycle a new node, until one node holds all.

    For each node, this gives the cycle around it, its best arc as (head, dependent), and that
    arc's gain over those it would replace. `incoming` is used up.
    """
    count = len(incoming)
    parents, gains = np.full(2 * count, NO_HEAD), np.zeros(2 * count)
    arcs = np.zeros((2 * count, 2), dtype=np.int64)
    # A cycle takes over the row of one of its members, in both tables.
    rows, owners = np.arange(2 * count), np.arange(count)
    targets = np.repeat(np.arange(count), count).reshape((count, count))
    path, nodes = [0], count
    while True:
        node, source, best = path[-1], NO_HEAD, LOWEST
        row = rows[node]
        for other in range(count):
            if owners[other] != node and incoming[row, other] > best:
                source, best = other, incoming[row, other]
        if source == NO_HEAD:
            return parents[:nodes], arcs[:nodes], gains[:nodes]
        arcs[node, 0], arcs[node, 1], gains[node] = source, targets[row, source], best
        if owners[source] not in path:
            path.append(owners[source])
            continue
        incoming[row] -= best
        parents[path.pop()] = nodes
        while parents[owners[source]] != nodes:
            member = path.pop()
            parents[member] = nodes
            for other in range(count):
                gain = incoming[rows[member], other] - gains[member]
                if gain > incoming[row, other]:
                    incoming[row, other], targets[row, other] = gain, targets[rows[member], other]
        for other in range(count):
            if parents[owners[other]] == nodes:
                owners[other] = nodes
        rows[nodes] = row
        path.append(nodes)
        nodes += 1
