"""What PDFium knows of a page's characters, asked for many at a time.

Reading makes several calls for each word, so their overhead is most of its time.
"""

import ctypes
import sys
from collections import deque
from collections.abc import Sequence
from ctypes import c_double, c_float, c_int, c_uint, c_void_p
from itertools import repeat
from typing import Any

import pypdfium2.raw as pdfium


def _quick(function: Any, result: Any, *outputs: Any) -> Any:
    """The same function, with plain numbers for pointers, and keeping Python's lock."""
    address = ctypes.cast(function, c_void_p).value
    assert address
    return ctypes.PYFUNCTYPE(result, c_void_p, c_int, *outputs)(address)


_unicode = _quick(pdfium.FPDFText_GetUnicode, c_uint)
_is_unmapped = _quick(pdfium.FPDFText_HasUnicodeMapError, c_int)
_text_object = _quick(pdfium.FPDFText_GetTextObject, c_void_p)
_loose_box = _quick(pdfium.FPDFText_GetLooseCharBox, c_int, c_void_p)
_origin = _quick(pdfium.FPDFText_GetCharOrigin, c_int, c_void_p, c_void_p)


class TextPage:
    """Places are as the text reads after `turn` quarter turns: rightwards and downwards."""

    def __init__(self, text_page: Any) -> None:
        self._count = text_page.count_chars()
        self._handle = repeat(ctypes.cast(text_page.raw, c_void_p).value)

    def text(self) -> str:
        # Asking for the text whole would skip characters, and so lose their places.
        codes = map(_unicode, self._handle, range(self._count))
        return "".join([chr(code) if code <= sys.maxunicode else "\ufffd" for code in codes])

    def unmapped(self) -> list[int]:
        """Where PDFium finds no letter for a glyph, it gives its number as if that were one."""
        errors = map(_is_unmapped, self._handle, range(self._count))
        return [index for index, error in enumerate(errors) if error == 1]

    def objects(self, indexes: Sequence[int]) -> list[int | None]:
        """Characters that have the same number were drawn together."""
        return list(map(_text_object, self._handle, indexes))

    def edges(self, indexes: Sequence[int], turn: int) -> tuple[list[float], list[float]]:
        """The left of each character, and the right."""
        boxes = (c_float * 4 * len(indexes))()
        deque(map(_loose_box, self._handle, indexes, _addresses(boxes)), maxlen=0)
        numbers = (c_float * (4 * len(indexes))).from_buffer(boxes)
        left, top, right, bottom = (numbers[side::4] for side in range(4))
        start, end = (bottom, top) if turn % 2 else (left, right)
        return (start, end) if turn < 2 else (_negated(end), _negated(start))

    def baselines(self, indexes: Sequence[int], turn: int) -> list[float]:
        xs, ys = self.origins(indexes)
        across = xs if turn % 2 else ys
        return across if turn in (1, 2) else _negated(across)

    def origins(self, indexes: Sequence[int]) -> tuple[list[float], list[float]]:
        """In the page's own coordinates."""
        xs, ys = (c_double * len(indexes))(), (c_double * len(indexes))()
        deque(map(_origin, self._handle, indexes, _addresses(xs), _addresses(ys)), maxlen=0)
        return xs[:], ys[:]


def _addresses(array: "ctypes.Array[Any]") -> range:
    """Those of its items."""
    start = ctypes.addressof(array)
    return range(start, start + ctypes.sizeof(array), ctypes.sizeof(array._type_))


def _negated(numbers: list[float]) -> list[float]:
    return [-number for number in numbers]
