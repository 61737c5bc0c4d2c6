"""From a line as it stands, left to right, to the order in which it was typed.

This undoes Unicode's bidirectional algorithm (UAX #9), for text without its control characters.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import lru_cache

# Letters from the left (L) and the right (Hebrew R, Arabic A), European (E) and Arabic (N) digits,
# and what a number may have inside it (, and -) or beside it (%).
_KINDS = {"L": "L", "R": "R", "AL": "A", "EN": "E", "AN": "N", "CS": ",", "ES": "-", "ET": "%"}
_OPENING, _CLOSING = "([{«‹", ")]}»›"
MIRRORED = str.maketrans(_OPENING + _CLOSING + "<>≤≥", _CLOSING + _OPENING + "><≥≤")
_NUMBER = re.compile(r"(?:(?<!%)%++)?E++(?:[,-]E++|%++E*+)*+|N++(?:,N++)*+")
# After Arabic letters, a hyphen or a sign is no part of a number.
_ARABIC_NUMBER = re.compile(r"[EN]++(?:,[EN]++)*+")
_FROM_THE_LEFT = re.compile(r"L(?:[^RAN]*(?:L|E%*))?")
_FROM_THE_RIGHT = re.compile(
    r"(?<![LE])(?<![LE].)[EN][^LRA]{0,20}[RA](?:[^L]*[RA])?|[RAN](?:[^L]*[RAN])?"
)
# A run that goes on in the next line has its last sign on the right.
_BEFORE_NEXT_LINE = re.compile(r"[,-](?: ?(?=[()])|(?= ))")
_BRACKET = re.compile(r"[()]")


@lru_cache(maxsize=4096)
def kind_of(text: str) -> str:
    """One sign for the text of a glyph."""
    kinds = [_KINDS.get(unicodedata.bidirectional(character), " ") for character in text]
    if strongest := next((kind for kind in "ARLEN" if kind in kinds), None):
        return strongest
    if len(text) != 1:
        return " "
    return "(" if text in "([{" else ")" if text in ")]}" else kinds[0]


def typed_order(kinds: str, is_from_right: bool) -> list[tuple[int, bool]]:
    """The index of each glyph, and whether it stands in text that runs from right to left."""
    if is_from_right:
        return _from_right(kinds, 0)
    order = [(index, False) for index in range(len(kinds))]
    for run in _FROM_THE_RIGHT.finditer(kinds):
        order[run.start() : run.end()] = _from_right(run[0], run.start())
    return order


def _from_right(kinds: str, offset: int) -> list[tuple[int, bool]]:
    order = [(offset + index, True) for index in range(len(kinds))]
    rest = list(kinds)
    kept = list(_latin_runs(kinds))
    for start, end in kept:
        rest[start:end] = "L" * (end - start)
    kept += _numbers("".join(rest))
    for start, end in kept:
        if start == 0 and (sign := _BEFORE_NEXT_LINE.match(kinds, end)):
            end = sign.end()
        # The line above may have ended with a Latin word, and so made them run from the left.
        if kinds[start - 1 : start] + kinds[end : end + 1] == "()":
            start, end = start - 1, end + 1
        order[start:end] = [(offset + index, False) for index in reversed(range(start, end))]
    return order[::-1]


def _latin_runs(kinds: str) -> Iterator[tuple[int, int]]:
    """A pair of brackets belongs to a run only if its first is inside it."""
    letters = kinds.replace("A", "R")
    first, last = letters.find("R"), letters.rfind("R")
    for run in _FROM_THE_LEFT.finditer(kinds):
        start, end = run.span()
        unclosed: list[int] = []
        for bracket in _BRACKET.finditer(kinds, start, end):
            if unclosed and kinds[unclosed[-1]] != bracket[0]:
                unclosed.pop()
            else:
                unclosed.append(bracket.start())
        if unclosed and kinds[unclosed[-1]] + kinds[end : end + 1] == "()":
            unclosed.pop()
            end += 1
        if unclosed and first < start < last:
            yield from (part.span() for part in _FROM_THE_LEFT.finditer(kinds, start, unclosed[0]))
            yield from (part.span() for part in _FROM_THE_LEFT.finditer(kinds, unclosed[0], end))
        else:
            yield start, end


def _numbers(kinds: str) -> list[tuple[int, int]]:
    pattern = _ARABIC_NUMBER if "A" in kinds else _NUMBER
    return [number.span() for number in pattern.finditer(kinds)]


def are_brackets_as_seen(texts: Sequence[str]) -> bool:
    """Some programs name a bracket by its shape and others by its meaning, so the text must tell.

    An opening one has a space before it, and a closing one has none.
    """
    votes = 0.0
    for index, text in enumerate(texts):
        if len(text) == 1 and (side := (text in _OPENING) - (text in _CLOSING)):
            before, after = ("".join(texts[max(at, 0) : at + 1]) for at in (index - 1, index + 1))
            # Where spaces tell nothing, the first bracket opens.
            first = 0 if votes else 0.5
            votes += side * (first + after[:1].isalnum() - bool(before.strip(" \0")))
    return votes < 0
