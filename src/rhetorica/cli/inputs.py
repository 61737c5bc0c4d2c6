"""A command's inputs as one stream of documents, in which a bad file does not stop the rest."""

import os
import sys
from collections.abc import Callable, Iterator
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
from rhetorica.corpora.reading import open_corpus
from rhetorica.errors import InputError
from rhetorica.formats.records import count_records
from rhetorica.formats.registry import FORMATS, format_of, read_stream
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule

STANDARD_INPUT = Path("-")


@dataclass(frozen=True)
class Item:
    entry: Entry
    document: Document

    def named_by_place(self) -> Document:
        """Files of one name in two subfolders must be told apart in a table."""
        folders = self.entry.place.parent.parts
        # A folder's name may hold bytes that are no text.
        name = "/".join([*folders, self.document.id]).encode(errors="replace").decode()
        return replace(self.document, id=name) if folders else self.document


class Inputs:
    def __init__(self, paths: list[Path], options: ReadOptions, split: str | None = None) -> None:
        self.failures = 0
        self._format = options.format
        self.has_folder = any(path.is_dir() for path in paths)
        self._reads_standard_input = STANDARD_INPUT in paths
        self.entries: list[Entry] = []
        self._files: set[Path] = set()
        """Every file given, even those of a folder that are not read."""
        for path in dict.fromkeys(paths):
            with self.reporting_errors():
                if path == STANDARD_INPUT:
                    self.entries.append(_standard_input(options))
                else:
                    corpus = open_corpus(path, options)
                    self.entries += corpus.select(split)
                    self._files.update(corpus.passed_over, (entry.path for entry in corpus.entries))

    def __contains__(self, path: Path) -> bool:
        if not os.path.lexists(path):
            return False
        with suppress(OSError):
            redirected = self._reads_standard_input and path.is_file()
            if redirected and os.path.samestat(path.stat(), os.fstat(sys.stdin.fileno())):
                return True
        return path.resolve() in self._full_paths

    @cached_property
    def _full_paths(self) -> set[Path]:
        return {path.resolve() for path in self._files}

    def refuse_to_overwrite(self, path: Path) -> None:
        if path in self:
            raise InputError(f"{path} is an input, and is not overwritten. Choose another output.")

    def leave_out(self, is_unwanted: Callable[[Path], bool]) -> None:
        unwanted = set(filter(is_unwanted, self._files))
        self.entries = [entry for entry in self.entries if entry.path not in unwanted]
        self._files -= unwanted

    @property
    def may_be_several(self) -> bool:
        return len(self.entries) > 1 or any(entry.several for entry in self.entries)

    def expected_documents(self) -> int | None:
        """How many there will be, where that is quick to tell."""
        total = 0
        for entry in self.entries:
            format = self._format or format_of(entry.path)
            count = count_records(entry.path, format.name) if format and entry.several else 1
            if count is None:
                return None
            total += count
        return total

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
        excluded_folder=Path(output) if output else None,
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


def _standard_input(options: ReadOptions) -> Entry:
    format = options.format or FORMATS["txt"]

    def load() -> Iterator[Document | InputError]:
        file = cast(BufferedReader, sys.stdin.buffer)
        return read_stream(options.stream("standard input", "stdin", file), format)

    return Entry(STANDARD_INPUT, PurePath("stdin"), load, several=format.several)
