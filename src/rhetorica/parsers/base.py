"""The interface that every parser has."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache

from rhetorica.errors import InputError, warn
from rhetorica.tree.binary import flatten
from rhetorica.tree.document import UNNAMED, Document, unanalysed
from rhetorica.tree.text import (
    ParagraphRule,
    check_length,
    find_paragraph_starts,
    has_words,
    raw_document,
)

_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Parser(ABC):
    """Builds RST trees. Get one from `rhetorica.load`."""

    def parse(
        self,
        source: str | Document,
        *,
        binary: bool = False,
        paragraphs: ParagraphRule | None = None,
    ) -> Document:
        """The text with its EDUs and tree. A document that has EDUs keeps them.

        Chains of one multinuclear relation are flat unless `binary` is set. `paragraphs` says
        what ends a paragraph in raw text: "blank-lines", "lines" or "none".
        """
        return next(self.parse_many([source], binary=binary, paragraphs=paragraphs))

    def parse_many(
        self,
        sources: Iterable[str | Document],
        *,
        binary: bool = False,
        paragraphs: ParagraphRule | None = None,
    ) -> Iterator[Document]:
        """`parse` for each source, in order. It reads a few ahead, to keep every core busy."""
        if isinstance(sources, str | Document):
            raise TypeError("parse_many takes several texts or documents. For one, use parse.")
        return map(_with_warning, parse_quietly(self, sources, binary, paragraphs))

    def segment(
        self, source: str | Document, *, paragraphs: ParagraphRule | None = None
    ) -> Document:
        """The text with new EDUs, and no tree."""
        return _with_warning(next(segment_many(self, [source], paragraphs)))

    @abstractmethod
    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Each document with a binary tree, and with EDUs if it had none.

        A document is refused as it is taken in, and the error follows every result before it.
        """

    @abstractmethod
    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]: ...


class ParserOfEdus(Parser):
    """A parser that cannot segment. `load_segmenter` is called only for a text without EDUs."""

    def __init__(self, load_segmenter: Callable[[], Parser]) -> None:
        self._segmenter = cache(load_segmenter)

    @abstractmethod
    def _analyse(self, document: Document) -> Document:
        """The document, which has EDUs, with a binary tree or with dependencies."""

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            yield self._analyse(
                document if document.edus else next(segment_many(self._segmenter(), [document]))
            )

    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        return self._segmenter()._segment_each(documents)


def parse_quietly(
    parser: Parser,
    sources: Iterable[str | Document],
    binary: bool,
    paragraphs: ParagraphRule | None,
) -> Iterator[Document]:
    """With no warning for each unfamiliar text, for a caller that sums those up."""
    return (
        parsed if binary or not parsed.tree else replace(parsed, tree=flatten(parsed.tree))
        for parsed in parser._parse_each(_prepare(source, paragraphs) for source in sources)
    )


def caution_message(name: str, caution: str) -> str:
    return f"{name} {caution}, so the result may be poor, and its confidence too high."


def _with_warning(document: Document) -> Document:
    if document.caution:
        warn(
            caution_message("the text" if document.id == UNNAMED else document.id, document.caution)
        )
    return document


def segment_many(
    parser: Parser, sources: Iterable[str | Document], paragraphs: ParagraphRule | None = None
) -> Iterator[Document]:
    return parser._segment_each(replace(_prepare(s, paragraphs), edus=()) for s in sources)


def check_parsable(document: Document) -> None:
    _check_text(document.text, document.id)


def _check_text(text: str, name: str) -> None:
    check_length(text, name)
    if not has_words(text):
        raise InputError(f"{name}: there is no text to parse.")
    if surrogate := _SURROGATE.search(text):
        raise InputError(
            f"{name}: character {surrogate.start() + 1} is half of a surrogate pair, which is not "
            "text. Decode the text with its right encoding."
        )


def _prepare(source: str | Document, paragraphs: ParagraphRule | None) -> Document:
    """The source as a document, without anything that came from an earlier tree."""
    if isinstance(source, str):
        _check_text(source, "the input")
        return raw_document(source, UNNAMED, paragraphs)
    if not isinstance(source, Document):
        raise TypeError(
            f"expected a text or a Document, not {type(source).__name__}. "
            "Open a file with rhetorica.read."
        )
    check_parsable(source)
    if paragraphs is not None and (paragraphs == "none" or not source.edus):
        source = replace(source, paragraph_starts=find_paragraph_starts(source.text, paragraphs))
    return unanalysed(source)
