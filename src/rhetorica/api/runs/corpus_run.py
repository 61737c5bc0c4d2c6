"""Taking a run's documents through a parser to their destination, one after another."""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from itertools import chain
from pathlib import Path

from rhetorica._support.progress import OnProgress, Pause, Progress, duration
from rhetorica.api.runs.destination import Destination
from rhetorica.api.runs.expectations import Expectations
from rhetorica.api.runs.inputs import Inputs, Item
from rhetorica.api.runs.journal import Journal, open_journal
from rhetorica.api.runs.reports import WriteReport
from rhetorica.errors import InputError, warn
from rhetorica.files.corpora.corpus import is_masked, warn_of_masked
from rhetorica.models.loading import ParserChoice, preparing
from rhetorica.parsing.parser import Parser
from rhetorica.parsing.task import Outcome, Task
from rhetorica.tree.document import Document, unsegmented

_KEPT_IN_MEMORY = 2_000_000  # Characters.

Recalled = tuple[Item, Document | None]
"""An input, and its result if that needs no work, as when an earlier run has kept it."""


class CorpusRun:
    """`ray` is the address of the cluster to parse on, if any."""

    def __init__(
        self,
        choice: ParserChoice,
        task: Task,
        inputs: Inputs,
        destination: Destination,
        ray: str | None = None,
    ) -> None:
        self._choice, self._task = choice, task
        self._inputs = inputs
        self._destination = destination
        self._ray = ray
        self._resources = ExitStack()
        self._journal: Journal | None = None
        self._prepared: set[ParserChoice] = set()
        self._masked: list[str] = []
        self._expectations = Expectations()
        self._report = inputs.on_progress

    def run(self) -> WriteReport:
        with self._resources:
            if self._inputs.may_be_several and (path := self._destination.journal_path):
                self._journal = self._resources.enter_context(self._keeping_results(path))
            with self._destination:
                self._report(Progress("starting"))
                self._write_all()
        self._report(Pause("done", 1))
        warn_of_masked(self._masked)
        self._expectations.warn_of_unfamiliar()
        self._expectations.tell_expected_score(self._report)
        return self._destination.report()

    @contextmanager
    def _keeping_results(self, path: Path) -> Iterator[Journal]:
        with open_journal(path, repr((self._choice.identity(), self._task))) as journal:
            if journal.had_results:
                self._inputs.tell(f"going on from an earlier run, whose results are in {path}")
                # Where the output goes among the inputs, that run has added to them.
                self._inputs.leave_out(journal.is_output)
            self._destination.use_journal(journal)
            try:
                yield journal
            except (KeyboardInterrupt, SystemExit):
                if journal.count_results():
                    self._inputs.tell("stopped. Run the same command to go on.")
                raise
            # A mistyped path or field must not cost the earlier run's work.
            if self._inputs.failures and journal.unused_results > 0:
                journal.outlives_run = True
                self._inputs.tell(f"{path} is kept, since some of its results were not used.")

    def _write_all(self) -> None:
        total = self._inputs.expected_documents()
        done, parsed, started = 0, 0, time.monotonic()
        for item, outcome, is_new in self._outcomes():
            with self._inputs.reporting_errors():
                if isinstance(outcome, InputError):
                    raise outcome
                self._destination.write(Item(item.entry, outcome))
                self._expectations.add(outcome)
            done, parsed = done + 1, parsed + is_new
            if not parsed:
                started = time.monotonic()
            seen = done + self._inputs.failures + len(self._masked)
            if total and parsed:
                left = (time.monotonic() - started) / parsed * max(0, total - seen)
                status = f"document {min(seen, total):,} of {total:,}, about {duration(left)} left"
            else:
                status = f"document {seen:,}"
            self._report(Progress(status, min(1, seen / total) if total else None))

    def _outcomes(self) -> Iterator[tuple[Item, Outcome, bool]]:
        """Each item in order, with its outcome, and whether that was worked out in this run."""
        masked = None if self._destination.format.keeps_masked else self._masked
        read = self._inputs.items(quietly=True)
        items = parsable_items(read, self._choice, self._task, self._inputs, masked)
        recalled = ((item, self._without_work(item.document)) for item in items)
        for item, kept in recalled:
            if kept:
                yield item, kept, False
            else:
                yield from self._work(chain([(item, None)], recalled))

    def _without_work(self, document: Document) -> Document | None:
        if _cannot_read(self._choice, self._task, document):
            warn("documents with text masked by underscores are passed on with no EDUs marked.")
            # Its own EDUs would pass for the model's.
            return unsegmented(document)
        return self._journal.recall(document) if self._journal else None

    def _work(self, recalled: Iterable[Recalled]) -> Iterator[tuple[Item, Outcome, bool]]:
        """Go on past kept results, which wait their turn, since Ray's workers are slow to start."""
        waiting: deque[Recalled] = deque()

        def documents() -> Iterator[Document]:
            kept_characters = 0
            for item, kept in recalled:
                waiting.append((item, kept))
                if not kept:
                    yield item.document
                elif (kept_characters := kept_characters + len(kept.text)) > _KEPT_IN_MEMORY:
                    return

        def kept_in_front() -> Iterator[tuple[Item, Outcome, bool]]:
            while waiting and (kept := waiting[0][1]):
                yield waiting.popleft()[0], kept, False

        if self._ray and self._cluster_is_ready:
            from rhetorica.api.runs.on_ray import run_on_ray

            outcomes = run_on_ray(self._choice, self._task, map(self._prepared_for, documents()))
        else:
            outcomes = self._task.run(self._parser, documents())
        for outcome in outcomes:
            yield from kept_in_front()
            item, _ = waiting.popleft()
            if self._journal and isinstance(outcome, Document):
                self._journal.keep(item.document, outcome)
            yield item, outcome, True
        yield from kept_in_front()

    @cached_property
    def _parser(self) -> Parser:
        parser = load_parser(self._choice, self._report)
        self._report(Progress("starting"))
        return parser

    @cached_property
    def _cluster_is_ready(self) -> bool:
        from rhetorica._support.cluster.connection import LOCAL, connected

        self._resources.enter_context(connected(self._ray or LOCAL))
        return True

    def _prepared_for(self, document: Document) -> Document:
        """Local workers share this cache, and here the user sees it being filled."""
        from rhetorica._support.cluster.connection import LOCAL

        model = self._ray == LOCAL and self._choice.for_texts([document])
        if model and model not in self._prepared:
            self._prepared.add(model)
            load_parser(model, self._report)
        return document


def load_parser(choice: ParserChoice, report: OnProgress) -> Parser:
    report(Pause("loading the model"))
    return choice.load(preparing(report))


def _cannot_read(choice: ParserChoice, task: Task, document: Document) -> bool:
    return (task.segment_only or choice.reads_words) and is_masked(document)


def parsable_items(
    items: Iterable[Item],
    choice: ParserChoice,
    task: Task,
    inputs: Inputs,
    masked: list[str] | None,
) -> Iterator[Item]:
    """The others are reported to `inputs`. With a list for them, masked ones are only noted."""
    for item in items:
        if masked is not None and _cannot_read(choice, task, item.document):
            masked.append(item.document.genre or item.document.id)
            continue
        try:
            # Before the model is loaded, so that a refusal is quick.
            choice.check(item.document)
        except InputError as error:
            inputs.report(error)
        else:
            yield item
