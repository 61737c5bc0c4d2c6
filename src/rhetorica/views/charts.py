"""Figures for a paper, as SVG in black and grey that needs no style sheet."""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import chain, pairwise
from statistics import fmean
from typing import NamedTuple, TypeVar

from rhetorica.files.xml import escape, opening_tag, tag
from rhetorica.views.canvas import svg_of
from rhetorica.views.palette import FAINT, INK
from rhetorica.views.typesetting import is_right_to_left, shown, width_of

MOST_DOTS, MOST_PAIRS, MOST_POINTS = 200, 60, 600
Point = tuple[float, float]
_Item = TypeVar("_Item")

_FONT = 12
_MARGIN, _PLOT_WIDTH, _WIDEST_LABEL = 14, 360, 220
_GRID, _DOT = "#e2e2e2", "#c4c4c4"
_MOST_CHARACTERS = 80
_GOLDEN_RATIO = 0.618034
_WIDTH_OF_BOLD = 1.1


class Effect(NamedTuple):
    label: str
    size: float
    low: float
    high: float
    is_significant: bool


def effect_chart(
    title: str, effects: Sequence[Effect], sides: Sequence[tuple[str, str]], size: str
) -> str:
    """A point and an interval in each row. The left and right of the `sides` say what they mean."""
    reach = max(0.1, *(abs(end) for effect in effects for end in (effect.low, effect.high)))
    chart = _Chart([effect.label for effect in effects], -reach, reach, row_height=19)
    chart.line(chart.x(0), _MARGIN, chart.x(0), chart.bottom, FAINT)
    for effect, y in zip(effects, chart.rows, strict=True):
        chart.line(chart.x(effect.low), y, chart.x(effect.high), y, INK)
        chart.dots([(chart.x(effect.size), y)], 4, INK if effect.is_significant else "#ffffff")
    room, y = _PLOT_WIDTH / 2 - width_of("← higher in ", _FONT), chart.bottom + 36
    (to_the_left, left), (to_the_right, right) = sides
    chart.phrase(f"← {to_the_left}", _shortened(left, room), "", chart.x(0) - 8, y, "end")
    chart.phrase(to_the_right, _shortened(right, room), " →", chart.x(0) + 8, y, "start")
    chart.text(f"{size} with its 95% interval", chart.middle, chart.bottom + 54, "middle")
    return chart.svg(title, below=54)


def dot_chart(
    title: str, unit: str, groups: Sequence[tuple[str, Sequence[float]]], bold: Collection[str] = ()
) -> str:
    """A dot for each of a group's values, which ascend, and a bar at their mean."""
    extent = _extent([value for _, values in groups for value in values])
    height = 40 if len(groups) < 7 else 22
    chart = _Chart([name for name, _ in groups], *extent, height, bold)
    for (_, values), y in zip(groups, chart.rows, strict=True):
        shown = enumerate(_evenly(values, MOST_DOTS))
        points = ((chart.x(x), y + _aside(n) * (height - 16)) for n, x in shown)
        chart.dots(points, 3, _DOT, FAINT)
        if values:
            x = chart.x(fmean(values))
            chart.line(x, y - height / 2 + 4, x, y + height / 2 - 4, INK, 2.5)
    return chart.svg_with_axis(title, title, unit)


def pair_chart(title: str, unit: str, names: Sequence[str], pairs: Sequence[Point]) -> str:
    """A line between the two values of each pair, and a bar at each group's mean."""
    shown = _evenly(sorted(pairs), MOST_PAIRS)
    means = [fmean(side) for side in zip(*pairs, strict=True)]
    chart = _Chart(names, *_extent([*means, *chain(*shown)]), row_height=70)
    top, bottom = chart.rows
    for first, second in shown:
        chart.line(chart.x(first), top, chart.x(second), bottom, _DOT, 0.8)
    for side, y in enumerate(chart.rows):
        chart.dots(((chart.x(pair[side]), y) for pair in shown), 3, _DOT, FAINT)
        x = chart.x(means[side])
        chart.line(x, y - 16, x, y + 16, INK, 2.5)
    return chart.svg_with_axis(title, title, unit)


def scatter_chart(title: str, unit: str, field: str, points: Sequence[Point], slope: float) -> str:
    """The line goes through the points' mean. Those of one x are spread a little to the sides."""
    shown, levels = _evenly(sorted(points), MOST_POINTS), sorted({x for x, _ in points})
    middle_x, middle_y = map(fmean, zip(*points, strict=True))
    steps = _ticks(*_extent([middle_y, *(y for _, y in shown)]))[::-1]
    spread = min(0.5 * min(b - a for a, b in pairwise(levels)), (levels[-1] - levels[0]) / 12)
    labels = [_number(step) for step in steps]
    chart = _Chart(labels, levels[0] - spread, levels[-1] + spread, 260 / len(steps), top=22)

    def y_of(value: float) -> float:
        share = (steps[0] - value) / (steps[0] - steps[-1])
        return chart.rows[0] + share * (chart.rows[-1] - chart.rows[0])

    for y in chart.rows:
        chart.line(chart.left, y, chart.left + _PLOT_WIDTH, y, _GRID)
    dots = ((chart.x(x + _aside(n) * spread), y_of(y)) for n, (x, y) in enumerate(shown))
    chart.dots(dots, 2.5, _DOT, FAINT)
    # The line ends where it would leave the plot.
    limits = sorted(middle_x + (y - middle_y) / (slope or 1e-30) for y in (steps[0], steps[-1]))
    ends = max(levels[0], limits[0]), min(levels[-1], limits[1])
    start, end = ((chart.x(x), y_of(middle_y + slope * (x - middle_x))) for x in ends)
    chart.line(*start, *end, INK, 2.5)
    name = _shortened(title, _PLOT_WIDTH + _MARGIN - width_of(f", {unit}", _FONT))
    chart.phrase("", name, f", {unit}", _MARGIN, _MARGIN + _FONT, "start")
    return chart.svg_with_axis(title, field, "")


class _Chart:
    """Labelled rows over one horizontal axis."""

    def __init__(
        self,
        labels: Sequence[str],
        least: float,
        most: float,
        row_height: float,
        bold: Collection[str] = (),
        top: float = 0,
    ) -> None:
        self._ticks = _ticks(least, most)
        weights = ["bold" if label in bold else None for label in labels]
        labels = [_shortened(label, _WIDEST_LABEL) for label in labels]
        widest = max(width_of(label, _FONT) for label in labels)
        self.left = _MARGIN + 12 + widest * (_WIDTH_OF_BOLD if bold else 1)
        self.middle = self.left + _PLOT_WIDTH / 2
        top += _MARGIN
        self.rows = [top + (number + 0.5) * row_height for number in range(len(labels))]
        self.bottom = top + len(labels) * row_height + 4
        self._parts: list[str] = []
        for tick in self._ticks:
            self.line(self.x(tick), top, self.x(tick), self.bottom, _GRID)
            self.line(self.x(tick), self.bottom, self.x(tick), self.bottom + 4, INK)
        # Long numbers have room only at every other tick, or every third.
        room = max(width_of(_number(tick), _FONT) + 8 for tick in self._ticks)
        for tick in self._ticks[:: math.ceil(room * (len(self._ticks) - 1) / _PLOT_WIDTH)]:
            self.text(_number(tick), self.x(tick), self.bottom + 17, "middle")
        self.line(self.left, self.bottom, self.left + _PLOT_WIDTH, self.bottom, INK)
        for label, weight, y in zip(labels, weights, self.rows, strict=True):
            # Text that reads from the right has its start there.
            anchor, direction = ("start", "rtl") if is_right_to_left(label) else ("end", None)
            style = {"direction": direction, "font-weight": weight}
            self.text(label, self.left - 12, y + _FONT / 3, anchor, **style)

    def x(self, value: float) -> float:
        first, last = self._ticks[0], self._ticks[-1]
        return self.left + _PLOT_WIDTH * (value - first) / (last - first)

    def line(
        self, x: float, y: float, to_x: float, to_y: float, ink: str, width: float = 1
    ) -> None:
        path = f"M{x:.1f},{y:.1f}L{to_x:.1f},{to_y:.1f}"
        self._parts.append(tag("path", None, d=path, stroke=ink, **{"stroke-width": width}))

    def dots(
        self, points: Iterable[tuple[float, float]], radius: float, fill: str, ink: str = INK
    ) -> None:
        circles = (tag("circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r=radius) for x, y in points)
        self._parts.append(f"{opening_tag('g', fill=fill, stroke=ink)}{''.join(circles)}</g>")

    def text(self, text: str, x: float, y: float, anchor: str, **style: str | None) -> None:
        self._parts.append(tag("text", text, **_place(x, y, anchor), **style))

    def phrase(self, before: str, name: str, after: str, x: float, y: float, anchor: str) -> None:
        """English words around a user's name for something, which has its own direction."""
        backwards = {"direction": "rtl", "unicode-bidi": "embed"}
        name = tag("tspan", name, **backwards) if is_right_to_left(name) else escape(name)
        start = opening_tag("text", **_place(x, y, anchor))
        self._parts.append(f"{start}{escape(before)}{name}{escape(after)}</text>")

    def svg_with_axis(self, title: str, name: str, unit: str) -> str:
        after = f", {unit}" if unit else ""
        name = _shortened(name, _PLOT_WIDTH + 2 * _MARGIN - width_of(after, _FONT))
        self.phrase("", name, after, self.middle, self.bottom + 36, "middle")
        return self.svg(title, below=36)

    def svg(self, title: str, below: float) -> str:
        width, height = self.left + _PLOT_WIDTH + 2 * _MARGIN, self.bottom + below + _MARGIN
        return svg_of(self._parts, title, width, height, **{"font-size": str(_FONT)}, role="img")


def _place(x: float, y: float, anchor: str) -> dict[str, str]:
    return {"x": f"{x:.1f}", "y": f"{y:.1f}", "text-anchor": anchor, "fill": INK}


def _aside(number: int) -> float:
    """From -0.5 to 0.5, and far from that of the numbers beside it."""
    return number * _GOLDEN_RATIO % 1 - 0.5


def _number(value: float) -> str:
    return f"{value:.10g}".replace("-", "−")


def _extent(values: Sequence[float]) -> tuple[float, float]:
    """From 0, unless the values are far from it."""
    least, most = min(values), max(values)
    return least if least > most / 2 else min(least, 0), most


def _evenly(ranked: Sequence[_Item], most: int) -> list[_Item]:
    """Evenly spaced ranks show the spread of many as well as all of them would."""
    step = max(1, (len(ranked) - 1) / (most - 1))
    return [ranked[round(n * step)] for n in range(min(len(ranked), most))]


def _ticks(least: float, most: float) -> list[float]:
    """Round numbers that reach past both ends, in at most about seven steps."""
    span = (most - least) or 1
    magnitude = 10.0 ** math.floor(math.log10(span / 7))
    step = next(magnitude * factor for factor in (1, 2, 5, 10) if span / magnitude / factor <= 7)
    first = math.floor(least / step)
    return [
        float(f"{n * step:.14g}") for n in range(first, max(math.ceil(most / step), first + 1) + 1)
    ]


def _shortened(text: str, room: float) -> str:
    """Without its middle, since long names tend to differ at their ends."""
    text = shown(text)
    kept = min(len(text), _MOST_CHARACTERS)
    short = text
    while kept > 2 and (len(short) > _MOST_CHARACTERS or width_of(short, _FONT) > room):
        kept -= 1
        short = f"{text[: kept // 2].rstrip()}…{text[-(kept - kept // 2) :].lstrip()}"
    return short
