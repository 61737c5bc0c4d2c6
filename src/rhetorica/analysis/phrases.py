"""Finding whole words in a text, whatever their case and however it is spaced or tokenised."""

import unicodedata
from bisect import bisect_left
from collections.abc import Callable
from itertools import accumulate, pairwise

import regex

from rhetorica.errors import InputError
from rhetorica.tree.document import Document
from rhetorica.tree.text import visible

# In these scripts, no space tells where a word ends.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_LETTER = rf"[\w--[{_UNSPACED}]]"
_WORD = regex.compile(rf"{_LETTER}+", regex.VERSION1)
_TOKEN = regex.compile(rf"{_LETTER}+|\S", regex.VERSION1)
# Treebanks cut "don't" into "do" and "n't", so every text is searched in that form.
_NEGATION = regex.compile(r"n't\b")


def phrase_pattern(phrase: str) -> regex.Pattern[str]:
    if not (tokens := _TOKEN.findall(_folded(phrase))):
        raise InputError("the words to look for are empty. Give some, or leave the filter out.")
    pattern = (rf"(?<!{_LETTER})" if _WORD.match(tokens[0]) else "") + regex.escape(tokens[0])
    for before, token in pairwise(tokens):
        gap = r"\s+" if _WORD.match(before) and _WORD.match(token) else r"\s*"
        pattern += gap + regex.escape(token)
    pattern += rf"(?!{_LETTER})" if _WORD.match(tokens[-1]) else ""
    return regex.compile(pattern, regex.VERSION1)


def phrase_finder(pattern: regex.Pattern[str], document: Document) -> Callable[[int, int], bool]:
    """Says whether the EDUs from a first to a last have the phrase.

    The text is searched once, since an EDU lies under as many relations as the tree is deep.
    """
    parts, previous_end = [], 0
    for edu in document.edus:
        parts += [_folded(document.text[previous_end : edu.start]) or " ", _folded(edu.text)]
        previous_end = edu.end
    edges = list(accumulate(map(len, parts)))
    found = [match.span() for match in pattern.finditer("".join(parts), overlapped=True)]

    def has_phrase(first: int, last: int) -> bool:
        earliest = bisect_left(found, (edges[2 * first],))
        return earliest < len(found) and found[earliest][1] <= edges[2 * last + 1]

    return has_phrase


def marker_name(words: str) -> str:
    """One spelling for a marker, in which an ellipsis stands between its parts."""
    parts = (" ".join(part.split()) for part in regex.split(r"\.{2,}", _folded(words)))
    return " … ".join(filter(None, parts))


def _folded(text: str) -> str:
    plain = unicodedata.normalize("NFKC", visible(text)).casefold()
    for curly, straight in zip("‘’“”", "''\"\"", strict=True):
        plain = plain.replace(curly, straight)
    return _NEGATION.sub(" n't", plain)
