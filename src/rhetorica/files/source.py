"""The bytes of one input, and how they become text."""

import codecs
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass
from io import BufferedReader
from pathlib import Path, PurePath

import webencodings

from rhetorica._support.paths import shown
from rhetorica.errors import EncodingError, InputError, Remedy
from rhetorica.files import zips
from rhetorica.files.zip_file import (
    ZipError,
)
from rhetorica.tree.text import SURROGATE, ParagraphRule

# Escape is left out, since coloured logs are full of it.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_SAMPLE_SIZE = 4096
# Python has these for host names and source code. No file is saved in them.
_NOT_FOR_FILES = ("idna", "punycode", "raw-unicode-escape", "unicode-escape")
NAME_THE_ENCODING = Remedy("Name its encoding with {encoding}.", encoding=None)

TextFields = str | Sequence[str] | None


def text_fields(given: TextFields) -> list[str]:
    if not given:
        return ["text"]
    return [given] if isinstance(given, str) else list(dict.fromkeys(given))


def checked_encoding(name: str) -> str:
    with suppress(LookupError, ValueError):
        "".encode(name)
        if codecs.lookup(name).name not in _NOT_FOR_FILES:
            return name
    raise InputError(f"unknown text encoding {name!r}. Use a name such as cp1252 or utf-16.")


def codec_for(start: bytes, encoding: str | None = None) -> str:
    """That of a file's byte-order mark, since one `encoding` is given for a whole folder."""
    name = checked_encoding(encoding or "UTF-8")
    given = webencodings.Encoding(name, codecs.lookup(name))
    # The library does not know this mark, which starts as that of UTF-16 does.
    if start.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    found: str = webencodings.decode(start[:3], given, "ignore")[1].name
    return name if found == name.lower() else found


@dataclass(frozen=True)
class Origin:
    """Where something was read from. `name` is for messages."""

    name: str

    def error(
        self,
        message: str,
        line: int | None = None,
        *,
        remedy: Remedy | None = None,
        kind: type[InputError] = InputError,
    ) -> InputError:
        return kind(f"{self.place(line)}: {message}", remedy)

    def place(self, line: int | None = None) -> str:
        return f"{self.name}, line {line}" if line else self.name


@dataclass(frozen=True)
class Input(Origin):
    """`stem` becomes the id of the input's document. Only a file on disk has a `path`."""

    stem: str
    _: KW_ONLY
    encoding: str | None = None
    paragraphs: ParagraphRule | None = None
    whole: bool = False
    speaker: str | None = None
    path: Path | None = None

    def beside(self, suffix: str) -> "Source | None":
        """The file of the same name that has the words, for a format that keeps them apart."""
        other = self.path and self.path.with_suffix(suffix)
        return open_source(other, self.encoding) if other and zips.is_file(other) else None

    def codec(self) -> str:
        return checked_encoding(self.encoding or "UTF-8")

    def undecodable(self, byte: int, line: int) -> InputError:
        return self.error(
            f"byte 0x{byte:02x} is not valid {self.codec()}.",
            line,
            remedy=Remedy(
                "Save this file as UTF-8, or give it alone with its encoding, such as {encoding}. "
                "That option holds for every file of a folder.",
                encoding="cp1252",
            ),
            kind=EncodingError,
        )


@dataclass(frozen=True)
class Stream(Input):
    """An open input. The fields say where a record has its text and id, if not where usual."""

    file: BufferedReader
    text_field: TextFields = None
    id_field: str | None = None

    def read(self) -> "Source":
        return Source(
            self.name,
            self.stem,
            self.file.read(),
            encoding=self.encoding,
            paragraphs=self.paragraphs,
            whole=self.whole,
            speaker=self.speaker,
            path=self.path,
        )


@dataclass(frozen=True)
class Source(Input):
    """An input that has been read whole."""

    content: bytes

    def codec(self) -> str:
        return codec_for(self.content, self.encoding)

    def text(self) -> str:
        try:
            text = self.content.decode(self.codec()).removeprefix("\ufeff")
        except UnicodeDecodeError as error:
            line = self.content[: error.start].decode(self.codec(), "ignore").count("\n") + 1
            raise self.undecodable(self.content[error.start], line) from None
        if self.encoding and SURROGATE.search(text):
            raise self.error(
                f"this is not {self.encoding} text.", remedy=NAME_THE_ENCODING, kind=EncodingError
            )
        sample = text[:_SAMPLE_SIZE]
        if len(_CONTROL.findall(sample)) > max(3, len(sample) // 10):
            raise self.error(
                "this is not text: it is full of control characters.",
                remedy=Remedy(
                    "Save it as UTF-8 text or, if it is UTF-16, use {encoding}.",
                    encoding="utf-16-le",
                ),
                kind=EncodingError,
            )
        return text


def stem_of(path: PurePath) -> str:
    """The name of a file's document. RST-DT's `wsj_0600.out.dis` holds wsj_0600."""
    # A file's name may hold bytes that are no text.
    return path.stem.removesuffix(".out").encode(errors="replace").decode() or path.name


def open_source(path: Path, encoding: str | None = None) -> Source:
    try:
        with zips.opened(path) as file:
            return Source(str(path), stem_of(path), file.read(), encoding=encoding)
    except OSError as error:
        raise unreadable(path, error) from error


def unreadable(path: Path, error: OSError) -> InputError:
    if isinstance(error, ZipError):
        return error.refusal
    return InputError(f"{shown(path)}: cannot be read ({error.strerror}). Check the path.")
