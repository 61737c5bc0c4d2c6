"""Whether measures go with a predictor by more than chance, and by more than length explains."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from rhetorica.analysis.inference.regression import (
    NOTHING,
    Array,
    Codes,
    Constants,
    Regression,
    Slopes,
    curve_of,
)
from rhetorica.analysis.inference.shuffling import PValues, Shuffling

Role = Literal["length", "grows", "rate"]
"""A measure is a text's length, or grows with it, or is a rate or a mean over its EDUs."""
_Mask = NDArray[np.bool_]

# If length tells more than this of who is in a group, the two cannot be told apart.
_INSEPARABLE = 0.8
# If length leaves less than this of a measure's variance, the rest is only the curve's misfit.
_LEAST_LEFT = 0.01


class Layout(NamedTuple):
    """The documents, each with a row. `predictors` has a column for each group, or one of numbers.

    The `blocks` and `covariates` are held constant, and so is length if the layout `minds_length`.
    """

    predictors: Array
    edus: Array
    words: Array
    blocks: Codes
    covariates: Array
    clusters: Codes | None = None
    minds_length: bool = True

    def constants(self, known: _Mask | slice, length: Array | None = None) -> Constants:
        # A balanced tree's depth grows with the logarithm, and a chain's with the length itself.
        curves = [] if length is None else [curve_of(np.log1p(length[known])), length[known, None]]
        return Constants(self.blocks[known], np.hstack([self.covariates[known], *curves]))

    def length_for(self, role: Role) -> Array | None:
        """That which is held constant in the slope itself."""
        return self.edus if role == "grows" and self.minds_length else None

    def inseparable(self) -> _Mask:
        """For each predictor, whether it is a group whose texts are of quite another length."""
        constants = self.constants(slice(None))
        x = constants.removed_from(self.predictors)
        lengths = constants.removed_from(np.log1p([self.edus, self.words]).T)
        squares = np.outer(np.square(x).sum(axis=0), np.square(lengths).sum(axis=0))
        explained = np.square(x.T @ lengths) / np.maximum(squares, NOTHING)
        is_group = np.isin(self.predictors, (0, 1)).all(axis=0)
        found: _Mask = (explained.max(axis=1) > _INSEPARABLE) & is_group
        return found

    def levelled(self, values: Array, role: Role) -> Array:
        """As they would be if all that is held constant were the same in every document."""
        known = ~np.isnan(values)
        constants, predictors = self.constants(known, self.length_for(role)), self.predictors[known]
        x, y = constants.removed_from(predictors), constants.removed_from(values[known, None])[:, 0]
        slopes = np.linalg.lstsq(x, y, rcond=NOTHING)[0]
        found = values.copy()
        found[known] = values[known].mean() + y + (predictors - predictors.mean(0) - x) @ slopes
        return found


class Contrast(NamedTuple):
    """The slope of one measure on one predictor, with the ends of its 95% interval.

    `t` is the usual statistic, and `error` the more cautious one of the interval and the tests.
    `p_whatever_length` is what `p_adjusted` would be if it need not hold at equal length.
    """

    predictor: int
    measure: int
    slope: float
    low: float
    high: float
    error: float
    t: float
    p: float
    p_adjusted: float
    p_whatever_length: float


class _Batch:
    """Measures of one role which the same documents have, and so share their regressions."""

    def __init__(self, layout: Layout, table: Array, measures: list[int], role: Role) -> None:
        self._layout, self._role, self.measures = layout, role, measures
        self._known = ~np.isnan(table[:, measures[0]])
        values = table[self._known][:, measures]
        self.scales = values.std(axis=0)
        self._values = (values - values.mean(axis=0)) / self.scales
        self._regression = self._given(layout.length_for(role))
        self.found = self._slopes(self._regression)

    def freedom(self, predictor: int) -> float:
        return self._regression.freedom(self._layout.predictors[self._known, predictor])

    def at_equal_length(self, inseparable: _Mask) -> Array:
        """The least of the statistics: as found, at an equal number of EDUs, and of words."""
        layout, own = self._layout, self.found.slope / self.found.error
        if self._role == "length" or not layout.minds_length:
            return np.abs(own)
        each, least = [own], _LEAST_LEFT * self._given(None).variation
        for regression in map(self._given, (layout.edus, layout.words)):
            slope, error, _ = self._slopes(regression)
            each.append(slope / error * (regression.variation > least))
        weakest = (np.array(each) * np.sign(own)).min(axis=0).clip(0)
        return np.where(inseparable[:, None] & (self._role == "rate"), np.abs(own), weakest)

    @cached_property
    def to_be_shuffled(self) -> Array:
        """Each predictor, less what the constants tell of it (Winkler et al. 2014: "Smith")."""
        constants = self._layout.constants(slice(None), self._layout.length_for(self._role))
        return constants.removed_from(self._layout.predictors)

    def statistics(self, predictors: Array) -> Array:
        slope, error, _ = self._regression.slopes(predictors[self._known])
        return np.abs(slope / error)

    def _slopes(self, regression: Regression) -> Slopes:
        return regression.slopes(self._layout.predictors[self._known])

    def _given(self, length: Array | None) -> Regression:
        layout, known = self._layout, self._known
        edus = layout.edus[known] if self._role == "rate" else None
        clusters = None if layout.clusters is None else layout.clusters[known]
        return Regression(self._values, layout.constants(known, length), edus, clusters)


def shuffling_of(layout: Layout) -> Shuffling:
    return Shuffling(layout.predictors, layout.blocks, layout.clusters)


def contrasts(table: Array, roles: Sequence[Role], layout: Layout) -> list[Contrast]:
    """`table` has a column for each measure, with NaN for a gap. A constant one is not tested."""
    inseparable, predictors = layout.inseparable(), range(layout.predictors.shape[1])
    spans = np.ptp(layout.predictors, axis=0)
    spans[spans == 0] = 1
    layout = layout._replace(predictors=(layout.predictors - layout.predictors.min(0)) / spans)
    if not (batches := _batches(table, roles, layout)):
        return []
    measures = [measure for batch in batches for measure in batch.measures]
    scales = np.hstack([batch.scales for batch in batches]) / spans[:, None]
    slope, error, usual_error = map(np.hstack, zip(*(b.found for b in batches), strict=True))
    if not (is_tested := np.isfinite(error)).any():
        return []
    strict = PValues(np.hstack([b.at_equal_length(inseparable) for b in batches])[is_tested])
    lenient = PValues(np.abs(slope / error)[is_tested])
    for shuffle in shuffling_of(layout).batches():
        each = (b.statistics(shuffle(b.to_be_shuffled[:, n])) for n in predictors for b in batches)
        shuffled = np.hstack(list(each))[:, is_tested.ravel()]
        strict.add(shuffled)
        lenient.add(shuffled)
    freedom = [[f for b in batches for f in [b.freedom(n)] * len(b.measures)] for n in predictors]
    reach = error * stdtrit(freedom, 0.975)
    in_units = (each * scales for each in (slope, slope - reach, slope + reach, error))
    numbers = [each[is_tested] for each in (*in_units, slope / usual_error)]
    rows = np.array([*numbers, strict.alone, strict.adjusted, lenient.adjusted]).T.tolist()
    places = np.argwhere(is_tested).tolist()
    return sorted(Contrast(n, measures[m], *row) for (n, m), row in zip(places, rows, strict=True))


def _batches(table: Array, roles: Sequence[Role], layout: Layout) -> list[_Batch]:
    alike = defaultdict(list)
    for measure, (column, role) in enumerate(zip(table.T, roles, strict=True)):
        if len(np.unique(column[known := ~np.isnan(column)].round(9))) > 1:
            alike[role, known.tobytes()].append(measure)
    return [_Batch(layout, table, measures, role) for (role, _), measures in alike.items()]
