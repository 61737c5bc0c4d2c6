"""What to do with each document of a corpus, as a value that can be sent to another process."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rhetorica.errors import InputError
from rhetorica.parsers.base import Parser, segment_many
from rhetorica.parsers.loading import ParserChoice
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule

Outcome = Document | InputError


@dataclass(frozen=True)
class Job:
    choice: ParserChoice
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
        return parser.parse_many(documents, binary=self.binary, paragraphs=self.paragraphs)
