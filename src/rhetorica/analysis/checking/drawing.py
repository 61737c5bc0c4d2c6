"""Drawing sentences in an order of which every beginning is a sample with known chances.

This is priority sampling (Duffield, Lund and Thorup 2007) in each group, and the groups take turns.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rhetorica.analysis.checking.keys import Draw, Key, Stop, Stratum
from rhetorica.analysis.checking.places import Place, Pool

# The variance that is left in an instance of which a forest, or a single tree, is sure.
_DOUBT_OF_THE_SURE = {True: 0.15, False: 0.3}
# For each instance that it expects, so many may lie where it expects none.
_OVERLOOKED = {True: 0.1, False: 0.4}
_Array = NDArray[np.float64]


class Drawn(NamedTuple):
    """`sentence` is an index into the pool of its key's stratum."""

    key: Key
    sentence: int


def drawn(pools: Sequence[Pool], draw: Draw, size: int, seed: int) -> list[Drawn]:
    """A larger `size` only adds rows."""
    random = np.random.default_rng(seed)
    queues = [_Queue(number, pool, random) for number, pool in enumerate(pools)]
    turns = zip(range(1, size + 1), _turns(queues, random), strict=False)
    return [queue.row(draw, row, position) for row, (queue, position) in turns]


class _Queue:
    """A group's sentences in the order in which they are drawn."""

    def __init__(self, number: int, pool: Pool, random: np.random.Generator) -> None:
        self._places = pool.places
        expected = np.array([place.expected for place in pool.places])
        self._doubts, self._risks = _doubts_and_risks(pool.places, expected)
        # These weights give the least variance, if the risks are right.
        self._weights = np.sqrt(self._risks)
        waits = random.random(len(expected)) / self._weights
        self._order = np.argsort(waits)
        self._reaches = np.append(waits[self._order][1:], np.inf)
        sums = (float(each.sum()) for each in (expected, self._doubts, self._risks))
        self.stratum = Stratum(number, pool.name, len(expected), pool.edus, *sums)

    def row(self, draw: Draw, row: int, position: int) -> Drawn:
        index, reach = int(self._order[position]), float(self._reaches[position])
        rarities = 1 / np.minimum(1, self._weights * reach)
        stop = Stop(
            position + 1, reach, float(rarities @ self._doubts), float(rarities @ self._risks)
        )
        place, weight = self._places[index], float(self._weights[index])
        return Drawn(Key(draw, self.stratum, stop, row, place.start, weight, place.expected), index)


def _doubts_and_risks(places: Sequence[Place], expected: _Array) -> tuple[_Array, _Array]:
    sure = np.array([_DOUBT_OF_THE_SURE[place.is_weighed] for place in places])
    overlooked = np.array([_OVERLOOKED[place.is_weighed] for place in places])
    doubts = np.maximum(expected % 1 * (1 - expected % 1), sure * expected)
    risks = doubts + overlooked * max(expected.sum(), 0.1) / len(expected)
    # A single tree is known to overlook so many. A forest may not.
    return np.where([place.is_weighed for place in places], doubts, risks), risks


def _turns(queues: Sequence[_Queue], random: np.random.Generator) -> Iterator[tuple[_Queue, int]]:
    for position in count():
        if not (left := [queue for queue in queues if position < queue.stratum.sentences]):
            return
        yield from ((left[number], position) for number in random.permutation(len(left)))
