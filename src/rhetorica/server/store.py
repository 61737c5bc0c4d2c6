"""An annotator's folder: the texts in it, and a JSON file for each that has been worked on."""

import hashlib
import os
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from itertools import count
from pathlib import Path

import msgspec

from rhetorica.corpora.annotations import ANNOTATIONS, MARK
from rhetorica.corpora.corpus import Entry
from rhetorica.corpora.folder import NothingToReadError, ReadOptions
from rhetorica.corpora.reading import open_corpus
from rhetorica.errors import InputError, RhetoricaError, warn, without_errors
from rhetorica.files import atomic_file, write_atomically
from rhetorica.formats.json import read_json, write_json
from rhetorica.formats.source import Source, open_source, unreadable
from rhetorica.paths import file_stem, given_path, is_file
from rhetorica.tree.document import Document
from rhetorica.tree.pins import decided_share

MOST_DOCUMENTS = 20_000
_REPLACED = ".replaced"
_LONGEST_STEM = 100


class ChangedElsewhereError(RhetoricaError):
    pass


class Listed(msgspec.Struct):
    """`decided` is the share of its relations that are, or None if it has never been saved."""

    key: str
    decided: float | None = None
    problem: str | None = None


class FolderStore:
    """A document's key is its place below the folder. A request's key is only ever looked up.

    A version is the hash of the saved file, or "" while there is none. Nothing is remembered of it,
    so a change by another tab, another server or another program is found in the same way.
    """

    def __init__(self, path: Path, annotator: str, options: ReadOptions) -> None:
        self._path = path = given_path(path)
        if not path.exists():
            raise InputError(f"{path} does not exist. Give a folder of texts or trees.")
        if file_stem(annotator) != annotator or not annotator.strip() or annotator[0] == ".":
            raise InputError(f"{annotator!r} cannot name a folder. Choose another --annotator.")
        self.folder, self.annotator = path if path.is_dir() else path.parent, annotator
        self._root = self.folder / ANNOTATIONS
        self.own_folder = self._root / annotator
        self._options = replace(options, sources_only=True)
        self._sources: dict[str, Callable[..., Document]] = {}
        self._keys: set[str] = set()
        write_atomically(self._inside(self._root / MARK), b"")

    def listing(self) -> list[Listed]:
        """It looks at the folder anew."""
        self._sources = dict(self._find_sources())
        own = self.own_folder
        places = (path.relative_to(own).with_suffix("") for path in own.rglob("*.json"))
        saved = {_key(place.parts) for place in places if not any(p[0] == "." for p in place.parts)}
        self._keys = {*self._sources, *saved}
        return [self._listed(key) for key in sorted(self._keys, key=str.casefold)]

    def load(self, key: str) -> tuple[Document, str]:
        if (content := self._saved(key)) is None:
            if key not in self._sources:
                raise InputError(f"{key} is no longer in the folder.")
            return self._sources[key](), ""
        return _read(self._file(key), content), _version(content)

    def save(self, key: str, document: Document, version: str, overwrite: bool = False) -> str:
        """With `overwrite`, a file that has changed is kept in a hidden folder and replaced."""
        path, earlier = self._inside(self._file(key)), self._saved(key)
        # A file that has been deleted is simply written again.
        if earlier is not None and _version(earlier) != version:
            if not overwrite:
                raise ChangedElsewhereError("this text was changed by another tab or program.")
            name = f"{path.stem}-{_version(earlier)}.json"
            write_atomically(self._inside(self.own_folder / _REPLACED / name), earlier)
            warn(f"the other version is kept as {ANNOTATIONS}/{self.annotator}/{_REPLACED}/{name}.")
        is_implied = document.folder == key.rpartition("/")[0]
        content = write_json(replace(document, folder=None) if is_implied else document).encode()
        with atomic_file(path) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        return _version(content)

    def add(self, documents: list[tuple[str, Document]]) -> list[str]:
        """Save named documents that have no source here, and give their keys."""
        taken, added = {listed.key.casefold() for listed in self.listing()}, []
        for name, document in documents:
            stem = _key(name.split("/"))
            keys = (stem if number == 1 else f"{stem} {number}" for number in count(1))
            added.append(key := next(key for key in keys if key.casefold() not in taken))
            taken.add(key.casefold())
            self._keys.add(key)
            self.save(key, document, "")
        return added

    def annotators_of(self, key: str) -> list[str]:
        names = (path.name for path in self._root.iterdir())
        return sorted(name for name in names if is_file(self._file(key, name)))

    def as_annotated_by(self, annotator: str, key: str) -> Document:
        if annotator not in self.annotators_of(key):
            raise InputError(f"{annotator} has no annotation of {key}.")
        return read_json(open_source(self._file(key, annotator)))

    def _file(self, key: str, annotator: str | None = None) -> Path:
        if key not in self._keys and not any(listed.key == key for listed in self.listing()):
            raise InputError(f"{key} is no longer in the folder.")
        return self._root / (annotator or self.annotator) / f"{key}.json"

    def _inside(self, path: Path) -> Path:
        """Not a link to a source, nor to anywhere else."""
        real = Path(os.path.realpath(self.folder), path.relative_to(self.folder))
        if Path(os.path.realpath(path)) != real:
            raise InputError(f"{path} lies behind a link, and is not written. Remove the link.")
        return path

    def _saved(self, key: str) -> bytes | None:
        path = self._file(key)
        try:
            return path.read_bytes() if is_file(path) else None
        except OSError as error:
            raise unreadable(path, error) from error

    def _listed(self, key: str) -> Listed:
        if not is_file(path := self._file(key)):
            return Listed(key)
        try:
            return Listed(key, _share(path, path.stat().st_mtime_ns, path.stat().st_size))
        except InputError as error:
            return Listed(key, problem=str(error))

    def _find_sources(self) -> Iterator[tuple[str, Callable[..., Document]]]:
        try:
            entries = open_corpus(self._path, self._options).select(self._options.split)
        except NothingToReadError:
            return
        taken: set[str] = set()
        for parts, load in (found for entry in entries for found in _documents_in(entry)):
            if len(taken) == MOST_DOCUMENTS:
                raise InputError(f"{self._path} has over {MOST_DOCUMENTS:,} texts. Use a sample.")
            if (key := _key(parts)).casefold() in taken:
                warn(f"several texts are named {key}, and only the first is listed. Rename them.")
            else:
                taken.add(key.casefold())
                yield key, load


def _documents_in(entry: Entry) -> Iterator[tuple[tuple[str, ...], Callable[..., Document]]]:
    """A file of one document is read only when it is opened."""
    if not entry.several:
        yield entry.place.parts, lambda: next(entry.read())
        return
    for document in without_errors(entry.outcomes(), lambda error: warn(str(error))):
        yield (*entry.place.parts, document.id), partial(replace, document)


def _key(parts: Sequence[str]) -> str:
    """With no part that would hide a file, or lead out of the folder."""
    stems = (file_stem(part.encode(errors="replace").decode())[:_LONGEST_STEM] for part in parts)
    visible = (f"_{stem[1:]}" if stem[:1] in ("", ".") else stem for stem in stems)
    return unicodedata.normalize("NFC", "/".join(visible))


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _read(path: Path, content: bytes) -> Document:
    return read_json(Source(str(path), path.stem, content))


@lru_cache(MOST_DOCUMENTS)
def _share(path: Path, changed: int, size: int) -> float:
    document = read_json(open_source(path))
    return decided_share(document) if document.edus else 0
