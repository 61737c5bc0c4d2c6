"""An annotator's folder: the texts in it, and a JSON file for each that has been worked on."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import filelock
import msgspec

from rhetorica._support.disk import atomic_file, partial_files, patiently, write_atomically
from rhetorica._support.paths import file_stem, given_path, identity, is_file, is_folder
from rhetorica.errors import InputError, Remedy, RhetoricaError, UsageError, unwarned, warn
from rhetorica.files.corpora.annotations import ANNOTATIONS, MARK, with_digest, without_digest
from rhetorica.files.corpora.choices import CHOICES, Choice, with_choice
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.likeness import digest_of
from rhetorica.files.formats.json import read_json
from rhetorica.files.source import Source, open_source, unreadable
from rhetorica.server.folder.originals import MOST_TEXTS, Originals, Stamp, safe_name, stamp_of
from rhetorica.server.folder.shelf import Added, Listed, Text, Work, as_listed, free_key, shelved
from rhetorica.server.messages import caught_warnings
from rhetorica.tree.document import Document, renamed, unsegmented
from rhetorica.tree.pins import decided_share

_REPLACED, _REMOVED = ".replaced", ".removed"
_SECONDS_FOR_ANOTHER_SAVE = 20


class ChangedElsewhereError(RhetoricaError):
    pass


class Owner(msgspec.Struct, frozen=True):
    """Whose work, and on which folder. `place` tells folders of one name apart."""

    annotator: str
    folder: str
    place: str


class Opened(NamedTuple):
    document: Document
    version: str
    key: str


class FolderStore:
    """A key names a text in the list. Since the list can change under an open page, a request that
    has the document goes by its words, and takes the key only as a hint.

    A version is the hash of the saved file, or "" while there is none. Nothing is remembered of it,
    so a change by another tab, another server or another program is found in the same way.
    A store is for one thread at a time, since any request may shelve the texts anew.
    """

    def __init__(self, path: Path, annotator: str, options: ReadOptions) -> None:
        if not (path := given_path(path)).exists():
            raise InputError(f"{path} does not exist. Give a folder of texts or trees.")
        if file_stem(annotator) != annotator or not annotator.strip() or annotator[0] == ".":
            remedy = Remedy("Choose another {annotator}.", annotator=None)
            raise UsageError(f"{annotator!r} cannot name a folder.", remedy)
        self.originals = Originals(path, options)
        self.folder, self.annotator = self.originals.folder, annotator
        self._root = self.folder / ANNOTATIONS
        self.own_folder = self._root / annotator
        real = self.folder.resolve()
        self.owner = Owner(annotator, real.name, _version(os.fsencode(real)))
        self._texts: dict[str, Text] = {}
        self._told: set[str] = set()
        if not is_file(mark := self._inside(self._root / MARK)):
            with self._locked(self._root):
                write_atomically(mark, b"")
        self._clear_up(self._root, below=False)
        self._clear_up(self.own_folder, below=True)

    def listing(self) -> list[Listed]:
        """It looks at the folder anew."""
        self.originals.find()
        self._shelve()
        changed, is_elsewhere = self.changed_sources(), self.originals.is_elsewhere
        texts = sorted(self._texts.values(), key=lambda text: text.key.casefold())
        return [as_listed(t, self.annotator, t.key in changed, is_elsewhere(t.name)) for t in texts]

    def listing_with_files(self) -> list[Listed]:
        """After the texts come the files that gave none. It warns only of what is new."""
        with caught_warnings() as caught:
            texts, unread = self.listing(), self.originals.unread.items()
        told, self._told = self._told, set(map(str, caught))
        for warning in (warning for warning in caught if str(warning) not in told):
            warn(warning.problem, warning.remedy)
        return texts + [Listed(key, problem=file.problem, is_file=True) for key, file in unread]

    def source_of(self, key: str) -> Path:
        """The file of a text, or one that could not be read."""
        if file := self.originals.unread.get(key):
            return file.path
        if not (original := self._current(key).original):
            raise InputError(f"{key} has no source in the folder.")
        return original.path

    def describes_files(self, key: str) -> bool:
        return key in self.originals.unread and not self.originals.unread[key].problem

    def read_as(self, source: Path, choice: Choice) -> list[str]:
        """From now on, and for everyone. It gives the keys of the file's texts."""
        with self._locked(self._root):
            content = with_choice(self.folder, source, choice, self.originals.options.choice)
            write_atomically(self._inside(self.folder / CHOICES), content)
        with unwarned():
            self.listing()
        return [key for key, t in self._texts.items() if t.original and t.original.path == source]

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

    def load(self, key: str, shown: Document | None = None) -> Opened:
        """A text that is `shown` already may have another key by now."""
        text = self._current(key, shown)
        if shown:
            return self._opened(text)
        self._tell_of_change(text)
        if (own := self._own(text)) and own.problem and text.original:
            warn(f"{own.problem} So this is the text as its source has it.")
            return Opened(text.original.read(), "", key)
        return self._opened(text)

    def save(self, key: str, document: Document, version: str, overwrite: bool = False) -> Opened:
        """With `overwrite`, a file that has changed is kept in a hidden folder and replaced."""
        digest = digest_of(document)
        with self._locked(self.own_folder):
            text = self._texts.get(key)
            if not (version and text and text.digest == digest and self._version(text) == version):
                self._shelve()
                text = self._holding(digest, key, version)
            own = text and self._own(text)
            # A file that has been deleted is simply written again.
            if own and (earlier := _content(own.path)) and _version(earlier) != version:
                if not overwrite:
                    raise ChangedElsewhereError("this text was changed by another tab or program.")
                kept = self._set_aside(self.annotator, _REPLACED, own.path, earlier)
                warn(f"the other version is kept as {kept}.")
            name = text.name if text else safe_name(key.split("/"))
            path = own.path if own else self._new_file(name, digest)
            version = self._write(path, document)
        return Opened(document, version, text.key if text and own else self._keys_of([path])[0])

    def add(self, documents: list[tuple[str, Document]]) -> list[str]:
        """Save named documents, and give their keys. Prose that is listed is not listed twice."""
        with self._locked(self.own_folder):
            with unwarned():
                self.listing()
            taken, places = {key.casefold() for key in self._texts}, list[Path | str]()
            alike = defaultdict[str | None, list[Text]](list)
            for text in self._texts.values():
                alike[text.digest].append(text)
            for given, document in documents:
                name, digest = safe_name(given.split("/")), digest_of(document)
                same = self._same(alike[digest], name)
                if same and not document.edus and (same.original or self._own(same)):
                    places.append(same.key)
                    continue
                if same and not (same.original or self._own(same)):
                    alike[digest].remove(same)
                    name = same.name
                else:
                    taken.add((name := free_key(name, taken)).casefold())
                if name != safe_name(given.split("/")):
                    document = renamed(document, name.rpartition("/")[2])
                places.append(path := self._new_file(name, digest))
                self._write(path, document)
        return self._keys_of(places)

    def remove(self, key: str, added: Added) -> None:
        """Only the files of the annotators who are named, and each is kept in a hidden folder."""
        text = self._current(key)
        if text.original or text.digest != added.digest:
            raise InputError(f"{key} is another text by now, and is not removed. Reload the page.")
        for annotator in sorted(text.work.keys() & added.annotators):
            path = self._inside(text.work[annotator].path)
            with self._locked(self._root / annotator):
                self._set_aside(annotator, _REMOVED, path, _content(path))
                try:
                    patiently(path.unlink, missing_ok=True)
                except OSError as error:
                    raise InputError(f"{path} cannot be removed ({error.strerror}).") from error

    def annotations_of(self, key: str, document: Document) -> dict[str, Path]:
        """By annotator. Someone who has only added the text has none."""
        work = sorted(self._current(key, document).work.items())
        return {name: each.path for name, each in work if each.decided is not None or each.problem}

    def _same(self, alike: list[Text], name: str) -> Text | None:
        """Two rows of a sheet may have the same words, so an annotator's own go by name too."""
        fitting = (t for t in alike if t.original or t.name == name or not self._own(t))
        return min(fitting, key=lambda t: (not t.original, t.name != name), default=None)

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
            if text.original
            or self._own(text)
            or (text.digest and not self.originals.is_elsewhere(text.name))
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
            # Where someone has worked on it with its apparatus, the next must get the same words.
            source = (
                text.original if text.original and text.original.digest() == text.digest else None
            )
            return Opened(source.read() if source else _bare(text), "", text.key)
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

    def _version(self, text: Text) -> str:
        content = _content(own.path) if (own := self._own(text)) else b""
        return _version(content) if content else ""

    def _new_file(self, name: str, digest: str) -> Path:
        stems = chain([name], (with_digest(name + "_" * more, digest) for more in count()))
        paths = (self.own_folder / f"{stem}.json" for stem in stems)
        return next(path for path in paths if not os.path.lexists(path))

    def _set_aside(self, annotator: str, folder: str, path: Path, content: bytes) -> str:
        name = f"{safe_name([path.stem])}-{_version(content)}.json"
        kept = self._inside(self._root / annotator / folder / name)
        write_atomically(kept, content)
        return kept.relative_to(self.folder).as_posix()

    def _clear_up(self, folder: Path, below: bool) -> None:
        """What a server left that was killed while it saved. A living one holds the lock."""
        if scraps := partial_files(folder, below):
            with self._locked(folder), suppress(OSError):
                for scrap in scraps:
                    scrap.unlink(missing_ok=True)

    def _write(self, path: Path, document: Document) -> str:
        is_implied = document.folder == path.parent.relative_to(self.own_folder).as_posix()
        content = (replace(document, folder=None) if is_implied else document).to_json().encode()
        with atomic_file(self._inside(path)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        return _version(content)

    @contextmanager
    def _locked(self, folder: Path) -> Iterator[None]:
        """Another server must not write there between our look and our write."""
        path = self._inside(folder / ".lock")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            held = filelock.FileLock(path).acquire(_SECONDS_FOR_ANOTHER_SAVE)
        except filelock.Timeout:
            raise RhetoricaError(f"another program is writing to {folder}.") from None
        except OSError as error:
            problem = f"{folder}: cannot be written ({error.strerror})."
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
    return unsegmented(theirs)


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
    return Work(path, name, digest_of(document), decided_share(document) if document.edus else None)


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise unreadable(path, error) from error


def _version(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
