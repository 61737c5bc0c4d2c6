"""A command's inputs as one stream of documents, in which a bad file does not stop the rest."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from io import BufferedReader
from pathlib import Path, PurePath
from typing import cast

import typer

from rhetorica.cli.console import say_error
from rhetorica.corpora.corpus import Entry
from rhetorica.corpora.folder import ReadOptions
from rhetorica.corpora.names import DocumentNames
from rhetorica.corpora.reading import open_corpus
from rhetorica.errors import InputError
from rhetorica.files import refuse_read_only
from rhetorica.formats.format import Format
from rhetorica.formats.registry import FORMATS, format_of, read_stream
from rhetorica.paths import InputGuard, given_path, shown
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule

STANDARD_INPUT = Path("-")
_LONGEST_FILE_NAME = 255


@dataclass(frozen=True)
class Item:
    entry: Entry
    document: Document


class Inputs:
    """`also_read` are the run's other files, such as a relation map or a model's."""

    def __init__(
        self,
        paths: list[Path],
        options: ReadOptions,
        split: str | None = None,
        also_read: Iterable[Path] = (),
    ) -> None:
        self.failures = 0
        self._format = options.format
        self.has_folder = False
        self.entries: list[Entry] = []
        self.guard = InputGuard()
        self.guard.add(also_read)
        for path in dict.fromkeys(paths):
            with self.reporting_errors():
                if path == STANDARD_INPUT:
                    self.entries.append(_standard_input(options))
                    with suppress(OSError):
                        self.guard.add([sys.stdin.fileno()])
                else:
                    self._open(path, options, split)

    def _open(self, name: Path, options: ReadOptions, split: str | None) -> None:
        _refuse_text(name)
        path = given_path(name)
        self.has_folder |= path.is_dir()
        corpus = open_corpus(path, options)
        self.guard.add([*corpus.other_files, *(entry.path for entry in corpus.entries)])
        self.entries += corpus.select(split)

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

    def format_of(self, entry: Entry) -> Format | None:
        return self._format or format_of(entry.path)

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
        if (format := self.format_of(entry)) and format.count and entry.path.is_file():
            with suppress(OSError, ImportError, ValueError):
                return format.count(entry.path)
        return None

    def __iter__(self) -> Iterator[Item]:
        for entry in self.entries:
            for outcome in entry.outcomes():
                if isinstance(outcome, InputError):
                    self.report(outcome)
                else:
                    yield Item(entry, outcome)

    @contextmanager
    def reporting_errors(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.report(error)

    def report(self, error: InputError) -> None:
        self.failures += 1
        say_error(error)

    def exit_if_failed(self) -> None:
        if self.failures:
            raise typer.Exit(1)


def output_path(output: str | None) -> Path | None:
    """None stands for standard output."""
    return None if output is None or output == "-" else given_path(output)


def read_options(format: str | None, encoding: str | None) -> ReadOptions:
    return ReadOptions(FORMATS[format] if format else None, encoding)


def text_options(
    format: str | None,
    encoding: str | None,
    paragraphs: ParagraphRule | None,
    text_field: str | None,
    id_field: str | None,
    output: str | None,
) -> ReadOptions:
    """For the commands that take raw text."""
    return replace(
        read_options(format, encoding),
        paragraphs=paragraphs,
        text_field=text_field,
        id_field=id_field,
        raw_texts=True,
        excluded_folder=output_path(output),
    )


def tree_options(
    format: str | None,
    encoding: str | None,
    paragraphs: ParagraphRule | None,
    text_field: str | None,
    id_field: str | None,
) -> ReadOptions:
    """For the commands that use a folder's trees, and its raw texts only if it has no trees."""
    return replace(
        text_options(format, encoding, paragraphs, text_field, id_field, None), raw_texts=False
    )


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


def _standard_input(options: ReadOptions) -> Entry:
    format = options.format or FORMATS["txt"]

    def load() -> Iterator[Document | InputError]:
        file = cast(BufferedReader, sys.stdin.buffer)
        try:
            yield from read_stream(options.stream("standard input", "stdin", file), format)
        except OSError as error:
            raise InputError(
                f"standard input cannot be read ({error.strerror}). Give a file in place of -."
            ) from error

    return Entry(STANDARD_INPUT, PurePath("stdin"), load, several=format.several)
