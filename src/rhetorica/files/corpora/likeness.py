"""What a file's document is like, as far as it takes to tell whether it is another's copy."""

import hashlib
import pickle
import re
import unicodedata
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from pathlib import PurePath
from typing import Any

from rhetorica.errors import InputError, unwarned
from rhetorica.files.corpora.annotations import without_digest
from rhetorica.files.corpora.corpus import Entry
from rhetorica.files.registry import format_of
from rhetorica.tree.binary import splits_of
from rhetorica.tree.decisions import has_persons_analysis
from rhetorica.tree.document import Document, Leaves
from rhetorica.tree.estimates import checksum
from rhetorica.tree.pins import is_persons
from rhetorica.tree.text import bare, letters_of

# What file managers and browsers add to the name of a second file.
_COPY_MARK = re.compile(
    r"^(?:copy of|kopie von) "
    r"|(?:[ _-]+(?:copy|kopie|copie|copia|копия|副本)(?: \d+)?| ?\(\d+\))+$"
)
_RUN = 8


class Richness(IntEnum):
    PROSE = 0
    EDUS = 1
    PARSERS_TREE = 2
    PERSONS_EDUS = 3
    PERSONS_TREE = 4


@dataclass(frozen=True)
class Wording:
    """A text's letters and digits, which are all that every format and tokeniser keeps."""

    letters: str

    @classmethod
    def of(cls, text: str) -> "Wording":
        return cls(letters_of(text))

    def resembles(self, other: "Wording", shared: float, length: float = 0) -> bool:
        """Whether the longer has that `shared` part of the shorter, which has that part of its
        `length`."""
        short, long = sorted((self.letters, other.letters), key=len)
        if len(short) < max(_RUN, length * len(long)):
            return short == long
        return Wording(short).is_within(Wording(long), shared)

    def is_within(self, other: "Wording", shared: float) -> bool:
        runs = _runs(self.letters)
        return len(runs & _runs(other.letters)) >= max(1, shared * len(runs))


@dataclass(frozen=True)
class Likeness:
    """`number` counts a file's documents and bad records. `exact` has the punctuation too.

    `wordings` and `exacts` add those that the text has with its apparatus, as a tree of it may.
    """

    number: int
    id: str
    richness: Richness
    wording: Wording
    wordings: tuple[Wording, ...]
    exact: str
    exacts: tuple[str, ...]
    tree: int | None
    model: str | None
    leaves: Leaves
    fields: dict[str, Any]
    packed: bytes | None
    """The document, if it may have to stand for another and cannot be read by itself."""

    @cached_property
    def name(self) -> str:
        return plain_name(self.id)


def digest_of(document: Document) -> str:
    """The same for any format's copy of its text."""
    return _digest(document.text)


def digests_of(document: Document) -> tuple[str, ...]:
    """Its own, and those of work that was done on its text with the apparatus still in it."""
    return tuple(map(_digest, (document.text, *document._unabridged)))


def _digest(text: str) -> str:
    return hashlib.sha256(bare(text).encode(errors="replace")).hexdigest()


def likenesses(entry: Entry) -> Iterator[Likeness]:
    """What cannot be read has none, and is reported when it is read in earnest."""
    outcomes = enumerate(entry.outcomes())
    while True:
        with unwarned():
            number, outcome = next(outcomes, (0, None))
        if outcome is None:
            return
        if not isinstance(outcome, InputError):
            yield _likeness(entry, number, outcome)


def unpacked(packed: bytes) -> list[Document]:
    return [pickle.loads(zlib.decompress(packed))]


def plain_name(name: str) -> str:
    """Without what a copy's name may differ in. Some tools write "a.txt.brackets" for "a.txt"."""
    # A record's id may be any text, and a path needs a name.
    last = PurePath(unicodedata.normalize("NFC", name).casefold()).name
    path = PurePath(last.strip(".") or "_")
    while format_of(path):
        path = path.with_suffix("")
    return _COPY_MARK.sub("", without_digest(path.name))


def _likeness(entry: Entry, number: int, document: Document) -> Likeness:
    richness, wording = _richness(document), Wording.of(document.text)
    splits = splits_of(document.tree) if document.tree else None
    return Likeness(
        number,
        entry.name_of(document),
        richness,
        wording,
        tuple(dict.fromkeys([wording, *map(Wording.of, document._unabridged)])),
        digest_of(document),
        digests_of(document),
        (splits and checksum((*split[:4], split.relation.lower()) for split in splits)) or None,
        document.model,
        document.leaves,
        document.metadata,
        zlib.compress(pickle.dumps(document), 1) if entry.several and richness else None,
    )


def _richness(document: Document) -> Richness:
    # Someone who has set only EDUs has not made the tree their own.
    if is_persons(document) and (document.decided is None or has_persons_analysis(document)):
        return Richness.PERSONS_TREE
    if document.decided:
        return Richness.PERSONS_EDUS
    if (document.tree or document.dependencies) and (document.model or document.decided is None):
        return Richness.PARSERS_TREE
    return Richness.EDUS if document.edus else Richness.PROSE


def _runs(letters: str) -> set[str]:
    return {letters[start : start + _RUN] for start in range(len(letters) - _RUN + 1)}
