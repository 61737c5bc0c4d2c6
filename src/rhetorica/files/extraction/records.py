"""Corpora with a record for each text, in JSON Lines or Parquet, read a record at a time.

A bad record is yielded as an error and not raised, so that it costs no others.
"""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from rhetorica.errors import (
    EncodingError,
    FieldError,
    FormatError,
    InputError,
    Remedy,
    TooLargeError,
    first_line,
    some_of,
)
from rhetorica.files.columns import Columns, columns_of
from rhetorica.files.format import EVERYTHING, Format, Outcomes
from rhetorica.files.formats.json import TELLTALES, stored_document, write_jsonl
from rhetorica.files.own_tables import is_own_parquet, is_own_table
from rhetorica.files.source import NAME_THE_ENCODING, Origin, Stream, codec_for, text_fields
from rhetorica.tree.document import Document
from rhetorica.tree.text import SURROGATE, check_length, has_words, raw_document

if TYPE_CHECKING:
    import pyarrow

Fields = dict[str, Any]

UNDECODED_BYTE = re.compile(r"[\udc80-\udcff]")
_ROWS_IN_MEMORY = 64
# Pickling and writing JSON recurse over a record's fields.
_DEEPEST = 100
_TEXT_FIELD = "text_field"


def _count_lines(path: Path) -> int:
    with path.open("rb") as file:
        return sum(not line.isspace() for line in file)


def _count_rows(path: Path) -> int:
    import pyarrow.parquet

    return int(pyarrow.parquet.read_metadata(path).num_rows)


def _fields_of_lines(stream: Stream) -> Columns:
    records = []
    for line in islice(decoded_lines(stream), _ROWS_IN_MEMORY):
        with suppress(ValueError, RecursionError):
            records.append(json.loads(line))
    return _fields_with_text(record for record in records if isinstance(record, dict))


def _fields_of_rows(stream: Stream) -> Columns:
    import pyarrow.parquet

    cells = []
    # Reading the file says what is wrong with it.
    with suppress(pyarrow.ArrowException, OSError, ValueError):
        for batch in islice(
            pyarrow.parquet.ParquetFile(stream.file).iter_batches(_ROWS_IN_MEMORY), 1
        ):
            for name, column in zip(batch.schema.names, batch.columns, strict=True):
                with suppress(ValueError, OverflowError):
                    cells += [{name: value} for value in column.to_pylist()]
    return _fields_with_text(cells, stream.codec())


def _fields_with_text(records: Iterable[Fields], codec: str = "utf-8") -> Columns:
    cells = (
        (name, value.decode(codec, "replace") if isinstance(value, bytes) else value)
        for record in records
        for name, value in record.items()
        if isinstance(value, str | bytes) and not SURROGATE.search(name)
    )
    return Columns(columns_of((name, SURROGATE.sub("\ufffd", text)) for name, text in cells), [])


def decoded_lines(stream: Stream, newline: str | None = None, longest: int = -1) -> Iterator[str]:
    """A byte that cannot be decoded becomes an `UNDECODED_BYTE`, so that it costs one record."""
    codec = codec_for(stream.file.peek(), stream.encoding)
    lines = io.TextIOWrapper(stream.file, codec, "surrogateescape", newline)
    number = 0
    try:
        for number, line in enumerate(iter(partial(lines.readline, longest), ""), 1):
            if len(line) == longest:
                problem = f"it is too long: the limit is {longest:,} characters. Split its text."
                raise stream.error(problem, number, kind=TooLargeError)
            # Files that were joined end to end have a byte-order mark at each seam.
            yield line.lstrip("\ufeff")
    except UnicodeError as error:
        raise stream.error(
            f"what follows line {number} is not {codec} ({first_line(error)}).",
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
            yield from _read_line(stream, content, number)


def _read_line(stream: Stream, line: str, number: int) -> Outcomes:
    try:
        # The standard library's reader, because Python's own writer puts NaN in real files.
        fields = json.loads(line)
    except json.JSONDecodeError as error:
        cause = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        problem = f"this is not JSON ({cause}). Put one object on each line."
    except (ValueError, RecursionError):
        problem = "a number is too long, or the nesting too deep. Remove that."
    else:
        if isinstance(fields, dict):
            return _read_record(stream, fields, Origin(stream.place(number)), number)
        problem = 'this is not an object such as {"text": "..."}.'
    return [stream.error(problem, number)]


def read_parquet(stream: Stream) -> Iterator[Document | InputError]:
    import pyarrow.parquet

    try:
        table = pyarrow.parquet.ParquetFile(stream.file, buffer_size=1 << 20, pre_buffer=False)
        batches = map(_with_nanoseconds_as_text, table.iter_batches(_ROWS_IN_MEMORY))
        rows = (batch.slice(index, 1) for batch in batches for index in range(len(batch)))
        for number, row in enumerate(rows, 1):
            yield from _read_row(stream, row, number)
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


def _read_row(stream: Stream, row: "pyarrow.RecordBatch", number: int) -> Outcomes:
    origin = Origin(f"{stream.name}, row {number}")
    fields: Fields = {}
    for name, column in zip(row.schema.names, row.columns, strict=True):
        try:
            value = column[0].as_py()
            # Several programs store strings as bytes. An id may be bytes that are no text.
            if isinstance(value, bytes) and name in text_fields(stream.text_field):
                value = value.decode(stream.codec())
            elif isinstance(value, bytes) and name == (stream.id_field or "id"):
                value = value.decode(stream.codec(), "backslashreplace")
        except UnicodeDecodeError:
            problem = f"the field {name!r} is not {stream.codec()}."
            return [origin.error(problem, remedy=NAME_THE_ENCODING, kind=EncodingError)]
        except (ValueError, OverflowError) as error:
            problem = f"the field {name!r} cannot be read ({first_line(error)}). Store it as text."
            return [origin.error(problem)]
        # Dates, decimals and other bytes become the text that JSON would hold.
        fields[name] = msgspec.to_builtins(value, enc_hook=str)
    return _read_record(stream, fields, origin, number)


def _read_record(stream: Stream, fields: Fields, origin: Origin, number: int) -> Outcomes:
    try:
        if _is_too_deep(fields):
            raise origin.error(
                f"its fields are nested too deep: the limit is {_DEEPEST} levels.",
                kind=TooLargeError,
            )
        _check_writable(fields, origin)
        # Another program may have rewritten the number, and the tree must not be lost for that.
        has_tree = "format_version" in fields and "nodes" in fields
        if (has_tree or isinstance(fields.get("format_version"), int)) and not stream.text_field:
            return [stored_document(origin, fields)]
    except InputError as error:
        return [error]
    return raw_records(stream, fields, origin, f"{stream.stem}-{number}")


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


def _as_given(text: str, id: str, stream: Stream) -> Document:
    """A program wrote the record, and may count on its offsets."""
    return raw_document(text, id, stream.paragraphs)


def raw_records(
    stream: Stream,
    fields: Fields,
    origin: Origin,
    default_id: str,
    read: Callable[[str, str, Stream], Document] = _as_given,
) -> Iterator[Document | InputError]:
    """A document for each of the record's text fields. With several, its id ends in the field."""
    names, id_field = text_fields(stream.text_field), stream.id_field or "id"
    if error := _fault_in_fields(stream, fields, origin):
        yield error
        return
    id = default_id if fields.get(id_field) in (None, "") else str(fields[id_field])
    others = {key: value for key, value in fields.items() if key not in (*names, id_field)}
    for name in names:
        try:
            text = _text_in(fields, name, origin)
        except InputError as error:
            yield error
            continue
        document = read(text, f"{id}-{name}" if names[1:] else id, stream)
        added = {_TEXT_FIELD: name, id_field: id} if names[1:] else {}
        yield replace(document, metadata=others | added)


def record_id(document: Document) -> str:
    """The id of the record that it came from, which may have given other documents too."""
    field = document.metadata.get(_TEXT_FIELD)
    return document.id.removesuffix(f"-{field}") if field else document.id


def _fault_in_fields(stream: Stream, fields: Fields, origin: Origin) -> InputError | None:
    names, id_field = text_fields(stream.text_field), stream.id_field or "id"
    for name, option in *((name, "text_field") for name in names), (stream.id_field, "id_field"):
        if name and name not in fields:
            # The wanted one is most likely among the longest texts.
            longest = sorted(fields, key=lambda key: -_length_as_text(fields[key]))
            others = f"only {some_of(longest)}" if fields else "nor any other"
            remedy = Remedy(f"Name the right one with {{{option}}}.", **{option: None})
            problem = f"there is no field {name!r}, {others}."
            return origin.error(problem, remedy=remedy, kind=FieldError)
    if isinstance(fields.get(id_field), list | dict):
        remedy = Remedy("Choose another with {id_field}.", id_field=None)
        return origin.error(f"{id_field!r} is no text or number.", remedy=remedy, kind=FieldError)
    if names[1:] and _TEXT_FIELD in fields:
        return origin.error(
            f"it has a field {_TEXT_FIELD!r}, the name that tells its texts apart. Rename that."
        )
    return None


def _length_as_text(value: object) -> int:
    return len(value) if isinstance(value, str) else 0


def _text_in(fields: Fields, name: str, origin: Origin) -> str:
    if isinstance(text := fields[name], str):
        check_length(text, origin.name)
    if not isinstance(text, str) or not has_words(text):
        raise origin.error(f"the field {name!r} holds no text. Fill it, or drop the record.")
    return text


JSONL = Format(
    "jsonl",
    "records",
    read_jsonl,
    write_jsonl,
    holds=EVERYTHING,
    aliases=("ndjson",),
    count=_count_lines,
    columns=_fields_of_lines,
    telltales=TELLTALES,
    is_own=is_own_table,
    several=True,
)
PARQUET = Format(
    "parquet",
    "records",
    read_parquet,
    leading_bytes=(b"PAR1",),
    extra=("parquet", "pyarrow"),
    count=_count_rows,
    columns=_fields_of_rows,
    is_own=is_own_parquet,
    several=True,
)
