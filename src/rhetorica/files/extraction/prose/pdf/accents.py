"""Accents that are drawn as characters of their own, over or under a letter, as TeX draws them."""

import re
import unicodedata
from collections.abc import Callable

from rhetorica.files.extraction.prose.pdf.text_page import TextPage

_MARKS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛.",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a\u030b\u030c"
        "\u0327\u0328\u0323",
        strict=True,
    )
)
# The dot under a letter is a lowered full stop.
_ACCENT = re.compile(rf"[{''.join(_MARKS).removesuffix('.')}]|\.(?= ?[^\W\dA-Z_])")
_DOTTED = {"ı": "i", "ȷ": "j"}
# PDFium puts an accent that was raised or lowered after the rest of its line.
_REACH = 150
# It keeps the place of an accent that has gone to its letter, and is not part of a word.
_GONE = " "


def with_accents_placed(
    text: str, page: TextPage, turn_at: Callable[[int], int]
) -> tuple[str, dict[int, str]]:
    """The text with a space for each such accent, and what stands for the letters that have one."""
    accents = [found.start() for found in _ACCENT.finditer(text)]
    if not accents:
        return text, {}
    turn, characters, accented = turn_at(accents[0]), list(text), {}
    places = zip(accents, *page.edges(accents, turn), page.baselines(accents, turn), strict=True)
    for index, left, right, baseline in places:
        is_dot = text[index] == "."
        reach = 2 if is_dot else _REACH
        near = range(max(index - reach, 0), min(index + reach + 1, len(text)))
        letters = [at for at in near if text[at].isalpha() and text[at] not in _MARKS]
        middle, width = (left + right) / 2, right - left
        under = [
            (abs(start + end - 2 * middle), at)
            for at, start, end, own in zip(
                letters, *page.edges(letters, turn), page.baselines(letters, turn), strict=True
            )
            if abs(start + end - 2 * middle) < 0.8 * (end - start)
            and abs(own - baseline) < 1.2 * width
            and not (is_dot and baseline - own < 0.3 * width)
        ]
        if under:
            at = min(under)[1]
            letter = accented.get(at) or _DOTTED.get(text[at], text[at])
            accented[at] = unicodedata.normalize("NFC", letter + _MARKS[text[index]])
            characters[index] = _GONE
    return "".join(characters), accented
