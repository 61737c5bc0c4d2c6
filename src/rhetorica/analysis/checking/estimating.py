"""The parser's count, corrected by the errors that a person found in a sample.

Each error stands for as many as its sentence was unlikely to be drawn. So the estimate is unbiased
whatever the parser does (active inference: Zrnic and Candès 2024).
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import ceil, hypot, sqrt
from statistics import fmean
from typing import NamedTuple

from rhetorica.analysis.checking.keys import Key, Stop, Stratum

# With a single row, the estimate's variance has no bound.
FEWEST_ROWS = 2
_Z_OF_95_PERCENT = 1.959964
_GROWTH = 1.02


class Answer(NamedTuple):
    key: Key
    found: int


class Estimated(NamedTuple):
    """With the ends of its 95% interval."""

    estimate: float
    low: float
    high: float

    def per_100(self, edus: int) -> "Estimated":
        return Estimated(*(100 * each / edus for each in self))

    def less(self, other: "Estimated") -> "Estimated":
        """The intervals are lopsided, so each end has its own reach (Zou and Donner 2008)."""
        estimate = self.estimate - other.estimate
        below = hypot(self.estimate - self.low, other.high - other.estimate)
        above = hypot(self.high - self.estimate, other.estimate - other.low)
        return Estimated(estimate, estimate - below, estimate + above)


class _Seen(NamedTuple):
    """A sentence that was checked, with its `chance` of that."""

    error: float
    risk: float
    chance: float


class Checked:
    """A group, with the answers for its sentences. Methods that take `times` look ahead to a sample
    in which each sentence has so many times the chance."""

    def __init__(self, stratum: Stratum, answers: Sequence[Answer]) -> None:
        self.stratum, self.rows = stratum, len(answers)
        self.found = sum(answer.found for answer in answers)
        self.is_enough = self.rows >= min(FEWEST_ROWS, stratum.sentences)
        stops = (answer.key.stop for answer in answers)
        self._stop = stop = max(stops, key=lambda each: each.size, default=Stop(0, 0, 0, 0))
        self.passed_over = stop.size - self.rows
        # Rows that were passed over count as if chance had left them out.
        self._share = self.rows / max(1, stop.size)
        self._seen = [
            _Seen(
                found - key.expected, key.weight**2, self._share * min(1, key.weight * stop.reach)
            )
            for key, found in answers
        ]

    @property
    def total(self) -> float:
        return self.stratum.expected + sum(each.error / each.chance for each in self._seen)

    def size(self, times: float) -> float:
        size = sum(min(1, each.chance * times) / each.chance for each in self._seen)
        return min(size, self.stratum.sentences)

    def variances(self, times: float) -> tuple[float, float, float]:
        """Of the total: as the sample shows it, as the parser expects it, and for each instance
        that both have missed."""

        def variance(of: Callable[[_Seen], float], times: float) -> float:
            return sum(of(s) / s.chance * max(0, 1 / s.chance / times - 1) for s in self._seen)

        now, then = (variance(lambda seen: seen.risk, each) for each in (1, times))
        left = then / now if now else 1 / times**2
        expected = self._stop.doubt / self._share - self.stratum.doubt
        missed = self._stop.risk / self._share / self.stratum.risk - 1
        shown = variance(lambda seen: seen.error**2, times)
        return shown, left * max(0, expected), left * max(0, missed)


def by_group(keys: Iterable[Key], answers: Iterable[Answer]) -> list[Checked]:
    strata, own = {key.stratum for key in keys}, defaultdict(list)
    for answer in answers:
        own[answer.key.stratum].append(answer)
    return [Checked(each, own[each]) for each in sorted(strata, key=lambda each: each.number)]


def total_of(groups: Sequence[Checked], times: float = 1) -> Estimated:
    """It is never less than what was found.

    A sample that happens to have no error shows no variance. So the variance is at least what the
    parser expects. As in Wilson's interval, the upper end has the variance that it would bring.
    """
    found = sum(group.found for group in groups)
    estimate = max(found, sum(group.total for group in groups))
    shown, expected, missed = zip(*(group.variances(times) for group in groups), strict=True)
    below = _Z_OF_95_PERCENT * sqrt(max(sum(shown), sum(expected)))
    risks = [group.stratum.risk for group in groups]
    half = _Z_OF_95_PERCENT**2 / 2 * fmean(missed, risks)
    above = max(below, half + sqrt(half**2 + _Z_OF_95_PERCENT**2 * sum(shown)))
    return Estimated(estimate, max(found, estimate - below), estimate + above)


def rows_to_halve(groups: Sequence[Checked]) -> int:
    """About how many more would halve the interval of the total."""

    def width(times: float) -> float:
        _, low, high = total_of(groups, times)
        return high - low

    times, wanted = 1.0, width(1) / 2
    while width(times) > wanted + 1e-6:
        times *= _GROWTH
    if times == 1:
        return 0
    # The groups take turns, so the one that needs most decides.
    turns = ceil(max(group.size(times) for group in groups))
    more = sum(max(0, min(g.stratum.sentences, turns) - g.rows) for g in groups)
    return max(1, more)
