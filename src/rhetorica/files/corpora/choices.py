"""How single files are to be read, as someone has chosen in the editor.

The choices are the whole folder's, since all annotators and all commands must get the same texts.
"""

import hashlib
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from rhetorica._support.paths import absolute, is_file
from rhetorica.errors import warn
from rhetorica.files import zips
from rhetorica.files.corpora.annotations import ANNOTATIONS
from rhetorica.files.source import open_source
from rhetorica.migrations import CHOICES_FORMAT

CHOICES = Path(ANNOTATIONS, ".choices.json")


class Choice(msgspec.Struct, frozen=True, omit_defaults=True):
    """Each field is an option of reading."""

    format: str | None = None
    encoding: str | None = None
    text_field: tuple[str, ...] | None = None

    def options(self) -> dict[str, Any]:
        return {name: value for name, value in msgspec.structs.asdict(self).items() if value}


class _Kept(msgspec.Struct):
    """`instead_of` are the options with which the file could not be read."""

    choice: Choice
    instead_of: Choice
    checksum: str


class _Stored(msgspec.Struct):
    format_version: int
    files: dict[str, _Kept]


def choices_for(files: Sequence[Path], given: Choice) -> dict[Path, Choice]:
    """Only for the files that have one. An option that is `given` anew overrules it."""
    parents = {absolute(parent) for parent in {file.parent for file in files}}
    found = {}
    for folder in sorted({folder for parent in parents for folder in (parent, *parent.parents)}):
        if not (kept := _kept_in(folder)):
            continue
        for file in (file for file in files if absolute(file).is_relative_to(folder)):
            if (own := kept.get(_name(file, folder))) and (choice := _holding(own, file, given)):
                found[file] = choice
    return found


def with_choice(folder: Path, file: Path, choice: Choice, instead_of: Choice) -> bytes:
    """What the folder's `CHOICES` must hold from now on."""
    kept = _kept_in(folder)
    kept.pop(name := _name(file, absolute(folder)), None)
    if choice.options():
        kept[name] = _Kept(choice, instead_of, _checksum(file))
    return msgspec.json.format(msgspec.json.encode(_Stored(CHOICES_FORMAT.version, kept))) + b"\n"


def _holding(kept: _Kept, file: Path, given: Choice) -> Choice | None:
    earlier = kept.instead_of.options()
    void = {name for name, value in given.options().items() if value != earlier.get(name)}
    # It may have been saved again as UTF-8, which the old encoding would garble without a fault.
    if kept.choice.encoding and _checksum(file) != kept.checksum:
        void.add("encoding")
    choice = msgspec.structs.replace(kept.choice, **dict.fromkeys(void))
    return choice if choice.options() else None


def _kept_in(folder: Path) -> dict[str, _Kept]:
    if not is_file(path := folder / CHOICES):
        return {}
    content = open_source(path).content
    try:
        return CHOICES_FORMAT.decode(content, _Stored, path).files
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        warn(f"{path} is damaged, so the editor asks again how to read the files that it named.")
        return {}


def _name(file: Path, folder: Path) -> str:
    name = absolute(file).relative_to(folder).as_posix()
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode())


def _checksum(file: Path) -> str:
    try:
        with zips.opened(file) as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()[:16]
    except OSError:
        return ""
