"""Which formats there are. Each describes itself in its own module, and has a line here."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePath

from rhetorica.errors import FormatError, InputError, Remedy, RhetoricaError, require_extra
from rhetorica.files import zips
from rhetorica.files.extraction import prose, records, sheets
from rhetorica.files.foreign import refuse_by_content, refuse_by_extension
from rhetorica.files.format import Format, by_extension
from rhetorica.files.formats import dis, json, outside, plain, rs3, rsd, scidtb
from rhetorica.files.formats.disrpt import conllu, rels_reader
from rhetorica.files.source import Stream
from rhetorica.tree.document import Document

_LISTED = (
    prose.TXT,
    plain.EDU_LINES,
    json.JSON,
    records.JSONL,
    rs3.RS3,
    rs3.RS4,
    dis.DIS,
    rsd.RSD,
    conllu.TOK,
    conllu.CONLLU,
    rels_reader.RELS,
    records.PARQUET,
    scidtb.SCIDTB,
    *outside.FORMATS,
    *prose.FORMATS,
    *sheets.FORMATS,
)
FORMATS = {format.name: format for format in _LISTED}
_BY_EXTENSION = by_extension([*_LISTED, rs3.REFUSED_RS2])
_DISGUISED = [(format, format.disguise) for format in _LISTED if format.disguise]
_TELLING_BYTES = 65536


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InputError(f"unknown format {name!r}. Use one of: {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def format_of(path: PurePath) -> Format | None:
    return _BY_EXTENSION.get(path.suffix.lower())


def format_found(path: PurePath) -> Format | None:
    """As `format_of`, but a file on disk is looked into where its extension does not tell."""
    suffix = path.suffix.lower()
    is_open = any(suffix in disguise.extensions for _, disguise in _DISGUISED)
    # Opening a pipe would wait for a writer.
    if is_open and isinstance(path, Path) and zips.is_file(path):
        with suppress(OSError), zips.opened(path) as file:
            return _undisguised(suffix, file.read(_TELLING_BYTES)) or format_of(path)
    return format_of(path)


def _undisguised(suffix: str, start: bytes) -> Format | None:
    # Without its zeros, the markup of UTF-16 is that of ASCII.
    start = start.replace(b"\0", b"")
    for format, disguise in _DISGUISED:
        if suffix in disguise.extensions and re.match(disguise.start, start):
            return format
    return None


def formats_starting_as(start: bytes) -> list[str]:
    """The binary formats that a file may be of."""
    return [format.name for format in _LISTED if start.startswith(format.leading_bytes)]


def read_stream(source: Stream, format: Format | None) -> Iterator[Document | InputError]:
    """Where a file holds several documents, a bad one is yielded as its error."""
    start = source.file.peek()
    format = format or _undisguised(PurePath(source.name).suffix.lower(), start)
    if not format:
        refuse_by_extension(source.name)
    if not (format and start.startswith(format.leading_bytes)):
        refuse_by_content(source.name, start, formats_starting_as(start))
    if not (format and format.read):
        raise source.error(
            "its extension names no format that Rhetorica reads.",
            remedy=Remedy(
                f"If it is plain text, use {{format}}. The formats are: {', '.join(FORMATS)}.",
                format="txt",
            ),
            kind=FormatError,
        )
    if format.extra:
        try:
            require_extra(format.extra[0], f"reading {format.name.title()}", format.extra[1:])
        except RhetoricaError as error:
            raise source.error(str(error)) from None
    documents = iter(format.read(source))
    if (first := next(documents, None)) is None:
        raise source.error("there is no document in it. Check that it is the file you meant.")
    yield first
    yield from documents
