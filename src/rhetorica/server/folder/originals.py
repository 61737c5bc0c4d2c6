"""The texts of an annotated folder, as its own files have them."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from rhetorica._support.paths import file_stem, is_folder
from rhetorica.errors import InputError, TooLargeError, unwarned
from rhetorica.files import zips
from rhetorica.files.corpora.choices import CHOICES, choices_for
from rhetorica.files.corpora.corpus import Corpus, Entry, Unused
from rhetorica.files.corpora.folder import NothingToReadError, ReadOptions
from rhetorica.files.corpora.likeness import digests_of
from rhetorica.files.corpora.metadata import has_usual_name
from rhetorica.files.corpora.reading import open_corpus
from rhetorica.files.source import stem_of
from rhetorica.server.folder.questions import fault_of_the_file, warn_of_records
from rhetorica.server.folder.shelf import Original

MOST_TEXTS = 20_000
_LONGEST_STEM = 100
# A file's name may have 255, and a stem gets a number, a digest and an extension.
_MOST_BYTES = 220

Stamp = tuple[int, int, int] | None


class Unread(NamedTuple):
    """One with no `problem` is a sheet that was taken to describe the other files."""

    path: Path
    problem: str | None


class Originals:
    """As they were at the last `find`. A file of one text is read only once that is needed.

    `unread` has the files that may hold further texts, by their names below the `folder`.
    """

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path, self.options = path, replace(options, sources_only=True, may_ask=True)
        self.folder = path if path.is_dir() else path.parent
        # Work on a zip file's texts lies where it would if the folder around it were open.
        is_zip = path != self.folder and zips.is_folder(path)
        self._above = (path.stem,) if is_zip else ()
        self.found: list[Original] = []
        self.unused: Sequence[Unused] = ()
        self.unread: dict[str, Unread] = {}
        self._stamps: dict[Path, Stamp] = {}
        self._digests: dict[tuple[Path, Stamp], tuple[str, ...]] = {}
        self._elsewhere: set[str] = set()

    def find(self) -> None:
        stamps = {self.folder / CHOICES: stamp_of(self.folder / CHOICES)}
        if not stamps.items() <= self._stamps.items():
            self._digests.clear()
        try:
            corpus = open_corpus(self._path, self.options)
        except NothingToReadError as nothing:
            corpus = Corpus(str(self._path), (), unused=tuple(nothing.unused))
        entries = corpus.select(self.options.split) if corpus.entries else []
        stamps |= {entry.path: stamp_of(entry.path) for entry in entries}
        chosen = choices_for([entry.path for entry in entries], self.options.choice)
        found, unused = list[Original](), list(corpus.unused)
        for entry in entries:
            found += self._originals_in(entry, entry.path in chosen, unused)
            if len(found) > MOST_TEXTS:
                raise TooLargeError(f"{self._path} has over {MOST_TEXTS:,} texts. Use a sample.")
        self.found, self.unused, self._stamps = found, unused, stamps
        self.unread = {
            self._shown(path): Unread(path, f"it {reason}.")
            for path, reason, kind in unused
            if kind == "not readable"
        }
        # One respondent's name may be enough to make a survey pass for such a sheet.
        guessed = () if self.options.sheet else corpus.describing
        self.unread |= {self._shown(p): Unread(p, None) for p in guessed if not has_usual_name(p)}
        places = (self._place(entry) for entry in corpus.entries if entry.path not in stamps)
        self._elsewhere = {safe_name(place).casefold() for place in (*places, *self._neighbours())}

    def have_changed(self) -> bool:
        return not self._stamps or any(stamp_of(p) != stamp for p, stamp in self._stamps.items())

    def is_elsewhere(self, name: str) -> bool:
        """Whether work of this name has its source in a part of the folder that is not open."""
        places = accumulate(name.casefold().split("/"), "{}/{}".format)
        return not self._elsewhere.isdisjoint(places)

    def _neighbours(self) -> list[tuple[str]]:
        """Those of a file that is opened alone."""
        with suppress(OSError):
            others = self.folder.iterdir() if self._path != self.folder else ()
            return [(p.name if is_folder(p) else stem_of(p),) for p in others if p != self._path]
        return []

    def _place(self, entry: Entry) -> tuple[str, ...]:
        return *self._above, *entry.place.parts

    def _shown(self, path: Path) -> str:
        return path.relative_to(self.folder).as_posix().encode(errors="replace").decode()

    def _originals_in(self, entry: Entry, is_chosen: bool, unused: list[Unused]) -> list[Original]:
        original = partial(Original, path=entry.path, is_chosen=is_chosen)
        if not entry.several:
            name = safe_name(self._place(entry))
            return [original(name, lambda: next(entry.read()), partial(self._digests_of, entry))]
        found, errors = list[Original](), list[InputError]()
        for outcome in entry.outcomes():
            if len(found) > MOST_TEXTS:
                break
            if isinstance(outcome, InputError):
                errors.append(outcome)
                continue
            name = safe_name((*self._place(entry), outcome.id))
            digests = cache(partial(digests_of, outcome))
            found.append(original(name, partial(replace, outcome), digests))
        if fault_of_the_file(errors, bool(found)):
            reason = "can be read only in part" if found else "cannot be read as it is"
            unused.append(Unused(entry.path, reason, "not readable"))
        else:
            warn_of_records(self._shown(entry.path), errors)
        return found

    def _digests_of(self, entry: Entry) -> tuple[str, ...]:
        if (state := (entry.path, stamp_of(entry.path))) not in self._digests:
            self._digests[state] = ()
            with unwarned(), suppress(InputError):
                self._digests[state] = digests_of(next(entry.read()))
        return self._digests[state]


def stamp_of(path: Path) -> Stamp:
    """It changes with the file."""
    try:
        status = zips.holder_of(path).stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def safe_name(parts: Sequence[str]) -> str:
    """With no part that would hide a file, lead out of the folder, or be too long for a file."""
    return "/".join(map(_safe_part, parts))


def _safe_part(part: str) -> str:
    stem = unicodedata.normalize("NFC", file_stem(part))[:_LONGEST_STEM]
    stem = stem.encode(errors="replace")[:_MOST_BYTES].decode(errors="ignore")
    return f"_{stem[1:]}" if stem[:1] in ("", ".") else stem
