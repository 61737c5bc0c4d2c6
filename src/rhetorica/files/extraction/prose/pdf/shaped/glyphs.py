"""The glyphs that a page draws, found by following its instructions for text."""

import math
import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, product
from typing import Any

import webencodings

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.pdf.drawing import (
    INVISIBLE,
    UNIDENTIFIED,
    Drawing,
    drawing_of,
)
from rhetorica.files.extraction.prose.pdf.objects import DEEPEST_FORM, Objects
from rhetorica.files.extraction.prose.pdf.shaped.fonts import Font, Fonts, hex_bytes

_JOINERS = ("\u200c", "\u200d")
_ELONGATION = "\u0640"
# In points. A glyph may start a little outside what is shown of it.
_OVERHANG = 10
_Matrix = tuple[float, ...]
_UNMOVED: _Matrix = (1, 0, 0, 1, 0, 0)
_TOKEN = re.compile(
    # Paths are most of a drawing, and are passed over many at a time, but for a box that clips.
    rb"(?:[-+.\d\s]{1,120}+(?:re(?!\s+W)|[mlcvyh])\b)++(?:[-+.\d\s]{1,120}+re\b)?"
    rb"|BI\s+/.*?(?:\sEI\b|\Z)|%[^\r\n]*+|<<|>>"
    rb"|(?P<number>[-+]?(?:\d++\.?\d*+|\.\d++))|<(?P<hex>[0-9A-Fa-f\s]*+)>"
    rb"|\((?P<string>(?:[^\\()]++|\\.|\((?:[^\\()]++|\\.)*+\))*+)\)?"
    rb"|(?P<name>/[^\s/<>\[\]()%]*+)|(?P<operator>[A-Za-z'\"*]++)",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|\r\n?|\n|(.))", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", None: b""}
_SETTINGS = {
    b"Tc": "letter_spacing",
    b"Tw": "word_spacing",
    b"Tz": "stretch",
    b"TL": "leading",
    b"Ts": "rise",
    b"Tr": "mode",
}
# PDFium turns these round in text from right to left, or passes over them.
_AS_CODED = " ()[]{}<>«»"

Finder = Callable[[float, float], tuple[str, float] | None]
"""The text and width of what PDFium found at a point of the page."""


@dataclass(slots=True)
class Glyph:
    """Or several, if the file gives their text together and so `is_spelt_out`."""

    text: str
    left: float
    right: float
    baseline: float
    drawing: Drawing
    is_spelt_out: bool = False


@dataclass(slots=True)
class _State:
    matrix: _Matrix = _UNMOVED
    clip: tuple[float, ...] = (-math.inf, -math.inf, math.inf, math.inf)
    font: Font | None = None
    size: float = 0
    letter_spacing: float = 0
    word_spacing: float = 0
    stretch: float = 100
    leading: float = 0
    rise: float = 0
    mode: float = 0


class Pen:
    """Draws one page. `find` is asked for what a font leaves to its name or its encoding."""

    def __init__(self, objects: Objects, fonts: Fonts, find: Finder) -> None:
        self._objects, self._fonts, self._find = objects, fonts, find
        self._glyphs: list[Glyph] = []
        self._unidentified: list[tuple[Glyph, Font, int]] = []
        self._tokens = Tally(limits.PAGE_INSTRUCTIONS)
        self._state = _State()
        self._line = _UNMOVED
        self._advance = 0.0

    def glyphs(self, page: Any, resources: Any) -> list[Glyph]:
        streams = self._objects.items(self._objects.entry(page, b"/Contents"))
        self._draw(b"\n".join(map(self._content, streams)), resources, 0)
        self._identify_elongation()
        return self._glyphs

    def _identify_elongation(self) -> None:
        """LibreOffice gives no text for the stroke, which alone is drawn over itself."""
        for (last, font, code), (glyph, own_font, own) in pairwise(self._unidentified):
            is_over = last.baseline == glyph.baseline and last.left < glyph.left < last.right - 0.1
            if is_over and font is own_font and code == own:
                font.texts[code] = _ELONGATION
        for glyph, font, code in self._unidentified:
            glyph.text = font.texts.get(code, glyph.text)

    def _content(self, stream: Any) -> bytes:
        is_stream = isinstance(stream, int)
        return self._objects.stream(stream, limits.PAGE_DRAWING.most) if is_stream else b""

    def _draw(self, content: bytes, resources: Any, depth: int) -> None:
        def named(kind: bytes, name: str) -> Any:
            return self._objects.entry(self._objects.entry(resources, kind), name.encode("latin-1"))

        saved: list[_State] = []
        marked: list[tuple[int, bytes | None]] = []
        for operator, operands in _instructions(content, self._tokens):
            match operator, operands:
                case b"Td" | b"TD", [float(x), float(y)]:
                    self._move(x, y)
                    if operator == b"TD":
                        self._state.leading = -y
                case b"Tj" | b"TJ", _:
                    self._show(operands)
                case b"BDC", [_, str(name)]:
                    text = self._objects.entry(named(b"/Properties", name), b"/ActualText")
                    written = self._objects.name(text) + b" Tj"
                    marked.append(
                        (
                            len(self._glyphs),
                            [*next(_instructions(written, self._tokens))[1], None][0],
                        )
                    )
                case b"BDC" | b"BMC", _:
                    pairs = pairwise(operands)
                    texts = (v for key, v in pairs if key == "/ActualText" and isinstance(v, bytes))
                    marked.append((len(self._glyphs), next(texts, None)))
                case b"EMC", _ if marked:
                    self._spell_out(*marked.pop())
                case b"BT", _:
                    self._line, self._advance = _UNMOVED, 0
                case b"Tm", _ if _is_matrix(operands):
                    self._line, self._advance = tuple(operands), 0
                case b"cm", _ if _is_matrix(operands):
                    self._state.matrix = _product(tuple(operands), self._state.matrix)
                case b"Tf", [str(name), float(size)]:
                    self._state.font = self._fonts.font(named(b"/Font", name))
                    self._state.size = size
                case b"re", [float(x), float(y), float(width), float(height)]:
                    self._clip(x, y, width, height)
                case b"q", _:
                    saved.append(replace(self._state))
                case b"Q", _ if saved:
                    self._state = saved.pop()
                case b'"', [float(words), float(letters), bytes(text)]:
                    self._state.word_spacing, self._state.letter_spacing = words, letters
                    self._move(0, -self._state.leading)
                    self._show([text])
                case b"T*" | b"'", _:
                    self._move(0, -self._state.leading)
                    self._show(operands)
                case b"Do", [str(name)] if depth < DEEPEST_FORM:
                    self._draw_form(named(b"/XObject", name), resources, depth + 1)
                case _, [float(value)] if operator in _SETTINGS:
                    setattr(self._state, _SETTINGS[operator], value)

    def _draw_form(self, form: Any, resources: Any, depth: int) -> None:
        objects, outer = self._objects, self._state
        if objects.name(objects.entry(form, b"/Subtype")) == b"/Form":
            own = objects.numbers(objects.entry(form, b"/Matrix"))
            matrix = _product(tuple(own), outer.matrix) if _is_matrix(own) else outer.matrix
            self._state = replace(outer, matrix=matrix)
            self._draw(self._content(form), objects.entry(form, b"/Resources") or resources, depth)
            self._state = outer

    def _clip(self, x: float, y: float, width: float, height: float) -> None:
        """A browser draws the lines just beyond a page's end, and hides them in this way."""
        corners = product((x, x + width), (y, y + height))
        xs, ys = zip(
            *(_product((1, 0, 0, 1, *at), self._state.matrix)[4:] for at in corners), strict=True
        )
        left, bottom, right, top = self._state.clip
        start = max(left, min(xs) - _OVERHANG), max(bottom, min(ys) - 1)
        self._state.clip = *start, min(right, max(xs) + _OVERHANG), min(top, max(ys) + 1)

    def _move(self, x: float, y: float) -> None:
        a, b, c, d, e, f = self._line
        self._line, self._advance = (a, b, c, d, x * a + y * c + e, x * b + y * d + f), 0

    def _show(self, items: list[Any]) -> None:
        state, clip = self._state, self._state.clip
        if not (font := state.font):
            return
        a, b, c, d, e, f = _product(self._line, state.matrix)
        e, f, stretch = e + state.rise * c, f + state.rise * d, state.stretch / 100
        # Text recognition lays each word of a line from the right as in a mirror, numbers too.
        is_mirrored = a * d < b * c and state.mode == INVISIBLE
        upright = (-a, -b, c, d) if is_mirrored else (a, b, c, d)
        first = len(self._glyphs)
        drawing = drawing_of(font.name, state.size, int(state.mode), upright)
        cos, sin = ((1, 0), (0, 1), (-1, 0), (0, -1))[drawing.turn or 0]
        scale = state.size * stretch * (a * cos + b * sin)
        for item in items:
            if isinstance(item, float):
                self._advance -= item / 1000 * state.size * stretch
            elif isinstance(item, bytes):
                pairs = len(item) // 2
                for code in struct.unpack_from(f">{pairs}H", item) if font.is_composite else item:
                    x, y = e + self._advance * a, f + self._advance * b
                    text, width = font.texts.get(code), font.widths.get(code, font.usual_width)
                    if text is None or width is None:
                        text, width = self._learn(font, code, x, y)
                    start = x * cos + y * sin
                    left, right = sorted((start, start + width * scale))
                    glyph = Glyph(text, left, right, x * sin - y * cos, drawing)
                    if clip[0] <= x <= clip[2] and clip[1] <= y <= clip[3]:
                        self._glyphs.append(glyph)
                    if text == UNIDENTIFIED:
                        self._unidentified.append((glyph, font, code))
                    is_space = code == 32 and not font.is_composite
                    spacing = state.letter_spacing + is_space * state.word_spacing
                    self._advance += (width * state.size + spacing) * stretch
        if is_mirrored:
            drawn = groupby(self._glyphs[first:], lambda glyph: glyph.text == " ")
            words = [list(word) for _, word in drawn]
            self._glyphs[first:] = [_as_one(w, "".join(glyph.text for glyph in w)) for w in words]

    def _learn(self, font: Font, code: int, x: float, y: float) -> tuple[str, float]:
        text, width = font.texts.get(code), font.widths.get(code, font.usual_width)
        if text is None and font.names_all:
            return UNIDENTIFIED, width or 0
        found, found_width = self._find(x, y) or (None, 0.25)
        if not font.is_composite and chr(code) in _AS_CODED and (found or " ") in _AS_CODED:
            found = chr(code)
        text, width = text or found or UNIDENTIFIED, found_width if width is None else width
        if found:
            font.texts[code], font.widths[code] = text, width
        return text, width

    def _spell_out(self, first: int, written: bytes | None) -> None:
        if written is None or not self._glyphs:
            return
        text, glyphs = webencodings.decode(written, "latin1")[0], self._glyphs[first:]
        if glyphs:
            self._glyphs[first:] = [_as_one(glyphs, text)]
        elif text in _JOINERS:
            self._glyphs.append(replace(self._glyphs[-1], text=text, left=self._glyphs[-1].right))


def _as_one(glyphs: list[Glyph], text: str) -> Glyph:
    spacing = [glyph for glyph in glyphs if glyph.right > glyph.left] or glyphs
    widest = max(spacing, key=lambda glyph: glyph.right - glyph.left)
    left, right = min(glyph.left for glyph in spacing), max(glyph.right for glyph in spacing)
    return Glyph(text, left, right, widest.baseline, widest.drawing, is_spelt_out=True)


def _instructions(content: bytes, tokens: Tally) -> Iterator[tuple[bytes, list[Any]]]:
    """Each operator with its numbers, strings as bytes and names as text, all in one flat list."""
    operands: list[Any] = []
    for token in _TOKEN.finditer(content):
        tokens.add(1)
        match token.lastgroup:
            case "number":
                operands.append(float(token[0]))
            case "operator" if token[0] not in (b"true", b"false", b"null"):
                yield token[0], operands
                operands = []
            case "hex":
                operands.append(hex_bytes(token["hex"]))
            case "name":
                operands.append(token[0].decode("latin-1"))
            case "string":
                operands.append(_ESCAPE.sub(_unescaped, token["string"]))


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 8) % 256]) if escape[1] else _ESCAPED.get(escape[2], escape[2])


def _is_matrix(operands: list[Any]) -> bool:
    return len(operands) == 6 and all(isinstance(number, float) for number in operands)


def _product(first: _Matrix, then: _Matrix) -> _Matrix:
    a, b, c, d, e, f = first
    p, q, r, s, t, u = then
    moved = e * p + f * r + t, e * q + f * s + u
    return a * p + b * r, a * q + b * s, c * p + d * r, c * q + d * s, *moved
