"""Two texts as one document, of which a reading can say how they are related."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from rhetorica.errors import InputError
from rhetorica.parsing.languages import with_language
from rhetorica.parsing.sources import NoTextError, check_text
from rhetorica.tree.binary import Nuclearity
from rhetorica.tree.document import UNNAMED, Document, Edu, Sentence
from rhetorica.tree.text import find_paragraph_starts, visible

Text = str | Sentence | Edu
Pair = tuple[Text, Text]

_MISSING = object()


class Relation(NamedTuple):
    """How two texts may be related. With the `nuclearity` "NS", the first is the nucleus."""

    relation: str
    nuclearity: Nuclearity
    probability: float


def pair_document(first: object, second: object) -> Document:
    """Its second sentence, which may be of any length, is the second text."""
    one, other = _trimmed(first, "the first text"), _trimmed(second, "the second text")
    start = len(one) + 1
    later = (start + offset for offset in find_paragraph_starts(other)[1:])
    paragraphs = (*find_paragraph_starts(one), *later)
    both = Document(
        UNNAMED, f"{one} {other}", paragraph_starts=paragraphs, sentence_starts=(0, start)
    )
    return with_language(both)


def pair_documents(first: Any, second: Any) -> Iterator[Document]:
    """From pairs, or from two lists."""
    if isinstance(first, Text) or isinstance(second, Text) or not isinstance(first, Iterable):
        raise NoTextError("relate takes two texts, a list of pairs, or two lists of texts.")
    pairs = first if second is None else zip_longest(first, second, fillvalue=_MISSING)
    for number, pair in enumerate(pairs, 1):
        try:
            yield pair_document(*_both(pair))
        except InputError as error:
            raise error.at(f"pair {number}") from None


def _both(pair: object) -> tuple[object, ...]:
    texts = tuple(pair) if isinstance(pair, Iterable) and not isinstance(pair, Text | dict) else ()
    if any(text is _MISSING for text in texts):
        raise InputError("one list has ended. Give two lists of the same length.")
    if len(texts) != 2:
        raise NoTextError('it is not two texts. Give pairs, as in [("It rained.", "We left.")].')
    return texts


def _trimmed(text: object, name: str) -> str:
    if isinstance(text, Sentence | Edu):
        text = text.text
    if not isinstance(text, str):
        raise NoTextError(f"{name} must be a string, not {type(text).__name__}.")
    check_text(text, name)
    return visible(text).strip()
