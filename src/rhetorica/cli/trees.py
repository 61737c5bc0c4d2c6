"""A command's inputs with their trees: those that have none are parsed first."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, groupby

from rhetorica.cli.corpus_run import parsable_items, say_preparing
from rhetorica.cli.expectations import Expectations
from rhetorica.cli.inputs import Inputs, Item
from rhetorica.cli.progress import occasional_lines
from rhetorica.corpora.corpus import warn_of_masked
from rhetorica.errors import InputError
from rhetorica.parsers.base import Parser
from rhetorica.parsers.job import Job
from rhetorica.parsers.loading import ParserChoice
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule


class Trees:
    """The model is loaded only if some input needs it."""

    def __init__(self, choice: ParserChoice, paragraphs: ParagraphRule | None) -> None:
        self._job = Job(choice, paragraphs=paragraphs)

    def of(self, inputs: Inputs) -> Iterator[Item]:
        report, number = occasional_lines(), 0
        masked: list[str] = []
        expectations = Expectations()
        for has_tree, items in groupby(inputs, _has_tree):
            for item in items if has_tree else self._parsed(items, inputs, masked):
                number += 1
                report(f"document {number:,}", None)
                expectations.add(item.document)
                yield item
        warn_of_masked(masked)
        expectations.warn_of_unfamiliar()

    def _parsed(self, items: Iterable[Item], inputs: Inputs, masked: list[str]) -> Iterator[Item]:
        waiting: deque[Item] = deque()
        parsable = parsable_items(items, self._job, inputs, masked)

        def documents(first: Item) -> Iterator[Document]:
            for item in chain([first], parsable):
                waiting.append(item)
                yield item.document

        if not (first := next(parsable, None)):
            return
        for outcome in self._job.run(self._parser, documents(first)):
            item = waiting.popleft()
            if isinstance(outcome, InputError):
                inputs.report(outcome)
            else:
                yield replace(item, document=outcome)

    @cached_property
    def _parser(self) -> Parser:
        return self._job.choice.load(say_preparing)


def _has_tree(item: Item) -> bool:
    return bool(item.document.tree or item.document.dependencies)
