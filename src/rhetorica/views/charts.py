"""Figures for a paper, as SVG in black and grey that needs no style sheet."""

import math
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from rhetorica.formats.xml import opening_tag, tag
from rhetorica.views.palette import FAINT, INK
from rhetorica.views.typesetting import FONTS, shown, width_of

_FONT = 12
_MARGIN, _PLOT_WIDTH, _WIDEST_LABEL = 14, 360, 220
_GRID = "#e2e2e2"
_MOST_DOTS, _MOST_CHARACTERS = 200, 80
_GOLDEN_RATIO = 0.618034


class Effect(NamedTuple):
    label: str
    size: float
    low: float
    high: float
    is_significant: bool


def effect_chart(title: str, effects: Sequence[Effect], less: str, more: str) -> str:
    """A point and an interval in each row. `less` and `more` say what the two directions mean."""
    reach = max(1, *(abs(end) for effect in effects for end in (effect.low, effect.high)))
    chart = _Chart([effect.label for effect in effects], -reach, reach, row_height=19)
    chart.line(chart.x(0), _MARGIN, chart.x(0), chart.bottom, FAINT)
    for effect, y in zip(effects, chart.rows, strict=True):
        chart.line(chart.x(effect.low), y, chart.x(effect.high), y, INK)
        chart.dot(chart.x(effect.size), y, 4, INK if effect.is_significant else "#ffffff")
    for text, side, anchor in (less, -8, "end"), (more, 8, "start"):
        chart.text(_shortened(text, _PLOT_WIDTH / 2), chart.x(0) + side, chart.bottom + 36, anchor)
    return chart.svg(title, "Hedges' g with its 95% interval", below=54)


def dot_chart(title: str, axis: str, groups: Sequence[tuple[str, Sequence[float]]]) -> str:
    """A dot for each of a group's values, which ascend, and a bar at their mean."""
    everything = [value for _, values in groups for value in values]
    least, most = min(everything), max(everything)
    height = 40 if len(groups) < 7 else 22
    chart = _Chart([name for name, _ in groups], least * (least > most / 2), most, height)
    for (_, values), y in zip(groups, chart.rows, strict=True):
        # Evenly spaced ranks show the spread of a large group as well as all of them would.
        step = max(1, (len(values) - 1) / (_MOST_DOTS - 1))
        for number in range(min(len(values), _MOST_DOTS)):
            lift = (number * _GOLDEN_RATIO % 1 - 0.5) * (height - 16)
            chart.dot(chart.x(values[round(number * step)]), y + lift, 3, "#c4c4c4", FAINT)
        if values:
            x = chart.x(fmean(values))
            chart.line(x, y - height / 2 + 4, x, y + height / 2 - 4, INK, 2.5)
    return chart.svg(title, axis, below=36)


class _Chart:
    """Labelled rows over one horizontal axis."""

    def __init__(self, labels: Sequence[str], least: float, most: float, row_height: float) -> None:
        self._ticks = _ticks(least, most)
        labels = [_shortened(label, _WIDEST_LABEL) for label in labels]
        self._left = _MARGIN + 12 + max(width_of(label, _FONT) for label in labels)
        self.rows = [_MARGIN + (number + 0.5) * row_height for number in range(len(labels))]
        self.bottom = _MARGIN + len(labels) * row_height + 4
        self._parts: list[str] = []
        for tick in self._ticks:
            self.line(self.x(tick), _MARGIN, self.x(tick), self.bottom, _GRID)
            self.line(self.x(tick), self.bottom, self.x(tick), self.bottom + 4, INK)
            self.text(f"{tick:g}".replace("-", "−"), self.x(tick), self.bottom + 17, "middle")
        self.line(self._left, self.bottom, self._left + _PLOT_WIDTH, self.bottom, INK)
        for label, y in zip(labels, self.rows, strict=True):
            self.text(label, self._left - 12, y + _FONT / 3, "end")

    def x(self, value: float) -> float:
        first, last = self._ticks[0], self._ticks[-1]
        return self._left + _PLOT_WIDTH * (value - first) / (last - first)

    def line(
        self, x: float, y: float, to_x: float, to_y: float, ink: str, width: float = 1
    ) -> None:
        path = f"M{x:.1f},{y:.1f}L{to_x:.1f},{to_y:.1f}"
        self._parts.append(tag("path", None, d=path, stroke=ink, **{"stroke-width": width}))

    def dot(self, x: float, y: float, radius: float, fill: str, ink: str = INK) -> None:
        self._parts.append(
            tag("circle", cx=f"{x:.1f}", cy=f"{y:.1f}", r=radius, fill=fill, stroke=ink)
        )

    def text(self, text: str, x: float, y: float, anchor: str) -> None:
        place = {"x": f"{x:.1f}", "y": f"{y:.1f}", "text-anchor": anchor}
        self._parts.append(tag("text", text, fill=INK, **place))

    def svg(self, title: str, axis: str, below: float) -> str:
        middle = self._left + _PLOT_WIDTH / 2
        self.text(
            _shortened(axis, _PLOT_WIDTH + 2 * _MARGIN), middle, self.bottom + below, "middle"
        )
        width, height = round(self._left + _PLOT_WIDTH + 2 * _MARGIN), self.bottom + below + _MARGIN
        size = {"width": width, "height": round(height)}
        frame = {"viewBox": "0 0 {width} {height}".format(**size), "font-family": FONTS}
        frame |= {"font-size": str(_FONT), "role": "img"}
        start = opening_tag("svg", xmlns="http://www.w3.org/2000/svg", **size, **frame)
        paper = tag("rect", None, fill="#ffffff", **size)
        return "\n".join([start, tag("title", shown(title)), paper, *self._parts, "</svg>\n"])


def _ticks(least: float, most: float) -> list[float]:
    """Round numbers that reach past both ends, in at most about seven steps."""
    span = (most - least) or 1
    magnitude = 10.0 ** math.floor(math.log10(span / 7))
    step = next(magnitude * factor for factor in (1, 2, 5, 10) if span / magnitude / factor <= 7)
    first = math.floor(least / step)
    return [round(n * step, 10) for n in range(first, max(math.ceil(most / step), first + 1) + 1)]


def _shortened(text: str, room: float) -> str:
    """Without its middle, since long names tend to differ at their ends."""
    text = shown(text)
    kept = min(len(text), _MOST_CHARACTERS)
    short = text
    while kept > 2 and (len(short) > _MOST_CHARACTERS or width_of(short, _FONT) > room):
        kept -= 1
        short = f"{text[: kept // 2].rstrip()}…{text[-(kept - kept // 2) :].lstrip()}"
    return short
