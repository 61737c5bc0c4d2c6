"""A stream of documents, each with the stretches of it that recur."""

import pickle
import sys
import tempfile
import weakref
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import mode
from typing import IO, NamedTuple

from rhetorica._support.display import cut
from rhetorica.analysis.recurring.finding import recurring_in
from rhetorica.analysis.recurring.texts import Text
from rhetorica.errors import Remedy, RhetoricaError, counted, some_of, warn
from rhetorica.tree.blanking import blanked
from rhetorica.tree.document import Document, Offsets

_TEXTS_IN_A_BATCH, _CHARACTERS_IN_MEMORY = 10_000, 2_000_000
_LONGEST_NAMED = 60
_KEEP_IT = Remedy("To keep it, use {whole}.", whole=True)


class Recurring(NamedTuple):
    """`text` is as most of the `documents` have it."""

    text: str
    documents: list[str]


class Screened:
    """The documents can be gone through once. By then, `recurring` has what was found in them.

    Thousands are read before the first is given, since any may show that it has a prompt.
    """

    def __init__(self, documents: Iterable[Document]) -> None:
        self._documents = documents
        self._names: dict[str, list[str]] = defaultdict(list)

    def __iter__(self) -> Iterator[Document]:
        """Without what recurs."""
        return (shorter for _, shorter, _ in self.with_originals())

    def with_originals(self) -> Iterator[tuple[Document, Document, list[Offsets]]]:
        """Each as it came and without what recurs, and where that is."""
        for batch in _batches(iter(self._documents)):
            found = recurring_in(text for held in batch for text in held.texts)
            typed: dict[tuple[int, ...], list[tuple[str, str]]] = defaultdict(list)
            for document, stretches in zip(chain(*batch), found, strict=True):
                spans = [(start, end) for start, end, _ in stretches]
                shorter = blanked(document, spans) if spans else document
                for start, end, matter in stretches if shorter is not document else ():
                    text = sys.intern(" ".join(document.text[start:end].split()))
                    typed[matter].append((text, document.id))
                yield document, shorter, spans
            for each in typed.values():
                self._names[mode(text for text, _ in each)] += [name for _, name in each]

    @property
    def recurring(self) -> list[Recurring]:
        """The commonest first."""
        found = map(Recurring._make, self._names.items())
        return sorted(found, key=lambda each: -len(each.documents))


def warn_of(recurring: Iterable[Recurring]) -> None:
    named = [
        f"“{cut(text, _LONGEST_NAMED)}” ({counted(len(documents), 'text')})"
        for text, documents in recurring
    ]
    if named:
        warn(f"left out matter that recurs across the texts: {some_of(named)}.", _KEEP_IT)


def _batches(documents: Iterator[Document]) -> Iterator[list["_Held"]]:
    """The last few join the batch before them, since alone they would show nothing."""
    batch = _Held(islice(documents, _TEXTS_IN_A_BATCH))
    while (
        len((following := _Held(islice(documents, _TEXTS_IN_A_BATCH))).texts) == _TEXTS_IN_A_BATCH
    ):
        yield [batch]
        batch = following
    yield [batch, following]


class _Held:
    """A large corpus waits in a file that has no name, and goes with the process."""

    def __init__(self, documents: Iterable[Document]) -> None:
        self.texts: list[Text] = []
        self._first: list[Document] = []
        self._file: IO[bytes] | None = None
        self._sizes: list[int] = []
        self._characters = 0
        for document in documents:
            self.texts.append(Text.of(document))
            self._add(document)

    def _add(self, document: Document) -> None:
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
