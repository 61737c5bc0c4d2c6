"""The parser's count, corrected by the errors that a person found in a sample.

Each error stands for as many as its sentence was unlikely to be drawn. So the estimate is unbiased
whatever the parser does (active inference: Zrnic and Candès 2024).
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import ceil, hypot, sqrt
from statistics import fmean
from typing import NamedTuple

from rhetorica.analysis.checking.keys import Key, Stratum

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


class Checked:
    """A group, with the answers for its sentences."""

    def __init__(self, stratum: Stratum, answers: Sequence[Answer]) -> None:
        self.stratum, self.rows = stratum, len(answers)
        self.found = sum(answer.found for answer in answers)
        self.is_enough = self.rows >= min(FEWEST_ROWS, stratum.sentences)
        if answers:
            self._stop = stop = max((a.key.stop for a in answers), key=lambda stop: stop.size)
            # Rows that were passed over count as if chance had left them out.
            self._share = self.rows / stop.size
            self._errors = [
                (found - key.expected, self._share * min(1, key.weight * stop.reach))
                for key, found in answers
            ]

    @property
    def passed_over(self) -> int:
        return self._stop.size - self.rows if self.rows else 0

    @property
    def total(self) -> float:
        return self.stratum.expected + sum(error / chance for error, chance in self._errors)

    def variances(self, times: float) -> tuple[float, float, float]:
        """Of the total, with so many `times` the rows: as the sample shows it, as the parser
        expects it, and what each instance would add that both have missed."""
        stratum, stop, share = self.stratum, self._stop, self._share * times
        shown = sum(e**2 / chance * max(0, 1 / chance / times - 1) for e, chance in self._errors)
        expected, missed = stop.doubt / share - stratum.doubt, stop.risk / share / stratum.risk - 1
        return shown, max(0, expected), max(0, missed)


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
    return sum(min(g.stratum.sentences, ceil(g.rows * times)) - g.rows for g in groups)
