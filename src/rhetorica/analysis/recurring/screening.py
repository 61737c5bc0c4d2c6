"""A stream of documents, each with the stretches of it that recur."""

import pickle
import tempfile
import weakref
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

from rhetorica._support.display import cut
from rhetorica.analysis.recurring.finding import Finder
from rhetorica.errors import Remedy, RhetoricaError, counted, some_of, warn
from rhetorica.tree.blanking import blanked
from rhetorica.tree.document import Document, Offsets

_CHARACTERS_IN_MEMORY = 2_000_000
_LONGEST_NAMED = 60
_KEEP_IT = Remedy("To keep it, use {whole}.", whole=True)


class Recurring(NamedTuple):
    """`text` is as most of the `documents` have it."""

    text: str
    documents: list[str]


class Screened:
    """All documents are read at once, since any may show that the first has a prompt.

    They can then be gone through once. By the end, `recurring` has what was found in them.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self._finder, self._held = Finder(), _Held()
        self._texts: dict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
        self._names: dict[tuple[int, ...], list[str]] = defaultdict(list)
        for document in documents:
            self._finder.add(document)
            self._held.add(document)

    def __iter__(self) -> Iterator[Document]:
        """Without what recurs."""
        return (shorter for _, shorter, _ in self.with_originals())

    def with_originals(self) -> Iterator[tuple[Document, Document, list[Offsets]]]:
        """Each as it came and without what recurs, and where that is."""
        for document, stretches in zip(self._held, self._finder.stretches(), strict=True):
            spans = [(start, end) for start, end, _ in stretches]
            shorter = blanked(document, spans) if spans else document
            for start, end, matter in stretches if shorter is not document else ():
                self._texts[matter][" ".join(document.text[start:end].split())] += 1
                self._names[matter].append(document.id)
            yield document, shorter, spans

    @property
    def recurring(self) -> list[Recurring]:
        """The commonest first."""
        names: dict[str, list[str]] = defaultdict(list)
        for matter, texts in self._texts.items():
            names[texts.most_common(1)[0][0]] += self._names[matter]
        return sorted(map(Recurring._make, names.items()), key=lambda each: -len(each.documents))


def warn_of(recurring: Iterable[Recurring]) -> None:
    named = [
        f"“{cut(text, _LONGEST_NAMED)}” ({counted(len(documents), 'text')})"
        for text, documents in recurring
    ]
    if named:
        warn(f"left out matter that recurs across the texts: {some_of(named)}.", _KEEP_IT)


class _Held:
    """A large corpus waits in a file that has no name, and goes with the process."""

    def __init__(self) -> None:
        self._first: list[Document] = []
        self._file: IO[bytes] | None = None
        self._sizes: list[int] = []
        self._characters = 0

    def add(self, document: Document) -> None:
        self._characters += len(document.text)
        if self._characters <= _CHARACTERS_IN_MEMORY or not self._first:
            self._first.append(document)
            return
        try:
            if not self._file:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close)
            self._file.write(packed := zlib.compress(pickle.dumps(document), 1))
        except OSError as error:
            raise RhetoricaError(
                f"the folder for temporary files cannot be written ({error.strerror}). Free it, "
                "or name another in the variable TMPDIR."
            ) from error
        self._sizes.append(len(packed))

    def __iter__(self) -> Iterator[Document]:
        yield from self._first
        if file := self._file:
            with file:
                file.seek(0)
                yield from (pickle.loads(zlib.decompress(file.read(n))) for n in self._sizes)
