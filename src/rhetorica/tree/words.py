"""Counting and finding words, in scripts with and without spaces."""

import regex

_COUNTED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w[^\s\p{Han}\p{Hiragana}\p{Katakana}]*"
)
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]|[^\W\p{Han}\p{Hiragana}\p{Katakana}]+")
# Clitics are words of their own, as in treebanks, where "n't" and "'d" can be signals.
_WORD_OR_MARK = regex.compile(
    r"n['’]t\b|['’](?:s|d|m|re|ve|ll)\b|\w+?(?=n['’]t\b)|\w+|-{2,}|\.{2,}|(?=\S)\X",
    regex.IGNORECASE,
)


def words_and_marks(text: str, start: int = 0, end: int | None = None) -> list[tuple[int, int]]:
    """The offsets of each word and each punctuation mark."""
    return [found.span() for found in _WORD_OR_MARK.finditer(text, start, end)]


def lower_words(text: str) -> list[str]:
    """Without punctuation. Each Chinese character is one."""
    return _WORD.findall(text.casefold())


def count_words(text: str) -> int:
    """What stands between spaces and has a letter or digit. Each Chinese character is one."""
    return len(_COUNTED.findall(text))
