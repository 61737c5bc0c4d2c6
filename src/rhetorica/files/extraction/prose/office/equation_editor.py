"""Equations of MathType and of Word's former Equation Editor, which are embedded objects.

Their format is MTEF, in version 5 and 3: records, some of which open a list that a zero ends.
"""

import struct
import unicodedata
from dataclasses import dataclass, field
from io import BytesIO
from xml.etree.ElementTree import Element

from olefile import OleFileIO

from rhetorica.errors import TooLargeError
from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.markup.formulas import mathml

_END, _LINE, _CHARACTER, _TEMPLATE, _PILE, _MATRIX, _ACCENT, _RULER, _FONT, _SIZE = range(10)
_LATER_RECORDS = 100
# A bit of a record's options, and the typeface of such words as "sin".
_IS_NUDGED, _FUNCTION = 8, 0x82
_LARGEST_OBJECT, _HEADER_BYTES, _BYTES_TO_A_SIGN = 1_000_000, 28, 50
# The first number of each run of templates, by version. Those with no name are not read.
_TEMPLATES = {
    3: {0: "fence", 13: "mroot", 14: "mfrac", 15: "scripts", 16: "", 17: "¯", 18: "", 21: "sum"}
    | {27: "", 29: "sum", 39: "munderover", 40: "", 41: "mfrac", 42: "sum", 44: "scripts", 45: ""},
    5: {0: "fence", 10: "mroot", 11: "mfrac", 12: "", 13: "¯", 14: "", 15: "sum"}
    | {23: "munderover", 24: "", 27: "scripts", 30: "", 31: "\u20d7", 32: "~", 33: "^", 34: ""},
}
_ACCENTS = {2: "\u0307", 3: "\u0308", 5: "′", 6: "″", 8: "\u0303", 9: "\u0302", 10: "\u0338"}
_ACCENTS |= {11: "\u20d7", 17: "\u0304"}
# Its spaces and tall bars have codes of its own.
_OWN_SIGNS = dict.fromkeys((*range(0xEB00, 0xEB09), *range(0xEF00, 0xEF09)), " ")
_OWN_SIGNS |= {0xEC07: "|", 0xEC08: "|", 0xEC09: "‖", 0xEC0A: "‖"}


class Equations:
    """Those of one document, which share a limit."""

    def __init__(self) -> None:
        self._signs = Tally(limits.EQUATION_SIGNS)

    def text_of(self, embedded: bytes) -> str:
        """It is empty unless all of the equation can be read."""
        self._signs.add(len(embedded) // _BYTES_TO_A_SIGN)
        # The library would follow a list of further tables, which only huge files have, for ever.
        if not 512 < len(embedded) <= _LARGEST_OBJECT or any(embedded[72:76]):
            return ""
        try:
            stream = OleFileIO(BytesIO(embedded)).openstream("Equation Native").read()
            return mathml(_Reader(stream[_HEADER_BYTES:], self._signs).formula())
        except TooLargeError:
            raise
        except (OSError, LookupError, ValueError, OverflowError, RecursionError, struct.error):
            return ""


@dataclass
class _List:
    """`detail` is a template's number, or a matrix's count of columns."""

    record: int
    detail: int = 0
    items: list[Element] = field(default_factory=list)


class _Reader:
    def __init__(self, content: bytes, signs: Tally) -> None:
        self._take, self._signs = BytesIO(content).read, signs
        self._version = self._take(5)[0]
        self._templates = _TEMPLATES[self._version]
        self._open = [_List(_LINE)]
        if self._version == 5:
            self._skip_name()
            self._take(1)

    def formula(self) -> Element:
        while True:
            self._signs.add(1)
            record, options = self._byte(), 0
            if self._version == 3:
                options, record = divmod(record, 16)
            elif _LINE <= record <= _ACCENT:
                options = self._byte()
            if options & _IS_NUDGED and self._take(2) == b"\x80\x80":
                self._take(4)
            if record > _ACCENT:
                self._skip_setting(record)
            elif record != _END:
                self._read(record, options)
            elif len(self._open) == 1:
                return _element("math", *self._open[0].items)
            elif (closed := self._open.pop()).record != _CHARACTER:
                self._open[-1].items.append(self._closed(closed))

    def _read(self, record: int, options: int) -> None:
        opened = _List(record)
        if record == _ACCENT:
            accented = self._open[-2].items[-1]
            accented.text = f"{accented.text}{_ACCENTS[self._byte()]}"
            return
        if record == _CHARACTER:
            self._read_character(options)
            if not options & (1 if self._version == 5 else 2):
                return
        elif record == _TEMPLATE:
            opened.detail, variation = self._take(2)
            self._take(2 if self._version == 5 and variation & 0x80 else 1)
        elif record == _MATRIX:
            rows, opened.detail = self._take(5)[3:]
            self._take(rows // 4 + opened.detail // 4 + 2)
        else:
            self._take(2 if record == _PILE or options & 4 else 0)
            if options & 2:
                self._take(3 * self._take(2)[1])
            if record == _LINE and options & 1:
                self._open[-1].items.append(Element("mrow"))
                return
        self._open.append(opened)

    def _read_character(self, options: int) -> None:
        face, code = struct.unpack("<BH", self._take(3))
        if self._version == 5:
            self._take(bool(options & 4) + 2 * bool(options & 16))
        sign, holder = _OWN_SIGNS.get(code, chr(code)), self._open[-1]
        # A template's own signs are looked at only where they are shown.
        if (not sign.isprintable() and holder.record != _TEMPLATE) or options & 32:
            raise ValueError(code)
        tag = "mi" if face == _FUNCTION and sign.isalpha() else "mtext"
        if holder.items and holder.items[-1].tag == tag == "mi":
            holder.items[-1].text = f"{holder.items[-1].text}{sign}"
        else:
            holder.items.append(_sign(sign, tag))

    def _closed(self, closed: _List) -> Element:
        items, width = closed.items, closed.detail
        if closed.record == _MATRIX:
            rows = (_element("mtr", *items[n : n + width]) for n in range(0, len(items), width))
            return _element("mtable", *rows)
        if closed.record != _TEMPLATE:
            return _element("mrow" if closed.record == _LINE else "mtable", *items)
        kind = self._templates[max(first for first in self._templates if first <= closed.detail)]
        slots = [each for each in items if not each.text]
        signs = [each for each in items if each.text]
        if not kind or (kind in ("fence", "sum") and not all(map(_is_known, signs))):
            raise ValueError(kind)
        return _filled(kind, slots, signs)

    def _skip_setting(self, record: int) -> None:
        """Sizes, fonts and colours. A record does not say how long it is."""
        if record == _RULER:
            self._take(3 * self._byte())
        elif record == _SIZE:
            self._take({100: 3, 101: 2}.get(self._byte(), 1))
        elif record == 16:
            colour = self._byte()
            self._take(8 if colour & 1 else 6)
            self._skip_name(is_there=bool(colour & 4))
        elif record == 18:
            self._skip_preferences()
        elif record >= _LATER_RECORDS:
            size = self._byte()
            self._take(size if size < 255 else int.from_bytes(self._take(2), "little"))
        else:
            self._take({_FONT: 2, 15: 1, 17: 1, 19: 0, **dict.fromkeys(range(10, 15), 0)}[record])
            self._skip_name(is_there=record in (17, 19) or (record, self._version) == (_FONT, 3))

    def _skip_preferences(self) -> None:
        """Two lists of numbers, each number ended by half a byte of ones, and one of styles."""
        self._take(1)
        for _ in range(2):
            left = self._byte()
            while left > 0:
                left -= divmod(self._byte(), 16).count(15)
        for _ in range(self._byte()):
            self._take(bool(self._byte()))

    def _skip_name(self, *, is_there: bool = True) -> None:
        while is_there and self._byte():
            pass

    def _byte(self) -> int:
        return self._take(1)[0]


def _filled(kind: str, slots: list[Element], signs: list[Element]) -> Element:
    if kind == "fence":
        # One sign alone may be on either side.
        left = len(signs) > 1 or unicodedata.category(signs[0].text or "") != "Pe"
        return _element("mrow", *signs[:left], slots[0], *signs[left:])
    if kind == "scripts":
        return _element("msubsup", Element("mrow"), *slots)
    if kind == "sum":
        operator = _element("munderover", _element("mrow", *signs), *slots[1:])
        return _element("mrow", operator, _sign(" "), slots[0])
    if len(kind) == 1:
        return _element("mover", slots[0], _sign(kind), accent="true")
    return _element(kind, *slots)


def _is_known(sign: Element) -> bool:
    return (sign.text or "").isprintable()


def _sign(text: str, tag: str = "mtext") -> Element:
    element = Element(tag)
    element.text = text
    return element


def _element(tag: str, *children: Element, accent: str = "") -> Element:
    element = Element(tag, accent=accent)
    element.extend(children)
    return element
