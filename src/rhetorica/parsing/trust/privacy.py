"""Which words a model may name, since it may be shared where its texts may not."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import regex

FEWEST_TEXTS = 3
"""A word that fewer texts have could give one of them away."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[\p{{L}}\p{{M}}--[{_UNSPACED}]]+", regex.VERSION1)
# A text that has this share of its runs of so many words from another is a copy or an excerpt.
_RUN, _COPIED = 4, 1 / 3

_Word = TypeVar("_Word", bound=Hashable)


def words_in(text: str) -> list[str]:
    words: list[str] = _WORD.findall(text.lower())
    return words


def originals_of(texts: Sequence[str]) -> list[int]:
    """A number for each text, which it shares with its copies and excerpts."""
    words = list(map(words_in, texts))
    joined = [f" {' '.join(own)} " for own in words]
    source = list(range(len(texts)))
    first_with: dict[int, int] = {}

    def original(number: int) -> int:
        while source[number] != number:
            number = source[number]
        return number

    longest_first = sorted(source, key=lambda number: -len(words[number]))
    for place, number in enumerate(longest_first):
        own = words[number]
        runs = {hash(tuple(own[at : at + _RUN])) for at in range(len(own) - _RUN + 1)}
        shared = Counter(original(first_with.setdefault(run, number)) for run in runs)
        related = [other for other, count in shared.items() if count >= _COPIED * len(runs)]
        if not runs:
            related = [n for n in longest_first[:place] if joined[number] in joined[n]][:1]
        first, *others = sorted({original(each) for each in (number, *related)})
        for other in others:
            source[other] = first
    return list(map(original, range(len(texts))))


def shareable(originals: Iterable[int], words: Iterable[Iterable[_Word]]) -> Counter[_Word]:
    """Of each text's `words`, those that enough texts have, with the number that do."""
    by_text: dict[int, dict[_Word, None]] = {}
    for original, own in zip(originals, words, strict=True):
        by_text.setdefault(original, {}).update(dict.fromkeys(own))
    spread = Counter(word for own in by_text.values() for word in own)
    return Counter({word: count for word, count in spread.items() if count >= FEWEST_TEXTS})
