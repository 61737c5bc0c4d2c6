"""A run's inputs with their trees: those that have none are parsed first."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, groupby, tee

from rhetorica.api.runs.call import Call
from rhetorica.api.runs.corpus_run import load_parser, parsable_items
from rhetorica.api.runs.expectations import Expectations
from rhetorica.api.runs.inputs import Inputs, Item, Paths
from rhetorica.api.runs.recurring import ParsingAgain, Screening
from rhetorica.errors import InputError, UsageError
from rhetorica.files.corpora.corpus import is_masked, warn_of_masked
from rhetorica.models.loading import ParserChoice
from rhetorica.models.routing import model_for, reason_for_multilingual
from rhetorica.models.storage.folder import MULTILINGUAL_MODEL
from rhetorica.parsing.languages import with_language
from rhetorica.parsing.task import Task
from rhetorica.tree.document import Document, Leaves, filing_of, renamed
from rhetorica.tree.pins import is_undecided


class Trees:
    """The model is loaded only if some input needs it.

    With `signals`, it finds those of raw texts and of trees that have none. With `text_signals`,
    it finds only those of raw texts. With `one_model`, all raw texts get the same model. The
    `leaves` are those of the raw texts' trees.
    """

    def __init__(
        self,
        paths: Paths,
        call: Call,
        choice: ParserChoice,
        signals: bool = False,
        text_signals: bool = False,
        one_model: bool = False,
        leaves: Leaves = "edus",
    ) -> None:
        # A model that the user names gets the sources, whatever another has made of them.
        call = call.reading(standing="all" if choice.model is None else "persons")
        self.inputs = Inputs(paths, call, choice.files())
        self.signals, self._choice, self._one_model = signals, choice, one_model
        self._load = cache(partial(load_parser, report=self.inputs.on_progress))
        too = signals or text_signals
        task = Task(paragraphs=call.options.paragraphs, signals="too" if too else None)
        self._parsing, self._completing = replace(task, leaves=leaves), replace(task, complete=True)
        self._enriching = Task(signals="added") if signals else None

    def documents(self, items: Iterable[Item] | None = None) -> Iterator[Document]:
        """Named as in a table."""
        return (self.inputs.names.placed(*item) for item in self.of(self.inputs, items))

    def to_be_measured(
        self, screening: Screening, items: Iterable[Item] | None = None
    ) -> Iterator[Document]:
        """Without what recurs, and alike whether they were parsed earlier or are parsed now."""
        redo = ParsingAgain(self.inputs, self._choice, self._load)
        return self.documents(screening.items(self.inputs, items or self.inputs.items(), redo))

    def of(self, inputs: Inputs, items: Iterable[Item] | None = None) -> Iterator[Item]:
        """`items` are those of the inputs, if the caller reads them itself."""
        masked: list[str] = []
        expectations = Expectations()
        items = (Item(entry, with_language(each)) for entry, each in items or inputs.items())
        if self._one_model and self._choice.is_routed:
            # Held in memory, since standard input can be read only once.
            items = list(items)
            self._choose_for_all([item.document for item in items])
        for task, run in groupby(items, self._task_for):
            for item in self._done(task, run, inputs, masked) if task else run:
                expectations.add(item.document)
                yield item
        warn_of_masked(masked)
        expectations.warn_of_unfamiliar()

    def _choose_for_all(self, documents: list[Document]) -> None:
        to_parse = [each for each in documents if _needs_parser(each)]
        foreign = (each for each in to_parse if model_for([each]) == MULTILINGUAL_MODEL)
        parsed = (each for each in documents if each.model == MULTILINGUAL_MODEL)
        if text := next(foreign, None):
            reason = reason_for_multilingual(text)
        elif to_parse and (tree := next(parsed, None)):
            reason = f"{tree.id} was parsed by it"
        else:
            return
        self.inputs.tell(f"all texts get the model {MULTILINGUAL_MODEL}, since {reason}.")
        self._choice = self._choice.shipped(MULTILINGUAL_MODEL)

    def _task_for(self, item: Item) -> Task | None:
        if _needs_parser(document := item.document):
            return self._completing if document.tree else self._parsing
        return None if document.signals or is_masked(document) else self._enriching

    def _done(
        self, task: Task, items: Iterable[Item], inputs: Inputs, masked: list[str]
    ) -> Iterator[Item]:
        parsable = parsable_items(items, self._choice, task, inputs, masked)
        if not (first := next(parsable, None)):
            return
        ahead, behind = tee(chain([first], parsable))
        outcomes = task.run(self._load(self._choice), (item.document for item in ahead))
        for outcome, item in zip(outcomes, behind, strict=True):
            if isinstance(outcome, InputError):
                inputs.report(outcome)
            else:
                yield Item(item.entry, outcome)


def _needs_parser(document: Document) -> bool:
    """A raw text does, and so does a tree that an annotator has left unfinished."""
    if not (tree := document.tree):
        return not document.dependencies
    if document.decided is None or is_masked(document):
        return False
    return tree.is_forest or any(map(is_undecided, tree.walk()))


def from_memory(documents: Iterable[Document], signals: bool) -> Iterator[Document]:
    """Named as in a table. No model is run on them."""
    if signals:
        raise UsageError("`signals` is for files. For documents in memory, use Parser.add_signals.")
    return (renamed(document, filing_of(document).listed_as) for document in documents)
