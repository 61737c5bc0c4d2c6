"""Counting words, in scripts with and without spaces."""

import regex

_COUNTED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w[^\s\p{Han}\p{Hiragana}\p{Katakana}]*"
)


def count_words(text: str) -> int:
    """What stands between spaces and has a letter or digit. Each Chinese character is one."""
    return len(_COUNTED.findall(text))
