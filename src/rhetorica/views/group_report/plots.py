"""The figure of a measure that suits the design, with its caption."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from rhetorica.analysis.differences import Difference
from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.measures import Measure
from rhetorica.errors import listed
from rhetorica.views import charts
from rhetorica.views.group_report.wording import title_of


def trend_figure(comparison: Comparison, differences: Sequence[Difference]) -> tuple[str, str]:
    measure, slope = differences[0].measure, differences[0].contrast.slope
    numbers, values = comparison.arrangement.layout.predictors[:, 0], comparison.values(measure)
    points = [(x, y) for x, y in zip(numbers.tolist(), values.tolist(), strict=True) if y == y]
    chart = charts.scatter_chart(
        title_of(measure), measure.unit, comparison.design.by, points, slope
    )
    caption = "Each dot is a document, set a little to the side, and the line has the tested slope."
    return chart, caption + _thinned(len(points), charts.MOST_POINTS) + _levelled(
        comparison, measure
    )


def group_figure(comparison: Comparison, differences: Sequence[Difference]) -> tuple[str, str]:
    """The `differences` are of one measure."""
    measure, arrangement = differences[0].measure, comparison.arrangement
    title, names = title_of(measure), [group.name for group in comparison.groups]
    values = comparison.values(measure)
    known = ~np.isnan(values)
    if arrangement.pairs is not None and len(names) == 2:
        in_pairs: dict[int, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
        for n in np.flatnonzero(known):
            in_pairs[arrangement.pairs[n]][arrangement.groups[n]].append(values[n])
        pairs = [(fmean(one), fmean(other)) for one, other in in_pairs.values() if one and other]
        chart = charts.pair_chart(title, measure.unit, names, pairs)
        caption = "Each line joins a pair, and the bar is the group's mean."
        caption += _thinned(len(pairs), charts.MOST_PAIRS)
    else:
        own = [sorted(values[known & (arrangement.groups == n)]) for n in range(len(names))]
        bold = {d.group for d in differences if d.is_significant and d.is_against_the_rest}
        chart = charts.dot_chart(title, measure.unit, list(zip(names, own, strict=True)), bold)
        caption = "Each dot is a document, and the bar is the group's mean."
        caption += _thinned(max(map(len, own)), charts.MOST_DOTS, "A large group shows")
        caption += " A group in bold differs from the rest." * bool(bold)
    return chart, caption + _levelled(comparison, measure)


def _thinned(count: int, most: int, opening: str = "It shows") -> str:
    return f" {opening} {most} of them, at evenly spaced ranks." * (count > most)


def _levelled(comparison: Comparison, measure: Measure) -> str:
    if not comparison.is_levelled(measure):
        return ""
    held = comparison.design.held_constant + ["length"] * comparison.is_given_length(measure)
    return f" The values are adjusted, as if all texts had the same {listed(held, 'and')}."
