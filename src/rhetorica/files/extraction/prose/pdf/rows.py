"""From a page's words to its lines."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby, zip_longest

from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.pdf.drawing import Word
from rhetorica.files.extraction.prose.pdf.lines import Face, Line, Page
from rhetorica.files.extraction.prose.shifted import Shift, lowered, raised, superscript
from rhetorica.files.extraction.prose.wording import LIST_MARKER
from rhetorica.tree.markers import BULLETS
from rhetorica.tree.text import visible

_UNIDENTIFIED = re.compile(r"[\x00-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
# TeX raises a ring for them.
_DEGREES = str.maketrans("◦∘", "°°")
_SPELLINGS = {**_LIGATURES, 2: "-"}
# In multiples of the size of type.
_WIDE_GAP = 1.0
_WIDEST_GAP_AFTER_MARKER = 4.0

_Box = tuple[float, float, float, float]


class PageReader:
    """Reads one page. `unidentified` counts the characters for which its fonts give no text."""

    def __init__(self, bounds: _Box, left_out: set[Matter]) -> None:
        self.unidentified = 0
        self._bounds, self._left_out = bounds, left_out
        self._raised_marks: set[str] = set()

    def read(self, words: list[Word], number: int, is_mirrored: bool) -> Page:
        amounts: defaultdict[tuple[int | None, bool], int] = defaultdict(int)
        for word in words:
            amounts[word.drawing.turn, word.drawing.is_invisible] += len(word.text)
        # A scan's recognised text is invisible, and is then all that there is.
        turn, is_scan = max(amounts, key=amounts.__getitem__, default=(0, False))
        left, top, right, bottom = _turned(*self._bounds, turn or 0)
        if is_mirrored:
            left, right = -right, -left
        shown = []
        for word in words:
            word.baseline -= top
            if word.drawing.turn != turn:
                self._left_out.add(Matter.SIDEWAYS)
            elif (
                (word.drawing.is_invisible and not is_scan)
                or word.right < left
                or word.left > right
                or not 0 <= word.baseline <= bottom - top + word.face.size
            ):
                self._left_out.add(Matter.HIDDEN)
            else:
                shown.append(word)
        lines = [line for row in _rows(shown) for line in self._lines(row)]
        return Page(number, bottom - top, lines, self._raised_marks)

    def _lines(self, row: list[Word]) -> Iterator[Line]:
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

    def _line(self, words: list[Word]) -> Line:
        lettered = [word for word in words if _has_letters(word.text)] or words
        # Code inside a sentence is often set smaller, and may fill most of a line.
        proportional = [word for word in lettered if not word.face.is_monospaced]
        has_code = proportional and len(proportional) < len(lettered)
        sizes: defaultdict[float, int] = defaultdict(int)
        for word in proportional if has_code else words:
            sizes[word.face.size] += len(word.text)
        size = max(sizes, key=sizes.__getitem__)
        baseline = next(word.baseline for word in words if word.face.size == size)

        shifts = [_shift(word, size, baseline) for word in words]
        face = Face(
            size,
            all(word.face.is_bold for word in lettered),
            not proportional,
        )
        return Line(
            self._spelt(self._text(words, shifts, size)),
            min(word.left for word in words),
            max(word.right for word in words),
            baseline,
            face,
            words[0].right - words[0].left,
            words[1].left if len(words) > 1 else words[0].right,
            ends_with_space=words[-1].ends_line_with_space,
            starts_raised=shifts[0] is Shift.RAISED,
            has_mathematics=any(
                word.drawing.is_mathematical and word.text not in BULLETS for word in words
            ),
        )

    def _text(self, words: list[Word], shifts: list[Shift], size: float) -> str:
        spaced, end = [], -math.inf
        for word in words:
            # Mathematics leaves a little room before a comma.
            widest = 0.18 if word.text == "," else 0.05
            is_touching = word.is_attached or abs(word.left - end) < widest * size
            spaced.append(word.text if is_touching else f" {word.text}")
            end = word.right
        text, at = "", 0
        for shift, alike in groupby(shifts):
            start, at = at, at + len(list(alike))
            part = "".join(spaced[start:at])
            if shift is Shift.LOWERED:
                part = lowered(part)
            elif shift is Shift.RAISED:
                is_stacked = shifts[at : at + 1] == [Shift.LOWERED] and _is_under(
                    *words[at - 1 : at + 1]
                )
                if is_stacked:
                    spaced[at] = words[at].text
                is_index = text[-1:].isalpha() and not part.startswith(" ")
                if is_stacked and not is_index:
                    part = part.replace(core := part.strip(), superscript(core)) + "⁄"
                else:
                    part = self._raised(text, part, "".join(spaced[at : at + 1]))
            text += part
        return text.lstrip(" ")

    def _raised(self, before: str, text: str, after: str) -> str:
        self._raised_marks.update(text.replace(",", " ").split())
        written = raised(before, text.translate(_DEGREES), after)
        if written is None:
            self._left_out.add(Matter.NOTE_MARKS)
        return written or ""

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
        return " ".join(visible(text).split())


def _shift(word: Word, size: float, baseline: float) -> Shift:
    if word.face.size >= 0.9 * size:
        return Shift.NONE
    if word.baseline < baseline - 0.15 * size:
        return Shift.RAISED
    return Shift.LOWERED if word.baseline > baseline + 0.04 * size else Shift.NONE


def _is_under(upper: Word, lower: Word) -> bool:
    return lower.left < (upper.left + upper.right) / 2


def _is_near(before: Word, word: Word, sizes: float) -> bool:
    size = word.face.size if word.face is before.face else max(word.face.size, before.face.size)
    return word.left - before.right <= sizes * size >= before.left - word.right


def _has_letters(text: str) -> bool:
    return text.isalpha() or any(map(str.isalpha, text))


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


def _rows(words: list[Word]) -> Iterator[list[Word]]:
    """Words that are drawn one after another on a baseline, with their superscripts."""
    row: list[Word] = []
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


def _is_drop_cap(letter: Word, word: Word) -> bool:
    size = letter.face.size
    return (
        len(letter.text) == 1
        and letter.text.isupper()
        and abs(word.left - letter.right) < size / 2
        and -1 < letter.baseline - word.baseline < size
    )
