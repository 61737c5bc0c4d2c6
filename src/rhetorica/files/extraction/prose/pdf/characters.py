"""From the characters that PDFium finds on a page to words, and from words to lines."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from ctypes import c_int, create_string_buffer
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby, zip_longest
from operator import attrgetter
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
import regex

from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.pdf.lines import Face, Line, Page
from rhetorica.files.extraction.prose.pdf.text_page import TextPage
from rhetorica.files.extraction.prose.wording import LIST_MARKER
from rhetorica.tree.markers import BULLETS

# PDFium writes U+0002 for a hyphen at a line's end, and goes straight on with the next line.
_WORD = re.compile(r"[^ \t\r\n\x02]+\x02?|\x02")
_BOLD = re.compile(
    r"bold|black|heavy|demi|-medi(ital)?$|cmbx|cmb10|sfbx|[.-]bi?$|-bd", re.IGNORECASE
)
_MONOSPACED = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|typewriter|code|cmtt|sftt|nimbusmon|txtt",
    re.IGNORECASE,
)
_MATHEMATICAL = re.compile(r"math|cmmi|cmsy|cmex|msbm|[tp]xmi|[tp]xsy|mtmi|mtsy", re.IGNORECASE)
_RIGHT_TO_LEFT = regex.compile(r"[\p{Arabic}\p{Hebrew}]")
_UNIDENTIFIED = re.compile(r"[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_NOTE_MARK = re.compile(r"[\d*†‡§,–-]+")
# A superscript after less, as in "m2" or "x2", is an exponent.
_TAKES_NOTE_MARK = regex.compile(r"(?:\p{L}{3}|\d{4}|[.,;:!?)\]\"”’»])$")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_SPELLINGS = {**_LIGATURES, 2: "-"}
# TeX draws an accent and then its letter.
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˚¸", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0327", strict=True)
)
_ACCENTED = regex.compile(r"([´¨ˆ˜ˇ˘˚¸]|(?<=\p{L})`)([aeiouyıcnszgrAEIOUCNSZ])")
# In multiples of the size of type.
_WIDE_GAP = 1.0
_WIDEST_GAP_AFTER_MARKER = 4.0


class _Drawing(NamedTuple):
    """How a stretch of characters is drawn. `turn` is in quarter turns, or None if aslant."""

    face: Face
    turn: int | None
    is_invisible: bool
    is_mathematical: bool


_Piece = tuple[int, int, _Drawing, bool]
"""A word's start and end, cut where its size changes. The last value is False for its first."""


@dataclass(slots=True)
class _Word:
    """Or the part of a word that is drawn in one size."""

    text: str
    left: float
    right: float
    baseline: float
    face: Face
    is_attached: bool
    is_mathematical: bool


class PageReader:
    """Reads one page. `unidentified` counts the characters for which its fonts give no text."""

    def __init__(self, page: Any, text_page: Any, left_out: set[Matter]) -> None:
        self.unidentified = 0
        self._page, self._handle, self._left_out = TextPage(text_page), text_page.raw, left_out
        self._bounds: tuple[float, float, float, float] = page.get_bbox()
        self._drawings: dict[int | None, _Drawing] = {}
        self._raised_marks: set[str] = set()

    def read(self, number: int) -> Page:
        text = self._page.text()
        pieces = list(self._pieces(text))
        amounts: defaultdict[tuple[int | None, bool], int] = defaultdict(int)
        for start, end, drawing, _ in pieces:
            amounts[drawing.turn, drawing.is_invisible] += end - start
        # A scan's recognised text is invisible, and is then all that there is.
        turn, is_scan = max(amounts, key=amounts.__getitem__, default=(0, False))
        is_mirrored = not text.isascii() and 3 * len(_RIGHT_TO_LEFT.findall(text)) > len(text)
        left, top, right, bottom = _turned(*self._bounds, turn or 0)
        words = []
        for piece, (start_x, end_x, baseline) in zip(
            pieces, self._places(pieces, turn or 0), strict=True
        ):
            start, end, (face, own_turn, is_invisible, is_mathematical), is_attached = piece
            if own_turn != turn or (is_invisible and not is_scan):
                self._left_out.add(Matter.SIDEWAYS if own_turn != turn else Matter.HIDDEN)
                continue
            if end_x < left or start_x > right or not top <= baseline <= bottom + face.size:
                self._left_out.add(Matter.HIDDEN)
                continue
            if is_mirrored:
                start_x, end_x = -end_x, -start_x
            word = text[start:end]
            words.append(
                _Word(word, start_x, end_x, baseline - top, face, is_attached, is_mathematical)
            )
        lines = [line for row in _rows(words) for line in self._lines(row)]
        return Page(number, bottom - top, lines, self._raised_marks)

    def _pieces(self, text: str) -> Iterator[_Piece]:
        spans = [word.span() for word in _WORD.finditer(text)]
        firsts = self._drawings_at([start for start, _ in spans])
        lasts = self._drawings_at([end - 1 for _, end in spans])
        for (start, end), first, last in zip(spans, firsts, lasts, strict=True):
            if first is last or first.face.size == last.face.size:
                yield start, end, first, False
                continue
            at = start
            for _, group in groupby(self._drawings_at(range(start, end)), attrgetter("face.size")):
                drawings = list(group)
                yield at, at + len(drawings), drawings[0], at > start
                at += len(drawings)

    def _drawings_at(self, indexes: Sequence[int]) -> list[_Drawing]:
        known = self._drawings
        return [
            known.get(address) or known.setdefault(address, self._drawing(index))
            for index, address in zip(indexes, self._page.objects(indexes), strict=True)
        ]

    def _drawing(self, index: int) -> _Drawing:
        matrix, name, flags = pdfium.FS_MATRIX(), create_string_buffer(256), c_int()
        pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
        pdfium.FPDFText_GetFontInfo(self._handle, index, name, len(name), flags)
        text_object = pdfium.FPDFText_GetTextObject(self._handle, index)
        return _drawing_of(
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

    def _lines(self, row: list[_Word]) -> Iterator[Line]:
        start = 0
        for index, (before, word) in enumerate(zip_longest(row, row[1:]), 1):
            if word and (
                _is_near(before, word, _WIDE_GAP)
                or (
                    index == start + 1
                    and _is_marker(before.text)
                    and _is_near(before, word, _WIDEST_GAP_AFTER_MARKER)
                )
            ):
                continue
            line = self._line(row[start:index])
            line.follows_gap = start > 0
            if line.text:
                yield line
            start = index

    def _line(self, words: list[_Word]) -> Line:
        lettered = [word for word in words if _has_letters(word.text)] or words
        # Code inside a sentence is often set smaller, and may fill most of a line.
        proportional = [word for word in lettered if not word.face.is_monospaced]
        has_code = proportional and len(proportional) < len(lettered)
        sizes: defaultdict[float, int] = defaultdict(int)
        for word in proportional if has_code else words:
            sizes[word.face.size] += len(word.text)
        size = max(sizes, key=sizes.__getitem__)
        baseline = next(word.baseline for word in words if word.face.size == size)

        def is_raised(word: _Word) -> bool:
            return word.face.size < 0.9 * size and word.baseline < baseline - 0.15 * size

        text, end = "", -math.inf
        for word in words:
            is_mark = word.face.size < size and is_raised(word) and _NOTE_MARK.fullmatch(word.text)
            if is_mark:
                self._raised_marks.update(word.text.split(","))
            if is_mark and _TAKES_NOTE_MARK.search(text):
                self._left_out.add(Matter.NOTE_MARKS)
            else:
                is_touching = (
                    word.is_attached or abs(word.left - end) < 0.05 * size or word.text == ","
                )
                text += word.text if is_touching or not text else f" {word.text}"
            end = word.right
        face = Face(
            size,
            all(word.face.is_bold for word in lettered),
            not proportional,
        )
        return Line(
            self._spelt(text),
            min(word.left for word in words),
            max(word.right for word in words),
            baseline,
            face,
            words[0].right - words[0].left,
            words[1].left if len(words) > 1 else words[0].right,
            starts_raised=is_raised(words[0]),
            has_mathematics=any(
                word.is_mathematical and word.text not in BULLETS for word in words
            ),
        )

    def _spelt(self, text: str) -> str:
        text = text.translate(_SPELLINGS)
        if text.isascii() and text.isprintable():
            return text
        # PDFium gives a character beyond U+FFFF as its two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        if _is_picture_font(text.partition(" ")[0]):
            text = f"•{text[1:]}"
        text, count = _UNIDENTIFIED.subn("", text)
        self.unidentified += count
        return _ACCENTED.sub(_composed, text).strip()


@lru_cache(maxsize=1024)
def _drawing_of(name: bytes, points: float, mode: int, matrix: tuple[float, ...]) -> _Drawing:
    a, b, c, d = matrix
    font = name.decode("latin-1").rpartition("+")[2]
    size = points * (abs(a * d - b * c) / (math.hypot(a, b) or 1))
    quarters = math.atan2(b, a) / (math.pi / 2) + 2 * (size < 0)
    is_usable = math.isfinite(size) and math.isfinite(quarters)
    return _Drawing(
        Face(
            max(round(abs(size), 1), 0.1) if is_usable else 1,
            bool(_BOLD.search(font)),
            bool(_MONOSPACED.search(font)) and "unicode" not in font.lower(),
        ),
        round(quarters) % 4 if is_usable and abs(quarters - round(quarters)) < 0.1 else None,
        mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE,
        bool(_MATHEMATICAL.search(font)),
    )


def _is_near(before: _Word, word: _Word, sizes: float) -> bool:
    size = word.face.size if word.face is before.face else max(word.face.size, before.face.size)
    return word.left - before.right <= sizes * size >= before.left - word.right


def _has_letters(text: str) -> bool:
    return text.isalpha() or any(map(str.isalpha, text))


def _composed(match: regex.Match[str]) -> str:
    return unicodedata.normalize("NFC", match[2].replace("ı", "i") + _ACCENTS[match[1]])


def _is_picture_font(word: str) -> bool:
    """Bullets come from fonts such as Wingdings, whose signs have no meaning in Unicode."""
    return len(word) == 1 and bool(_UNIDENTIFIED.match(word))


def _is_marker(word: str) -> bool:
    return _is_picture_font(word) or word == "o" or bool(LIST_MARKER.fullmatch(f"{word} "))


def _turned(
    left: float, bottom: float, right: float, top: float, turn: int
) -> tuple[float, float, float, float]:
    """A PDF's box as left, top, right and bottom, for text that is turned anticlockwise."""
    return (
        (left, -top, right, -bottom),
        (bottom, left, top, right),
        (-right, bottom, -left, top),
        (-top, -right, -bottom, -left),
    )[turn]


def _rows(words: list[_Word]) -> Iterator[list[_Word]]:
    """Words that are drawn one after another on a baseline, with their superscripts."""
    row: list[_Word] = []
    # The last word that was neither raised nor lowered.
    main = None
    for word in words:
        size = word.face.size
        if row and row[-1].face.size > 2 * size and _is_drop_cap(row[-1], word):
            row[-1].face, row[-1].baseline, word.is_attached = word.face, word.baseline, True
        elif (
            main
            and word.baseline != main.baseline
            and abs(word.baseline - main.baseline) > 0.6 * max(size, main.face.size)
        ):
            yield row
            row, main = [], None
        row.append(word)
        if main is None or size >= 0.9 * main.face.size:
            main = word
    if row:
        yield row


def _is_drop_cap(letter: _Word, word: _Word) -> bool:
    size = letter.face.size
    return (
        len(letter.text) == 1
        and letter.text.isupper()
        and abs(word.left - letter.right) < size / 2
        and -1 < letter.baseline - word.baseline < size
    )
