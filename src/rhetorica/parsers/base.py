"""The interface that every parser has."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import TYPE_CHECKING, TypeVar

from rhetorica.errors import InputError, ModelError, OnError, some_of, warn, without_errors
from rhetorica.tree.binary import flatten
from rhetorica.tree.document import UNNAMED, Document, tree_required, unanalysed, with_constituents
from rhetorica.tree.node import SPAN
from rhetorica.tree.signals import without_signals
from rhetorica.tree.text import (
    SURROGATE,
    ParagraphRule,
    check_length,
    find_paragraph_starts,
    has_words,
    raw_document,
)

if TYPE_CHECKING:
    from rhetorica.parsers.reading import Reading

Outcome = Document | InputError
_Source = TypeVar("_Source")

NO_SIGNALS = (
    "this model has no signal heads. Parse without signals. The default model can then add them "
    "to English trees, by `rhetorica signals` or `Parser.add_signals`."
)


class _NoTextError(InputError, TypeError):
    """Such as the None or NaN of a table's empty cell, which is one bad item among good ones."""


class NoConstraintsError(ModelError):
    pass


class Parser(ABC):
    """Builds RST trees. Get one from `rhetorica.load`."""

    def parse(
        self,
        source: str | Document,
        *,
        binary: bool = False,
        paragraphs: ParagraphRule | None = None,
        complete: bool = False,
        signals: bool = False,
    ) -> Document:
        """Build the tree of a text.

        Args:
            source: A text, or a document. A document that has EDUs keeps them, and any tree that
                it has is replaced.
            binary: Give every inner node two children. Otherwise a chain of one multinuclear
                relation is one node with several nuclei.
            paragraphs: What ends a paragraph in raw text: "blank-lines", "lines" or "none".
            complete: Keep whatever a person has decided of the document's tree, with its signals
                and secondary edges, and fill in only the rest.
            signals: Find the words that signal each relation too. The tree stays the same.

        Returns:
            The document with its EDUs and tree.

        Raises:
            InputError: If the text has no words, or is too long.
            ModelError: If it is to `complete` a tree, and takes no constraints, or to find
                `signals`, and has no heads for them.
        """
        work = complete_quietly if complete else parse_quietly
        return with_warning(next(work(self, [source], binary, paragraphs, signals)))

    def parse_many(
        self,
        sources: Iterable[str | Document],
        *,
        binary: bool = False,
        paragraphs: ParagraphRule | None = None,
        signals: bool = False,
        on_error: OnError | None = None,
    ) -> Iterator[Document]:
        """Build the trees of many texts. It reads a few ahead, to keep every core busy.

        Args:
            sources: Texts or documents.
            binary, paragraphs, signals: As for `parse`.
            on_error: Is given the error of each bad source in its turn, and the rest go on.

        Returns:
            The parsed documents, lazily and in order.

        Raises:
            InputError: Without `on_error`, at a bad source. It has its number, counted from 1.
        """
        if isinstance(sources, str | Document):
            raise TypeError("parse_many takes several texts or documents. For one, use parse.")
        work = partial(parse_quietly, self, binary=binary, paragraphs=paragraphs, signals=signals)
        outcomes = outcomes_of(work, sources)
        return map(with_warning, without_errors(_with_numbers(outcomes), on_error))

    def add_signals(self, document: Document, *, replace: bool = False) -> Document:
        """Find the signals of a tree that a document already has, as `rhetorica signals` does.

        Args:
            document: A document with a tree, which stays as it is.
            replace: Drop the signals and secondary edges that it has. Otherwise they are kept,
                and a word gains no signal of a type that it has already.

        Returns:
            The document with its signals and secondary edges.

        Raises:
            InputError: If the document has no tree, or is too long.
            ModelError: If the model has no signal heads.
        """
        return next(signals_quietly(self, [document], replace))

    def segment(
        self, source: str | Document, *, paragraphs: ParagraphRule | None = None
    ) -> Document:
        """Cut a text into EDUs.

        Args:
            source: A text, or a document, whose own EDUs are replaced.
            paragraphs: As for `parse`.

        Returns:
            The document with new EDUs, and no tree.

        Raises:
            InputError: If the text has no words, or is too long.
        """
        return with_warning(next(segment_many(self, [source], paragraphs)))

    def read(self, source: str | Document, *, paragraphs: ParagraphRule | None = None) -> "Reading":
        """Read a text once, in order to ask for several trees, for alternatives or for vectors.

        Args:
            source: A text, or a document. A document that has EDUs keeps them.
            paragraphs: As for `parse`.

        Returns:
            A `Reading`, which holds the encoder's vectors for as long as it is kept.

        Raises:
            InputError: If the text has no words, or is too long.
            ModelError: If the parser takes no constraints, as baselines do not.
        """
        reading = self._read(_prepare(source, paragraphs))
        with_warning(reading._document)
        return reading

    def _read(self, document: Document) -> "Reading":
        raise NoConstraintsError(
            "this parser takes no constraints and gives no alternatives. Use the default model, "
            "or one that was trained with the default architecture."
        )

    def _signals_each(
        self, documents: Iterable[Document], shape: Callable[[Document], Document]
    ) -> Iterator[Document]:
        """Each with signals for its tree as `shape` leaves it. One with no tree is parsed first."""
        raise ModelError(NO_SIGNALS)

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


def no_segmenter() -> Parser:
    """For a parser that is only ever given EDUs."""
    raise AssertionError("a document without EDUs reached a parser that has no segmenter")


def parse_quietly(
    parser: Parser,
    sources: Iterable[str | Document],
    binary: bool,
    paragraphs: ParagraphRule | None,
    signals: bool = False,
) -> Iterator[Document]:
    """With no warning for each unfamiliar text, for a caller that sums those up."""

    def shape(parsed: Document) -> Document:
        return parsed if binary or not parsed.tree else replace(parsed, tree=flatten(parsed.tree))

    documents = (_prepare(source, paragraphs) for source in sources)
    if signals:
        return parser._signals_each(documents, shape)
    return map(shape, parser._parse_each(documents))


def signals_quietly(
    parser: Parser, documents: Iterable[Document], afresh: bool = False
) -> Iterator[Document]:
    def prepared(document: Document) -> Document:
        if not isinstance(document, Document):
            raise _NoTextError("signals are added to a Document with a tree. Parse a text first.")
        tree_required(document := with_constituents(document), "adding signals")
        check_parsable(document)
        return without_signals(document) if afresh else document

    return parser._signals_each(map(prepared, documents), lambda document: document)


def complete_quietly(
    parser: Parser,
    sources: Iterable[str | Document],
    binary: bool,
    paragraphs: ParagraphRule | None,
    signals: bool = False,
) -> Iterator[Document]:
    from rhetorica.editing.draft import Draft
    from rhetorica.editing.filling import filled_by

    for source in sources:
        if not (isinstance(source, Document) and (source.tree or source.dependencies)):
            yield from parse_quietly(parser, [source], binary, paragraphs, signals)
            continue
        tree_required(source := with_constituents(source), "completing")
        reading, draft = parser._read(_prepare(source, paragraphs)), Draft.of(source)
        kept = {name for pin in draft.pins.values() for name in pin.relations} - {SPAN}
        if foreign := sorted(kept - {relation for _, relation in reading._labels}):
            warn(f"the model lacks {some_of(foreign)}, so trees will mix its relations with yours.")
        completed = filled_by(reading.parse, draft)
        completed = completed.binarized() if binary else completed
        yield from signals_quietly(parser, [completed]) if signals else [completed]


def outcomes_of(
    work: Callable[[Iterator[_Source]], Iterator[Document]], sources: Iterable[_Source]
) -> Iterator[Outcome]:
    """For each source in order, its result or the error that refused it."""
    unanswered = 0

    def counted() -> Iterator[_Source]:
        nonlocal unanswered
        for source in sources:
            unanswered += 1
            yield source

    remaining = counted()
    while True:
        try:
            for result in work(remaining):
                unanswered -= 1
                yield result
            return
        except InputError as error:
            # With no source waiting, the fault is not a source's.
            if unanswered != 1:
                raise
            unanswered = 0
            yield error


def _with_numbers(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    for number, outcome in enumerate(outcomes, 1):
        yield outcome.at(f"item {number}") if isinstance(outcome, InputError) else outcome


def caution_message(name: str, caution: str) -> str:
    return f"{name} {caution}, so the result may be poor, and its confidence too high."


def with_warning(document: Document) -> Document:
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
    if surrogate := SURROGATE.search(text):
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
        raise _NoTextError(
            f"expected a text or a Document, not {type(source).__name__}. "
            "Open a file with rhetorica.read."
        )
    check_parsable(source)
    if paragraphs is not None and (paragraphs == "none" or not source.edus):
        source = replace(source, paragraph_starts=find_paragraph_starts(source.text, paragraphs))
    return unanalysed(source)
