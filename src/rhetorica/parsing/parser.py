"""The interface that every parser has."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING, TypeVar, overload

from rhetorica.errors import InputError, ModelError, OnError, without_errors
from rhetorica.parsing.makers import Maker
from rhetorica.parsing.pairs import Pair, Relation, Text, pair_document, pair_documents
from rhetorica.parsing.sources import Source, opened, prepared
from rhetorica.parsing.task import Outcome, Task
from rhetorica.parsing.trust.cautions import warn_of_caution
from rhetorica.tree.binary import Label
from rhetorica.tree.document import Document, Leaves, unsegmented
from rhetorica.tree.languages import is_english
from rhetorica.tree.sentence_trees import folded
from rhetorica.tree.text import ParagraphRule

if TYPE_CHECKING:
    from rhetorica.parsing.reading import Reading

Answer = TypeVar("Answer")
Ask = Callable[["Reading"], Answer]
Shape = Callable[[Document], Document]
Helper = Callable[[], "Parser"]
"""Loads the parser that finds the EDUs or signals which another cannot."""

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
        leaves: Leaves = "edus",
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
            leaves: With "sentences", the tree relates whole sentences, and the document's `edus`
                are those.

        Returns:
            The document with its EDUs and tree.

        Raises:
            InputError: If the text has no words, is too long, or is the name of a file.
            ModelError: If the model for its language cannot be had, or the parser is a baseline
                and is to `complete` a tree or find `signals`.
        """
        task = Task(False, binary, paragraphs, complete, "too" if signals else None, leaves)
        return with_warning(task.result(self, source))

    __call__ = parse

    def parse_many(
        self,
        sources: Iterable[Source],
        *,
        binary: bool = False,
        paragraphs: ParagraphRule | None = None,
        signals: bool = False,
        leaves: Leaves = "edus",
        on_error: OnError | None = None,
    ) -> Iterator[Document]:
        """Build the trees of many texts. It reads a few ahead, to keep every core busy.

        Args:
            sources: Texts, documents, or the `Path` of each file.
            binary, paragraphs, signals, leaves: As for `parse`.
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
        task = Task(
            binary=binary, paragraphs=paragraphs, signals="too" if signals else None, leaves=leaves
        )
        return map(with_warning, without_errors(_with_numbers(task.run(self, sources)), on_error))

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
        return Task(signals="replaced" if replace else "added").result(self, given)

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
        return with_warning(Task(segment_only=True, paragraphs=paragraphs).result(self, source))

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
        reading = self._read_leaves(prepared(source, paragraphs))
        with_warning(reading._document)
        return reading

    @overload
    def relate(self, first: Text, second: Text) -> list[Relation]: ...  # type: ignore[overload-overlap]
    @overload
    def relate(self, first: Iterable[Text], second: Iterable[Text]) -> list[list[Relation]]: ...
    @overload
    def relate(self, first: Iterable[Pair]) -> list[list[Relation]]: ...
    def relate(
        self, first: Text | Iterable[Text | Pair], second: Text | Iterable[Text] | None = None
    ) -> list[Relation] | list[list[Relation]]:
        """Say how two texts are related, given that they are, and that `second` follows `first`.

        Args:
            first: A text, or one of a document's `sentences` or `edus`. For many pairs at once, it
                is a list of pairs, or of their first texts.
            second: The text after it, or a list of the pairs' second texts.

        Returns:
            All of the model's relations, the likeliest first. Each has its `relation`, its
            `nuclearity` and its `probability`. For many pairs, it is such a list for each.

        Raises:
            InputError: If a text has no words, or two lists differ in length.
            ModelError: If the parser gives no alternatives, as baselines do not.
        """
        is_one = isinstance(first, Text) and isinstance(second, Text)
        pairs = [pair_document(first, second)] if is_one else list(pair_documents(first, second))
        found = list(self._ask_each(pairs, lambda each: (each._document, each._between_the_pair())))
        for document in {document.caution: document for document, _ in found}.values():
            with_warning(document)
        return found[0][1] if is_one else [relations for _, relations in found]

    def __repr__(self) -> str:
        return f"<Parser {self._maker.name!r}>" if self._maker else "<Parser>"

    def _for(self, document: Document) -> "Parser":
        """The parser that does the work on this text, which may have to be loaded."""
        return self

    def _signed(self, document: Document) -> Document:
        return self._maker.signed(document) if self._maker else document

    def _read(self, document: Document) -> "Reading":
        raise NoConstraintsError(
            "this parser takes no constraints, gives no alternatives and relates no pairs. Use the "
            "default model, or one that was trained with the default architecture."
        )

    def _read_leaves(self, document: Document) -> "Reading":
        """A reading whose units are the document's leaves, of whichever kind."""
        if document.leaves == "edus" or not document.edus:
            return self._read(replace(document, leaves="edus"))
        return self._read_below(document)._over(document.edus)

    def _read_below(self, document: Document) -> "Reading":
        """A reading of the EDUs inside a document's sentence leaves."""
        starts = tuple(sentence.start for sentence in document.edus)
        return self._read(replace(unsegmented(document), sentence_starts=starts))

    def _ask_each(self, documents: Iterable[Document], ask: Ask[Answer]) -> Iterator[Answer]:
        """An answer from a reading of each, which need serve for only one decoding."""
        return (ask(self._read(document)) for document in documents)

    def _parse_sentences(self, documents: Iterable[Document]) -> Iterator[Document]:
        """As `_parse_each`. A parser that takes no constraints has its trees folded."""
        return map(folded, self._parse_each(documents))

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


def _with_numbers(outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
    for number, outcome in enumerate(outcomes, 1):
        yield outcome.at(f"item {number}") if isinstance(outcome, InputError) else outcome


def with_warning(document: Document) -> Document:
    if document.caution:
        warn_of_caution(document)
    return document
