"""Telling apart the documents of files that have one name and lie in different folders."""

import os
import unicodedata
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from rhetorica.corpora.corpus import Entry
from rhetorica.tree.document import Document


class DocumentNames:
    """A name gets its folders, as in L1/essay1, only among files that need them."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        singles = [entry for entry in entries if not entry.several]
        self._common: int | None = None
        """How much of their paths all the files share, where their subfolders are not enough."""
        if _clash((str(e.place), _folder(e)) for e in singles):
            levels = zip(*(_folder(entry).parts for entry in entries), strict=False)
            self._common = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        self._stems_clash = _clash((e.place.name, self._folders(e)) for e in singles)

    def of(self, entry: Entry, document: Document) -> str:
        """What the document is paired and shown under."""
        name = entry.name_of(document)
        return self._in_folders(entry, name) if self._stems_clash and not entry.several else name

    def told_apart(self, entry: Entry, document: Document) -> Document:
        """The document as it goes into a file with the others."""
        if self._stems_clash and not entry.several:
            return replace(document, id=self.of(entry, document))
        return document

    def placed(self, entry: Entry, document: Document) -> Document:
        """The document as a table names it, always with its folders."""
        id = self._in_folders(entry, document.id)
        return document if id == document.id else replace(document, id=id)

    def _folders(self, entry: Entry) -> tuple[str, ...]:
        if self._common is None:
            return entry.place.parent.parts
        return _folder(entry).parts[self._common :]

    def _in_folders(self, entry: Entry, name: str) -> str:
        # A folder's name may hold bytes that are no text.
        return "/".join([*self._folders(entry), name]).encode(errors="replace").decode()


def _folder(entry: Entry) -> Path:
    # Not resolved, since users know their files by the links that they gave.
    return Path(os.path.abspath(entry.path.parent))  # noqa: PTH100


def _clash(files: Iterable[tuple[str, Hashable]]) -> bool:
    """Whether one name stands in two places."""
    places: dict[str, Hashable] = {}
    return any(
        places.setdefault(unicodedata.normalize("NFC", name), place) != place
        for name, place in files
    )
