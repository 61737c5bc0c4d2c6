"""Measuring and wrapping text without a font at hand. Widths err on the wide side."""

import unicodedata
from collections import Counter
from functools import lru_cache

import regex

from rhetorica.files.lines import one_line
from rhetorica.tree.text import visible

FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"

# In ems, for the fonts above.
_LATIN = {
    **dict.fromkeys("ijl'|‘’", 0.25),
    **dict.fromkeys(" ftI.,:;!/\\[]·", 0.3),
    **dict.fromkeys('r()-"`{}*“”', 0.38),
    **dict.fromkeys("cksvxyzJ", 0.52),
    **dict.fromkeys("mwM%", 0.88),
    **dict.fromkeys("W@—…ÆŒæœ", 1.02),
}
_CLUSTER = regex.compile(r"\X")
_EMOJI = regex.compile(r"[\p{Emoji_Presentation}\ufe0f]")
_ALPHABETIC = regex.compile(r"[\p{Latin}\p{Hebrew}\p{Arabic}\p{Thai}\x00-\xff–]")
_EUROPEAN = regex.compile(r"[\p{Greek}\p{Cyrillic}]")
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
# A line may end after a space or a hyphen, or beside a Chinese character. Even in tokenised text,
# none starts with a closing mark or ends with an opening one.
_BREAK = regex.compile(
    rf"(?:(?<= |\w-|[{_UNSPACED}，。；：！？、])|(?=[{_UNSPACED}]))"
    r"(?<![\p{Ps}“] ?)(?![ \p{Pe}\p{Term}\p{M}”])"
)
_SAMPLE = 20_000


def shown(text: str) -> str:
    return one_line(visible(text))


def width_of(text: str, size: float) -> float:
    return size * sum(map(_ems, text if text.isascii() else _CLUSTER.findall(text)))


@lru_cache(8192)
def _ems(cluster: str) -> float:
    base = cluster[0]
    if base in _LATIN:
        return _LATIN[base]
    if _EMOJI.search(cluster):
        return 1.4
    if unicodedata.east_asian_width(base) in "WF":
        return 1.02
    if _ALPHABETIC.match(base):
        return 0.75 if base.isupper() else 0.58
    if _EUROPEAN.match(base):
        return 0.82 if base.isupper() else 0.66
    # In the scripts of India, a cluster's vowel signs take room of their own.
    return 0.4 + 0.6 * sum(unicodedata.category(part) != "Mn" for part in cluster)


def wrap(text: str, size: float, room: float) -> list[str]:
    """Lines no wider than `room`. A word that is wider still is cut between its letters."""
    lines, used = [""], 0.0
    for word in _BREAK.split(shown(text)):
        fits = width_of(word.rstrip(), size) <= room
        if used and not fits:
            lines.append("")
            used = 0
        for part in [word] if fits else _CLUSTER.findall(word):
            if used and used + width_of(part.rstrip(), size) > room and part != " ":
                lines.append("")
                used = 0
            lines[-1] += part
            used += width_of(part, size)
    return [line.rstrip() for line in lines]


def is_right_to_left(text: str) -> bool:
    """By most of its letters, since a Persian text may well start with a Latin name."""
    forwards, backwards = _letters_each_way(text)
    return backwards > forwards


def runs_backwards(edu: str, in_backward_text: bool) -> bool:
    """An EDU runs as its text does, unless all of its letters run the other way."""
    forwards, backwards = _letters_each_way(edu)
    return in_backward_text if bool(forwards) == bool(backwards) else bool(backwards)


def closed_off(words: str) -> str:
    """For a label, where words from right to left would draw in the numbers that follow them."""
    return words + "\N{LEFT-TO-RIGHT MARK}" * bool(_letters_each_way(words)[1])


def _letters_each_way(text: str) -> tuple[int, int]:
    kinds = Counter(map(unicodedata.bidirectional, text[:_SAMPLE]))
    return kinds["L"], kinds["R"] + kinds["AL"]
