"""Taking a command's documents through a parser to their destination, one after another."""

import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, redirect_stdout
from functools import cached_property
from itertools import groupby

from rhetorica.cli.console import say
from rhetorica.cli.destination import Destination
from rhetorica.cli.inputs import Inputs, Item
from rhetorica.cli.journal import Journal, open_journal
from rhetorica.cli.progress import Report, duration, progress
from rhetorica.corpora.corpus import is_masked, warn_of_masked
from rhetorica.errors import InputError
from rhetorica.parsers.base import Parser, check_parsable
from rhetorica.parsers.branching import SHAPES
from rhetorica.parsers.job import Job, Outcome
from rhetorica.tree.document import Document


class CorpusRun:
    """`ray` is the address of the cluster to parse on, if any."""

    def __init__(self, job: Job, inputs: Inputs, destination: Destination, ray: str | None) -> None:
        self._job = job
        self._inputs = inputs
        self._destination = destination
        self._ray = ray
        self._resources = ExitStack()
        self._bar = ExitStack()
        self._journal: Journal | None = None
        self._masked: list[str] = []
        self._report: Report = lambda text, share: None

    def run(self) -> None:
        destination = self._destination
        with self._resources:
            if self._inputs.may_be_several and (path := destination.journal_path):
                self._journal = self._resources.enter_context(
                    open_journal(path, self._job.identity())
                )
                destination.stage_beside_journal(keep_unchanged=self._journal.had_results)
                if self._journal.had_results:
                    say(f"going on from an earlier run, whose results are in {path}")
            try:
                with destination, self._bar:
                    self._show_bar()
                    self._write_all()
            except KeyboardInterrupt:
                if self._journal and self._journal.has_results():
                    say("stopped. Run the same command to go on.")
                raise
        warn_of_masked(self._masked)

    def _show_bar(self) -> None:
        # A bar would tear the trees that are being drawn beside it.
        if not self._destination.is_screen:
            self._report = self._bar.enter_context(progress())
            self._report("starting", None)

    def _write_all(self) -> None:
        total = self._inputs.expected_documents()
        done, parsed, started = 0, 0, time.monotonic()
        for item, outcome, is_new in self._outcomes():
            with self._inputs.reporting_errors():
                if isinstance(outcome, InputError):
                    raise outcome
                self._destination.write(Item(item.entry, outcome))
            done, parsed = done + 1, parsed + is_new
            if not parsed:
                started = time.monotonic()
            seen = done + self._inputs.failures + len(self._masked)
            if total and parsed:
                left = (time.monotonic() - started) / parsed * max(0, total - seen)
                status = f"document {min(seen, total):,} of {total:,}, about {duration(left)} left"
            else:
                status = f"document {seen:,}"
            self._report(status, min(1, seen / total) if total else None)

    def _outcomes(self) -> Iterator[tuple[Item, Outcome, bool]]:
        """Each item in order, with its outcome, and whether that was worked out in this run."""
        recall = self._journal.recall if self._journal else lambda document: None
        recalled = ((item, recall(item.document)) for item in self._parsable())
        for is_new, stretch in groupby(recalled, lambda pair: pair[1] is None):
            if is_new:
                yield from ((*pair, True) for pair in self._work(item for item, _ in stretch))
            else:
                yield from ((item, result, False) for item, result in stretch if result)

    def _parsable(self) -> Iterator[Item]:
        reads_words = self._job.segment_only or self._job.choice.model not in SHAPES
        for item in self._inputs:
            if reads_words and is_masked(item.document):
                self._masked.append(item.document.genre or item.document.id)
                continue
            try:
                # Before the model is loaded, so that a refusal is quick.
                check_parsable(item.document)
            except InputError as error:
                self._inputs.report(error)
            else:
                yield item

    def _work(self, items: Iterable[Item]) -> Iterator[tuple[Item, Outcome]]:
        waiting: deque[Item] = deque()

        def documents() -> Iterator[Document]:
            for item in items:
                waiting.append(item)
                yield item.document

        if self._ray and self._cluster_is_ready:
            from rhetorica.cluster.parsing import run_on_ray

            outcomes = run_on_ray(self._job, documents())
        else:
            outcomes = self._job.run(self._parser, documents())
        for outcome in outcomes:
            item = waiting.popleft()
            if self._journal and isinstance(outcome, Document):
                self._journal.keep(item.document, outcome)
            yield item, outcome

    @cached_property
    def _parser(self) -> Parser:
        return self._load()

    @cached_property
    def _cluster_is_ready(self) -> bool:
        from rhetorica.cluster.connection import LOCAL, connected

        # Ray prints its news to standard output, where the results may be going.
        self._resources.enter_context(redirect_stdout(sys.stderr))
        self._resources.enter_context(connected(self._ray or LOCAL))
        if self._ray == LOCAL:
            # The workers share this cache, and here the user sees it being filled.
            self._load()
        return True

    def _load(self) -> Parser:
        # A download draws its own bar, which under ours would take a line for every step.
        self._bar.close()
        parser = self._job.choice.load(lambda step: say(f"preparing the model, once: {step}"))
        self._show_bar()
        return parser
