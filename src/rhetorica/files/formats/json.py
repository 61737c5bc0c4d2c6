"""Rhetorica's own format as a file. `tree/json_form.py` has what is in it."""

import json
from contextlib import suppress
from pathlib import Path

import msgspec

from rhetorica.errors import FormatError, InputError, Remedy
from rhetorica.files import zips
from rhetorica.files.format import EVERYTHING, Format, whole
from rhetorica.files.formats.outside.rstfinder import read_rstfinder
from rhetorica.files.formats.scidtb import read_scidtb
from rhetorica.files.source import Origin, Source
from rhetorica.tree.document import Document
from rhetorica.tree.json_form import encode, from_fields

TELLTALES = b'"format_version"', b'"edus"'
_READ_TO_TELL_A_REPORT = 200  # Bytes.


def read_json(source: Source) -> Document:
    try:
        fields = msgspec.json.decode(source.text(), type=dict[str, object])
    except (msgspec.DecodeError, RecursionError) as error:
        as_lines = Remedy("If it has an object on each line, use {format}.", format="jsonl")
        raise source.error(
            f"this is not a JSON document: {error}.",
            remedy=as_lines if "trailing characters" in str(error) else None,
            kind=FormatError,
        ) from None
    if "root" in fields and "format_version" not in fields:
        return read_scidtb(source)
    if "scored_rst_trees" in fields and "format_version" not in fields:
        return read_rstfinder(source)
    return stored_document(source, fields)


def stored_document(source: Origin, fields: dict[str, object]) -> Document:
    try:
        return from_fields(fields)
    except InputError as error:
        raise error.at(source.name) from None


def write_jsonl(document: Document) -> str:
    return json_line(encode(document))


def json_line(encoded: bytes) -> str:
    # JSON allows these raw, but many programs take them for the end of the line.
    line = encoded.decode()
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line + "\n"


def _is_report(path: Path) -> bool:
    """Whether it is what a command prints with --json. A document starts with its version."""
    with suppress(OSError, ValueError, RecursionError), zips.opened(path) as file:
        if TELLTALES[0] not in (start := file.read(_READ_TO_TELL_A_REPORT)):
            # Unlike msgspec, it takes the UTF-16 in which Windows PowerShell saves output.
            fields = json.loads(start + file.read())
            return (
                isinstance(fields, dict) and "unused" in fields and "format_version" not in fields
            )
    return False


JSON = Format(
    "json",
    "trees",
    whole(read_json),
    Document.to_json,
    holds=EVERYTHING,
    is_own=_is_report,
    telltales=TELLTALES,
)
