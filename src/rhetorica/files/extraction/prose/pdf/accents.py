"""Accents that are drawn as characters of their own, over or under a letter, as TeX draws them."""

import re
import unicodedata
from collections.abc import Callable
from itertools import islice

from rhetorica.files.extraction.prose.pdf.text_page import TextPage

_MARKS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛.",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
        "\u0327\u0328\u0323",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{''.join(_MARKS).removesuffix('.')}]")
# The dot under a letter is a lowered full stop.
_STOP = re.compile(r"[^\W\d]\s{0,2}\.")
_DOTTED = {"ı": "i", "ȷ": "j"}
# PDFium puts an accent that was raised or lowered after the rest of its line.
_REACH = 120
# A page of more is a drawing made of signs.
_MOST_ACCENTS = 1000
# It keeps the place of an accent that has gone to its letter, and is not part of a word.
_GONE = " "


def with_accents_placed(
    text: str, page: TextPage, turn_at: Callable[[int], int]
) -> tuple[str, dict[int, str]]:
    """The text with a space for each such accent, and what stands for the letters that have one."""
    accents = [found.start() for found in _ACCENT.finditer(text)] + _lowered_stops(text, page)
    if not accents:
        return text, {}
    turn, characters, accented = turn_at(accents[0]), list(text), dict[int, str]()
    places = zip(accents, *page.edges(accents, turn), page.baselines(accents, turn), strict=True)
    for index, left, right, baseline in islice(places, _MOST_ACCENTS):
        near = range(max(index - _REACH, 0), min(index + _REACH, len(text)))
        letters = [at for at in near if text[at].isalpha() and text[at] not in _MARKS]
        middle, width = (left + right) / 2, right - left
        under = [
            (abs(start + end - 2 * middle), at)
            for at, start, end, own in zip(
                letters, *page.edges(letters, turn), page.baselines(letters, turn), strict=True
            )
            if abs(start + end - 2 * middle) < 0.8 * (end - start)
            and abs(own - baseline) < 1.2 * width
        ]
        if under:
            at = min(under)[1]
            letter = accented.get(at) or _DOTTED.get(text[at], text[at])
            accented[at] = unicodedata.normalize("NFC", letter + _MARKS[text[index]])
            characters[index] = _GONE
    return "".join(characters), accented


def _lowered_stops(text: str, page: TextPage) -> list[int]:
    spans = [found.span() for found in _STOP.finditer(text)]
    stops = [end - 1 for _, end in spans]
    letters = page.baselines([start for start, _ in spans], 0)
    heights = zip(stops, page.baselines(stops, 0), letters, strict=True)
    return [stop for stop, own, letter in heights if 0.5 < own - letter < 6]
