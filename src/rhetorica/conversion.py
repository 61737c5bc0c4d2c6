"""Converting files, on several cores if they are many, with messages in the order of one."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

from rhetorica.corpora.corpus import Entry
from rhetorica.corpora.inventories import Inventory, declaring
from rhetorica.errors import InputError, RhetoricaWarning
from rhetorica.output import render
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document
from rhetorica.tree.relations import RelationMap, relabel, relations_of
from rhetorica.workers import map_in_processes, usable_cores

# Below this many files for each, starting a process costs more than it saves.
_FILES_PER_WORKER = 32
_MOST_WORKERS = 8


class Rendered(NamedTuple):
    """A file's documents, as pairs of id and text, and what was said while making them."""

    texts: list[tuple[str, str]]
    warnings: list[str]
    errors: list[InputError]


def worker_count(file_count: int) -> int:
    return min(usable_cores(), _MOST_WORKERS, file_count // _FILES_PER_WORKER)


@dataclass(frozen=True)
class Conversion:
    format: str
    scheme: Scheme
    binary: bool
    relation_map: RelationMap | None
    inventory: Inventory

    def changed(self, document: Document) -> Document:
        if self.binary and (document.tree or document.dependencies):
            document = document.binarized()
        if self.relation_map:
            self.relation_map.warn_of_unmapped(relations_of(document))
            document = relabel(document, self.relation_map)
        return declaring(document, self.inventory)

    def in_parallel(self, entries: Sequence[Entry]) -> AbstractContextManager[Iterator[Rendered]]:
        return map_in_processes(self.rendered, entries, worker_count(len(entries)))

    def rendered(self, entry: Entry) -> Rendered:
        texts, errors = [], []
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", RhetoricaWarning)
            for outcome in entry.outcomes():
                try:
                    if isinstance(outcome, InputError):
                        raise outcome
                    text = render(self.changed(outcome), self.format, self.scheme)
                    texts.append((outcome.id, text))
                except InputError as error:
                    errors.append(error)
        return Rendered(texts, [str(warning.message) for warning in caught], errors)
