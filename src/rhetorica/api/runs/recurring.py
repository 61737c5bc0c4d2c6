"""A run's documents without the matter that recurs across them, for every command that counts."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from rhetorica._support.progress import Progress
from rhetorica.analysis.recurring.screening import Recurring, Screened, warn_of
from rhetorica.api.runs.inputs import Inputs, Item
from rhetorica.errors import InputError, ModelError, UsageError, warn
from rhetorica.files.corpora.corpus import Entry
from rhetorica.models.loading import ParserChoice
from rhetorica.models.storage.folder import name_of, shipped_models
from rhetorica.parsing.parser import Parser
from rhetorica.parsing.task import Task
from rhetorica.tree.blanking import blanked
from rhetorica.tree.document import Document, Offsets, renamed, unanalysed, unsegmented
from rhetorica.tree.estimates import valid_estimate
from rhetorica.tree.pins import is_persons

Redo = Callable[[Document, list[Offsets]], Document | None]


class Screening:
    """It does nothing to texts that stay `whole`. At the end, it warns of what is `recurring`."""

    def __init__(self, whole: bool) -> None:
        self._whole = whole
        self.recurring: list[Recurring] = []

    def documents(
        self, documents: Iterable[Document], redo: Redo | None = None
    ) -> Iterator[Document]:
        documents = _with_like_leaves(documents)
        if self._whole:
            yield from documents
            return
        screened = Screened(documents)
        for document, shorter, stretches in screened.with_originals():
            yield (redo and shorter is not document and redo(document, stretches)) or shorter
        self.recurring = screened.recurring
        warn_of(self.recurring)

    def items(
        self, inputs: Inputs, items: Iterable[Item], redo: Redo | None = None
    ) -> Iterator[Item]:
        waiting = deque[tuple[Entry, str]]()

        def as_in_a_table() -> Iterator[Document]:
            for item in items:
                waiting.append((item.entry, item.document.id))
                yield inputs.names.placed(*item)

        for document in self.documents(as_in_a_table(), redo):
            entry, id = waiting.popleft()
            yield Item(entry, renamed(document, id))


def _with_like_leaves(documents: Iterable[Document]) -> Iterator[Document]:
    names: dict[str, str] = {}
    for document in documents:
        names.setdefault(document.leaves, document.id)
        if len(names) > 1:
            raise InputError(
                f"some trees have sentences as their leaves, such as {names['sentences']}, and "
                f"other documents do not, such as {names['edus']}. They cannot be counted "
                "together. Give only one kind, or parse all with the same `--leaves`."
            )
        yield document


class ParsingAgain:
    """Gives a stored parse the tree that its text would have got without some stretches.

    What a parser made of the rest depended on them, and a tree that is merely cut loses its
    expected counts. So this is worth the time, wherever the very same model can be had.
    """

    def __init__(
        self, inputs: Inputs, choice: ParserChoice, load: Callable[[ParserChoice], Parser]
    ) -> None:
        self._inputs, self._choice, self._load = inputs, choice, load
        self._parser_of = cache(self._find_parser)
        self._done = 0

    def __call__(self, document: Document, stretches: list[Offsets]) -> Document | None:
        if not (document.model and valid_estimate(document)) or is_persons(document):
            return None
        if not (parser := self._parser_of(document.model, document.model_version)):
            return None
        # EDUs that were given to the parser have no confidence.
        is_segmented = any(edu.confidence is not None for edu in document.edus)
        source = unsegmented(document) if is_segmented else unanalysed(document)
        self._done += 1
        self._inputs.on_progress(Progress(f"parsing document {self._done:,} again"))
        task = Task(signals="too" if document.signals else None, leaves=document.leaves)
        return task.result(parser, blanked(source, stretches))

    def _find_parser(self, name: str, version: str | None) -> Parser | None:
        try:
            if choice := self._choice_of(name, version):
                parser = self._load(choice)
                self._inputs.tell(f"texts with matter that recurs are parsed again by {name}.")
                return parser
            cause = f"the version of {name} that made them is not at hand"
        except (ModelError, UsageError):
            cause = f"{name}, which made them, cannot be loaded"
        warn(
            f"matter that recurs is only cut out of the stored trees, since {cause}. For the "
            "result that the texts themselves give, parse them again, or give them instead."
        )
        return None

    def _choice_of(self, name: str, version: str | None) -> ParserChoice | None:
        """It loads nothing, since that may take a download."""
        model, choice = name.partition(" (")[0], self._choice
        if not ((folder := choice.model_folder()) and name_of(folder) == model):
            if model not in shipped_models():
                return None
            choice = choice.shipped(model)
        choice = choice.with_each_inventory().get(name, choice)
        return choice if choice.open().maker == (name, version) else None
