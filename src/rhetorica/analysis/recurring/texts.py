"""As much of a text as it takes to tell what it has in common with others."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import regex

from rhetorica.analysis.recurring.wordings import words_of
from rhetorica.files.corpora.corpus import is_masked
from rhetorica.tree.document import Document
from rhetorica.tree.fields import fields_of, folded, value_key
from rhetorica.tree.text import STOPS, find_paragraph_starts

FEWEST_WORDS = 5
"""Anyone may write a shorter sentence, and any text of its kind may have a shorter heading."""

# In characters. Further in, only whole paragraphs are compared.
_START, _END, _SEARCHED_FOR_SEAMS = 3000, 1000, 700
_LONGEST_PIECE = 1000
_SHARE_OF_NAMES = 3 / 4
_BREAK = regex.compile(
    r"""(?<=[.!?…؟۔।॥](?:["'”’)\]]{0,2}|\s?[”»]))\s+(?![”»])|(?<=\p{Ll}{2}[.!?])(?=\p{Lu})"""
    r"|(?<=[。！？][”」』]?)(?![”」』])|\n(?![ \t]{0,80}\p{Ll})"
)
_STOP = re.compile(rf"""[{STOPS},，]["'”’»)\]」』]?$""")
_LABEL = re.compile(r"[^:：]{1,60}(?::\s|：)")
_BEFORE_A_CAPITAL = regex.compile(r"(?<=\S)\s+(?=[\"'“‘„«]?\p{Lu})")
_GREETING = re.compile(
    r"(?:dear|hello|hi|to whom|liebe[rs]?|sehr geehrte[rs]?|hallo|beste|geachte|ch[eè]re?s?|bonjour"
    r"|(?:estimad|querid|prezad|car)[oa]s?|hola|gentile|уважаем\w+|дорог(?:ой|ая|ие))\b|亲爱的|尊敬的",
    re.IGNORECASE,
)
_WORDS_OF_A_GREETING = 7


class Piece(NamedTuple):
    """A sentence or a line. `paragraph` is the start of the one that it is in."""

    start: int
    end: int
    text: str
    paragraph: int
    is_line: bool

    @property
    def words(self) -> list[str]:
        """Without such a label as "Prompt:", which only some may have typed."""
        label = _LABEL.match(self.text)
        return (label and words_of(self.text[label.end() :])) or words_of(self.text)

    @property
    def is_title(self) -> bool:
        return self.is_line and not _STOP.search(self.text)

    @property
    def is_greeting(self) -> bool:
        return bool(_GREETING.match(self.text)) and len(self.words) <= _WORDS_OF_A_GREETING


class Seams:
    """Where something with no stop, such as a title, has been run into a writer's first words.

    Either others have a stop there, or half of all texts agree up to there and then part ways.
    They must not go on with names, as after "The city that I like best is".
    """

    def __init__(self) -> None:
        self._open, self._stopped, self._texts = Counter[int](), Counter[int](), 0
        self._before_names = Counter[int]()

    def add(self, text: "Text") -> None:
        self._texts += 1
        words = {word for _, _, own in text.ends for word in own.split()}
        for paragraph in (own for _, start, own in text.ends if start < _SEARCHED_FOR_SEAMS):
            for place, before, across in _places(paragraph):
                if _STOP.search(paragraph[:place].rstrip()[-2:].rstrip(",")):
                    self._stopped[before] += 1
                else:
                    self._open.update((before, across))
                    word = paragraph[place : place + 50].split()[0]
                    self._before_names[before] += len(word) > 3 and word.lower() not in words

    def within(self, paragraph: str) -> Iterator[int]:
        for place, before, across in _places(paragraph):
            is_title = self._open[before] >= max(self._texts / 2, 2 * self._open[across])
            is_title = (
                is_title and self._before_names[before] < _SHARE_OF_NAMES * self._open[before]
            )
            if is_title or self._stopped[before] > self._open[before] + 1:
                yield place


def _places(paragraph: str) -> Iterator[tuple[int, int, int]]:
    """Each before a capital, with a hash of the words up to there, and of those and the next."""
    letters, count, done = "", 0, 0
    for gap in _BEFORE_A_CAPITAL.finditer(paragraph, 0, _SEARCHED_FOR_SEAMS):
        words = words_of(paragraph[done : gap.start()])
        letters, count, done = letters + "".join(words), count + len(words), gap.end()
        if count > FEWEST_WORDS:
            following = words_of(paragraph[done : done + 50])[:4]
            yield done, hash(letters), hash((letters, *following))


class Paragraph(NamedTuple):
    """`letters` is a hash of them, or None if there are too few words to tell anything by."""

    start: int
    end: int
    letters: int | None
    words: int


@dataclass(slots=True)
class Text:
    """`paragraphs` go by their starts. `ends` has the text itself, near its start and its end."""

    digest: int
    fields: list[int]
    """A hash of each name and value."""
    paragraphs: dict[int, Paragraph]
    ends: list[tuple[int, int, str]]
    """For each stretch: the start of its paragraph, its own start, and its text."""

    @classmethod
    def of(cls, document: Document) -> "Text":
        text, paragraphs, ends = document.text, {}, []
        starts = [] if is_masked(document) else _paragraph_starts(document)
        for start, end in pairwise((*starts, len(text))):
            end = start + len(text[start:end].rstrip())
            words = words_of(text[start:end])
            is_question = len(words) > 2 and text[end - 1] in "?？؟"
            letters = hash("".join(words)) if len(words) > FEWEST_WORDS or is_question else None
            paragraphs[start] = Paragraph(start, end, letters, len(words))
            near = [(start, min(end, _START)), (max(start, len(text) - _END), end)]
            near = [(start, end)] if near[0][1] >= near[1][0] else near
            ends += [(start, first, text[first:last]) for first, last in near if first < last]
        fields = [hash((folded(n), value_key(v))) for n, v in fields_of(document).items()]
        return cls(hash((text, *starts)), fields, paragraphs, ends)

    def pieces(self, seams: Seams, backwards: bool = False) -> Iterator[Piece]:
        for paragraph, offset, text in reversed(self.ends) if backwards else self.ends:
            cuts = {0, len(text), *(gap.end() for gap in _BREAK.finditer(text))}
            cuts.update(seams.within(text) if offset < _SEARCHED_FOR_SEAMS else ())
            spans = list(pairwise(sorted(cuts)))
            for start, end in reversed(spans) if backwards else spans:
                if not any(map(str.isalnum, own := text[start:end].rstrip())):
                    continue
                starts_line = not start or "\n" in text[max(0, start - 10) : start]
                is_line = starts_line and (end == len(text) or "\n" in text[start + len(own) : end])
                first = offset + start
                shown = own.lstrip()[:_LONGEST_PIECE]
                yield Piece(first, first + len(own), shown, paragraph, is_line)


def _paragraph_starts(document: Document) -> list[int]:
    """A tree's file may have lost them. Then a capital after no stop shows where a line ended."""
    if document.paragraph_starts or not document.edus:
        return sorted({0, *(document.paragraph_starts or find_paragraph_starts(document.text))})
    breaks = (
        later.start
        for edu, later in pairwise(document.edus)
        if later.text[0].isupper() and edu.text[-1].isalnum() and later.start < _SEARCHED_FOR_SEAMS
    )
    return [0, *breaks]
