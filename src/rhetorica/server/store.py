"""An annotator's folder: the texts in it, and a JSON file for each that has been worked on."""

import hashlib
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache, wraps
from itertools import chain, count
from pathlib import Path
from typing import Concatenate, NamedTuple, ParamSpec, TypeVar

import filelock
import msgspec

from rhetorica.corpora.annotations import ANNOTATIONS, MARK, with_digest, without_digest
from rhetorica.corpora.folder import ReadOptions
from rhetorica.corpora.likeness import digest_of
from rhetorica.errors import InputError, Remedy, RhetoricaError, UsageError, unwarned, warn
from rhetorica.files import atomic_file, write_atomically
from rhetorica.formats.json import read_json, write_json
from rhetorica.formats.source import Source, open_source, unreadable
from rhetorica.paths import file_stem, given_path, identity, is_file, is_folder
from rhetorica.server.originals import MOST_TEXTS, Originals, Stamp, safe_name, stamp_of
from rhetorica.server.shelf import (
    Text,
    Work,
    free_key,
    shelved,
)
from rhetorica.tree.document import Document, unanalysed
from rhetorica.tree.pins import decided_share

_REPLACED = ".replaced"
_SECONDS_FOR_ANOTHER_SAVE = 20

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")


class ChangedElsewhereError(RhetoricaError):
    pass


class Owner(msgspec.Struct, frozen=True):
    """Whose work, and on which folder. `place` tells folders of one name apart."""

    annotator: str
    folder: str
    place: str


class Listed(msgspec.Struct):
    """`decided` is the share of its relations that are, or None if it has never been saved."""

    key: str
    decided: float | None = None
    problem: str | None = None
    remark: str | None = None


class Opened(NamedTuple):
    document: Document
    version: str
    key: str


def _in_turn(
    method: Callable[Concatenate["FolderStore", _Arguments], _Result],
) -> Callable[Concatenate["FolderStore", _Arguments], _Result]:
    """Requests come on several threads, and each of them may shelve the texts anew."""

    @wraps(method)
    def alone(store: "FolderStore", /, *args: _Arguments.args, **kw: _Arguments.kwargs) -> _Result:
        with store._turn:
            return method(store, *args, **kw)

    return alone


class FolderStore:
    """A key names a text in the list. Since the list can change under an open page, a request that
    has the document goes by its words, and takes the key only as a hint.

    A version is the hash of the saved file, or "" while there is none. Nothing is remembered of it,
    so a change by another tab, another server or another program is found in the same way.
    """

    def __init__(self, path: Path, annotator: str, options: ReadOptions) -> None:
        if not (path := given_path(path)).exists():
            raise InputError(f"{path} does not exist. Give a folder of texts or trees.")
        if file_stem(annotator) != annotator or not annotator.strip() or annotator[0] == ".":
            remedy = Remedy("Choose another {annotator}.", annotator=None)
            raise UsageError(f"{annotator!r} cannot name a folder.", remedy)
        self.folder, self.annotator = path if path.is_dir() else path.parent, annotator
        self._root = self.folder / ANNOTATIONS
        self.own_folder = self._root / annotator
        real = self.folder.resolve()
        self.owner = Owner(annotator, real.name, _version(os.fsencode(real)))
        self.originals = Originals(path, options)
        self._is_whole_folder = path.is_dir() and not options.split
        self._texts: dict[str, Text] = {}
        self._turn = threading.RLock()
        write_atomically(self._inside(self._root / MARK), b"")

    @_in_turn
    def listing(self) -> list[Listed]:
        """It looks at the folder anew."""
        self.originals.find()
        self._shelve()
        changed = self.changed_sources()
        keys = sorted(self._texts, key=str.casefold)
        return [self._listed(self._texts[key], key in changed) for key in keys]

    @_in_turn
    def changed_sources(self) -> dict[str, str]:
        """Each text whose name the annotator has used for another, with the key of that other."""
        earlier = {
            text.name.casefold(): text.key
            for text in self._texts.values()
            if not text.original and self._own(text)
        }
        return {
            key: earlier[key.casefold()]
            for key, text in self._texts.items()
            if text.original and key.casefold() in earlier and not self._own(text)
        }

    @_in_turn
    def load(self, key: str) -> Opened:
        text = self._current(key)
        self._tell_of_change(text)
        if (own := self._own(text)) and own.problem and text.original:
            warn(f"{own.problem} So this is the text as its source has it.")
            return Opened(text.original.read(), "", key)
        return self._opened(text)

    @_in_turn
    def load_again(self, key: str, document: Document) -> Opened:
        """What is saved now of an open document's text, which may have another key by now."""
        return self._opened(self._current(key, document))

    @_in_turn
    def save(self, key: str, document: Document, version: str, overwrite: bool = False) -> Opened:
        """With `overwrite`, a file that has changed is kept in a hidden folder and replaced."""
        digest = digest_of(document)
        with self._locked():
            text = self._texts.get(key)
            if not (version and text and text.digest == digest and self._version(text) == version):
                self._shelve()
                text = self._holding(digest, key, version)
            own = text and self._own(text)
            # A file that has been deleted is simply written again.
            if own and (earlier := _content(own.path)) and _version(earlier) != version:
                if not overwrite:
                    raise ChangedElsewhereError("this text was changed by another tab or program.")
                self._set_aside(own.path, earlier)
            name = text.name if text else safe_name(key.split("/"))
            path = own.path if own else self._new_file(name, digest)
            version = self._write(path, document)
        return Opened(document, version, text.key if text and own else self._keys_of([path])[0])

    @_in_turn
    def add(self, documents: list[tuple[str, Document]]) -> list[str]:
        """Save named documents, and give their keys. Prose that the folder has is not added."""
        with self._locked():
            self.listing()
            taken, places = {key.casefold() for key in self._texts}, list[Path | str]()
            known = {text.digest: key for key, text in self._texts.items() if text.original}
            for name, document in documents:
                if (digest := digest_of(document)) in known and not document.edus:
                    places.append(known[digest])
                    continue
                taken.add((key := free_key(safe_name(name.split("/")), taken)).casefold())
                places.append(path := self._new_file(key, digest))
                self._write(path, document)
        return self._keys_of(places)

    @_in_turn
    def annotations_of(self, key: str, document: Document) -> dict[str, Path]:
        """By annotator."""
        work = self._current(key, document).work
        return {annotator: work[annotator].path for annotator in sorted(work)}

    def _own(self, text: Text) -> Work | None:
        return text.work.get(self.annotator)

    def _shelve(self) -> None:
        folders = (path for path in sorted(self._root.glob("[!.]*")) if is_folder(path))
        # Where case is ignored, the annotator's own folder may be spelt in another way.
        others = (path for path in folders if identity(path) != identity(self.own_folder))
        work = {path.name: list(_work_in(path)) for path in (self.own_folder, *others)}
        self._texts = {
            key: text
            for key, text in shelved(self.originals.found, work).items()
            # Of a part of a folder, other people's work would list all the rest.
            if text.original or self._own(text) or (self._is_whole_folder and text.digest)
        }

    def _current(self, key: str, document: Document | None = None) -> Text:
        if self.originals.have_changed():
            with unwarned():
                self.originals.find()
        self._shelve()
        text = self._holding(digest_of(document), key) if document else self._texts.get(key)
        if not text:
            raise InputError(f"{key} is no longer in the folder.")
        return text

    def _holding(self, digest: str, key: str, version: str | None = None) -> Text | None:
        if (text := self._texts.get(key)) and text.digest in (digest, None):
            return text
        same = [text for text in self._texts.values() if text.digest == digest]
        return min(same, key=lambda text: self._version(text) != version, default=None)

    def _keys_of(self, places: Sequence[Path | str]) -> list[str]:
        self._shelve()
        owned = ((self._own(text), key) for key, text in self._texts.items())
        keys = {identity(own.path): key for own, key in owned if own}
        return [keys[identity(place)] if isinstance(place, Path) else place for place in places]

    def _opened(self, text: Text) -> Opened:
        if not (own := self._own(text)):
            return Opened(text.original.read() if text.original else _bare(text), "", text.key)
        content = _content(own.path)
        document = read_json(Source(str(own.path), own.path.stem, content))
        if text.original and text.original.digest():
            with unwarned():
                document = _described_as(text.original.read(), document)
        return Opened(document, _version(content), text.key)

    def _tell_of_change(self, text: Text) -> None:
        for key, earlier in self.changed_sources().items():
            if text.key in (key, earlier):
                warn(
                    f"the source of {key} has changed since you worked on it. Your work stays with "
                    f'the text that it was done on, which is listed as "{earlier}".'
                )

    def _listed(self, text: Text, has_changed: bool) -> Listed:
        if not (own := self._own(text)):
            others = None if text.original else f"only {next(iter(text.work))} has it"
            return Listed(text.key, remark="its source has changed" if has_changed else others)
        remark = None if own.name == text.name else f"saved as {own.name}"
        if not text.original and self._is_whole_folder:
            remark = "it has no source"
        return Listed(text.key, own.decided, own.problem, remark)

    def _version(self, text: Text) -> str:
        content = _content(own.path) if (own := self._own(text)) else b""
        return _version(content) if content else ""

    def _new_file(self, name: str, digest: str) -> Path:
        stems = chain([name], (with_digest(name + "_" * more, digest) for more in count()))
        paths = (self.own_folder / f"{stem}.json" for stem in stems)
        return next(path for path in paths if not os.path.lexists(path))

    def _set_aside(self, path: Path, content: bytes) -> None:
        name = f"{path.stem}-{_version(content)}.json"
        write_atomically(self._inside(self.own_folder / _REPLACED / name), content)
        warn(f"the other version is kept as {ANNOTATIONS}/{self.annotator}/{_REPLACED}/{name}.")

    def _write(self, path: Path, document: Document) -> str:
        is_implied = document.folder == path.parent.relative_to(self.own_folder).as_posix()
        content = write_json(replace(document, folder=None) if is_implied else document).encode()
        with atomic_file(self._inside(path)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        return _version(content)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """Another server of this annotator must not save between our look and our write."""
        path = self._inside(self.own_folder / ".lock")
        try:
            self.own_folder.mkdir(parents=True, exist_ok=True)
            held = filelock.FileLock(path).acquire(_SECONDS_FOR_ANOTHER_SAVE)
        except filelock.Timeout:
            raise RhetoricaError(f"another program is writing to {self.own_folder}.") from None
        except OSError as error:
            problem = f"{self.own_folder}: cannot be written ({error.strerror})."
            raise RhetoricaError(problem) from error
        with held:
            yield

    def _inside(self, path: Path) -> Path:
        """Not a link to a source, nor to anywhere else."""
        real = Path(os.path.realpath(self.folder), path.relative_to(self.folder))
        if Path(os.path.realpath(path)) != real:
            raise InputError(f"{path} lies behind a link, and is not written. Remove the link.")
        return path


def _described_as(original: Document, work: Document) -> Document:
    """The source may have been renamed since, or its row in a sheet corrected."""
    return replace(
        work,
        id=original.id,
        folder=original.folder,
        genre=original.genre or work.genre,
        metadata=work.metadata | original.metadata,
    )


def _bare(text: Text) -> Document:
    """The words of another annotator's file, with nothing of that person's work."""
    theirs = read_json(open_source(next(w.path for w in text.work.values() if w.digest)))
    return replace(unanalysed(theirs), edus=())


def _work_in(folder: Path) -> Iterator[Work]:
    for path in sorted(folder.rglob("*.json")):
        parts = path.relative_to(folder).with_suffix("").parts
        if is_file(path) and not any(part.startswith(".") for part in parts):
            name = safe_name([*parts[:-1], without_digest(parts[-1])])
            yield _work(path, name, stamp_of(path))


@lru_cache(5 * MOST_TEXTS)
def _work(path: Path, name: str, stamp: Stamp) -> Work:
    try:
        with unwarned():
            document = read_json(open_source(path))
    except InputError as error:
        return Work(path, name, None, problem=error.problem)
    return Work(path, name, digest_of(document), decided_share(document) if document.edus else 0)


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise unreadable(path, error) from error


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
