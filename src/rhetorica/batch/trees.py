"""A run's inputs with their trees: those that have none are parsed first."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, groupby, tee

from rhetorica.batch.corpus_run import load_parser, parsable_items
from rhetorica.batch.expectations import Expectations
from rhetorica.batch.inputs import Inputs, Item
from rhetorica.corpora.corpus import warn_of_masked
from rhetorica.errors import InputError
from rhetorica.parsers.base import Parser
from rhetorica.parsers.job import Job
from rhetorica.parsers.loading import ParserChoice
from rhetorica.tree.document import Document, filing_of, renamed


class Trees:
    """The model is loaded only if some input needs it."""

    def __init__(self, inputs: Inputs, choice: ParserChoice) -> None:
        self.inputs = inputs
        self._job = Job(choice, paragraphs=inputs.options.paragraphs)

    def documents(self) -> Iterator[Document]:
        """Named as in a table."""
        return (self.inputs.names.placed(*item) for item in self.of(self.inputs))

    def of(self, inputs: Inputs, items: Iterable[Item] | None = None) -> Iterator[Item]:
        """`items` are those of the inputs, if the caller reads them itself."""
        masked: list[str] = []
        expectations = Expectations()
        for has_tree, run in groupby(items or inputs.items(), _has_tree):
            for item in run if has_tree else self._parsed(run, inputs, masked):
                expectations.add(item.document)
                yield item
        warn_of_masked(masked)
        expectations.warn_of_unfamiliar()

    def _parsed(self, items: Iterable[Item], inputs: Inputs, masked: list[str]) -> Iterator[Item]:
        parsable = parsable_items(items, self._job, inputs, masked)
        if not (first := next(parsable, None)):
            return
        ahead, behind = tee(chain([first], parsable))
        outcomes = self._job.run(self._parser, (item.document for item in ahead))
        for outcome, item in zip(outcomes, behind, strict=True):
            if isinstance(outcome, InputError):
                inputs.report(outcome)
            else:
                yield Item(item.entry, outcome)

    @cached_property
    def _parser(self) -> Parser:
        return load_parser(self._job.choice, self.inputs.on_progress)


def as_listed(document: Document) -> Document:
    """One from memory, named as in a table."""
    return renamed(document, filing_of(document).listed_as)


def _has_tree(item: Item) -> bool:
    return bool(item.document.tree or item.document.dependencies)
