"""Reading a file for the page, or else the question whose answer would let it be read."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from io import BufferedReader
from itertools import islice
from pathlib import Path, PurePath
from typing import Literal

import msgspec

from rhetorica.errors import EncodingError, InputError, TooLargeError, counted, unwarned, warn
from rhetorica.files.columns import Column
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.registry import FORMATS, formats_starting_as
from rhetorica.files.source import codec_for
from rhetorica.server.messages import Said, for_the_page
from rhetorica.tree.document import Document

_ENCODINGS = {
    "cp1252": "Western European, from Windows",
    "latin-1": "Western European (Latin-1)",
    "cp1250": "Central European, from Windows",
    "cp1257": "Baltic, from Windows",
    "cp1251": "Cyrillic, from Windows",
    "cp1253": "Greek, from Windows",
    "cp1254": "Turkish, from Windows",
    "cp1255": "Hebrew, from Windows",
    "cp1256": "Arabic or Persian, from Windows",
    "cp874": "Thai, from Windows",
    "mac-roman": "Western European, from an old Mac",
    "utf-8": "Unicode (UTF-8)",
    "utf-16-le": "Unicode, from Notepad or Excel (UTF-16)",
    "utf-16-be": "Unicode, big-endian (UTF-16)",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_KINDS = {
    "prose": "Plain text",
    "document": "A document",
    "sheet": "A sheet",
    "records": "Records",
    "edus": "EDUs",
    "tokens": "Tokens",
    "trees": "A tree",
}
_NOT_ASCII = re.compile(rb"[\x80-\xff]")
_BYTES_SEARCHED, _BYTES_TRIED, _BYTES_BEFORE = 20_000_000, 50_000, 100
_LENGTH_SHOWN, _TEXTS_SHOWN, _RECORDS_TOLD_OF = 400, 4, 3


class Answer(msgspec.Struct):
    """The `preview` is what would be read with this `value`."""

    value: str
    label: str
    preview: list[str]


class Question(msgspec.Struct, rename="camel"):
    """Which of the `answers` the `option` of reading should have.

    A sheet has other answers `without_header`. What was `said` is why the file was not read.
    """

    file: str
    said: Said
    option: Literal["encoding", "format", "text_field"]
    answers: list[Answer]
    likeliest: str
    without_header: list[Answer] = []
    has_header: bool = True


@dataclass(frozen=True)
class OpenedFile:
    """One from the user's computer, or one of the folder that is `on_disk`."""

    path: PurePath
    open: Callable[[], BufferedReader]
    options: ReadOptions
    on_disk: Path | None = None

    def documents_or_question(self, most: int) -> list[Document] | Question:
        name = self.path.name
        outcomes: list[Document | InputError] = []
        try:
            with self.open() as file:
                outcomes += islice(self.options.read(name, self.path, file, self.on_disk), most + 1)
        except InputError as error:
            return self._question(error, _option_in(error))
        documents = [each for each in outcomes if isinstance(each, Document)]
        errors = [each for each in outcomes if isinstance(each, InputError)]
        if fault := fault_of_the_file(errors, bool(documents)):
            return self._question(fault, _option_in(fault) or "text_field")
        if len(outcomes) > most:
            raise TooLargeError(f"{name} has over {most:,} texts. Open a sample.")
        warn_of_records(name, errors)
        return documents

    def which_column(self, reason: str) -> Question:
        """For a sheet whose column of texts must be chosen, even if it could be guessed."""
        return self._question(InputError(reason), "text_field")

    def _question(self, error: InputError, option: str | None) -> Question:
        """It raises the error if no answer would help."""
        ask = {"encoding": self._encoding, "format": self._format, "text_field": self._column}
        if option not in ask or not ((question := ask[option](error)) and question.answers):
            raise error
        return question

    def _encoding(self, error: InputError) -> Question:
        with self.open() as file:
            content = file.read(_BYTES_SEARCHED)
        likeliest = _proposed(error, "encoding")
        if likeliest.startswith("utf-16"):
            is_big_endian = content.startswith(b"\0")
            likeliest = "utf-16-be" if is_big_endian else "utf-16-le"
        answers = list(_decodings(content))
        return Question(self.path.name, for_the_page(error), "encoding", answers, likeliest)

    def _format(self, error: InputError) -> Question:
        with self.open() as file:
            start = file.read(_BYTES_TRIED)
        names, preview = formats_starting_as(start), []
        text = start.decode(codec_for(start), "replace").removeprefix("\ufeff")
        if not names and "\0" not in text:
            names = [name for name, each in FORMATS.items() if each.read and not each.leading_bytes]
            preview = [text[:_LENGTH_SHOWN]]
        answers = [Answer(n, f"{_KINDS[FORMATS[n].kind]} (.{n})", preview) for n in names]
        likeliest = _proposed(error, "format")
        return Question(self.path.name, for_the_page(error), "format", answers, likeliest)

    def _column(self, error: InputError) -> Question | None:
        if not ((format := self.options.format_of(self.path)) and format.columns):
            return None
        with self.open() as file, unwarned():
            found = format.columns(self.options.stream(self.path.name, self.path, file))
        guessed = found.named if found.has_header else found.numbered
        if not any(column.values for column in guessed + found.numbered):
            return None
        likeliest = max(guessed, key=lambda column: column.wordiness).name
        named, numbered = list(map(_offered, found.named)), list(map(_offered, found.numbered))
        said = for_the_page(error)
        return Question(
            self.path.name, said, "text_field", named, likeliest, numbered, found.has_header
        )


def fault_of_the_file(errors: list[InputError], has_documents: bool) -> InputError | None:
    """A wrong encoding spoils only some records, and must not pass for a few bad ones."""
    misread = (error for error in errors if isinstance(error, EncodingError))
    return next(misread, None if has_documents or not errors else errors[0])


def warn_of_records(file: str, errors: list[InputError]) -> None:
    """A survey may have hundreds of empty answers."""
    for error in errors[:_RECORDS_TOLD_OF]:
        warn(error.problem, error.remedy)
    if more := len(errors[_RECORDS_TOLD_OF:]):
        warn(f"{file}: left out {counted(more, 'more record')} that could not be read.")


def _option_in(error: InputError) -> str | None:
    return next(iter(error.remedy.options), None) if error.remedy else None


def _proposed(error: InputError, option: str) -> str:
    return str(error.remedy and error.remedy.options[option])


def _offered(column: Column) -> Answer:
    return Answer(column.name, column.name, column.values[:_TEXTS_SHOWN])


def _decodings(content: bytes) -> Iterator[Answer]:
    """From the first letter that tells them apart: plain English looks right in nearly all."""
    first = _NOT_ASCII.search(content)
    start = max(0, (first.start() if first else 0) - _BYTES_BEFORE) // 2 * 2
    for encoding, label in _ENCODINGS.items():
        with suppress(UnicodeError):
            text = codecs.getincrementaldecoder(encoding)().decode(content[start:][:_BYTES_TRIED])
            yield Answer(encoding, label, [text.removeprefix("\ufeff")[:_LENGTH_SHOWN]])
