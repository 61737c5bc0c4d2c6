"""SVG that is laid out from left to right, and mirrored for a text that reads the other way.

It has no ids and no style sheet, so any number of drawings can share a page.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from rhetorica.formats.xml import escape, opening_tag, tag
from rhetorica.tree.document import Document, Signal
from rhetorica.tree.signals import is_marker
from rhetorica.views.palette import FAINT, INK, SIGNAL
from rhetorica.views.signals import Marks, stretches
from rhetorica.views.typesetting import FONTS, is_right_to_left, shown, width_of, wrap

MARGIN = 12
Point = tuple[float, float]


class Font(NamedTuple):
    size: float
    leading: float
    colour: str


TEXT, LABEL, CAPTION = Font(13, 18, INK), Font(11, 14, INK), Font(11, 14, FAINT)


class Block(NamedTuple):
    lines: Sequence[str]
    font: Font
    marks: Marks | None = None

    @classmethod
    def of(cls, text: str, font: Font, room: float, marks: Marks | None = None) -> "Block":
        return cls(wrap(text, font.size, room) if text else [], font, marks)

    @property
    def height(self) -> float:
        return len(self.lines) * self.font.leading

    @property
    def width(self) -> float:
        return max((width_of(line, self.font.size) for line in self.lines), default=0)


def node_attributes(first: int, last: int, **states: bool) -> dict[str, object]:
    """What the page's script knows a node by, in any view."""
    marks = {f"data-{state}": "" for state, holds in states.items() if holds}
    return {"data-first": first, "data-last": last, **marks}


# A long text is drawn in thousands of parts.
_reads_backwards = lru_cache(1)(is_right_to_left)


class Canvas:
    def __init__(self, document: Document, width: float) -> None:
        self._title, self._width = shown(document.id), round(width + 2 * MARGIN)
        self._mirrored = _reads_backwards(document.text)
        self._parts: list[str] = []

    @contextmanager
    def node(self, first: int, last: int, **states: bool) -> Iterator[None]:
        self._parts.append(opening_tag("g", **node_attributes(first, last, **states)))
        yield
        self._parts.append("</g>")

    def path(self, colour: str, width: float, *steps: str | Point, dashed: bool = False) -> None:
        """`steps` are SVG's absolute commands and their points."""
        style = {"fill": "none", "stroke": colour, "stroke-width": width}
        style |= {"stroke-dasharray": "5 3"} if dashed else {}
        self._parts.append(tag("path", None, d=self._steps(steps), **style))

    def arrowhead(self, colour: str, tip: Point, towards: Point) -> None:
        """`towards` is a direction of length 1."""
        (x, y), (across, down) = tip, towards
        corners = [(x - 7 * across + s * down, y - 7 * down + s * across) for s in (-3.5, 3.5)]
        self._parts.append(tag("path", d=self._steps(("M", tip, "L", *corners, "Z")), fill=colour))

    def box(self, left: float, top: float, width: float, height: float, fill: str | None) -> None:
        """Without a `fill` it is unseen, until a page lights it up."""
        x = self._x(left + width if self._mirrored else left)
        size = {"width": _number(width), "height": _number(height)}
        style = {"fill": fill or "none", "class": None if fill else "lamp"}
        self._parts.append(tag("rect", None, x=x, y=_number(top + MARGIN), rx=2, **size, **style))

    def write(self, block: Block, x: float, top: float, centred: bool = False) -> None:
        """The document's words take its direction. Labels and numbers always read from the left."""
        font = block.font
        backwards = self._mirrored and font is TEXT
        anchor = "middle" if centred else "end" if self._mirrored and not backwards else None
        style = {"font-size": font.size, "fill": font.colour, "text-anchor": anchor}
        style["direction"] = "rtl" if backwards else None
        marked = stretches(block.lines, block.marks) if block.marks else None
        for number, line in enumerate(block.lines):
            y = _number(MARGIN + top + (number + 0.5) * font.leading + 0.33 * font.size)
            content = "".join(starmap(_stretch, next(marked))) if marked else escape(line)
            self._parts.append(f"{opening_tag('text', x=self._x(x), y=y, **style)}{content}</text>")

    def svg(self, height: float) -> str:
        size = {"width": self._width, "height": round(height + 2 * MARGIN)}
        frame = {"viewBox": "0 0 {width} {height}".format(**size), "font-family": FONTS}
        start = opening_tag("svg", xmlns="http://www.w3.org/2000/svg", **size, **frame)
        title = f"<title>{escape(self._title)}</title>"
        paper = tag("rect", None, fill="#ffffff", **size)
        return "\n".join([start, title, paper, *self._parts, "</svg>\n"])

    def _x(self, x: float) -> str:
        return _number(self._width - MARGIN - x if self._mirrored else MARGIN + x)

    def _steps(self, steps: Sequence[str | Point]) -> str:
        return " ".join(
            step if isinstance(step, str) else f"{self._x(step[0])},{_number(MARGIN + step[1])}"
            for step in steps
        )


def _stretch(text: str, signals: Sequence[Signal]) -> str:
    if not signals:
        return escape(text)
    colour = SIGNAL if any(map(is_marker, signals)) else None
    return tag("tspan", text, fill=colour, **{"text-decoration": "underline"})


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
