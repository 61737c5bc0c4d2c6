"""The XML inside a workbook, for what must be known before its cells are read."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZipFile, is_zipfile

from rhetorica.errors import InputError, TooLargeError
from rhetorica.files import zips
from rhetorica.files.extraction.sheets.rows import long_cell
from rhetorica.files.source import Origin, Source
from rhetorica.tree.text import MAX_CHARACTERS

# A workbook is small on disk whatever it holds, and reading it is many times slower than CSV.
MAX_UNPACKED = 200_000_000
MAX_CELLS = 1_000_000
_ELEMENTS_OF_A_CELL = 2
_BYTES_OF_A_CHARACTER = 4
_CHUNK = 1 << 20
_NEVER_READ = re.compile(r"/(?:media|embeddings|pivotCache|externalLinks|model)/|/calcChain\.xml")
_ENDS_OF_VALUES = b"v>", b"is>", b"</f>"
_WORKBOOK = re.compile(r"(?:.*/)?workbook\.xml")
_STRICT_NAME = re.compile(rb"""(=["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_TRANSITIONAL_NAME = rb"\1http://schemas.openxmlformats.org/\2/2006/"
# XlsxWriter's request that Excel work out every formula, which Excel removes when it saves.
_NEVER_CALCULATED = b'calcId="124519" fullCalcOnLoad="1"'
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)[\"']")


def check_size(source: Source) -> None:
    archive = ZipFile(BytesIO(source.content))
    parts = [part for part in archive.infolist() if not _NEVER_READ.search(part.filename)]
    if (size := sum(part.file_size for part in parts)) > MAX_UNPACKED:
        raise too_large(
            source, f"it unpacks to {size / 1e6:,.0f} MB", f"{MAX_UNPACKED / 1e6:,.0f} MB"
        )
    elements = untagged = 0
    for part in parts:
        with archive.open(part) as file:
            for chunk in _chunks(file):
                elements += chunk.count(b"<") - chunk.count(b"</")
                untagged = 0 if b"<" in chunk else untagged + len(chunk)
                if untagged > _BYTES_OF_A_CHARACTER * MAX_CHARACTERS:
                    raise long_cell(source)
    if (cells := elements // _ELEMENTS_OF_A_CELL) > MAX_CELLS:
        problem = f"with its texts and formatting, it is as large as {cells:,} cells"
        raise too_large(source, problem, f"{MAX_CELLS:,}")


def transitional(content: bytes) -> bytes:
    """Strict Open XML has other namespaces, which the library does not know."""
    if not _STRICT_NAME.search(_main_part(content)):
        return content
    archive, copy = ZipFile(BytesIO(content)), BytesIO()
    with ZipFile(copy, "w") as converted:
        for name in dict.fromkeys(archive.namelist()):
            if not _NEVER_READ.search(name):
                converted.writestr(name, _STRICT_NAME.sub(_TRANSITIONAL_NAME, archive.read(name)))
    return copy.getvalue()


def was_never_calculated(content: bytes) -> bool:
    return _NEVER_CALCULATED in _main_part(content)


def _main_part(content: bytes) -> bytes:
    archive = ZipFile(BytesIO(content))
    name = next(filter(_WORKBOOK.fullmatch, archive.namelist()), None)
    return archive.read(name) if name and not _NEVER_READ.search(name) else b""


def too_large(origin: Origin, problem: str, limit: str) -> InputError:
    message = f"{problem}, and the limit is {limit}. Save it as CSV, which may have any length."
    return origin.error(message, kind=TooLargeError)


class Survey(NamedTuple):
    """What the library would tell of a sheet only after loading it whole."""

    merged: dict[tuple[int, int], int]
    """The last row of each merged cell, by its first row and its column from 0."""
    end_of_values: int | None
    """In bytes. After it, there are only rows that someone has formatted."""


def survey(sheet: IO[bytes]) -> Survey:
    from openpyxl.utils import range_boundaries

    merged, tail, end = {}, b"", None
    for fresh in _chunks(sheet):
        chunk = tail + fresh
        for cells in _MERGED.findall(chunk) if b"mergeCell" in chunk else ():
            column, first, _, last = (edge or 0 for edge in range_boundaries(cells.decode()))
            merged[first, column - 1] = last
        if (found := max(map(chunk.rfind, _ENDS_OF_VALUES))) >= 0:
            end = sheet.tell() - len(chunk) + found
        tail = chunk[-100:]
    return Survey(merged, end)


def unpacked(path: Path, most: int) -> bytes:
    """The first bytes of a workbook's XML, or of any other file."""
    with zips.opened(path) as file:
        is_workbook = is_zipfile(file)
        file.seek(0)
        return _first_xml(file, most) if is_workbook else file.read(most)


def _first_xml(workbook: IO[bytes], most: int) -> bytes:
    content = bytearray()
    # A damaged archive fails in many ways, and names no file.
    with suppress(Exception), ZipFile(workbook) as archive:
        for name in archive.namelist():
            if name.endswith(".xml") and not _NEVER_READ.search(name):
                with archive.open(name) as part:
                    content += part.read(most - len(content))
    return bytes(content)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, _CHUNK), b"")
