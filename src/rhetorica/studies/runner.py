"""The one study runner. It saves each document's result, so a rerun does only what is missing."""

import hashlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec

from rhetorica._support.disk import write_atomically
from rhetorica._support.keys import Keyed, key_of, without_defaults
from rhetorica._support.paths import slug
from rhetorica.errors import InputError, first_line
from rhetorica.migrations import RESULTS_FORMAT
from rhetorica.migrations.study_results import EarlierStudy
from rhetorica.tree.document import Document

_WHOLE = "all"

Result = TypeVar("Result")
Tell = Callable[[str, float | None], object]
"""Takes a line of text, and the share of the current job that is done if that is known."""


@dataclass(frozen=True)
class Job(Generic[Result]):
    """`settings` and the documents decide the results."""

    name: str
    settings: dict[str, Any]
    documents: Sequence[Document]
    work: Callable[[Document], Result]
    result_type: type[Result]


@dataclass(frozen=True)
class Task(Generic[Result]):
    """A job with one result, which `settings` alone decide."""

    name: str
    settings: dict[str, Any]
    work: Callable[[], Result]
    result_type: type[Result]


class _Saved(msgspec.Struct):
    """The results of the job's first documents, each beside its document's name."""

    format_version: int
    job: str
    settings: object
    data: str
    results: list[tuple[str, msgspec.Raw]]


class _File(NamedTuple):
    """`names` are those of all the results that it will hold.

    Until it is written, they are read from `source`, which may be an earlier release's file.
    """

    path: Path
    source: Path
    heading: _Saved
    names: list[str]


class Runner:
    def __init__(self, folder: Path, progress: Tell) -> None:
        self.folder = folder
        self.progress = progress

    def run(self, job: Job[Result]) -> list[Result]:
        file = self._file(job)
        results = _read(file, job.result_type)
        for document in job.documents[len(results) :]:
            done, total = len(results), len(job.documents)
            self.progress(f"{job.name}: document {done + 1:,} of {total:,}", done / total)
            results.append(job.work(document))
            _write(file, results)
        return results

    def once(self, task: Task[Result], again: bool = False) -> Result:
        file = self._file(task)
        if again or not (results := _read(file, task.result_type)):
            _write(file, results := [task.work()])
        return results[0]

    def is_done(self, job: Job[Any] | Task[Any]) -> bool:
        file = self._file(job)
        return len(_read(file, job.result_type)) == len(file.names)

    def model_folder(self, model: Keyed) -> Path:
        folder = self.folder / "models" / model.key
        return folder if folder.exists() else self._earlier.model(model) or folder

    @cached_property
    def _earlier(self) -> EarlierStudy:
        return EarlierStudy(self.folder)

    def _file(self, job: Job[Any] | Task[Any]) -> _File:
        documents = job.documents if isinstance(job, Job) else None
        data = "" if documents is None else fingerprint(documents)
        # Found by its key alone, so that renaming a model costs nothing.
        ending = f"-{key_of([job.settings, data])}.json"
        path = min(
            self.folder.glob(f"[!.]*{ending}"), default=self.folder / (slug(job.name) + ending)
        )
        source = path if path.exists() else self._earlier.results(job.settings, data) or path
        heading = _Saved(RESULTS_FORMAT.version, job.name, without_defaults(job.settings), data, [])
        names = [_WHOLE] if documents is None else [document.id for document in documents]
        return _File(path, source, heading, names)


def fingerprint(documents: Iterable[Document]) -> str:
    content = hashlib.sha256()
    for d in documents:
        nodes = [(n.first, n.last, n.role, n.relation) for n in d.tree.walk()] if d.tree else []
        edus = [(edu.start, edu.end) for edu in d.edus]
        layout = d.paragraph_starts, d.sentence_starts, d.tokens, d.syntax
        content.update(msgspec.json.encode([d.id, d.text, edus, nodes, layout]))
    return content.hexdigest()[:16]


def _read(file: _File, result_type: type[Result]) -> list[Result]:
    if not (path := file.source).exists():
        return []
    try:
        saved = RESULTS_FORMAT.decode(path.read_bytes(), _Saved, path)
        results = [msgspec.json.decode(raw, type=result_type) for _, raw in saved.results]
    except (OSError, msgspec.DecodeError) as error:
        raise InputError(
            f"{path} is damaged ({first_line(error)}). Delete it, and its job runs again."
        ) from error
    if [name for name, _ in saved.results] != file.names[: len(results)]:
        raise InputError(f"{path} has lost some documents. Delete it, and its job runs again.")
    return results


def _write(file: _File, results: Sequence[object]) -> None:
    heading = msgspec.json.encode(file.heading)
    # A line for each document keeps the file small, and its changes readable.
    lines = map(msgspec.json.encode, zip(file.names, results, strict=False))
    write_atomically(
        file.path, heading.removesuffix(b"]}") + b"\n" + b",\n".join(lines) + b"\n]}\n"
    )
