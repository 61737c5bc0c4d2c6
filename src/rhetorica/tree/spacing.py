"""Scripts that put no spaces between words, and the spaces that a tokeniser has put into a text."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import regex

from rhetorica.tree.document import Document
from rhetorica.tree.layout import respaced

# These are the insides of character classes. The second adds Thai, Lao, Khmer and Burmese.
CHINESE_OR_JAPANESE = r"\p{Han}\p{Hiragana}\u3001-\u30ff\uff01-\uff9f"
UNSPACED = CHINESE_OR_JAPANESE + r"\p{Line_Break=Complex_Context}"

_LETTER = regex.compile(r"\p{L}")
_UNSPACED_LETTER = regex.compile(rf"[\p{{L}}&&[{UNSPACED}]]", regex.VERSION1)
_CHARACTERS_SAMPLED = 5000
_OPENING = r"[\p{Ps}\p{Pi}¿¡]"
_CLOSING = r"[\p{Pe}\p{Pf}\p{Terminal_Punctuation}…%]"
_ADDED_SPACE = regex.compile(
    rf"(?<=[{UNSPACED}]) (?=\S)|(?<=\S) (?=[{UNSPACED}])"
    rf"|(?<=\S) (?={_CLOSING}+(?!\S))|(?<=(?<!\S){_OPENING}) (?=\S)"
)
_CHINESE_OR_JAPANESE = regex.compile(rf"[{CHINESE_OR_JAPANESE}]")
SPACE_BESIDE = regex.compile(
    rf"(?<=[{CHINESE_OR_JAPANESE}]) (?=\S)|(?<=\S) (?=[{CHINESE_OR_JAPANESE}])"
)
# Tokenised text has a space to about two characters, and one typed between clauses to about ten.
_MOST_CHARACTERS_IN_TOKEN = 3
_LONE_QUOTE = regex.compile(r'(?<!\S)"(?!\S)')


def is_in_unspaced_script(text: str) -> bool:
    sample = text[:_CHARACTERS_SAMPLED]
    return 2 * len(_UNSPACED_LETTER.findall(sample)) > len(_LETTER.findall(sample))


def is_tokenized(text: str) -> bool:
    """Whether a tokeniser has put spaces between its Chinese or Japanese words."""
    spaces, characters = len(SPACE_BESIDE.findall(text)), len(_CHINESE_OR_JAPANESE.findall(text))
    return _MOST_CHARACTERS_IN_TOKEN * spaces > characters


def closed_up(document: Document) -> Document:
    """The same EDUs and tree over a space-tokenised text as people would write it.

    Whether a space goes depends on the characters around it, and never on the EDUs.
    """
    text, before_paragraphs = document.text, {start - 1 for start in document.paragraph_starts}
    spaces = {space.start() for space in _ADDED_SPACE.finditer(text)} | set(_inside_quotes(text))
    dropped = spaces - before_paragraphs
    in_order = sorted(dropped)

    def moved(offset: int) -> int:
        return offset - bisect_left(in_order, offset)

    text = "".join(character for at, character in enumerate(text) if at not in dropped)
    return respaced(replace(document, syntax=(), signals=()), text, moved, moved)


def _inside_quotes(text: str) -> Iterator[int]:
    """Straight quotes open and close in turn."""
    for number, quote in enumerate(_LONE_QUOTE.finditer(text)):
        at = quote.start() - 1 if number % 2 else quote.end()
        if at >= 0 and text[at : at + 1] == " ":
            yield at
