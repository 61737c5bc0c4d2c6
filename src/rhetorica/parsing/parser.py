"""The interface that every parser has."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import groupby
from typing import TYPE_CHECKING, TypeVar

from rhetorica.errors import InputError, ModelError, OnError, some_of, warn, without_errors
from rhetorica.parsing.languages import with_language
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.sources import NoTextError, Source, check_parsable, opened, prepared
from rhetorica.parsing.trust.cautions import warn_of_caution
from rhetorica.tree.binary import Label, flatten
from rhetorica.tree.document import Document, tree_required, with_constituents
from rhetorica.tree.languages import is_english
from rhetorica.tree.node import SPAN
from rhetorica.tree.signals import without_signals
from rhetorica.tree.text import ParagraphRule

if TYPE_CHECKING:
    from rhetorica.parsing.reading import Reading

Outcome = Document | InputError
Shape = Callable[[Document], Document]
Helper = Callable[[], "Parser"]
"""Loads the parser that finds the EDUs or signals which another cannot."""
_Source = TypeVar("_Source")
_Step = Callable[[Iterable[Document]], Iterable[Document]]

NO_SIGNALS = (
    "this parser has no signal heads. Parse without signals. The default model can then add them "
    "to English trees, by `rhetorica signals` or `Parser.add_signals`."
)


class NoConstraintsError(ModelError):
    pass


class Parser(ABC):
    """Builds RST trees. Get one from `rhetorica.load`. Calling it is the same as `parse`."""

    # A baseline knows none.
    _labels: Sequence[Label] = ()

    def __init__(self, maker: Maker | None = None, helper: Helper | None = None) -> None:
        # A parser that is still being trained has neither.
        self._maker, self._helper = maker, helper and cache(helper)

    def parse(
        self,
        source: Source,
        *,
        binary: bool = False,
        paragraphs: ParagraphRule | None = None,
        complete: bool = False,
        signals: bool = False,
    ) -> Document:
        """Build the tree of a text.

        Args:
            source: A text, a document, or the `Path` of a file. A document that has EDUs keeps
                them, and any tree that it has is replaced.
            binary: Give every inner node two children. Otherwise a chain of one multinuclear
                relation is one node with several nuclei.
            paragraphs: What ends a paragraph in raw text: "blank-lines", "lines" or "none".
            complete: Keep whatever a person has decided of the document's tree, with its signals
                and secondary edges, and fill in only the rest.
            signals: Find the words that signal each relation too, if the text is English. The
                tree stays the same.

        Returns:
            The document with its EDUs and tree.

        Raises:
            InputError: If the text has no words, is too long, or is the name of a file.
            ModelError: If the model for its language cannot be had, or the parser is a baseline
                and is to `complete` a tree or find `signals`.
        """
        work = complete_quietly if complete else parse_quietly
        return with_warning(next(work(self, [source], binary, paragraphs, signals)))

    __call__ = parse

    def parse_many(
        self,
        sources: Iterable[Source],
        *,
        binary: bool = False,
        paragraphs: ParagraphRule | None = None,
        signals: bool = False,
        on_error: OnError | None = None,
    ) -> Iterator[Document]:
        """Build the trees of many texts. It reads a few ahead, to keep every core busy.

        Args:
            sources: Texts, documents, or the `Path` of each file.
            binary, paragraphs, signals: As for `parse`.
            on_error: Is given the error of each bad source in its turn, and the rest go on.

        Returns:
            The parsed documents, lazily and in order.

        Raises:
            InputError: Without `on_error`, at a bad source. It has its number, counted from 1.
        """
        if isinstance(sources, str | Document | os.PathLike):
            raise TypeError(
                "parse_many takes several texts, paths or documents. For one, use parse. For a "
                "folder or a sheet, give it rhetorica.read_many(path)."
            )
        work = partial(parse_quietly, self, binary=binary, paragraphs=paragraphs, signals=signals)
        outcomes = outcomes_of(work, sources)
        return map(with_warning, without_errors(_with_numbers(outcomes), on_error))

    def add_signals(
        self, document: Document | os.PathLike[str], *, replace: bool = False
    ) -> Document:
        """Find the signals of a tree that a document already has, as `rhetorica signals` does.

        Args:
            document: A document with a tree, or the `Path` of its file. The tree stays as it is.
                One that is not in English is returned with no change to its signals.
            replace: Drop the signals and secondary edges that it has. Otherwise they are kept,
                and a word gains no signal of a type that it has already.

        Returns:
            The document with its signals and secondary edges.

        Raises:
            InputError: If the document has no tree, or is too long.
            ModelError: If the parser is a baseline.
        """
        given = opened(document) if isinstance(document, os.PathLike) else document
        return next(signals_quietly(self, [given], replace))

    def segment(self, source: Source, *, paragraphs: ParagraphRule | None = None) -> Document:
        """Cut a text into EDUs.

        Args:
            source: A text, the `Path` of a file, or a document, whose own EDUs are replaced.
            paragraphs: As for `parse`.

        Returns:
            The document with new EDUs, and no tree.

        Raises:
            InputError: If the text has no words, or is too long.
        """
        return with_warning(next(segment_many(self, [source], paragraphs)))

    def read(self, source: Source, *, paragraphs: ParagraphRule | None = None) -> "Reading":
        """Read a text once, in order to ask for several trees, for alternatives or for vectors.

        Args:
            source: A text, the `Path` of a file, or a document. One that has EDUs keeps them.
            paragraphs: As for `parse`.

        Returns:
            A `Reading`, which holds the encoder's vectors for as long as it is kept.

        Raises:
            InputError: If the text has no words, or is too long.
            ModelError: If the parser takes no constraints, as baselines do not.
        """
        reading = self._read(prepared(source, paragraphs))
        with_warning(reading._document)
        return reading

    def __repr__(self) -> str:
        return f"<Parser {self._maker.name!r}>" if self._maker else "<Parser>"

    def _for(self, document: Document) -> "Parser":
        """The parser that does the work on this text, which may have to be loaded."""
        return self

    def _signed(self, document: Document) -> Document:
        return self._maker.signed(document) if self._maker else document

    def _read(self, document: Document) -> "Reading":
        raise NoConstraintsError(
            "this parser takes no constraints and gives no alternatives. Use the default model, "
            "or one that was trained with the default architecture."
        )

    def _finds_signals_in(self, document: Document) -> bool:
        return is_english(document)

    def _parse_with_signals(
        self, documents: Iterable[Document], shape: Shape
    ) -> Iterator[Document]:
        """Each with signals for its new tree, as `shape` leaves it."""
        return self._add_signals(map(shape, self._parse_each(documents)))

    def _add_signals(self, documents: Iterable[Document]) -> Iterator[Document]:
        if not self._helper:
            raise ModelError(NO_SIGNALS)
        return self._helper()._add_signals(documents)

    @abstractmethod
    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        """Each document, signed, with a binary tree, and with EDUs if it had none.

        A document is refused as it is taken in, and the error follows every result before it.
        """

    @abstractmethod
    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]: ...


class ParserOfEdus(Parser):
    """A parser that cannot segment. Its helper is loaded only for a text without EDUs."""

    @abstractmethod
    def _analyse(self, document: Document) -> Document:
        """The document, which has EDUs, with a binary tree or with dependencies."""

    def _parse_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        for document in documents:
            cut = document if document.edus else next(self._segment_each([document]))
            yield self._signed(self._analyse(cut))

    def _segment_each(self, documents: Iterable[Document]) -> Iterator[Document]:
        assert self._helper, "a parser with no helper must be given EDUs"
        return self._helper()._segment_each(documents)


def parse_quietly(
    parser: Parser,
    sources: Iterable[Source],
    binary: bool,
    paragraphs: ParagraphRule | None,
    signals: bool = False,
) -> Iterator[Document]:
    """With no warning for each unfamiliar text, for a caller that sums those up."""

    def shape(parsed: Document) -> Document:
        return parsed if binary or not parsed.tree else replace(parsed, tree=flatten(parsed.tree))

    def without(documents: Iterable[Document]) -> Iterator[Document]:
        return map(shape, parser._parse_each(documents))

    documents = (prepared(source, paragraphs) for source in sources)
    if not signals:
        return without(documents)
    return _by_language(
        parser, documents, partial(parser._parse_with_signals, shape=shape), without
    )


def signals_quietly(
    parser: Parser, documents: Iterable[Document], afresh: bool = False
) -> Iterator[Document]:
    def checked(document: Document) -> Document:
        if not isinstance(document, Document):
            raise NoTextError("signals are added to a Document with a tree. Parse a text first.")
        tree_required(document := with_constituents(document), "adding signals")
        check_parsable(document)
        return with_language(document)

    def added(trees: Iterable[Document]) -> Iterator[Document]:
        return parser._add_signals(map(without_signals, trees) if afresh else trees)

    return _by_language(parser, map(checked, documents), added, iter)


def _by_language(
    parser: Parser, documents: Iterable[Document], with_signals: _Step, without: _Step
) -> Iterator[Document]:
    for is_sought, run in groupby(documents, parser._finds_signals_in):
        if not is_sought:
            warn("signals are found only in English, so texts in other languages get none.")
        yield from (with_signals if is_sought else without)(run)


def complete_quietly(
    parser: Parser,
    sources: Iterable[Source],
    binary: bool,
    paragraphs: ParagraphRule | None,
    signals: bool = False,
) -> Iterator[Document]:
    from rhetorica.editing.draft import Draft
    from rhetorica.editing.filling import filled_by

    for source in (opened(source, paragraphs) for source in sources):
        if not (source.tree or source.dependencies):
            yield from parse_quietly(parser, [source], binary, None, signals)
            continue
        tree_required(source := with_constituents(source), "completing")
        reading, draft = parser._read(prepared(source)), Draft.of(source)
        kept = {name for pin in draft.pins.values() for name in pin.relations} - {SPAN}
        # An annotator's file declares the scheme that they work in, and is filled in within it.
        has_scheme = source.decided is not None and bool(source.relation_types)
        foreign = sorted(kept - {relation for _, relation in reading._labels})
        if foreign and not has_scheme:
            warn(f"the model lacks {some_of(foreign)}, so trees will mix its relations with yours.")
        completed = filled_by(reading.parse, draft, own_relations=has_scheme)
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


def with_warning(document: Document) -> Document:
    if document.caution:
        warn_of_caution(document)
    return document


def segment_many(
    parser: Parser, sources: Iterable[Source], paragraphs: ParagraphRule | None = None
) -> Iterator[Document]:
    return parser._segment_each(replace(prepared(s, paragraphs), edus=()) for s in sources)
