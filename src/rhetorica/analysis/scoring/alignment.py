"""Giving the EDUs of two analyses positions that can be compared."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import accumulate
from typing import NamedTuple

from rhetorica.errors import InputError, Remedy, counted, warn
from rhetorica.tree.document import Document
from rhetorica.tree.text import bare
from rhetorica.tree.textless import is_textless

_SAME_TEXT = Remedy(
    "Give analyses of the same text. If parsing left out some of it, parse with {whole}.",
    whole=True,
)
_LONGEST_RESPELLING = 12
_AGREEMENT_TO_RESUME = 4
_SKIPS = [
    [(a, b) for a in range(size + 1) for b in range(size + 1) if size in (a, b)]
    for size in range(1, _LONGEST_RESPELLING + 1)
]
"""How many characters each side may skip, in groups by the size of the difference."""
# Positions are this far apart, which leaves room for boundaries inside a respelt stretch.
_STEP = _LONGEST_RESPELLING + 2


class _Side:
    """A document's visible characters, so that raw and tokenised text compare."""

    def __init__(self, document: Document) -> None:
        self._document = document
        # XML writes an EDU with nothing visible in it as this character.
        edus = [bare(edu.text) or "\ufffd" for edu in document.edus]
        self.text = "".join(edus)
        self.bounds = [0, *accumulate(map(len, edus))]

    def bounds_within(self, start: int, end: int) -> range:
        return range(bisect_left(self.bounds, start), bisect_right(self.bounds, end))

    def to_next_bound(self, position: int) -> int:
        following = min(bisect_left(self.bounds, position), len(self.bounds) - 1)
        return self.bounds[following] - position

    def describe(self, position: int) -> str:
        if position >= len(self.text):
            return "no more text"
        number = bisect_right(self.bounds, position)
        return f"{self._document.edus[number - 1].text[:80]!r} (EDU {number})"


class _Difference(NamedTuple):
    gold_start: int
    gold_end: int
    start: int
    end: int

    @property
    def size(self) -> int:
        return max(self.gold_end - self.gold_start, self.end - self.start)


class Scale(NamedTuple):
    """One document's positions, on a scale that it shares with another.

    `bounds` says where each EDU starts and the last one ends. `place` takes the number of one of
    its visible characters.
    """

    bounds: list[int]
    place: Callable[[int], int] = int


Alignment = tuple[Scale, Scale]


def align(gold: Document, predicted: Document) -> tuple[list[int], list[int]]:
    ((gold_scale, scale),) = alignments_of([(gold, predicted)])
    return gold_scale.bounds, scale.bounds


def alignments_of(
    pairs: Iterable[tuple[Document, Document]], names: tuple[str, str] = ("gold", "the prediction")
) -> list[Alignment]:
    """With one warning for all that are spelt differently."""
    respelt: list[str] = []
    alignments = [_alignment(*sides, names, respelt.append) for sides in pairs]
    if respelt:
        others = f" So are {counted(len(respelt) - 1, 'other pair')}." * (len(respelt) > 1)
        warn(respelt[0] + others)
    return alignments


def _alignment(
    gold: Document, predicted: Document, names: tuple[str, str], remark: Callable[[str], None]
) -> Alignment:
    gold_side, side = _Side(gold), _Side(predicted)
    if gold_side.text == side.text:
        return Scale(gold_side.bounds), Scale(side.bounds)
    if is_textless(gold) or is_textless(predicted):
        if len(gold.edus) != len(predicted.edus):
            raise InputError(
                f"{gold.id}: {names[0]} has {counted(len(gold.edus), 'EDU')} and {names[1]} "
                f"{len(predicted.edus):,}, and one has no words to align them by. Give its text."
            )
        return Scale(gold_side.bounds), Scale(gold_side.bounds)

    def quote(difference: _Difference) -> str:
        # Where one EDU merely goes on for longer, the other side's is the one that has ended.
        back = (difference.gold_start in gold_side.bounds) != (difference.start in side.bounds)
        return (
            f"{names[0]} has {gold_side.describe(difference.gold_start - back)}, "
            f"and {names[1]} {side.describe(difference.start - back)}"
        )

    length = max(len(gold_side.text), len(side.text))
    allowance = max(length / 10, min(8, length / 3))
    differences = []
    for difference in _differences(gold_side, side):
        differences.append(difference)
        allowance -= difference.size
        too_long = difference.size > _LONGEST_RESPELLING or _skips_an_edu(
            gold_side, side, difference
        )
        if too_long or allowance < 0:
            raise InputError(f"{gold.id}: the two texts differ: {quote(difference)}.", _SAME_TEXT)
    remark(
        f"{gold.id}: the two texts are spelt differently in {counted(len(differences), 'place')}. "
        f"In the first, {quote(differences[0])}."
    )
    gold_bounds = [_STEP * bound for bound in gold_side.bounds]
    moved = _moved(gold_side, side, differences)
    return Scale(gold_bounds), Scale(moved, partial(_place_in_gold, differences))


def _place_in_gold(differences: list[_Difference], place: int) -> int:
    index = bisect_right(differences, place, key=lambda difference: difference.start) - 1
    gold_start, gold_end, start, end = differences[index] if index >= 0 else (0, 0, 0, 0)
    return place - end + gold_end if place >= end else min(gold_start + place - start, gold_end)


def _differences(gold: _Side, side: _Side) -> Iterator[_Difference]:
    """Each shortest stretch after which the texts agree again, or else all that is left."""
    i = j = 0
    while i < len(gold.text) or j < len(side.text):
        if gold.text[i : i + 1] == side.text[j : j + 1]:
            i, j = i + 1, j + 1
            continue
        gold_end, end = _resumption(gold, side, i, j)
        yield _Difference(i, gold_end, j, end)
        i, j = gold_end, end


def _resumption(gold: _Side, side: _Side, i: int, j: int) -> tuple[int, int]:
    """A text that repeats itself agrees at several places. The best keeps the sides in step."""

    def ahead(of: _Side, position: int) -> str:
        return of.text[position : position + _AGREEMENT_TO_RESUME]

    def out_of_step(ends: tuple[int, int]) -> tuple[bool, int]:
        rests = len(gold.text) - ends[0], len(side.text) - ends[1]
        return gold.to_next_bound(ends[0]) != side.to_next_bound(ends[1]), abs(rests[0] - rests[1])

    for skips in _SKIPS:
        if agreeing := [
            (i + a, j + b) for a, b in skips if ahead(gold, i + a) == ahead(side, j + b)
        ]:
            return min(agreeing, key=out_of_step)
    return len(gold.text), len(side.text)


def _skips_an_edu(gold: _Side, side: _Side, difference: _Difference) -> bool:
    gold_start, gold_end, start, end = difference
    if start == end:
        return len(gold.bounds_within(gold_start, gold_end)) > 1
    return gold_start == gold_end and len(side.bounds_within(start, end)) > 1


def _moved(gold: _Side, side: _Side, differences: list[_Difference]) -> list[int]:
    """The predicted bounds on the gold scale. Those at a difference take the gold ones there."""
    starts = [difference.start for difference in differences]
    positions = [0]
    for number, bound in enumerate(side.bounds[1:-1], 1):
        index = bisect_right(starts, bound) - 1
        gold_start, gold_end, start, end = differences[index] if index >= 0 else (0, 0, 0, 0)
        if bound > end:
            positions.append(_STEP * (bound - end + gold_end))
            continue
        rank = side.bounds_within(start, end).index(number)
        candidates = [
            n for n in gold.bounds_within(gold_start, gold_end) if n + 1 < len(gold.bounds)
        ]
        if rank < len(candidates):
            positions.append(_STEP * gold.bounds[candidates[rank]])
        else:
            positions.append(max(positions[-1], _STEP * gold_start) + 1)
    return [*positions, max(_STEP * gold.bounds[-1], positions[-1] + 1)]
