"""Pairing rows with columns so that the gains add up to the most.

SciPy has this, but would make the plain install half as large again.
"""

from collections import defaultdict
from collections.abc import Mapping
from heapq import heappop, heappush


def best_pairs(gains: Mapping[tuple[int, int], int]) -> dict[int, int]:
    """Each paired row's column. `gains` are positive, and a pair that has none is never made.

    Rows are added one by one along the cheapest augmenting path (the Hungarian method).
    """
    costs: dict[int, dict[int, int]] = defaultdict(dict)
    for (row, column), gain in sorted(gains.items()):
        costs[row][column] = -gain
    # A column of its own, with a negative number, stands for leaving a row unpaired.
    for row, own in costs.items():
        own[-1 - row] = 0
    prices: dict[int, int] = defaultdict(int)
    row_of: dict[int, int] = {}
    column_of: dict[int, int] = {}
    for start in costs:
        distances: dict[int, int] = {}
        came_from: dict[int, int] = {}
        waiting: list[tuple[int, bool, int, int]] = []
        row, offset = start, 0
        while True:
            for column, cost in costs[row].items():
                heappush(waiting, (offset + cost - prices[column], column in row_of, column, row))
            while (nearest := heappop(waiting))[2] in distances:
                pass
            distance, is_taken, column, came_from[column] = nearest
            distances[column] = distance
            if not is_taken:
                break
            row = row_of[column]
            offset = distance - costs[row][column] + prices[column]
        for reached, its_distance in distances.items():
            prices[reached] += its_distance - distance
        while (row := came_from[column]) != start:
            row_of[column], column_of[row], column = row, column, column_of[row]
        row_of[column], column_of[start] = start, column
    return {row: column for row, column in sorted(column_of.items()) if column >= 0}
