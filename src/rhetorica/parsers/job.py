"""What to do with each document of a corpus, as a value that can be sent to another process."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from rhetorica.errors import InputError
from rhetorica.parsers.base import Parser, parse_quietly, segment_many
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule

Outcome = Document | InputError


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
    choice: _Choice
    segment_only: bool = False
    binary: bool = False
    paragraphs: ParagraphRule | None = None

    def identity(self) -> str:
        """Text that differs wherever the results could."""
        return repr((self.choice.identity(), self.segment_only, self.binary, self.paragraphs))

    def run(self, parser: Parser, documents: Iterable[Document]) -> Iterator[Outcome]:
        """One outcome for each document, in order."""
        unanswered = 0

        def counted() -> Iterator[Document]:
            nonlocal unanswered
            for document in documents:
                unanswered += 1
                yield document

        remaining = counted()
        while True:
            try:
                for result in self._results(parser, remaining):
                    unanswered -= 1
                    yield result
                return
            except InputError as error:
                # With no document waiting, the fault is not a document's.
                if unanswered != 1:
                    raise
                unanswered = 0
                yield error

    def _results(self, parser: Parser, documents: Iterator[Document]) -> Iterator[Document]:
        if self.segment_only:
            return segment_many(parser, documents, self.paragraphs)
        return parse_quietly(parser, documents, self.binary, self.paragraphs)
