"""A folder's texts with their saved work, and what the page's list says of each.

The words tell which file belongs to which text, since names and row numbers change. They must be
exactly the same. `corpora.copies` lets a tree stand for a source that is nearly its text, so that
the text counts once. Here that would hide a corrected source behind the work on its old wording.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import NamedTuple

import msgspec

from rhetorica.errors import listed
from rhetorica.tree.document import Document


class Original(NamedTuple):
    """A text in one of the folder's own files.

    Its `digests` are its own, and those that it has with its apparatus. It has none if it cannot be
    read.
    """

    name: str
    read: Callable[[], Document]
    digests: Callable[[], tuple[str, ...]]
    path: Path
    is_chosen: bool

    def digest(self) -> str | None:
        return next(iter(self.digests()), None)


class Work(NamedTuple):
    """An annotator's file. One with a `problem` has no `digest`, and one that was only added has
    nothing `decided`."""

    path: Path
    name: str
    digest: str | None
    decided: float | None = None
    problem: str | None = None


@dataclass
class Text:
    """What the editor lists under one `key`. Its `name` need not be unique."""

    key: str
    name: str
    original: Original | None = None
    work: dict[str, Work] = field(default_factory=dict)
    """By annotator."""

    @property
    def digest(self) -> str | None:
        saved = next(filter(None, (work.digest for work in self.work.values())), None)
        return saved or (self.original.digest() if self.original else None)


def free_key(name: str, taken: Container[str]) -> str:
    """`taken` are in lower case, since some systems' files ignore case."""
    keys = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(key for key in keys if key.casefold() not in taken)


def shelved(originals: Sequence[Original], work: Mapping[str, Sequence[Work]]) -> dict[str, Text]:
    """Every text once, by its key. Work that fits no original is a text of its own."""
    texts: list[Text] = []
    names, taken = {original.name.casefold() for original in originals}, set[str]()
    for original in originals:
        is_second = original.name.casefold() in taken
        key = free_key(original.name, names) if is_second else original.name
        texts.append(Text(key, key, original))
        names.add(key.casefold())
        taken.add(key.casefold())
    for annotator, files in work.items():
        for each in _unpaired(texts, annotator, files):
            is_taken = each.name.casefold() in taken
            key = free_key(f"{each.name} (earlier text)" if is_taken else each.name, taken)
            texts.append(Text(key, each.name, work={annotator: each}))
            taken.add(key.casefold())
    return {text.key: text for text in texts}


def _unpaired(texts: Sequence[Text], annotator: str, files: Iterable[Work]) -> list[Work]:
    """Give each file to its text, and return the others."""
    left = list(files)

    def pair(by: Callable[[Text | Work], object], fits: Callable[[Text, Work], bool]) -> None:
        if not left:
            return
        alike = defaultdict[object, list[Text]](list)
        for text in (text for text in texts if annotator not in text.work):
            alike[by(text)].append(text)
        waiting, left[:] = left[:], []
        for work in waiting:
            free = (text for text in alike[by(work)] if annotator not in text.work)
            if partner := next((text for text in free if fits(text, work)), None):
                partner.work[annotator] = work
            else:
                left.append(work)

    def name(each: Text | Work) -> str:
        return each.name.casefold()

    def is_same(text: Text, work: Work) -> bool:
        return work.digest is not None and text.digest == work.digest

    def has_apparatus_too(text: Text, work: Work) -> bool:
        return (
            not text.work and text.original is not None and work.digest in text.original.digests()
        )

    # By name first, which tells identical texts apart, and spares reading most originals.
    pair(name, is_same)
    pair(lambda each: each.digest, is_same)
    pair(name, has_apparatus_too)
    # A file that cannot be read has only its name to go by.
    pair(name, lambda text, work: None in (text.digest, work.digest))
    return left


class Added(msgspec.Struct):
    """A text that lies only in these annotators' files, and so can be removed."""

    digest: str | None
    annotators: list[str]


class Listed(msgspec.Struct, rename="camel"):
    """`decided` is the share of its relations that are, or None if no work on it is saved.

    One that `is_file` is no text, but a file that could not be read or, with no `problem`, a sheet
    about the others. One that `is_chosen` comes from a file that is read as someone has said.
    """

    key: str
    decided: float | None = None
    problem: str | None = None
    remark: str | None = None
    added: Added | None = None
    is_file: bool = False
    is_chosen: bool = False


def as_listed(text: Text, annotator: str, has_changed: bool, is_elsewhere: bool) -> Listed:
    """The source of one that `is_elsewhere` is in a part of the folder that is not open."""
    own = text.work.get(annotator)
    entry = Listed(text.key, own.decided, own.problem) if own else Listed(text.key)
    if text.original:
        entry.is_chosen = text.original.is_chosen
        if has_changed:
            entry.remark = "its source has changed"
        elif own and own.name != text.name:
            entry.remark = f"saved as {own.name}"
    elif not is_elsewhere:
        entry.added = Added(text.digest, names := sorted(text.work))
        others = f"only {listed(names, 'and')} {'have' if names[1:] else 'has'} it"
        entry.remark = "it has no source" if own else others
    return entry
