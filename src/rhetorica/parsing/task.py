"""What is done with each document, whichever parser does it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING, Literal

from rhetorica.errors import InputError, UsageError, check_choice, some_of, warn
from rhetorica.parsing.languages import with_language
from rhetorica.parsing.sentence_signals import with_sentence_signals
from rhetorica.parsing.sources import NoTextError, Source, check_parsable, opened, prepared
from rhetorica.tree.binary import flatten
from rhetorica.tree.document import Document, Leaves, tree_required, unsegmented, with_constituents
from rhetorica.tree.node import SPAN
from rhetorica.tree.sentences import with_sentences
from rhetorica.tree.signals import without_signals
from rhetorica.tree.text import ParagraphRule

if TYPE_CHECKING:
    from rhetorica.parsing.parser import Parser

Outcome = Document | InputError


@dataclass(frozen=True)
class Task:
    """It warns of no unfamiliar text, since its caller may sum those up.

    `signals` are found "too" as it parses, or only "added" to given trees or "replaced".
    """

    segment_only: bool = False
    binary: bool = False
    paragraphs: ParagraphRule | None = None
    complete: bool = False
    signals: Literal["too", "added", "replaced"] | None = None
    leaves: Leaves = "edus"

    def __post_init__(self) -> None:
        check_choice("kind of leaves", self.leaves, Leaves)
        if self.leaves == "sentences" and self.complete:
            raise UsageError(
                "completing a tree keeps its leaves. Complete it first, and then fold it with "
                "`rhetorica convert --leaves sentences`."
            )

    def results(self, parser: "Parser", sources: Iterable[Source]) -> Iterator[Document]:
        """In order, until a source is refused."""
        if self.signals in ("added", "replaced"):
            return self._by_language(parser, map(_with_tree, sources))
        return map(with_sentences, self._made_anew(parser, sources))

    def _made_anew(self, parser: "Parser", sources: Iterable[Source]) -> Iterator[Document]:
        if self.complete:
            return (self._completed(parser, opened(each, self.paragraphs)) for each in sources)
        documents = (prepared(source, self.paragraphs) for source in sources)
        if self.segment_only:
            return parser._segment_each(map(unsegmented, documents))
        documents = (unsegmented(d) if d.leaves == "sentences" else d for d in documents)
        if self.leaves == "sentences":
            parsed = map(self._shaped, parser._parse_sentences(documents))
            return Task(signals="added").results(parser, parsed) if self.signals else parsed
        if self.signals:
            return self._by_language(parser, documents)
        return map(self._shaped, parser._parse_each(documents))

    def result(self, parser: "Parser", source: Source) -> Document:
        return next(self.results(parser, [source]))

    def run(self, parser: "Parser", sources: Iterable[Source]) -> Iterator[Outcome]:
        """For each source in order, its result or the error that refused it."""
        unanswered = 0

        def counted() -> Iterator[Source]:
            nonlocal unanswered
            for source in sources:
                unanswered += 1
                yield source

        remaining = counted()
        while True:
            try:
                for result in self.results(parser, remaining):
                    unanswered -= 1
                    yield result
                return
            except InputError as error:
                # With no source waiting, the fault is not a source's.
                if unanswered != 1:
                    raise
                unanswered = 0
                yield error

    def _shaped(self, parsed: Document) -> Document:
        tree = parsed.tree
        return parsed if self.binary or not tree else replace(parsed, tree=flatten(tree))

    def _by_language(self, parser: "Parser", documents: Iterable[Document]) -> Iterator[Document]:
        for is_sought, run in groupby(documents, parser._finds_signals_in):
            yield from (self._with_signals if is_sought else self._without_signals)(parser, run)

    def _with_signals(self, parser: "Parser", run: Iterator[Document]) -> Iterator[Document]:
        if self.signals == "too":
            return parser._parse_with_signals(run, self._shaped)
        return _signalled(parser, map(without_signals, run) if self.signals == "replaced" else run)

    def _without_signals(self, parser: "Parser", run: Iterator[Document]) -> Iterator[Document]:
        warn("signals are found only in English, so texts in other languages get none.")
        return map(self._shaped, parser._parse_each(run)) if self.signals == "too" else run

    def _completed(self, parser: "Parser", source: Document) -> Document:
        from rhetorica.editing.draft import Draft
        from rhetorica.editing.filling import filled_by

        if not (source.tree or source.dependencies):
            return replace(self, complete=False, paragraphs=None).result(parser, source)
        tree_required(source := with_constituents(source), "completing")
        reading, draft = parser._read_leaves(prepared(source)), Draft.of(source)
        kept = {name for pin in draft.pins.values() for name in pin.relations} - {SPAN}
        # An annotator's file declares the scheme that they work in, and is filled in within it.
        has_scheme = source.decided is not None and bool(source.relation_types)
        foreign = sorted(kept - {relation for _, relation in reading._labels})
        if foreign and not has_scheme:
            warn(f"the model lacks {some_of(foreign)}, so trees will mix its relations with yours.")
        completed = filled_by(reading.parse, draft, own_relations=has_scheme)
        completed = completed.binarized() if self.binary else completed
        return Task(signals="added").result(parser, completed) if self.signals else completed


def _signalled(parser: "Parser", documents: Iterable[Document]) -> Iterator[Document]:
    for leaves, run in groupby(documents, lambda document: document.leaves):
        if leaves == "edus":
            yield from parser._add_signals(run)
        else:
            yield from (with_sentence_signals(parser, document) for document in run)


def _with_tree(source: Source) -> Document:
    if not isinstance(source, Document):
        raise NoTextError("signals are added to a Document with a tree. Parse a text first.")
    tree_required(document := with_constituents(source), "adding signals")
    check_parsable(document)
    return with_language(document)
