"""A document as DISRPT sees it: numbered tokens, grouped into EDUs and sentences."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from rhetorica.errors import warn
from rhetorica.files.lines import one_line, spaced_tokens
from rhetorica.tree.document import Document
from rhetorica.tree.text import ends_sentence

# rels quotes the sentence in every row, so a transcript without stops must not be a single one.
_LONGEST_GUESS = 100


class Tokens:
    """The document's own tokens or, where it has none, whatever stands between spaces."""

    def __init__(self, document: Document) -> None:
        self._document = document
        text = document.text
        stretches = [(edu.start, edu.end) for edu in document.edus] or [(0, len(text))]
        self.spans = list(document.tokens) or [
            (start + left, start + right)
            for start, end in stretches
            for left, right in spaced_tokens(text[start:end])
            if text[start + left : start + right].strip()
        ]
        self.words = [one_line(text[start:end]) for start, end in self.spans]

    def at(self, offset: int) -> int:
        """The first token at or after a character."""
        return bisect_left(self.spans, (offset,))

    def edus(self) -> list[range]:
        return [range(self.at(edu.start), self.at(edu.end)) for edu in self._document.edus]

    def sentences(self) -> list[range]:
        document = self._document
        starts = map(self.at, [*document.sentence_starts, *document.paragraph_starts])
        guessed = () if document.sentence_starts else self._guess_sentence_starts()
        firsts = sorted({0, *starts, *guessed, len(self.spans)})
        return [range(first, following) for first, following in pairwise(firsts)]

    def _guess_sentence_starts(self) -> Iterator[int]:
        warn("sentence breaks are not known, so they were guessed from punctuation.")
        latest = 0
        candidates = [edu.start for edu in self.edus()] or range(len(self.words))
        for first in candidates[1:]:
            ending = " ".join(self.words[max(latest, first - 8) : first])
            if first - latest >= _LONGEST_GUESS or ends_sentence(ending, self.words[first]):
                latest = first
                yield first
