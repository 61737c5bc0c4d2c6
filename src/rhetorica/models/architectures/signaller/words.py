"""A document's words and punctuation marks, as the signaller's heads see them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from rhetorica.models.neural.encoders.subwords import Indexes, Subwords, SubwordTokenizer
from rhetorica.tree.document import Document
from rhetorica.tree.words import words_and_marks

NEIGHBOURS = 5
PLACE_FEATURES = 3
VALUES = 16
"""Every feature is a whole number below this."""

_BOUNDS = np.array([0, 1, 2, 3, 4, 6, 9, 14, 22, 40])


class Words(NamedTuple):
    """Arrays with an entry for each word, but for `first_word`, which has one for each EDU.

    `subwords` has the word's own, and those of its neighbours and of the words that open its EDU
    and the next. `form` is 0 for a word that is not among the common ones.
    """

    start: Indexes
    end: Indexes
    edu: Indexes
    subwords: Indexes
    form: Indexes
    place: Indexes
    first_word: Indexes


def bucket(counts: Indexes) -> Indexes:
    return _BOUNDS.searchsorted(counts)


def form_of(word: str) -> str:
    return word.lower().replace("’", "'")


def words_of(
    document: Document, subwords: Subwords, tokenizer: SubwordTokenizer, forms: Mapping[str, int]
) -> Words:
    text, edus = document.text, document.edus
    spans = [span for edu in edus for span in words_and_marks(text, edu.start, edu.end)]
    start, end = np.array(spans, np.int64).T
    first_word = start.searchsorted([edu.start for edu in edus])
    numbers, last = np.arange(len(spans)), len(spans) - 1
    edu = first_word.searchsorted(numbers, side="right") - 1
    opening, following = first_word[edu], np.append(first_word[1:], len(spans))[edu]
    neighbours = np.stack([numbers, numbers - 1, numbers + 1, opening, following], axis=1)
    in_paragraph = subwords.locate(edus).in_paragraph[edu]
    place = np.stack([bucket(numbers - opening), bucket(following - numbers - 1), in_paragraph], 1)
    form = np.array([forms.get(form_of(text[a:b]), 0) for a, b in spans], np.int64)
    own = tokenizer.subwords_at(text, subwords, start)
    return Words(start, end, edu, own[neighbours.clip(0, last)], form, place, first_word)
