"""The bytes of one input, and how they become text."""

import re
from dataclasses import dataclass
from pathlib import Path

from rhetorica.errors import InputError
from rhetorica.tree.text import ParagraphRule

_OTHER_FILE_TYPES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word, OpenDocument or ZIP file",
    b"\xd0\xcf\x11\xe0": "a Word or Excel file",
    b"{\\rtf": "an RTF file",
    b"\x1f\x8b": "a gzip file",
    b"\x89PNG": "an image",
    b"\xff\xd8\xff": "an image",
}
# Escape is left out, since coloured logs are full of it.
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_SAMPLE_SIZE = 4096


@dataclass(frozen=True)
class Source:
    """One file or stream. `name` is for messages; `stem` becomes the id of its document."""

    name: str
    stem: str
    content: bytes
    encoding: str | None = None
    paragraphs: ParagraphRule | None = None

    def error(self, message: str, line: int | None = None) -> InputError:
        return InputError(f"{self.place(line)}: {message}")

    def place(self, line: int | None = None) -> str:
        return f"{self.name}, line {line}" if line else self.name

    def refuse_other_file_types(self) -> None:
        for signature, kind in _OTHER_FILE_TYPES.items():
            if self.content.startswith(signature):
                raise self.error(f"this is {kind}, not text. Save its text as a UTF-8 .txt file.")

    def text(self) -> str:
        encoding = self.encoding or "UTF-8"
        try:
            text = self.content.decode(encoding).removeprefix("\ufeff")
        except LookupError:
            raise InputError(
                f"unknown text encoding {encoding!r}. Use a name such as cp1252 or utf-16."
            ) from None
        except UnicodeDecodeError as error:
            raise self.error(
                f"byte 0x{self.content[error.start]:02x} is not valid {encoding}. If this is a "
                "text file, name its encoding, such as --encoding cp1252 or --encoding utf-16.",
                self.content.count(b"\n", 0, error.start) + 1,
            ) from None
        sample = text[:_SAMPLE_SIZE]
        if len(_CONTROL.findall(sample)) > max(3, len(sample) // 10):
            raise self.error(
                "this is not text: it is full of control characters. Save it as UTF-8 text or, "
                "if it is UTF-16, use --encoding utf-16-le."
            )
        return text


def stem_of(path: Path) -> str:
    """The name of a file's document. RST-DT's `wsj_0600.out.dis` holds wsj_0600."""
    # A file's name may hold bytes that are no text.
    return path.stem.removesuffix(".out").encode(errors="replace").decode() or path.name


def open_source(
    path: Path, encoding: str | None = None, paragraphs: ParagraphRule | None = None
) -> Source:
    try:
        return Source(str(path), stem_of(path), path.read_bytes(), encoding, paragraphs)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Check the path.") from error
