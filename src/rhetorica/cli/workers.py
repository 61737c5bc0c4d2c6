"""Rendering many files on several cores, with messages in the order that one core would give."""

import os
import warnings
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from rhetorica.corpora.corpus import Entry
from rhetorica.errors import InputError, RhetoricaWarning
from rhetorica.tree.document import Document

# Below this many files for each, starting a process costs more than it saves.
_FILES_PER_WORKER = 32
_MOST_WORKERS = 8
_FILES_PER_TASK = 8

Render = Callable[[Document], str]


class Rendered(NamedTuple):
    """A file's documents, as pairs of id and text, and what was said while making them."""

    texts: list[tuple[str, str]]
    warnings: list[str]
    errors: list[InputError]


def worker_count(file_count: int) -> int:
    return min(os.cpu_count() or 1, _MOST_WORKERS, file_count // _FILES_PER_WORKER)


def render_in_parallel(entries: Sequence[Entry], render: Render) -> Iterator[Rendered]:
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(worker_count(len(entries)))
    try:
        yield from pool.map(partial(_render_file, render), entries, chunksize=_FILES_PER_TASK)
    finally:
        pool.shutdown(cancel_futures=True)


def _render_file(render: Render, entry: Entry) -> Rendered:
    texts, errors = [], []
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", RhetoricaWarning)
        for outcome in entry.outcomes():
            try:
                if isinstance(outcome, InputError):
                    raise outcome
                texts.append((outcome.id, render(outcome)))
            except InputError as error:
                errors.append(error)
    return Rendered(texts, [str(warning.message) for warning in caught], errors)
