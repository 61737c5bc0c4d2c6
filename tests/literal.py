"""The methods as the papers state them, slowly and in plain Python, to check the fast ones by."""

from collections import Counter, defaultdict
from itertools import pairwise, product

import numpy as np
import torch


def attention_matrices(model, ids, edus, width, stride, marks):
    """(layer, head, EDU, EDU), by way of a token-by-token matrix for each head."""
    starts = list(range(0, max(1, len(ids) - width + 1), stride))
    if starts[-1] + width < len(ids):
        starts.append(len(ids) - width)
    sums, windows = defaultdict(float), Counter()
    for start in starts:
        window = ids[start : start + width]
        row = [marks[0], *window, marks[1]] if marks else window
        with torch.no_grad():
            layers = model(input_ids=torch.tensor([row]), output_attentions=True).attentions
        weights = torch.cat(layers).double().numpy()
        for a, b in product(range(len(window)), repeat=2):
            sums[start + a, start + b] += weights[:, :, a + bool(marks), b + bool(marks)]
            windows[start + a, start + b] += 1
    matrices = np.zeros((*weights.shape[:2], len(edus), len(edus)))
    for (row, attending), (column, attended) in product(enumerate(edus), repeat=2):
        pairs = list(product(attending, attended))
        matrices[:, :, row, column] = sum(sums[p] / max(1, windows[p]) for p in pairs) / len(pairs)
    return matrices


def cky(matrix, leaves):
    """The splits as (first, middle, last, left leads). Block sums come from prefix sums."""
    n = len(matrix)
    sums = [[0.0] * (n + 1) for _ in range(n + 1)]
    for a, b in product(range(n), repeat=2):
        both = matrix[a][b] + matrix[b][a]
        sums[a + 1][b + 1] = both + sums[a][b + 1] + sums[a + 1][b] - sums[a][b]
    score = [[leaves[i]] * n for i in range(n)]
    middle = {}
    for width in range(1, n):
        for i in range(n - width):
            j, best = i + width, float("-inf")
            for k in range(i, j):
                block = sums[k + 1][j + 1] - sums[i][j + 1] - sums[k + 1][k + 1] + sums[i][k + 1]
                value = (score[i][k] + score[k + 1][j] + block / ((k - i + 1) * (j - k))) / 2
                if value >= best - 1e-12 * abs(value):
                    best, middle[i, j] = value, k
            score[i][j] = best
    splits, pending = set(), [(0, n - 1)]
    for i, j in pending:
        if i < j:
            k = middle[i, j]
            pairs = list(product(range(i, k + 1), range(k + 1, j + 1)))
            left_leads = max(matrix[r][c] for c, r in pairs) > max(matrix[r][c] for r, c in pairs)
            splits.add((i, k, j, int(left_leads)))
            pending += [(i, k), (k + 1, j)]
    return splits


def eisner(weights):
    """Each EDU's head, with -1 for the root, which is the first. Tables go by [head][other end]."""
    n = len(weights)
    complete, incomplete = ([[0.0] * n for _ in range(n)] for _ in range(2))
    cut, outermost = {}, {}
    for width in range(1, n):
        for i in range(n - width):
            j = i + width
            values = [complete[i][q] + complete[j][q + 1] for q in range(i, j)]
            best = max(values)
            cut[i, j] = i + values.index(best)
            incomplete[i][j], incomplete[j][i] = best + weights[i][j], best + weights[j][i]
            for head, end, first in (i, j, i + 1), (j, i, i):
                values = [
                    incomplete[head][q] + complete[q][end] for q in range(first, first + width)
                ]
                complete[head][end] = max(values)
                outermost[head, end] = first + values.index(complete[head][end])
    heads, pending = [-1] * n, [(0, n - 1)]
    for head, end in pending:
        if head != end:
            dependent = outermost[head, end]
            heads[dependent] = head
            i, j = sorted((head, dependent))
            pending += [(dependent, end), (i, cut[i, j]), (j, cut[i, j] + 1)]
    return heads


def binary_trees(matrix, leaves, first, last):
    """Every tree over these EDUs, as its score and its spans."""
    if first == last:
        yield leaves[first], frozenset()
    for middle in range(first, last):
        left, right = slice(first, middle + 1), slice(middle + 1, last + 1)
        link = matrix[left, right].mean() + matrix[right, left].mean()
        for (one, spans), (other, more) in product(
            binary_trees(matrix, leaves, first, middle),
            binary_trees(matrix, leaves, middle + 1, last),
        ):
            yield (one + other + link) / 2, spans | more | {(first, last)}


def _ancestors(heads, edu):
    found = []
    while edu != -1 and len(found) <= len(heads):
        found.append(edu)
        edu = heads[edu]
    return found


def dependency_trees(n):
    for heads in product(range(-1, n), repeat=n):
        if heads.count(-1) == 1 and all(len(_ancestors(heads, edu)) <= n for edu in range(n)):
            yield heads


def is_projective(heads):
    return all(
        head in _ancestors(heads, between)
        for edu, head in enumerate(heads)
        if head != -1
        for between in range(min(edu, head), max(edu, head))
    )


def units_of(levels):
    return [range(start, end) for bounds in levels for start, end in pairwise(bounds)]
