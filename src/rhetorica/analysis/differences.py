"""The result of each test of a comparison, in plain units and as an effect size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rhetorica.analysis.arrangement import Arrangement
from rhetorica.analysis.inference.contrasts import Contrast, Role, contrasts
from rhetorica.analysis.inference.regression import NOTHING, Array
from rhetorica.analysis.measures import Measure, Measured, rounded
from rhetorica.analysis.query import Row
from rhetorica.analysis.selection import Selection

LEVEL = 0.05
_THE_REST = "the rest"
_Z_OF_95_PERCENT = 1.959964
_TEST = "error", "t", "p", "p_adjusted", "significant", "goes_with_length", "check"
GROUP_COLUMNS = (
    *("measure", "group", "versus", "difference", "low", "high", "unit"),
    *("documents", "versus_documents", "mean", "sd", "versus_mean", "versus_sd"),
    *("g", "g_low", "g_high", *_TEST),
)
TREND_COLUMNS = (
    *("measure", "slope", "low", "high", "unit", "documents", "mean", "sd"),
    *("beta", "beta_low", "beta_high", *_TEST),
)

Effect = tuple[float, float, float]
"""With the ends of its 95% interval."""


class Side(NamedTuple):
    """`documents` are those that have a value."""

    documents: int
    mean: float
    sd: float


@dataclass(frozen=True)
class Difference:
    """A group against `versus`, which is another or the rest, with Hedges' g as its `effect`.

    A trend has the field as its `group`, no other side, and the standardised slope.
    """

    measure: Measure
    group: str
    versus: str | None
    contrast: Contrast
    own: Side
    others: Side | None
    effect: Effect | None
    is_against_the_rest: bool

    @property
    def is_significant(self) -> bool:
        return self.contrast.p_adjusted <= LEVEL

    @property
    def goes_with_length(self) -> bool:
        """Whether it would be significant, if it need not hold at equal length too."""
        return self.contrast.p_whatever_length <= LEVEL and not self.is_significant

    @property
    def is_higher(self) -> bool:
        return self.contrast.slope > 0

    @property
    def size(self) -> float:
        return abs(self.effect[0]) if self.effect else float("inf")

    def to_row(self, check: str | None) -> Row:
        found, own, others = self.contrast, self.own, self.others
        size, effect = ("difference", "g") if others else ("slope", "beta")
        plain = {size: found.slope, "low": found.low, "high": found.high, "error": found.error}
        cells: Row = {"measure": self.measure.column, "unit": self.measure.unit}
        # A slope may be tiny, as that per year is.
        cells |= {name: float(f"{number:.6g}") for name, number in plain.items()}
        cells |= {"group": self.group, "versus": self.versus, **_cells_of(own, "")}
        cells |= _cells_of(others, "versus_") if others else {}
        for end, number in zip(("", "_low", "_high"), self.effect or [None] * 3, strict=True):
            cells[effect + end] = rounded(number)
        cells |= {name: round(getattr(found, name), 4) for name in ("t", "p", "p_adjusted")}
        cells |= {"significant": self.is_significant, "goes_with_length": self.goes_with_length}
        cells["check"] = check
        return {name: cells[name] for name in (GROUP_COLUMNS if others else TREND_COLUMNS)}


def _cells_of(side: Side, prefix: str) -> Row:
    cells: Row = {"documents": side.documents, "mean": rounded(side.mean), "sd": rounded(side.sd)}
    return {prefix + name: cell for name, cell in cells.items()}


def role_of(measure: Measure) -> Role:
    return (
        "length" if measure.kind == "length" else "grows" if measure.grows_with_length else "rate"
    )


def differences_in(
    selection: Selection, arrangement: Arrangement, measured: Measured, measures: Sequence[Measure]
) -> list[Difference]:
    tallies, layout, names = arrangement.tallies, arrangement.layout, selection.names
    table = np.array([[measured.value(t, m) for t in tallies] for m in measures], dtype=float).T
    doubts = np.array([[measured.doubt(t, m) for t in tallies] for m in measures]).T
    differences = []
    for found in contrasts(table, list(map(role_of, measures)), layout):
        known = ~np.isnan(table[:, found.measure])
        values, x = table[known, found.measure], layout.predictors[known, found.predictor]
        measure, doubt = measures[found.measure], float(doubts[known, found.measure].mean())
        if selection.numbers:
            group, versus, own, others = selection.design.by, None, side_of(values), None
            effect: Effect | None = _standardised(found, own.sd**2 + doubt, float(x.std(ddof=1)))
        else:
            group, versus = names[found.predictor], _THE_REST if len(names) > 2 else names[-1]
            own, others = side_of(values[x == 1]), side_of(values[x == 0])
            effect = _hedges_g(found, own, others, doubt)
        is_of_many = bool(others) and len(names) > 2
        differences.append(
            Difference(measure, group, versus, found, own, others, effect, is_of_many)
        )
    return differences


def by_size(differences: Iterable[Difference]) -> list[Difference]:
    """Patterns come last, since most of them only repeat what their relations show."""
    return sorted(differences, key=lambda each: (each.measure.kind == "pattern", -each.size))


def side_of(values: Array) -> Side:
    mean = float(values.mean()) if len(values) else np.nan
    return Side(len(values), mean, float(values.std(ddof=1)) if len(values) > 1 else np.nan)


def _hedges_g(found: Contrast, own: Side, others: Side, doubt: float) -> Effect | None:
    """Hedges and Olkin (1985). True counts vary by the parser's `doubt` more than expected ones."""
    total = own.documents + others.documents
    pooled = sum((side.documents - 1) * side.sd**2 for side in (own, others)) / (total - 2)
    if (sd := (pooled + doubt) ** 0.5) < NOTHING:
        return None
    g = found.slope / sd * (1 - 3 / (4 * total - 9))
    reach = _Z_OF_95_PERCENT * ((found.error / sd) ** 2 + g**2 / (2 * total)) ** 0.5
    return g, g - reach, g + reach


def _standardised(found: Contrast, variance: float, sd_of_the_field: float) -> Effect:
    scale = sd_of_the_field / variance**0.5
    return found.slope * scale, found.low * scale, found.high * scale
