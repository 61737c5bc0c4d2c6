"""Telling when two sentences are one, typed with small differences."""

import unicodedata
import zlib
from collections import defaultdict
from difflib import SequenceMatcher
from itertools import pairwise, product, starmap

import regex

from rhetorica.analysis.recurring.formulas import is_personal

_WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
    r"|[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]]+",
    regex.V1,
)
# A common phrase must not make each sentence meet all the others.
_KEYS, _MOST_UNDER_A_KEY = 4, 8
_LIKENESS_OF_A_TYPO = 0.6
_WORDS_FOR_A_CHANGE, _WORDS_FOR_A_REPLACEMENT = 5, 12


def words_of(text: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


class Wordings:
    """Gives one number to all the ways in which a sentence was typed."""

    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}
        self._first_typed: list[str] = []
        self._by_key: dict[int, list[int]] = defaultdict(list)

    def number_of(self, words: list[str]) -> int:
        if (letters := hash("".join(words))) not in self._numbers:
            self._numbers[letters] = self._nearest(words)
        return self._numbers[letters]

    def _nearest(self, words: list[str]) -> int:
        pairs = {zlib.crc32(f"{a} {b}".encode()) for a, b in pairwise(["", *words, ""])}
        keys, own = sorted(pairs)[:_KEYS], set(words)
        for number in sorted({number for key in keys for number in self._by_key[key]}):
            other = self._first_typed[number].split()
            if 2 * len(own.intersection(other)) >= len(own) and _are_one(words, other):
                return number
        for key in keys:
            if len(self._by_key[key]) < _MOST_UNDER_A_KEY:
                self._by_key[key].append(len(self._first_typed))
        self._first_typed.append(" ".join(words))
        return len(self._first_typed) - 1


def _are_one(words: list[str], others: list[str]) -> bool:
    """A short or personal sentence with another word in it is a frame that each has filled in."""
    size = max(len(words), len(others))
    changed, replaced, most_changed = 0, 0, round(size / _WORDS_FOR_A_CHANGE)
    for kind, *places in SequenceMatcher(None, words, others, autojunk=False).get_opcodes():
        own, other = words[places[0] : places[1]], others[places[2] : places[3]]
        if kind != "equal" and not _is_typo("".join(own), "".join(other)):
            # Whoever leads up to a sentence or goes on from it has made it their own.
            if abs(len(own) - len(other)) > 1 and (places[0] == 0 or places[1] == len(words)):
                return False
            if (changed := changed + max(len(own), len(other))) > most_changed:
                return False
            replaced += kind == "replace" and not any(starmap(_is_typo, product(own, other)))
    return not replaced or (
        replaced <= size // _WORDS_FOR_A_REPLACEMENT and not is_personal(" ".join(words))
    )


def _is_typo(one: str, other: str) -> bool:
    is_near = SequenceMatcher(None, one, other).ratio() >= _LIKENESS_OF_A_TYPO
    return is_near and not any(map(str.isdecimal, one + other))
