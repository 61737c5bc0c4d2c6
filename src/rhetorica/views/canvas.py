"""SVG that is laid out from left to right, and mirrored for a text that reads the other way.

It has no ids and no style sheet, so any number of drawings can share a page.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import starmap
from typing import NamedTuple

from rhetorica.files.xml import escape, opening_tag, tag
from rhetorica.tree.document import Document
from rhetorica.views.palette import FAINT, INK, MARK, SIGNAL
from rhetorica.views.signals import Cue, Marks, cue_attributes, stretches
from rhetorica.views.typesetting import (
    FONTS,
    is_right_to_left,
    runs_backwards,
    shown,
    width_of,
    wrap,
)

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


class Plate(NamedTuple):
    """A relation's label, and below it the mark of how another analysis differs there."""

    label: Block
    mark: Block

    @classmethod
    def of(cls, label: str, mark: str, room: float) -> "Plate":
        return cls(Block.of(label, LABEL, room), Block.of(mark, LABEL, room))

    @property
    def height(self) -> float:
        return self.label.height + self.mark.height

    @property
    def width(self) -> float:
        return max(self.label.width, self.mark.width)


# A long text is drawn in thousands of parts.
_reads_backwards = lru_cache(1)(is_right_to_left)


class Canvas:
    def __init__(self, document: Document, width: float) -> None:
        self._title, self._width = document.id, round(width + 2 * MARGIN)
        self._mirrored = _reads_backwards(document.text)
        self._parts: list[str] = []

    @contextmanager
    def group(self, attributes: Mapping[str, object]) -> Iterator[None]:
        self._parts.append(opening_tag("g", **attributes))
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
        """The document's words have a direction. Labels and numbers always read from the left."""
        font = block.font
        backwards = font is TEXT and runs_backwards("".join(block.lines), self._mirrored)
        anchor = "middle" if centred else "end" if self._mirrored != backwards else None
        style = {"font-size": font.size, "fill": font.colour, "text-anchor": anchor}
        style["direction"] = "rtl" if backwards else None
        marked = stretches(block.lines, block.marks) if block.marks else None
        for number, line in enumerate(block.lines):
            y = _number(MARGIN + top + (number + 0.5) * font.leading + 0.33 * font.size)
            content = "".join(starmap(_stretch, next(marked))) if marked else escape(line)
            self._parts.append(f"{opening_tag('text', x=self._x(x), y=y, **style)}{content}</text>")

    def mark(self, block: Block, x: float, top: float, centred: bool = False) -> None:
        if block.lines:
            left = x - block.width / 2 if centred else x
            self.box(left - 2, top, block.width + 4, block.height, MARK)
            self.write(block, x, top, centred)

    def plate(self, plate: Plate, middle: float, top: float) -> None:
        if plate.height:
            self.box(middle - plate.width / 2 - 2, top, plate.width + 4, plate.height, None)
            self.write(plate.label, middle, top, centred=True)
            self.mark(plate.mark, middle, top + plate.label.height, centred=True)

    def svg(self, height: float) -> str:
        # With no direction, it would take that of a page that it is put into.
        return svg_of(self._parts, self._title, self._width, height + 2 * MARGIN, direction="ltr")

    def _x(self, x: float) -> str:
        return _number(self._width - MARGIN - x if self._mirrored else MARGIN + x)

    def _steps(self, steps: Sequence[str | Point]) -> str:
        return " ".join(
            step if isinstance(step, str) else f"{self._x(step[0])},{_number(MARGIN + step[1])}"
            for step in steps
        )


def svg_of(parts: Sequence[str], title: str, width: float, height: float, **style: str) -> str:
    size = {"width": round(width), "height": round(height)}
    frame = {"viewBox": "0 0 {width} {height}".format(**size), "font-family": FONTS}
    start = opening_tag("svg", xmlns="http://www.w3.org/2000/svg", **size, **frame, **style)
    paper = tag("rect", None, fill="#ffffff", **size)
    return "\n".join([start, tag("title", shown(title)), paper, *parts, "</svg>\n"])


def _stretch(text: str, cues: Sequence[Cue]) -> str:
    if not cues:
        return escape(text)
    colour = SIGNAL if any(cue.is_marker for cue in cues) else None
    return tag(
        "tspan", text, fill=colour, **{"text-decoration": "underline"}, **cue_attributes(cues)
    )


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")
