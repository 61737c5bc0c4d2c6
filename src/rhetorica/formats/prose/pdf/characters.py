"""From the characters that PDFium finds on a page to words, and from words to lines."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double, c_int, c_void_p, cast, create_string_buffer
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium
import regex

from rhetorica.formats.prose.extracted import Matter
from rhetorica.formats.prose.pdf.lines import Face, Line, Page
from rhetorica.formats.prose.wording import LIST_MARKER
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
        self._handle, self._left_out = text_page.raw, left_out
        self._bounds: tuple[float, float, float, float] = page.get_bbox()
        self._drawings: dict[int | None, _Drawing] = {}
        self._raised_marks: set[str] = set()
        self._box, self._x, self._y = pdfium.FS_RECTF(), c_double(), c_double()

    def read(self, number: int) -> Page:
        # Asking for the text whole would skip characters, and so lose their places.
        codes = (pdfium.FPDFText_GetUnicode(self._handle, i) for i in range(self._count()))
        text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        pieces = [piece for word in _WORD.finditer(text) for piece in self._pieces(*word.span())]
        amounts: Counter[tuple[int | None, bool]] = Counter()
        for start, end, drawing, _ in pieces:
            amounts[drawing.turn, drawing.is_invisible] += end - start
        # A scan's recognised text is invisible, and is then all that there is.
        turn, is_scan = max(amounts, key=amounts.__getitem__, default=(0, False))
        is_mirrored = 3 * len(_RIGHT_TO_LEFT.findall(text)) > len(text)
        left, top, right, bottom = _turned(*self._bounds, turn or 0)
        words = []
        for start, end, drawing, is_attached in pieces:
            if drawing.turn != turn or (drawing.is_invisible and not is_scan):
                self._left_out.add(Matter.SIDEWAYS if drawing.turn != turn else Matter.HIDDEN)
                continue
            start_x, end_x, baseline = self._place(start, end - 1, turn or 0)
            if end_x < left or start_x > right or not top <= baseline <= bottom + drawing.face.size:
                self._left_out.add(Matter.HIDDEN)
                continue
            if is_mirrored:
                start_x, end_x = -end_x, -start_x
            words.append(
                _Word(
                    text[start:end],
                    start_x,
                    end_x,
                    baseline - top,
                    drawing.face,
                    is_attached,
                    drawing.is_mathematical,
                )
            )
        lines = [line for row in _rows(words) for line in self._lines(row)]
        return Page(number, bottom - top, lines, self._raised_marks)

    def _count(self) -> int:
        return int(pdfium.FPDFText_CountChars(self._handle))

    def _pieces(self, start: int, end: int) -> Iterator[tuple[int, int, _Drawing, bool]]:
        """A word, cut where its size changes. The last value is False for its first piece."""
        first = self._drawing(start)
        if self._drawing(end - 1).face.size == first.face.size:
            yield start, end, first, False
            return
        for _, group in groupby(range(start, end), lambda index: self._drawing(index).face.size):
            indexes = list(group)
            yield indexes[0], indexes[-1] + 1, self._drawing(indexes[0]), indexes[0] > start

    def _drawing(self, index: int) -> _Drawing:
        text_object = pdfium.FPDFText_GetTextObject(self._handle, index)
        address = cast(text_object, c_void_p).value
        if address not in self._drawings:
            matrix, name, flags = pdfium.FS_MATRIX(), create_string_buffer(256), c_int()
            pdfium.FPDFText_GetMatrix(self._handle, index, matrix)
            pdfium.FPDFText_GetFontInfo(self._handle, index, name, len(name), flags)
            font = name.value.decode("latin-1").rpartition("+")[2]
            width = math.hypot(matrix.a, matrix.b) or 1
            scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / width
            size = pdfium.FPDFText_GetFontSize(self._handle, index) * scale
            quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2) + 2 * (size < 0)
            is_usable = math.isfinite(size) and math.isfinite(quarters)
            mode = pdfium.FPDFTextObj_GetTextRenderMode(text_object)
            self._drawings[address] = _Drawing(
                Face(
                    max(round(abs(size), 1), 0.1) if is_usable else 1,
                    bool(_BOLD.search(font)),
                    bool(_MONOSPACED.search(font)) and "unicode" not in font.lower(),
                ),
                round(quarters) % 4
                if is_usable and abs(quarters - round(quarters)) < 0.1
                else None,
                mode == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE,
                bool(_MATHEMATICAL.search(font)),
            )
        return self._drawings[address]

    def _place(self, first: int, last: int, turn: int) -> tuple[float, float, float]:
        """The left, right and baseline of a stretch of characters."""
        box = self._box
        edges: list[float] = []
        for index in {first, last}:
            pdfium.FPDFText_GetLooseCharBox(self._handle, index, box)
            edges += _turned(box.left, box.bottom, box.right, box.top, turn)[::2]
        pdfium.FPDFText_GetCharOrigin(self._handle, first, self._x, self._y)
        x, y = self._x.value, self._y.value
        return min(edges), max(edges), _turned(x, y, x, y, turn)[1]

    def _lines(self, row: list[_Word]) -> Iterator[Line]:
        start = 0
        for index in range(1, len(row) + 1):
            if index < len(row):
                before, word = row[index - 1 : index + 1]
                is_marker = index == start + 1 and _is_marker(before.text)
                widest = _WIDEST_GAP_AFTER_MARKER if is_marker else _WIDE_GAP
                gap = max(word.left - before.right, before.left - word.right)
                if gap <= widest * max(word.face.size, before.face.size):
                    continue
            line = self._line(row[start:index])
            line.follows_gap = start > 0
            if line.text:
                yield line
            start = index

    def _line(self, words: list[_Word]) -> Line:
        lettered = [word for word in words if any(map(str.isalpha, word.text))] or words
        # Code inside a sentence is often set smaller, and may fill most of a line.
        proportional = [word for word in lettered if not word.face.is_monospaced]
        has_code = proportional and len(proportional) < len(lettered)
        sizes: Counter[float] = Counter()
        for word in proportional if has_code else words:
            sizes[word.face.size] += len(word.text)
        size = max(sizes, key=sizes.__getitem__)
        baseline = next(word.baseline for word in words if word.face.size == size)

        def is_raised(word: _Word) -> bool:
            return word.face.size < 0.9 * size and word.baseline < baseline - 0.15 * size

        text, end = "", -math.inf
        for word in words:
            is_mark = is_raised(word) and _NOTE_MARK.fullmatch(word.text)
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
            all(word.face.is_monospaced for word in lettered),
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
        if row and _is_drop_cap(row[-1], word):
            row[-1].face, row[-1].baseline, word.is_attached = word.face, word.baseline, True
        elif main and abs(word.baseline - main.baseline) > 0.6 * max(
            word.face.size, main.face.size
        ):
            yield row
            row, main = [], None
        row.append(word)
        if main is None or word.face.size >= 0.9 * main.face.size:
            main = word
    if row:
        yield row


def _is_drop_cap(letter: _Word, word: _Word) -> bool:
    size = letter.face.size
    return (
        len(letter.text) == 1
        and letter.text.isupper()
        and size > 2 * word.face.size
        and abs(word.left - letter.right) < size / 2
        and -1 < letter.baseline - word.baseline < size
    )
