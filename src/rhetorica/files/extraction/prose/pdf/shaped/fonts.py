"""What a PDF's font says of each of its codes: the text that it stands for, and its width."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.pdf.drawing import font_name
from rhetorica.files.extraction.prose.pdf.objects import Objects

_ITEM = re.compile(rb"<([0-9A-Fa-f\s]*+)>|(?:begin|end)bf(?:char|range)|[\[\]]")
_LAST_CODE = 0xFFFF


class UnknownEncodingError(Exception):
    """The font's codes follow one of the named East Asian tables, which are not in the file."""


@dataclass
class Font:
    """Widths are in multiples of the size of type. A code has two bytes if it `is_composite`.

    `names_all` if a code that is not in `texts` has no text by any other means.
    """

    name: bytes
    is_composite: bool
    texts: dict[int, str]
    widths: dict[int, float]
    usual_width: float | None
    names_all: bool


class Fonts:
    """A file's fonts, each read once."""

    def __init__(self, objects: Objects) -> None:
        self._objects = objects
        self._known: dict[int, Font] = {}
        self._codes = Tally(limits.PDF_FONT_CODES)

    def font(self, reference: Any) -> Font:
        entries = self._objects.value(reference)
        if id(entries) not in self._known:
            self._known[id(entries)] = self._read(entries)
        return self._known[id(entries)]

    def mute(self) -> set[str]:
        """The names of those that give their glyphs only numbers."""
        objects = self._objects
        return {
            font_name(objects.name(objects.entry(font, b"/BaseFont")))
            for number in objects.with_name(b"/Identity-H")
            if objects.entry(number, b"/ToUnicode") is None
            for font in [number, *objects.items(objects.entry(number, b"/DescendantFonts"))]
        } - {""}

    def _read(self, font: Any) -> Font:
        objects = self._objects
        name = objects.name(objects.entry(font, b"/BaseFont"))
        table = objects.entry(font, b"/ToUnicode")
        content = objects.stream(table, limits.PAGE_DRAWING.most) if isinstance(table, int) else b""
        texts = {code: text for code, text in self._texts(content) if text.strip("\0")}
        if descendants := objects.items(objects.entry(font, b"/DescendantFonts")):
            if objects.name(objects.entry(font, b"/Encoding")) != b"/Identity-H":
                raise UnknownEncodingError
            widths = dict(self._widths(objects.items(objects.entry(descendants[0], b"/W"))))
            usual = objects.number(objects.entry(descendants[0], b"/DW"), 1000) / 1000
            return Font(name, True, texts, widths, usual, bool(texts))
        unit = [*objects.numbers(objects.entry(font, b"/FontMatrix")), 0.001][0]
        first = int(objects.number(objects.entry(font, b"/FirstChar")))
        listed = objects.numbers(objects.entry(font, b"/Widths"))
        widths = {code: unit * width for code, width in enumerate(listed, first)}
        names_all = bool(texts) and objects.entry(font, b"/Encoding") is None
        return Font(name, False, texts, widths, None, names_all)

    def _widths(self, items: list[Any]) -> Iterator[tuple[int, float]]:
        """A first code is followed by a list of widths, or else by a last code and one width."""
        objects, rest = self._objects, iter(items)
        for item in rest:
            first, second = int(objects.number(item)), objects.value(next(rest, None))
            if isinstance(second, list):
                widths = objects.numbers(second)
            else:
                count = min(int(objects.number(second)) - first, _LAST_CODE) + 1
                widths = [objects.number(next(rest, None))] * count
            self._codes.add(len(widths))
            yield from enumerate((width / 1000 for width in widths), first)

    def _texts(self, table: bytes) -> Iterator[tuple[int, str]]:
        """An entry is a code and its text, or two codes and the first one's text or a list."""
        size, entry, is_listed = 0, list[bytes](), False
        for item in _ITEM.finditer(table):
            self._codes.add(1)
            if item[0] == b"[":
                is_listed = True
            elif item[1] is None:
                size = {b"beginbfchar": 2, b"beginbfrange": 3, b"]": size}.get(item[0], 0)
                entry, is_listed = [], False
            elif size:
                entry.append(hex_bytes(item[1]))
                if len(entry) < size:
                    continue
                first, last = int.from_bytes(entry[0]), int.from_bytes(entry[size - 2])
                text = entry[-1].rjust(2, b"\0").decode("utf-16-be", "replace")
                if is_listed:
                    yield first + len(entry) - size, text
                    continue
                entry = []
                steps = range(min(last - first, _LAST_CODE, 0x10FFFF - ord(text[-1])) + 1)
                self._codes.add(len(steps))
                yield from ((first + step, text[:-1] + chr(ord(text[-1]) + step)) for step in steps)


def hex_bytes(digits: bytes) -> bytes:
    digits = b"".join(digits.split())
    return bytes.fromhex((digits + b"0" * (len(digits) % 2)).decode())
