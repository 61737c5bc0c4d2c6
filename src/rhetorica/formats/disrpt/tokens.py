"""A document as DISRPT sees it: numbered tokens, grouped into EDUs and sentences."""

from bisect import bisect_left
from itertools import pairwise

from rhetorica.errors import warn
from rhetorica.formats.lines import one_line, spaced_tokens
from rhetorica.tree.document import Document
from rhetorica.tree.layout import sentence_edus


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
        starts = [*document.sentence_starts, *document.paragraph_starts]
        if not document.sentence_starts:
            warn("sentence breaks are not known, so they were guessed from punctuation.")
            starts += [document.edus[index].start for index in sentence_edus(document)]
        firsts = sorted({0, *map(self.at, starts), len(self.spans)})
        return [range(first, following) for first, following in pairwise(firsts)]
