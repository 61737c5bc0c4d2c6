"""The slopes of many measures on one predictor, by least squares, with other things held constant.

The difference between two groups is the slope on a predictor that is 1 in one and 0 in the other.
Every array has a row for each document.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.interpolate import CubicSpline
from scipy.sparse import csr_array

Array = NDArray[np.float64]
Codes = NDArray[np.int64]

# What is smaller than this, beside numbers of about 1, is only rounding.
NOTHING = 1e-9
_DOCUMENTS_PER_KNOT, _MOST_KNOTS = 50, 6


class Slopes(NamedTuple):
    """By predictor and measure. One that cannot be told has an infinite `error`.

    `usual_error` is that of ordinary least squares or, with clusters, the cluster-robust one.
    """

    slope: Array
    error: Array
    usual_error: Array


class Constants:
    """What is held constant: the block that each document is in, and its `covariates`."""

    def __init__(self, blocks: Codes, covariates: Array) -> None:
        members = membership(blocks)
        self._blocks = csr_array(members / np.sqrt(members.sum(axis=0)))
        scaled = covariates / np.maximum(np.linalg.norm(covariates, axis=0), NOTHING)
        directions, sizes, _ = np.linalg.svd(self._within_blocks(scaled), full_matrices=False)
        self._basis = directions[:, sizes > NOTHING]
        self.rank = members.shape[1] + self._basis.shape[1]
        self.leverage = self._blocks.power(2).sum(axis=1) + np.square(self._basis).sum(axis=1)

    def removed_from(self, table: Array) -> Array:
        rest = self._within_blocks(table)
        return rest - self._basis @ (self._basis.T @ rest) if self._basis.size else rest

    def _within_blocks(self, table: Array) -> Array:
        rest: Array = table - self._blocks @ (self._blocks.T @ table)
        return rest


class Regression:
    """The measures in `table` have no gaps. They and the predictors vary by about 1.

    If they are rates, `edus` has the documents' lengths. `variation` is each measure's sum of
    squares, once the constants are taken out.
    """

    def __init__(
        self, table: Array, constants: Constants, edus: Array | None, clusters: Codes | None
    ) -> None:
        self._constants, self._edus = constants, edus
        self._y = y = constants.removed_from(table)
        self._squares = np.square(y)
        self.variation = self._squares.sum(axis=0)
        self._freedom = len(y) - constants.rank - 1
        self._clusters = None if clusters is None else membership(clusters)
        if clusters is not None:
            # A column for each measure in each cluster, so that one product gives all their sums.
            first = np.unique(clusters, return_inverse=True)[1] * y.shape[1]
            columns = (first[:, None] + np.arange(y.shape[1])).ravel()
            self._by_cluster = csr_array((y.ravel(), columns, np.arange(len(y) + 1) * y.shape[1]))

    def slopes(self, predictors: Array) -> Slopes:
        """Each of the `predictors` is taken alone. The error is the largest of several.

        Student's is too small where the smaller group varies more, and Welch's where it has only
        zeros. Both are too small for short texts, in which a rare relation is often just missed.
        """
        x, y, freedom = self._constants.removed_from(predictors), self._y, max(self._freedom, 1)
        x2 = np.square(x)
        spread = np.maximum(x2.sum(axis=0), NOTHING)[:, None]
        slope = x.T @ y / spread

        def misfit(weights: Array) -> Array:
            """The weighted sum of the squared residuals."""
            found: Array = weights.T @ self._squares - 2 * slope * ((weights * x).T @ y)
            found += slope**2 * np.einsum("ij,ij->j", weights, x2)[:, None]
            return found

        usual = (self.variation - slope**2 * spread) / freedom / spread
        # These weights are HC2's, which for two groups gives Welch's error.
        room = 1 - self._constants.leverage[:, None] - x2 / spread.T
        variance = np.maximum(usual, misfit(x2 / np.maximum(room, NOTHING)) / spread**2)
        if (edus := self._edus) is not None:
            noise = misfit(edus[:, None]) / freedom
            variance = np.maximum(variance, noise * (x2.T @ (1 / edus))[:, None] / spread**2)
        if self._clusters is not None:
            by_cluster = self._cluster_variance(x, slope) / spread**2
            variance, usual = np.maximum(variance, by_cluster), by_cluster * (len(y) - 1) / freedom
        rests_on_one = ((room < NOTHING) & (x2 > NOTHING)).any(axis=0)[:, None]
        variance = np.where(rests_on_one | (spread <= NOTHING), np.inf, variance)
        return Slopes(slope, *np.sqrt(np.maximum([variance, usual], NOTHING)))

    def freedom(self, predictor: Array) -> float:
        """Few, if a few documents or clusters decide the slope (after Satterthwaite)."""
        weights = np.square(self._constants.removed_from(predictor[:, None])[:, 0])
        weights = weights if self._clusters is None else self._clusters.T @ weights
        deciding = weights.sum() ** 2 / max(np.square(weights).sum(), NOTHING**2)
        return max(1, min(self._freedom, float(deciding) - 1))

    def _cluster_variance(self, x: Array, slope: Array) -> Array:
        assert self._clusters is not None
        count = self._clusters.shape[1]
        sums = (self._by_cluster.T @ x).reshape(count, -1, x.shape[1])
        spreads = self._clusters.T @ np.square(x)
        # The sum of (sums - slope * spreads)², multiplied out, since `sums` is large.
        found: Array = np.einsum("ijk,ijk->kj", sums, sums)
        found -= 2 * slope * ((x * (self._clusters @ spreads)).T @ self._y)
        found += slope**2 * np.square(spreads).sum(axis=0)[:, None]
        found *= count / max(count - 1, 1)
        return found


def membership(codes: Codes) -> csr_array:
    """A column for each code that occurs, with 1 where a document has it."""
    columns = np.unique(codes, return_inverse=True)[1]
    return csr_array((np.ones(len(codes)), columns, np.arange(len(codes) + 1)))


def is_curved(documents: int) -> bool:
    return documents >= _DOCUMENTS_PER_KNOT


def curve_of(values: Array) -> Array:
    """Covariates that follow any smooth course of the values: a line, if there are few of them."""
    count = min(_MOST_KNOTS, 2 + len(values) // _DOCUMENTS_PER_KNOT)
    if len(knots := np.unique(np.quantile(values, np.linspace(0, 1, count)))) < 2:
        return np.empty((len(values), 0))
    basis: Array = CubicSpline(knots, np.eye(len(knots)), bc_type="natural")(values)
    return basis[:, 1:]
