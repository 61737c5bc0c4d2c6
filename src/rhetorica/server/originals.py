"""The texts of an annotated folder, as its own files have them."""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path

from rhetorica.corpora.corpus import Entry, Unused
from rhetorica.corpora.folder import NothingToReadError, ReadOptions
from rhetorica.corpora.likeness import digest_of
from rhetorica.corpora.reading import open_corpus
from rhetorica.errors import (
    InputError,
    TooLargeError,
    unwarned,
    warn,
    without_errors,
)
from rhetorica.paths import file_stem
from rhetorica.server.shelf import Original

MOST_TEXTS = 20_000
_LONGEST_STEM = 100

Stamp = tuple[int, int, int] | None


class Originals:
    """As they were at the last `find`. A file of one text is read only once that is needed."""

    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._path, self._options = path, replace(options, sources_only=True)
        self.found: list[Original] = []
        self.unused: Sequence[Unused] = ()
        self._stamps: dict[Path, Stamp] | None = None
        self._digests: dict[tuple[Path, Stamp], str | None] = {}

    def find(self) -> None:
        try:
            corpus = open_corpus(self._path, self._options)
            entries, self.unused = corpus.select(self._options.split), corpus.unused
        except NothingToReadError:
            entries = []
        stamps = {entry.path: stamp_of(entry.path) for entry in entries}
        originals = (original for entry in entries for original in self._originals_in(entry))
        if len(found := list(islice(originals, MOST_TEXTS + 1))) > MOST_TEXTS:
            raise TooLargeError(f"{self._path} has over {MOST_TEXTS:,} texts. Use a sample.")
        self.found, self._stamps = found, stamps

    def have_changed(self) -> bool:
        stamps = self._stamps
        return stamps is None or any(stamp_of(path) != stamp for path, stamp in stamps.items())

    def _originals_in(self, entry: Entry) -> Iterator[Original]:
        if not entry.several:
            name = safe_name(entry.place.parts)
            yield Original(name, lambda: next(entry.read()), partial(self._digest, entry))
            return
        for document in without_errors(entry.outcomes(), lambda e: warn(e.problem, e.remedy)):
            name = safe_name((*entry.place.parts, document.id))
            yield Original(name, partial(replace, document), cache(partial(digest_of, document)))

    def _digest(self, entry: Entry) -> str | None:
        if (state := (entry.path, stamp_of(entry.path))) not in self._digests:
            self._digests[state] = None
            with unwarned(), suppress(InputError):
                self._digests[state] = digest_of(next(entry.read()))
        return self._digests[state]


def stamp_of(path: Path) -> Stamp:
    """It changes with the file."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def safe_name(parts: Sequence[str]) -> str:
    """With no part that would hide a file, or lead out of the folder."""
    stems = (file_stem(part.encode(errors="replace").decode())[:_LONGEST_STEM] for part in parts)
    visible = (f"_{stem[1:]}" if stem[:1] in ("", ".") else stem for stem in stems)
    return unicodedata.normalize("NFC", "/".join(visible))
