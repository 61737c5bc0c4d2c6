"""Telling apart the documents of files that have one name and lie in different folders."""

import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from rhetorica._support.paths import absolute
from rhetorica.files import zips
from rhetorica.files.corpora.corpus import Entry
from rhetorica.files.corpora.submissions import is_students_folder
from rhetorica.tree.document import Document, Filing, filing_of, renamed


class DocumentNames:
    """A name gets its folders, as in L1/essay1, if another file has it or they name its writer."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        singles = [entry for entry in entries if not entry.several]
        self._shared_levels: int | None = None
        """None if subfolders tell the files apart. Otherwise they came as separate inputs, and
        their folders count from the last one that all share."""
        if _clashing((str(entry.place), _folder(entry)) for entry in singles):
            self._shared_levels = _shared_levels(_folder(entry).parts for entry in entries)
        self._shared_stems = _clashing((e.place.name, self._folders(e)) for e in singles)
        self._any_clash = bool(_clashing((e.place.name, self._folders(e)) for e in entries))

    def of(self, entry: Entry, document: Document) -> str:
        """What the document is paired and shown under."""
        name = entry.name_of(document)
        return self._in_folders(entry, name) if self._needs_its_folders(entry) else name

    def told_apart(self, entry: Entry, document: Document) -> Document:
        """The document as it goes into a file with the others."""
        name = self.of(entry, document) if self._needs_its_folders(entry) else document.id
        return renamed(document, name)

    def placed(self, entry: Entry, document: Document) -> Document:
        """The document as a table names it, always with its folders."""
        return renamed(document, self._in_folders(entry, document.id))

    def filed(self, entry: Entry, document: Document) -> Document:
        """The document with its id unchanged, but with these names in case it needs them."""
        listed = self._in_folders(entry, document.id) if self._any_clash else document.id
        filing = Filing(document.id, self.of(entry, document), listed)
        return document if filing == filing_of(document) else replace(document, _filing=filing)

    def _needs_its_folders(self, entry: Entry) -> bool:
        is_shared = _composed(entry.place.name) in self._shared_stems
        return not entry.several and (
            is_shared or any(map(is_students_folder, entry.place.parent.parts))
        )

    def _folders(self, entry: Entry) -> tuple[str, ...]:
        if self._shared_levels is None:
            return entry.place.parent.parts
        return _folder(entry).parts[self._shared_levels :]

    def _in_folders(self, entry: Entry, name: str) -> str:
        # A folder's name may hold bytes that are no text.
        return "/".join([*self._folders(entry), name]).encode(errors="replace").decode()


def folder_name(parts: Sequence[str]) -> str | None:
    return _composed("/".join(parts).encode(errors="replace").decode()) or None


def as_filed(entry: Entry, document: Document) -> Document:
    """For a file in the same subfolders as the entry's, whose place then gives its folder."""
    is_implied = document.folder and document.folder == folder_name(entry.place.parent.parts)
    return replace(document, folder=None) if is_implied else document


def with_folders(inputs: Sequence[tuple[Path, Sequence[Entry]]]) -> list[Entry]:
    """The entries of several files or folders, whose own count from the last that all share."""
    folders = (path if zips.is_folder(path) else path.parent for path, _ in inputs)
    bases = [zips.as_unpacked(absolute(folder)).parts for folder in folders]
    shared = _shared_levels(bases)
    return [
        replace(entry, folder=folder_name([*base[shared:], *entry.place.parent.parts]))
        if base[shared:]
        else entry
        for base, (_, entries) in zip(bases, inputs, strict=True)
        for entry in entries
    ]


def _shared_levels(folders: Iterable[Sequence[str]]) -> int:
    levels = zip(*folders, strict=False)
    return len(list(takewhile(lambda names: len(set(names)) == 1, levels)))


def _folder(entry: Entry) -> Path:
    return zips.as_unpacked(absolute(entry.path.parent))


def _clashing(files: Iterable[tuple[str, Hashable]]) -> set[str]:
    """The names that stand in more than one place."""
    places: dict[str, Hashable] = {}
    named = ((_composed(name), place) for name, place in files)
    return {name for name, place in named if places.setdefault(name, place) != place}


def _composed(name: str) -> str:
    return unicodedata.normalize("NFC", name)
