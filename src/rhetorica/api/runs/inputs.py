"""A run's inputs as one stream of documents, in which a bad file does not stop the rest."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from rhetorica._support.disk import refuse_read_only
from rhetorica._support.paths import InputGuard, StrPath, given_path, shown
from rhetorica._support.progress import Progress, unwatched
from rhetorica.api.runs.call import Call
from rhetorica.api.runs.streams import StandardInput
from rhetorica.errors import InputError, UsageError, counted, warn, without_errors
from rhetorica.files import zips
from rhetorica.files.corpora.corpus import Corpus, Entry, Unused, give_account
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.names import DocumentNames, with_folders
from rhetorica.files.corpora.reading import open_undescribed, with_fields
from rhetorica.files.omissions import with_omissions_summed
from rhetorica.files.registry import format_named, format_of
from rhetorica.files.source import text_fields
from rhetorica.tree.document import Document

Input = StrPath | StandardInput
Paths = Input | Iterable[Input]
Sources = Paths | Document | Iterable[Document]

_ONE_INPUT = str, os.PathLike, StandardInput
_LONGEST_FILE_NAME = 255
# A mistyped field fails every record, and a corpus may have millions.
_MOST_ERRORS_KEPT = 10_000


class Item(NamedTuple):
    entry: Entry
    document: Document


class BadInputsError(InputError):
    """Sums up errors that have each been reported already."""


class Inputs:
    """`also_read` are the run's other files, such as a relation map or a model's."""

    def __init__(self, paths: Paths, call: Call, also_read: Iterable[Path] = ()) -> None:
        self.call, options = call, call.options
        self.on_progress = call.on_progress or unwatched
        self.failures = 0
        self.unused: list[Unused] = []
        self._errors: list[InputError] = []
        self._callers_error: InputError | None = None
        self.has_folder = self.has_stream = False
        opened: dict[Path, list[Entry]] = {}
        corpora: dict[Path, Corpus] = {}
        self.guard = InputGuard()
        self.guard.add(also_read)
        if not (given := sorted_out(paths)[0]):
            raise UsageError(
                "there is no path to read. Give a file or a folder, or several. For documents in "
                "memory, use write or parse_many."
            )
        for path in dict.fromkeys(p if isinstance(p, StandardInput) else Path(p) for p in given):
            with self.reporting_errors():
                if isinstance(path, StandardInput):
                    self.has_stream = True
                    opened[Path("-")] = [_standard_input(path, options)]
                    with suppress(OSError):
                        self.guard.add([path.file.fileno()])
                else:
                    _refuse_text(path)
                    self.has_folder |= zips.is_folder(path := given_path(path))
                    corpora[path], opened[path] = open_undescribed(path, options), []
        for path, corpus in with_fields(corpora, options).items():
            files = *corpus.other_files, *(entry.path for entry in corpus.entries)
            self.guard.add(map(zips.holder_of, files))
            self.unused += corpus.unused
            with self.reporting_errors():
                opened[path] = corpus.select(options.split)
        self.entries = with_folders(
            [(path, entries) for path, entries in opened.items() if entries]
        )
        give_account(self.unused, self.tell)

    def leave_out(self, is_unwanted: Callable[[Path], bool]) -> None:
        unwanted = {p for p in self.guard.files if isinstance(p, Path) and is_unwanted(p)}
        self.entries = [entry for entry in self.entries if entry.path not in unwanted]
        self.guard.remove(unwanted)

    def check_output(self, path: Path) -> None:
        """Refuse a file that the run reads, or one that is read-only."""
        self.guard.check(path)
        refuse_read_only(path)

    @cached_property
    def names(self) -> DocumentNames:
        return DocumentNames(self.entries)

    @property
    def may_be_several(self) -> bool:
        return len(self.entries) > 1 or any(entry.several for entry in self.entries)

    def expected_documents(self) -> int | None:
        """How many there will be, where that is quick to tell."""
        total = 0
        for entry in self.entries:
            if (count := self._count(entry) if entry.several else 1) is None:
                return None
            total += count
        return total

    def _count(self, entry: Entry) -> int | None:
        # Counting would use up a pipe. Reading a file says what is wrong with it.
        format = self.call.options.format_of(entry.path)
        if format and format.count and entry.path.is_file():
            with suppress(OSError, ImportError, ValueError):
                return format.count(entry.path) * len(text_fields(self.call.options.text_field))
        return None

    def items(self, quietly: bool = False) -> Iterator[Item]:
        return with_omissions_summed(self._items(quietly))

    def _items(self, quietly: bool) -> Iterator[Item]:
        number = 0
        for place, entry in enumerate(self.entries):
            for document in without_errors(entry.outcomes(), self.report):
                number += 1
                if not quietly:
                    self.on_progress(Progress(f"document {number:,}", place / len(self.entries)))
                yield Item(entry, document)

    def tell(self, news: str) -> None:
        self.on_progress(Progress(news, lasting=True))

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.report(error)

    def report(self, error: InputError) -> None:
        # What `on_error` raises to stop the run may pass through here on its way out.
        if isinstance(error, UsageError) or error is self._callers_error:
            raise error
        self.failures += 1
        if self.failures <= _MOST_ERRORS_KEPT:
            # A copy, since a traceback would keep the whole file in memory.
            self._errors.append(error.restated(error.problem))
        try:
            if self.call.on_error:
                self.call.on_error(error)
        except InputError as stop:
            self._callers_error = stop
            raise

    def faults(self, *, expected: bool = False) -> dict[str, Any]:
        """The fields that every report has for them. A caller may never look, and so is warned."""
        if self.failures and not (self.call.on_error or expected):
            warn(self._summary(), self._errors[0].remedy)
        errors, unused = tuple(self._errors), tuple(self.unused)
        return {"errors": errors, "error_count": self.failures, "unused": unused}

    def raise_if_failed(self) -> None:
        if self.failures:
            raise BadInputsError(self._summary(), self._errors[0].remedy)

    def _summary(self) -> str:
        others = f" Also: {counted(self.failures - 1, 'other error')}."
        return f"{self._errors[0].problem}{others if self.failures > 1 else ''}"


def sorted_out(
    sources: Sources, split: str | None = None
) -> tuple[list[Input], Iterator[Document]]:
    """The paths or else the documents, whichever were given. Documents stay lazy."""
    given: Any = sources
    rest: Iterator[Any] = iter([given] if isinstance(given, (*_ONE_INPUT, Document)) else given)
    first = list(islice(rest, 1))
    if first and isinstance(first[0], _ONE_INPUT):
        return [*first, *rest], iter(())
    if split:
        raise UsageError("documents in memory have no splits. Give the split to read_many.")
    return [], map(_document, chain(first, rest))


def _document(source: object) -> Document:
    if not isinstance(source, Document):
        raise TypeError(f"expected only documents or only paths, not {type(source).__name__}.")
    return source


def _refuse_text(name: Path) -> None:
    """Such as that of `parse "$(cat essay.txt)"`."""
    text, words = str(name), str(name).split()
    is_long = len(os.fsencode(text)) > _LONGEST_FILE_NAME
    is_prose = len(words) > (1 if text.endswith((".", "!", "?")) else 3) and not format_of(name)
    if (is_long or is_prose) and not os.path.lexists(name):
        raise InputError(
            f"there is no file {shown(' '.join(words))!r}. Check the path. If that is the "
            'text itself, send it to standard input, as in: echo "TEXT" | rhetorica parse -'
        )


def _standard_input(given: StandardInput, options: ReadOptions) -> Entry:
    def load() -> Iterator[Document | InputError]:
        try:
            yield from options.read("standard input", PurePath("stdin.txt"), given.file)
        except OSError as error:
            raise InputError(
                f"standard input cannot be read ({error.strerror}). Give a file in place of -."
            ) from error

    return Entry(
        Path("-"), PurePath("stdin"), load, several=format_named(options.format or "txt").several
    )
