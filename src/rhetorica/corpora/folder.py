"""Any folder of files as a corpus."""

import os
import re
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from io import BufferedReader
from pathlib import Path, PurePath

from rhetorica.corpora.annotations import ANNOTATIONS, without_second_copies
from rhetorica.corpora.choosing import choose_files, is_own_output, warn_of_passed_over
from rhetorica.corpora.corpus import Corpus, Entry
from rhetorica.corpora.metadata import MetadataSheets
from rhetorica.corpora.names import folder_name
from rhetorica.corpora.tables import TABLE_NAMES, Tables
from rhetorica.errors import InputError, check_choice, warn
from rhetorica.formats.format import Format
from rhetorica.formats.registry import format_named, format_of, read_stream
from rhetorica.formats.source import Stream, checked_encoding, stem_of, unreadable
from rhetorica.paths import StrPath, identity
from rhetorica.tree.document import Document
from rhetorica.tree.text import ParagraphRule

_FILES_OF_A_MODEL = "model.json", "weights.safetensors"
_DISRPT_SPLIT = re.compile(r"_(train|dev|test)$")


class NothingToReadError(InputError):
    pass


@dataclass(frozen=True)
class ReadOptions:
    """What to read and how, as for `read_many`.

    `raw_texts` takes a folder's prose even beside annotated files, and not as its notes.
    `sources_only` leaves out the files that the editor has saved.
    """

    format: str | None = None
    encoding: str | None = None
    split: str | None = None
    paragraphs: ParagraphRule | None = None
    text_field: str | None = None
    id_field: str | None = None
    metadata: StrPath | None = None
    annotator: str | None = None
    _: KW_ONLY
    raw_texts: bool = False
    excluded_folder: Path | None = None
    sources_only: bool = False

    def __post_init__(self) -> None:
        # Checked now, or a mistyped one would be the error of every file.
        if self.paragraphs is not None:
            check_choice("paragraph rule", self.paragraphs, ParagraphRule)
        if self.format:
            format_named(self.format)
        if self.encoding:
            checked_encoding(self.encoding)

    def format_of(self, path: PurePath) -> Format | None:
        return format_named(self.format) if self.format else format_of(path)

    def read(
        self, name: str, path: PurePath, file: BufferedReader, on_disk: Path | None = None
    ) -> Iterator[Document | InputError]:
        """`name` is for messages. `path` gives the format and the id, and is never looked up."""
        stream = Stream(
            name,
            stem_of(path),
            file,
            self.text_field,
            self.id_field,
            encoding=self.encoding,
            paragraphs=self.paragraphs,
            path=on_disk,
        )
        return read_stream(stream, self.format_of(path))


def file_entry(path: Path, options: ReadOptions) -> Entry:
    format = options.format_of(path)
    several = bool(format and format.several)
    split = _DISRPT_SPLIT.search(path.stem) if several else None
    load = partial(_read_file, path, options)
    return Entry(path, PurePath(stem_of(path)), load, split[1] if split else None, several=several)


def _read_file(path: Path, options: ReadOptions) -> Iterator[Document | InputError]:
    try:
        with path.open("rb") as file:
            yield from options.read(str(path), path, file, on_disk=path)
    except OSError as error:
        raise unreadable(path, error) from error


def open_folder(folder: Path, options: ReadOptions) -> Corpus:
    found, closed = _list_files(folder, options.excluded_folder)
    if options.sources_only:
        found = [path for path in found if not path.is_relative_to(folder / ANNOTATIONS)]
    chosen = choose_files(found, options.format, options.raw_texts, options.sources_only)
    chosen = without_second_copies(folder, chosen)
    if not chosen and not closed:
        raise NothingToReadError(
            f"{folder} has no file in a format that Rhetorica reads. "
            "If its files are plain text, use --from txt (in Python, format='txt')."
        )
    files = [file_entry(path, options) for path in chosen]
    faults = [
        replace(file_entry(p, options).refused(e), in_every_split=True) for p, e in closed.items()
    ]
    entries = [
        replace(entry, place=entry.path.parent.relative_to(folder) / entry.place)
        for entry in sorted(files + faults, key=lambda entry: entry.path)
    ]
    tables = Tables(folder, [entry for entry in entries if entry.path not in closed])
    others = sorted(path for path in set(found).difference(chosen) if not is_own_output(path))
    sheets = MetadataSheets(others, tables, options.encoding)
    if chosen:
        warn_of_passed_over(folder, [path for path in others if path not in sheets.files], chosen)
    described = (
        replace(
            entry,
            split=tables.split_of(entry),
            genres=tables.genres_of(entry),
            fields=sheets.fields_of(entry),
            folder=folder_name(entry.place.parent.parts),
        )
        for entry in entries
    )
    return Corpus(str(folder), tuple(described), (*others, *tables.files))


def _list_files(folder: Path, excluded: Path | None) -> tuple[list[Path], dict[Path, InputError]]:
    """The files, and the folders that cannot be listed."""
    closed: dict[Path, InputError] = {}
    output = excluded and identity(excluded)
    tables = {identity(folder / name) for name in TABLE_NAMES} - {None}

    def note(error: OSError) -> None:
        if (path := Path(error.filename)) == folder:
            raise unreadable(path, error)
        closed[path] = unreadable(path, error)

    def is_table(path: Path) -> bool:
        return path.name.lower() in TABLE_NAMES and identity(path) in tables

    def is_entered(subfolder: Path) -> bool:
        if subfolder.name.startswith((".", "__MACOSX")) or is_table(subfolder):
            return False
        if all(identity(subfolder / name) for name in _FILES_OF_A_MODEL):
            return False
        if (own := identity(subfolder)) is None:
            return True
        if own == output:
            warn(f"{subfolder} is where the output goes, so the files in it are not read.")
            return False
        # A link to a folder above would never end.
        return own not in map(identity, subfolder.parents)

    paths = []
    for parent, subfolders, names in os.walk(folder, onerror=note, followlinks=True):
        subfolders[:] = [name for name in subfolders if is_entered(Path(parent, name))]
        paths += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(path for path in paths if not is_table(path)), closed
