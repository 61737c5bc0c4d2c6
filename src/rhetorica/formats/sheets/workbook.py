"""Excel's workbooks, read a row at a time. A cell is the text that Excel shows for it."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import islice
from typing import Any

from rhetorica.errors import InputError, first_line
from rhetorica.formats.prose import COMPOUND_FILE
from rhetorica.formats.sheets.rows import TOP_ROWS, Grid, Row, is_blank
from rhetorica.formats.source import Origin, Source, Stream

# A million rows of a hundred words each come to about 800 MB.
MAX_UNPACKED = 2_000_000_000
_MOST_ROWS = 1_048_576
_CHUNK = 1 << 20
_MERGED = re.compile(rb"<(?:\w+:)?mergeCell\s+ref=[\"']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)[\"']")
_ZERO_PADDED = re.compile("00+")
# Excel keeps 15 digits of a number.
_DIGITS = 15


def read_workbook(stream: Stream) -> list[Grid]:
    """Its visible sheets."""
    import openpyxl

    source = stream.whole()
    _check_archive(source)
    with _reading(source):
        book = openpyxl.load_workbook(
            BytesIO(source.content), read_only=True, data_only=True, keep_links=False
        )
    grids = []
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            rows = partial(_rows, source, sheet, _merged_downwards(source, sheet))
            grids.append(Grid(list(islice(rows(), TOP_ROWS)), rows, sheet.title))
    return grids


def _check_archive(source: Source) -> None:
    from zipfile import ZipFile

    if source.content.startswith(COMPOUND_FILE):
        raise source.error(
            "the file is encrypted, or in the older format xls. Open it in Excel, and save a copy "
            "as .xlsx without a password."
        )
    with _reading(source):
        parts = ZipFile(BytesIO(source.content)).infolist()
    size = sum(part.file_size for part in parts if "/media/" not in part.filename)
    if size > MAX_UNPACKED:
        raise source.error(
            f"it unpacks to {size / 1e6:,.0f} MB, and the limit is {MAX_UNPACKED / 1e6:,.0f} MB. "
            "Save it as CSV, which has no limit."
        )


@contextmanager
def _reading(source: Source) -> Iterator[None]:
    try:
        # Its warnings are of what it would lose if it saved the workbook.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # The library fails in many ways on a damaged file.
        raise source.error(
            f"the file is damaged, or no workbook ({first_line(error)}). Open it in Excel, and "
            "save a new copy as .xlsx."
        ) from None


def _rows(source: Source, sheet: Any, merged: dict[tuple[int, int], int]) -> Iterator[Row]:
    # Some programs declare a size that is too small, and the rest would be lost.
    sheet.reset_dimensions()
    rows = enumerate(sheet.iter_rows(), 1)
    held: dict[int, tuple[int, str]] = {}
    while True:
        with _reading(source):
            number, found = next(rows, (0, ()))
            cells = list(map(_shown, found))
        if not number:
            return
        if number > _MOST_ROWS:
            raise source.error(f"the file is damaged: a sheet has {_MOST_ROWS:,} rows at most.")
        if is_blank(cells):
            continue
        held = {column: kept for column, kept in held.items() if kept[0] >= number}
        held |= {c: (last, v) for c, v in enumerate(cells) if (last := merged.get((number, c)))}
        for column, (_, value) in held.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = value
        yield Row(Origin(f"{source.name}, sheet {sheet.title!r}, row {number}"), cells)


def _merged_downwards(source: Source, sheet: Any) -> dict[tuple[int, int], int]:
    """The last row of each merged cell, by its first row and its column from 0.

    Such a cell holds for all of its rows. The library lists them only if it loads a sheet whole.
    """
    from openpyxl.utils import range_boundaries

    merged, tail = {}, b""
    with _reading(source), sheet._get_source() as part:
        while chunk := part.read(_CHUNK):
            for cells in _MERGED.findall(tail + chunk) if b"mergeCell" in tail + chunk else ():
                column, first, _, last = (edge or 0 for edge in range_boundaries(cells.decode()))
                merged[first, column - 1] = last
            tail = chunk[-100:]
    return merged


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, str):
        return _unescaped(value) if "_x" in value else value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, int | float):
        digits = len(cell.number_format) if _ZERO_PADDED.fullmatch(cell.number_format) else 0
        return (str(value) if isinstance(value, int) else f"{value:.{_DIGITS}g}").zfill(digits)
    return str(value)


def _unescaped(text: str) -> str:
    """Excel spells a carriage return as _x000D_, and some programs spell an emoji as two such."""
    from openpyxl.utils.escape import unescape

    whole = unescape(text).encode("utf-16", "surrogatepass").decode("utf-16")
    return re.sub(r"\r+\n?", "\n", whole)
