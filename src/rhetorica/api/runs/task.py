"""What a run does with each document, whichever parser does it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Literal

from rhetorica.parsing.parser import (
    Outcome,
    Parser,
    complete_quietly,
    outcomes_of,
    parse_quietly,
    segment_many,
    signals_quietly,
)
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule


@dataclass(frozen=True)
class Task:
    """`signals` are found "too" as it parses, or only "added" to given trees or "replaced"."""

    segment_only: bool = False
    binary: bool = False
    paragraphs: ParagraphRule | None = None
    complete: bool = False
    signals: Literal["too", "added", "replaced"] | None = None

    def run(self, parser: Parser, documents: Iterable[Document]) -> Iterator[Outcome]:
        """One outcome for each document, in order."""
        return outcomes_of(partial(self._results, parser), documents)

    def _results(self, parser: Parser, documents: Iterator[Document]) -> Iterator[Document]:
        if self.segment_only:
            return segment_many(parser, documents, self.paragraphs)
        if self.signals in ("added", "replaced"):
            return signals_quietly(parser, documents, self.signals == "replaced")
        work = complete_quietly if self.complete else parse_quietly
        return work(parser, documents, self.binary, self.paragraphs, bool(self.signals))
