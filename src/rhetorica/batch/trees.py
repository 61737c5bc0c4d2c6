"""A run's inputs with their trees: those that have none are parsed first."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, groupby, tee

from rhetorica.batch.corpus_run import load_parser, parsable_items
from rhetorica.batch.expectations import Expectations
from rhetorica.batch.inputs import Inputs, Item
from rhetorica.corpora.corpus import warn_of_masked
from rhetorica.errors import InputError, UsageError
from rhetorica.parsers.base import Parser
from rhetorica.parsers.job import Job
from rhetorica.parsers.loading import ParserChoice
from rhetorica.tree.document import Document, filing_of, renamed


class Trees:
    """The model is loaded only if some input needs it.

    With `signals`, it finds those of raw texts and of trees that have none. With `text_signals`,
    it finds only those of raw texts.
    """

    def __init__(
        self,
        inputs: Inputs,
        choice: ParserChoice,
        signals: bool = False,
        text_signals: bool = False,
    ) -> None:
        self.inputs, self._choice = inputs, choice
        too = signals or text_signals
        self._parsing = Job(
            choice, paragraphs=inputs.options.paragraphs, signals="too" if too else None
        )
        self._enriching = Job(choice, signals="added") if signals else None

    def documents(self) -> Iterator[Document]:
        """Named as in a table."""
        return (self.inputs.names.placed(*item) for item in self.of(self.inputs))

    def of(self, inputs: Inputs, items: Iterable[Item] | None = None) -> Iterator[Item]:
        """`items` are those of the inputs, if the caller reads them itself."""
        masked: list[str] = []
        expectations = Expectations()
        for job, run in groupby(items or inputs.items(), self._job_for):
            for item in self._done(job, run, inputs, masked) if job else run:
                expectations.add(item.document)
                yield item
        warn_of_masked(masked)
        expectations.warn_of_unfamiliar()

    def _job_for(self, item: Item) -> Job[ParserChoice] | None:
        if not (item.document.tree or item.document.dependencies):
            return self._parsing
        return None if item.document.signals else self._enriching

    def _done(
        self, job: Job[ParserChoice], items: Iterable[Item], inputs: Inputs, masked: list[str]
    ) -> Iterator[Item]:
        parsable = parsable_items(items, job, inputs, masked)
        if not (first := next(parsable, None)):
            return
        ahead, behind = tee(chain([first], parsable))
        outcomes = job.run(self._parser, (item.document for item in ahead))
        for outcome, item in zip(outcomes, behind, strict=True):
            if isinstance(outcome, InputError):
                inputs.report(outcome)
            else:
                yield Item(item.entry, outcome)

    @cached_property
    def _parser(self) -> Parser:
        return load_parser(self._choice, self.inputs.on_progress)


def as_listed(document: Document) -> Document:
    """One from memory, named as in a table."""
    return renamed(document, filing_of(document).listed_as)


def check_for_files(signals: bool) -> None:
    if signals:
        raise UsageError("`signals` is for files. For documents in memory, use Parser.add_signals.")
