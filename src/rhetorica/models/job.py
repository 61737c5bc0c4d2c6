"""What to do with each document of a corpus, as a value that can be sent to another process."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Generic, Literal, Protocol, TypeVar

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


class Choice(Protocol):
    """A parser that has not been loaded yet."""

    @property
    def reads_words(self) -> bool: ...

    def load(self, report: Callable[[str], None] = ...) -> Parser: ...

    def identity(self) -> str:
        """Text that differs wherever the results could."""

    def check(self, document: Document) -> None:
        """Refuse a document that the parser would, as far as that is quick to tell."""


_Choice = TypeVar("_Choice", bound=Choice, covariant=True)


@dataclass(frozen=True)
class Job(Generic[_Choice]):
    """`signals` are found "too" as it parses, or only "added" to given trees or "replaced"."""

    choice: _Choice
    segment_only: bool = False
    binary: bool = False
    paragraphs: ParagraphRule | None = None
    complete: bool = False
    signals: Literal["too", "added", "replaced"] | None = None

    def identity(self) -> str:
        """Text that differs wherever the results could."""
        settings = self.choice.identity(), self.segment_only, self.binary, self.paragraphs
        return repr((*settings, self.complete, self.signals))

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
