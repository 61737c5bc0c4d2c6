"""How much a PDF's pages draw, counted before PDFium loads one, since it cannot be stopped.

A page may use a stream or a form many times, and so hold far more than the file does.
"""

import re
from collections import Counter
from functools import cache, partial
from itertools import accumulate
from typing import NamedTuple

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.limits import Tally
from rhetorica.files.extraction.prose.pdf.objects import DEEPEST_FORM, Objects

_INLINE_PICTURE = re.compile(rb"BI\s+/.*?(?:\sEI\b|\Z)", re.DOTALL)
_STRING = re.compile(rb"\((?:[^\\()]++|\\.)*+\)", re.DOTALL)
_HEX_STRING = re.compile(rb"<[0-9A-Fa-f\s]*+>")
_TAG = re.compile(rb"B[MD]C|EMC")
_USE = re.compile(rb"(/[^\s/<>\[\]()]++)\s+Do\b")
# After this, an operator that paints a path is " S ", and one that shows text " Tj" or " '".
_ALIKE = bytes.maketrans(b'sfFBbJ"\t\r\n]*', b"SSSSSj'     ")
# PDFium sets up a form or a picture anew at each use, which takes as long as so many shapes.
_SHAPES_IN_A_USE = 4


class _Weight(NamedTuple):
    """That of one stream. `uses` counts the forms and pictures that it draws, by name."""

    size: int
    shapes: int
    text: int
    uses: Counter[bytes]


def weigh(objects: Objects) -> int:
    """Refuse what is past a limit. Returns the bytes of text, of which a character has 1 or 2."""
    weight_of = cache(partial(_weight, objects))
    sizes, shapes, text = Tally(limits.PDF_DRAWING), Tally(limits.PDF_SHAPES), 0
    for page, resources in objects.pages():
        own = Tally(limits.PAGE_DRAWING), Tally(limits.PAGE_SHAPES), Tally(limits.PAGE_TEXT)
        streams = objects.items(objects.entry(page, b"/Contents"))
        contents = Counter(number for number in streams if isinstance(number, int))
        waiting = [(number, times, resources, 0) for number, times in contents.items()]
        while waiting:
            number, times, named, depth = waiting.pop()
            weight = weight_of(number)
            for tally, count in zip(own, weight[:3], strict=True):
                tally.add(times * count)
            for name, count in weight.uses.items():
                form = objects.entry(objects.entry(named, b"/XObject"), name)
                is_form = objects.value(objects.entry(form, b"/Subtype")) == b"/Form"
                if is_form and isinstance(form, int) and depth < DEEPEST_FORM:
                    inner = objects.entry(form, b"/Resources") or named
                    waiting.append((form, times * count, inner, depth + 1))
        sizes.add(own[0].count)
        shapes.add(own[1].count)
        text += own[2].count
    return text


def _weight(objects: Objects, number: int) -> _Weight:
    content = objects.stream(number, limits.PAGE_DRAWING.most + 1)
    limits.PAGE_DRAWING.check(size := len(content))
    content, pictures = _without(_INLINE_PICTURE, content)
    rest, strings = _without(_STRING, content)
    operators, hex_strings = _without(_HEX_STRING, rest)
    text = len(content) - len(rest) - strings + (len(rest) - len(operators) - hex_strings) // 2
    # PDFium copies all the open tags for each new one.
    steps = (-1 if tag[0] == b"EMC" else 1 for tag in _TAG.finditer(operators))
    limits.PAGE_NESTING.check(max(accumulate(steps), default=0))
    uses = Counter(use[1] for use in _USE.finditer(operators))
    alike = (operators + b" ").translate(_ALIKE)
    shapes = sum(map(alike.count, (b" S ", b" Tj", b" '")))
    return _Weight(size, shapes + _SHAPES_IN_A_USE * (uses.total() + pictures), text, uses)


def _without(pattern: re.Pattern[bytes], content: bytes) -> tuple[bytes, int]:
    """Each match takes memory, so it stops where the page is past its limit anyway."""
    rest, count = pattern.subn(b" ", content, limits.PAGE_SHAPES.most + 1)
    limits.PAGE_SHAPES.check(count)
    return rest, count
