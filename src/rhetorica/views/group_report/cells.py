"""A test's numbers as the cells of a table, with the difference in plain units first."""

from collections.abc import Sequence
from math import floor, log10
from typing import NamedTuple

from rhetorica.analysis.differences import Difference
from rhetorica.analysis.groups import Comparison
from rhetorica.views.group_report.wording import flagged_title


class Cell(NamedTuple):
    label: str
    content: str
    kind: str | None = None


def cells_of(comparison: Comparison, difference: Difference, in_full: bool = False) -> list[Cell]:
    found, own, others = difference.contrast, difference.own, difference.others
    # A slope per year may be too small for two decimals.
    digits = min(9, max(2, -floor(log10(max(-found.low, found.high))) + 1))
    sides = [Cell("Texts", f"{own.documents:,}"), Cell("Mean", f"{own.mean:.2f}")]
    if others:
        names = difference.group, str(difference.versus)
        first, second = ("Its\xa0mean", "The\xa0rest") if difference.is_against_the_rest else names
        texts = Cell("Texts", f"{own.documents:,} + {others.documents:,}")
        sides = [texts, Cell(first, f"{own.mean:.2f}"), Cell(second, f"{others.mean:.2f}")]
    return [
        Cell("Difference" if others else "Slope", f"{found.slope:+.{digits}f}"),
        Cell("95% interval", f"{found.low:.{digits}f} to {found.high:.{digits}f}"),
        Cell("Unit", difference.measure.unit, "unit"),
        *sides,
        Cell("g" if others else "β", f"{difference.effect[0]:.2f}" if difference.effect else ""),
        *([Cell("p", p_value(found.p))] if in_full else []),
        Cell("Adjusted p", p_value(found.p_adjusted)),
        *([Cell("Trust", comparison.trust(difference.measure))] if comparison.reliability else []),
    ]


def rows_of(
    comparison: Comparison, differences: Sequence[Difference], in_full: bool = False
) -> list[list[str]]:
    """With a header."""
    rows = [
        [
            Cell("Measure", flagged_title(comparison, each.measure)),
            *([Cell("Group", each.group)] if each.is_against_the_rest else []),
            *cells_of(comparison, each, in_full),
        ]
        for each in differences
    ]
    return [[cell.label for cell in rows[0]], *([cell.content for cell in row] for row in rows)]


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"
