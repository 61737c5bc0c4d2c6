"""Corpora with a record for each text, in JSON Lines or Parquet, read a record at a time.

A bad record is yielded as an error and not raised, so that it costs no others.
"""

import io
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from rhetorica.errors import (
    EncodingError,
    FieldError,
    FormatError,
    InputError,
    Remedy,
    first_line,
    some_of,
)
from rhetorica.formats.format import EVERYTHING, Format
from rhetorica.formats.json import stored_document, write_jsonl
from rhetorica.formats.source import NAME_THE_ENCODING, Origin, Stream
from rhetorica.tree.document import Document
from rhetorica.tree.text import check_length, has_words, raw_document

if TYPE_CHECKING:
    import pyarrow

Fields = dict[str, Any]

UNDECODED_BYTE = re.compile(r"[\udc80-\udcff]")
_ROWS_IN_MEMORY = 64
# Pickling and writing JSON recurse over a record's fields.
_DEEPEST = 100


def _count_lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(not line.isspace() for line in file)


def _count_rows(path: Path) -> int:
    import pyarrow.parquet

    return int(pyarrow.parquet.read_metadata(path).num_rows)


def decoded_lines(stream: Stream, newline: str | None = None) -> Iterator[str]:
    """A byte that cannot be decoded becomes an `UNDECODED_BYTE`, so that it costs one record."""
    lines = io.TextIOWrapper(stream.file, stream.codec(), "surrogateescape", newline)
    number = 0
    try:
        for number, line in enumerate(lines, 1):
            # UTF-16 read as UTF-8: every line would fail.
            if number == 1 and line.startswith(("\udcff\udcfe", "\udcfe\udcff")):
                raise stream.undecodable(ord(line[0]) - 0xDC00, number)
            # Files that were joined end to end have a byte-order mark at each seam.
            yield line.lstrip("\ufeff")
    except UnicodeError as error:
        raise stream.error(
            f"what follows line {number} is not {stream.encoding} ({first_line(error)}).",
            remedy=NAME_THE_ENCODING,
            kind=EncodingError,
        ) from None
    finally:
        # Otherwise the wrapper would close standard input.
        if not stream.file.closed:
            lines.detach()


def read_jsonl(stream: Stream) -> Iterator[Document | InputError]:
    for number, line in enumerate(decoded_lines(stream), 1):
        if byte := UNDECODED_BYTE.search(line):
            yield stream.undecodable(ord(byte[0]) - 0xDC00, number)
        elif content := line.strip():
            yield _read_line(stream, content, number)


def _read_line(stream: Stream, line: str, number: int) -> Document | InputError:
    try:
        # The standard library's reader, because Python's own writer puts NaN in real files.
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        problem = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        return stream.error(f"this is not JSON ({problem}). Put one object on each line.", number)
    except (ValueError, RecursionError):
        return stream.error("a number is too long, or the nesting too deep. Remove that.", number)
    if not isinstance(fields, dict):
        return stream.error('this is not an object such as {"text": "..."}.', number)
    return _read_record(stream, fields, Origin(stream.place(number)), number)


def read_parquet(stream: Stream) -> Iterator[Document | InputError]:
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(stream.file, buffer_size=1 << 20, pre_buffer=False)
        batches = map(_with_nanoseconds_as_text, table.iter_batches(_ROWS_IN_MEMORY))
        rows = (batch.slice(index, 1) for batch in batches for index in range(len(batch)))
        for number, row in enumerate(rows, 1):
            yield _read_row(stream, row, number)
    except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
        raise stream.error(
            f"it cannot be read as Parquet ({first_line(error)}). Give a whole file, by its path.",
            kind=FormatError,
        ) from None


def _with_nanoseconds_as_text(batch: "pyarrow.RecordBatch") -> "pyarrow.RecordBatch":
    """Python's own times cannot hold nanoseconds, which pandas writes."""
    import pyarrow

    columns = [c.cast("string") if getattr(c.type, "unit", "") == "ns" else c for c in batch]
    return pyarrow.RecordBatch.from_arrays(columns, batch.schema.names)


def _read_row(stream: Stream, row: "pyarrow.RecordBatch", number: int) -> Document | InputError:
    origin = Origin(f"{stream.name}, row {number}")
    fields: Fields = {}
    for name, column in zip(row.schema.names, row.columns, strict=True):
        try:
            value = column[0].as_py()
            # Several programs store strings as bytes. An id may be bytes that are no text.
            if isinstance(value, bytes) and name == (stream.text_field or "text"):
                value = value.decode(stream.codec())
            elif isinstance(value, bytes) and name == (stream.id_field or "id"):
                value = value.decode(stream.codec(), "backslashreplace")
        except UnicodeDecodeError:
            return origin.error(
                f"the field {name!r} is not {stream.codec()}.",
                remedy=NAME_THE_ENCODING,
                kind=EncodingError,
            )
        except (ValueError, OverflowError) as error:
            return origin.error(
                f"the field {name!r} cannot be read ({first_line(error)}). Store it as text."
            )
        # Dates, decimals and other bytes become the text that JSON would hold.
        fields[name] = msgspec.to_builtins(value, enc_hook=str)
    return _read_record(stream, fields, origin, number)


def _read_record(
    stream: Stream, fields: Fields, origin: Origin, number: int
) -> Document | InputError:
    try:
        if _is_too_deep(fields):
            raise origin.error(f"its fields are nested too deep: the limit is {_DEEPEST} levels.")
        _check_writable(fields, origin)
        if isinstance(fields.get("format_version"), int) and not stream.text_field:
            return stored_document(origin, fields)
        return raw_record(stream, fields, origin, f"{stream.stem}-{number}")
    except InputError as error:
        return error


def _check_writable(fields: Fields, origin: Origin) -> None:
    """Found now, what cannot be written costs no parsing."""
    for name, value in fields.items():
        try:
            msgspec.json.encode({name: value})
        except UnicodeEncodeError:
            raise origin.error(
                f"the field {name!r} holds half of a surrogate pair, such as a cut emoji leaves. "
                "Remove that."
            ) from None


def _is_too_deep(fields: Fields) -> bool:
    level: list[Any] = [fields]
    for _ in range(_DEEPEST):
        members = (m for v in level for m in (v.values() if isinstance(v, dict) else v))
        if not (level := [member for member in members if isinstance(member, dict | list)]):
            return False
    return True


def raw_record(stream: Stream, fields: Fields, origin: Origin, default_id: str) -> Document:
    text_field, id_field = stream.text_field or "text", stream.id_field or "id"
    for name, option in (text_field, "text_field"), (stream.id_field, "id_field"):
        if name and name not in fields:
            others = f"only {some_of(list(fields))}" if fields else "nor any other"
            raise origin.error(
                f"there is no field {name!r}, {others}.",
                remedy=Remedy(f"Name the right one with {{{option}}}.", **{option: None}),
                kind=FieldError,
            )
    text, id = fields[text_field], fields.get(id_field)
    if isinstance(text, str):
        check_length(text, origin.name)
    if not isinstance(text, str) or not has_words(text):
        raise origin.error(f"the field {text_field!r} holds no text. Fill it, or drop the record.")
    if isinstance(id, list | dict):
        raise origin.error(
            f"{id_field!r} is no text or number.",
            remedy=Remedy("Choose another with {id_field}.", id_field=None),
            kind=FieldError,
        )
    return replace(
        raw_document(text, default_id if id in (None, "") else str(id), stream.paragraphs),
        metadata={key: value for key, value in fields.items() if key not in (text_field, id_field)},
    )


JSONL = Format(
    "jsonl",
    "records",
    read_jsonl,
    write_jsonl,
    holds=EVERYTHING,
    aliases=("ndjson",),
    count=_count_lines,
    several=True,
)
PARQUET = Format(
    "parquet",
    "records",
    read_parquet,
    leading_bytes=(b"PAR1",),
    extra=("parquet", "pyarrow"),
    count=_count_rows,
    several=True,
)
