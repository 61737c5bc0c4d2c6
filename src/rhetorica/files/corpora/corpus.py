"""What every collection of documents offers, whatever its layout on disk."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePath
from typing import Literal, NamedTuple, get_args

from rhetorica.errors import InputError, OnError, counted, some_of, warn
from rhetorica.files.foreign import how_to_save
from rhetorica.files.format import Load, Outcomes
from rhetorica.tree.document import Document
from rhetorica.tree.fields import genre_of, value_in

UnusedKind = Literal["not readable", "left out", "near copies", "copies", "not texts"]


@dataclass(frozen=True)
class Entry:
    """A file that has not been read yet. `place` is its stem, below any subfolders it lies in.

    `genres` goes by `name_of`, and `fields` are its row in a sheet beside it. Entries can be
    pickled, so that other processes can read them.
    """

    path: Path
    place: PurePath
    load: Load
    split: str | None = None
    genres: Mapping[str, str] = field(default_factory=dict)
    several: bool = False
    in_every_split: bool = False
    """For a subfolder that cannot be listed, and so may hold files of any."""
    fields: Mapping[str, str] = field(default_factory=dict)
    folder: str | None = None
    copies: tuple[Path, ...] = ()
    """Other files of the same text. The richest is what `load` reads, and `path` the original."""

    def outcomes(self) -> Iterator[Document | InputError]:
        """Each document, or in its place the reason why it cannot be read."""
        try:
            for loaded in self.load():
                yield loaded if isinstance(loaded, InputError) else self._described(loaded)
        except InputError as error:
            yield error

    def read(self, on_error: OnError | None = None) -> Iterator[Document]:
        """Every good document. Without `on_error`, the error for bad ones comes after them all."""
        first_error, errors = None, 0
        for outcome in self.outcomes():
            if not isinstance(outcome, InputError):
                yield outcome
            elif on_error is not None:
                on_error(outcome)
            else:
                first_error, errors = first_error or outcome, errors + 1
        if first_error and errors > 1:
            raise first_error.restated(
                f"{first_error.problem} Also unreadable: {counted(errors - 1, 'record')}."
            )
        if first_error:
            raise first_error

    def refused(self, error: InputError) -> "Entry":
        """It is reported in its turn, like any file that cannot be read."""
        return replace(self, load=partial(list, [error]), several=False)

    def _described(self, document: Document) -> Document:
        name, metadata = self.name_of(document), document.metadata | dict(self.fields)
        named = self.genres.get(name) or value_in(self.fields, "genre") or genre_in_name(name)
        genre, folder = named or genre_of(document), self._folder_of(document)
        if (genre, folder, metadata) == (document.genre, document.folder, document.metadata):
            return document
        return replace(document, genre=genre, folder=folder, metadata=metadata)

    def _folder_of(self, document: Document) -> str | None:
        """A file that has been moved into another subfolder belongs to that one."""
        stored = document.folder
        if not (stored and self.folder) or f"/{stored}".endswith(f"/{self.folder}"):
            return stored or self.folder
        return f"{self.folder}/{stored}" if self.several else self.folder

    def name_of(self, document: Document) -> str:
        """What a document is paired and saved under: its file's stem, if it has the file alone."""
        return document.id if self.several else self.place.name


class Unused(NamedTuple):
    """A file in a folder that gave no document. `reason` follows its name, as in "is a README".

    Only one that is "not readable" may hold a text that went uncounted.
    """

    path: Path
    reason: str
    kind: UnusedKind = "not texts"

    def to_dict(self) -> dict[str, str]:
        return {"file": str(self.path), "reason": self.reason}


def account(unused: Sequence[Unused]) -> str:
    """All of them in one line, which is empty if there are none."""
    kinds = {kind: [u.path.name for u in unused if u.kind == kind] for kind in get_args(UnusedKind)}
    parts = [f"{kind.capitalize()}: {some_of(names)}." for kind, names in kinds.items() if names]
    parts += filter(None, [how_to_save(u.path for u in unused if u.kind == "not readable")])
    return " ".join([f"passed over {counted(len(unused), 'file')}.", *parts]) if unused else ""


def give_account(unused: Sequence[Unused], tell: Callable[[str], object] | None = None) -> None:
    """As a warning if a text may be among them, since Python's callers see nothing else."""
    if any(each.kind == "not readable" for each in unused):
        warn(account(unused))
    elif unused and tell:
        tell(account(unused))


@dataclass(frozen=True)
class Corpus:
    """`other_files` belong to it without being entries, as its tables and source texts do.

    `sheets` are those that may describe its files, and the `describing` ones were found to.
    """

    name: str
    entries: tuple[Entry, ...]
    other_files: tuple[Path, ...] = ()
    unused: tuple[Unused, ...] = ()
    sheets: tuple[Path, ...] = ()
    describing: tuple[Path, ...] = ()

    @property
    def splits(self) -> list[str]:
        return sorted({entry.split for entry in self.entries if entry.split})

    def select(self, split: str | None) -> list[Entry]:
        if split is not None and split not in self.splits:
            known = f"Its splits: {', '.join(self.splits)}." if self.splits else "It has no splits."
            raise InputError(f"{self.name} has no split {split!r}. {known}")
        return [
            entry for entry in self.entries if split in (None, entry.split) or entry.in_every_split
        ]

    def documents(self, split: str | None = None) -> Iterator[Document]:
        return (document for entry in self.select(split) for document in entry.read())

    def without(self, is_unwanted: Callable[[Document], bool]) -> "Corpus":
        entries = (replace(e, load=partial(_wanted, e.load, is_unwanted)) for e in self.entries)
        return replace(self, entries=tuple(entries))

    def reporting_to(self, on_error: OnError) -> "Corpus":
        """The same corpus, whose bad files and records go to `on_error` and are left out."""
        entries = (replace(e, load=partial(e.read, on_error)) for e in self.entries)
        return replace(self, entries=tuple(entries))


def _wanted(load: Load, is_unwanted: Callable[[Document], bool]) -> Outcomes:
    return (each for each in load() if isinstance(each, InputError) or not is_unwanted(each))


def genre_in_name(name: str) -> str | None:
    """The genre of a document named as GUM and GENTLE name theirs."""
    parts = name.split("_")
    return parts[1] if len(parts) > 2 and parts[0] in ("GUM", "GENTLE") else None


def is_masked(document: Document) -> bool:
    """Whether the words are replaced by underscores, as in text that may not be distributed."""
    parts = max(len(document.edus), len(document.tokens))
    return parts > 1 and not document.text.strip("_ \r\n")


def unmasked(documents: Iterable[Document]) -> Iterator[Document]:
    """The documents that have words to read. The others are left out, with a warning."""
    masked = []
    for document in documents:
        if is_masked(document):
            masked.append(document.genre or document.id)
        else:
            yield document
    warn_of_masked(masked)


def warn_of_masked(genres: list[str]) -> None:
    if genres:
        warn(
            f"left out {counted(len(genres), 'document')} with text masked by underscores "
            f"({', '.join(sorted(set(genres))[:3])}). GUM's README says how to restore the text."
        )
