"""Finding whole words in a text, whatever their case and however it is spaced or tokenised."""

import unicodedata
from collections.abc import Callable
from itertools import pairwise

import regex

from rhetorica.errors import InputError
from rhetorica.tree.text import visible

# In these scripts, no space tells where a word ends.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\w--[{_UNSPACED}]]"
_WORD = regex.compile(rf"{_LETTER}+", regex.VERSION1)
_TOKEN = regex.compile(rf"{_LETTER}+|\S", regex.VERSION1)
_COUNTED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w[^\s\p{Han}\p{Hiragana}\p{Katakana}]*"
)
# Treebanks cut "don't" into "do" and "n't", so every text is searched in that form.
_NEGATION = regex.compile(r"n't\b")


def count_words(text: str) -> int:
    """What stands between spaces and has a letter or digit. Each Chinese character is one."""
    return len(_COUNTED.findall(text))


def phrase_finder(phrase: str) -> Callable[[str], bool]:
    if not (tokens := _TOKEN.findall(_folded(phrase))):
        raise InputError("the words to look for are empty. Give some, or leave the filter out.")
    pattern = (rf"(?<!{_LETTER})" if _WORD.match(tokens[0]) else "") + regex.escape(tokens[0])
    for before, token in pairwise(tokens):
        gap = r"\s+" if _WORD.match(before) and _WORD.match(token) else r"\s*"
        pattern += gap + regex.escape(token)
    pattern += rf"(?!{_LETTER})" if _WORD.match(tokens[-1]) else ""
    compiled = regex.compile(pattern, regex.VERSION1)
    return lambda text: bool(compiled.search(_folded(text)))


def _folded(text: str) -> str:
    plain = unicodedata.normalize("NFKC", visible(text)).casefold()
    for curly, straight in zip("‘’“”", "''\"\"", strict=True):
        plain = plain.replace(curly, straight)
    return _NEGATION.sub(" n't", plain)
