"""From the characters that PDFium finds on a page to its words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from ctypes import c_float, c_int, create_string_buffer
from functools import cached_property
from itertools import groupby, product
from math import ceil, dist, floor, isfinite
from operator import attrgetter
from typing import Any

import pypdfium2.raw as pdfium

from rhetorica.files.extraction.prose.pdf.accents import with_accents_placed
from rhetorica.files.extraction.prose.pdf.drawing import UNIDENTIFIED, Drawing, Word, drawing_of
from rhetorica.files.extraction.prose.pdf.text_page import TextPage

# PDFium writes U+0002 for a hyphen at a line's end, and goes straight on with the next line.
_WORD = re.compile(r"[^ \t\r\n\x02]+\x02?|\x02")
_SPACE = re.compile(r"[\s\x02]")
_MOST_AT_A_POINT = 10
_DIGIT = re.compile(r"\d")

_Piece = tuple[int, int, Drawing, bool]
"""A word's start and end, cut where its size changes. The last value is False for its first."""


class Characters:
    """The `mute` fonts give their glyphs only numbers."""

    def __init__(self, text_page: Any, mute: set[str]) -> None:
        self._page, self._handle = TextPage(text_page), text_page.raw
        self._drawings: dict[int | None, Drawing] = {}
        self.text = self._page.text()
        if mute and (unmapped := self._page.unmapped()):
            characters = list(self.text)
            for index, drawing in zip(unmapped, self._drawings_at(unmapped), strict=True):
                if drawing.font in mute and characters[index] != " ":
                    characters[index] = UNIDENTIFIED
            self.text = "".join(characters)

    def words(self) -> list[Word]:
        text, accented = with_accents_placed(self.text, self._page, self._turn_at)
        words: list[Word] = []
        last_end = 0
        for turn, group in groupby(self._pieces(text), lambda piece: piece[2].turn or 0):
            pieces = list(group)
            for piece, place in zip(pieces, self._places(pieces, turn), strict=True):
                start, end, drawing, is_attached = piece
                spelt = text[start:end]
                if accented:
                    spelt = "".join(accented.get(at, text[at]) for at in range(start, end))
                    is_attached |= bool(words) and not _SPACE.search(self.text, last_end - 1, start)
                last_end = end
                ends_spaced = text.startswith(" \r", end)
                words.append(Word(spelt, *place, drawing.face, is_attached, drawing, ends_spaced))
        return words

    def found_at(self, x: float, y: float) -> tuple[str, float] | None:
        """The text of the glyph that starts there, and its width in multiples of its size."""
        if not isfinite(x + y):
            return None
        squares = {*product((floor(x), ceil(x)), (floor(y), ceil(y)))}
        near = [
            (dist(at, (x, y)), index)
            for key in squares
            for at, index in self._origins[key][:_MOST_AT_A_POINT]
        ]
        least = min(near, default=(0, 0))[0]
        indexes = sorted(index for distance, index in near if distance == least)
        if not indexes or least > 0.3:
            return None
        text, width = "".join(self.text[index] for index in indexes), c_float()
        font = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(self._handle, indexes[0]))
        pdfium.FPDFFont_GetGlyphWidth(font, ord(text[0]), 1, width)
        return text.replace("\x02", "-"), width.value

    @cached_property
    def _origins(self) -> defaultdict[tuple[int, int], list[tuple[tuple[float, float], int]]]:
        """By the nearest whole point."""
        drawn = [
            at for at in range(len(self.text)) if not pdfium.FPDFText_IsGenerated(self._handle, at)
        ]
        squares = defaultdict(list)
        for index, x, y in zip(drawn, *self._page.origins(drawn), strict=True):
            if isfinite(x + y):
                squares[round(x), round(y)].append(((x, y), index))
        return squares

    def _pieces(self, text: str) -> Iterator[_Piece]:
        spans = [word.span() for word in _WORD.finditer(text)]
        firsts = self._drawings_at([start for start, _ in spans])
        lasts = self._drawings_at([end - 1 for _, end in spans])
        for (start, end), first, last in zip(spans, firsts, lasts, strict=True):
            # An index or a power may stand in the middle, as in "H2O" or "10-4,".
            if first.face.size == last.face.size and not _DIGIT.search(text, start + 1, end - 1):
                yield start, end, first, False
                continue
            at = start
            for _, group in groupby(self._drawings_at(range(start, end)), attrgetter("face.size")):
                drawings = list(group)
                yield at, at + len(drawings), drawings[0], at > start
                at += len(drawings)

    def _turn_at(self, index: int) -> int:
        return self._drawings_at([index])[0].turn or 0

    def _drawings_at(self, indexes: Sequence[int]) -> list[Drawing]:
        known = self._drawings
        return [
            known.get(address) or known.setdefault(address, self._drawing(index))
            for index, address in zip(indexes, self._page.objects(indexes), strict=True)
        ]

    def _drawing(self, index: int) -> Drawing:
        matrix, name, flags = pdfium.FS_MATRIX(), create_string_buffer(256), c_int()
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        pdfium.FPDFText_GetFontInfo(self._handle, index, name, len(name), flags)
        text_object = pdfium.FPDFText_GetTextObject(self._handle, index)
        return drawing_of(
            name.value,
            pdfium.FPDFText_GetFontSize(self._handle, index),
            pdfium.FPDFTextObj_GetTextRenderMode(text_object),
            (matrix.a, matrix.b, matrix.c, matrix.d),
        )

    def _places(self, pieces: list[_Piece], turn: int) -> Iterator[tuple[float, float, float]]:
        """The left, right and baseline of each."""
        firsts, lasts = [piece[0] for piece in pieces], [piece[1] - 1 for piece in pieces]
        edges = *self._page.edges(firsts, turn), *self._page.edges(lasts, turn)
        baselines = self._page.baselines(firsts, turn)
        return zip(map(min, *edges), map(max, *edges), baselines, strict=True)
