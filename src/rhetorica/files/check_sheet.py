"""The sheet in which a person counts a relation: written for Excel, and read as it comes back."""

import io
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from rhetorica._support.display import cut
from rhetorica.errors import FormatError, InputError
from rhetorica.files import zips
from rhetorica.files.extraction.sheets import is_a_sample
from rhetorica.files.extraction.sheets.delimited import read_delimited
from rhetorica.files.extraction.sheets.rows import Grid, Row, column_key
from rhetorica.files.extraction.sheets.workbook import read_workbook
from rhetorica.files.source import Origin, Stream, unreadable
from rhetorica.files.tables import csv_file
from rhetorica.files.xml import NOT_IN_XML

# Each with its width in a workbook.
COLUMNS = {
    **{"row": 7, "before": 60, "sentence": 42, "after": 34, "count": 9},
    **{"document": 16, "start": 8, "end": 8, "key": 6, "what_to_count": 18},
}
_COUNT = list(COLUMNS).index("count")
_WRAPPED = "before", "sentence", "after"
_WIDTH_OF_THE_GUIDE, _HIGHEST_ROW = 110, 409
_READERS = {".xlsx": read_workbook} | dict.fromkeys((".csv", ".tsv", ".txt"), read_delimited)
_WHOLE_NUMBER = re.compile(r"'?(\d{1,9})(?:[.,]0+)?")
_MOST_IN_A_SENTENCE, _MOST_NAMED = 30, 10
_Table = Sequence[Sequence[object]]


class Filled(NamedTuple):
    """A row as it came back. `found` is its count."""

    origin: Origin
    key: str
    found: int | None
    start: int | None


def sheet_of(rows: Sequence[Mapping[str, object]], guide: Sequence[str], path: Path) -> bytes:
    """A workbook also has the `guide`'s paragraphs, on a worksheet of their own."""
    table: _Table = [list(COLUMNS), *([row[name] for name in COLUMNS] for row in rows)]
    return csv_file(table) if path.suffix.lower() == ".csv" else _workbook(table, guide)


def _workbook(table: _Table, guide: Sequence[str]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Border, Font, PatternFill, Side
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    rows, notes = book.worksheets[0], book.create_sheet("What to count")
    rows.title, rows.freeze_panes = "Sentences", "B2"
    for column, (name, width) in enumerate(COLUMNS.items(), 1):
        rows.column_dimensions[get_column_letter(column)].width = width
        for number, values in enumerate(table, 1):
            cell = _put(rows, number, column, values[column - 1])
            cell.alignment = Alignment("left", "top", wrap_text=name in _WRAPPED)
            cell.font = Font("Calibri", 11, bold=number == 1 or name == "sentence")
            if name == "count":
                cell.fill = PatternFill("solid", "FFF6D9")
                cell.border = Border(bottom=Side("hair"))
    notes.column_dimensions["A"].width = _WIDTH_OF_THE_GUIDE
    for number, paragraph in enumerate(guide, 1):
        _put(notes, number, 1, paragraph).alignment = Alignment(vertical="top", wrap_text=True)
        notes.row_dimensions[number].height = _height(paragraph, _WIDTH_OF_THE_GUIDE)
    for number, values in enumerate(table, 1):
        cells = zip(values, COLUMNS.items(), strict=True)
        heights = (_height(str(v), width) for v, (name, width) in cells if name in _WRAPPED)
        rows.row_dimensions[number].height = max(heights)
    letter = get_column_letter(_COUNT + 1)
    rule = DataValidation("whole", "0", operator="greaterThanOrEqual", allow_blank=True)
    rule.showErrorMessage, rule.error = True, "Give a whole number, and 0 for none."
    rule.add(f"{letter}2:{letter}{len(table)}")
    rows.add_data_validation(rule)
    # Its arrows sort whole rows, which keeps each count beside its key.
    rows.auto_filter.ref = rows.dimensions
    book.save(content := io.BytesIO())
    return content.getvalue()


def _height(text: str, width: int) -> float:
    """In points. Not every program fits a row to its text by itself."""
    from rich.cells import cell_len

    lines = sum(1 + cell_len(line) // (0.9 * width) for line in text.split("\n"))
    return min(_HIGHEST_ROW, 15 * lines + 8)


def _put(sheet: Any, row: int, column: int, value: object) -> Any:
    if not isinstance(value, str):
        return sheet.cell(row, column, value)
    cell = sheet.cell(row, column, NOT_IN_XML.sub("", value))
    # Otherwise a text that starts with = would be a formula.
    cell.data_type = "s"
    return cell


def read_sheet(path: Path) -> list[Filled]:
    with _opened(path) as grids:
        tables = [(grid, header) for grid in grids if (header := _header_of(grid))]
        if not tables:
            raise InputError(
                f"{path} lacks the columns count and key. Give the sheet that `rhetorica sample` "
                "wrote, with all of its columns and their names."
            )
        # A text file's grids are ways to read it. A workbook's may be copies with other counts.
        tables = tables if grids[0].name else tables[:1]
        return _filled([row for table in tables for row in _below_the_header(*table)])


@contextmanager
def _opened(path: Path) -> Iterator[Sequence[Grid]]:
    if not (read := _READERS.get(path.suffix.lower())):
        raise FormatError(f"{path} is no sheet that can be read. Save it as .xlsx or .csv.")
    try:
        with zips.opened(path) as file:
            # Only ASCII is needed, so the encoding in which Excel saved the rest does not matter.
            yield read(Stream(str(path), path.stem, file, encoding="latin-1"))
    except OSError as error:
        raise unreadable(path, error) from error


def filled_in(rows: Iterable[Mapping[str, object]]) -> list[Filled]:
    """Rows in memory, where pandas may have put NaN into the empty cells."""

    def cells(row: Mapping[str, object]) -> dict[str, str]:
        texts = {name: str(row.get(name)).strip() for name in ("row", "count", "start", "key")}
        return {name: "" if t in ("None", "nan", "<NA>") else t for name, t in texts.items()}

    return _filled([(Origin(f"answer {n}"), cells(row)) for n, row in enumerate(rows, 1)])


def has_counts(path: Path) -> bool:
    """Whether it is a sample in which someone has written: under count, or beside the columns."""
    if not is_a_sample(path):
        return False
    with suppress(InputError), _opened(path) as (first, *others):
        if first.top and first.top[0].cells == list(COLUMNS) and not (first.name and others[1:]):
            below = islice(first.rows(), 1, None)
            return any(row.cell(_COUNT) or row.cells[len(COLUMNS) :] for row in below)
    return True


def _header_of(grid: Grid) -> Row | None:
    return next(
        (row for row in grid.top if {"count", "key"} <= {*map(column_key, row.cells)}), None
    )


def _below_the_header(grid: Grid, header: Row) -> Iterator[tuple[Origin, dict[str, str]]]:
    names = list(map(column_key, header.cells))
    if names.count("count") > 1:
        raise header.origin.error(
            "two columns are named count. Rename the one that is not to be used."
        )
    for row in islice(grid.rows(), grid.top.index(header) + 1, None):
        if row.fault:
            raise row.fault
        if row.cells != header.cells:
            yield (
                _cell(row.origin, names.index("count")),
                {name: row.cell(n).strip() for n, name in enumerate(names)},
            )


def _cell(row: Origin, column: int) -> Origin:
    """A workbook's own rows are not the sample's, so its cell has the name that Excel shows."""
    from openpyxl.utils import get_column_letter

    return Origin(re.sub(r"row (?=\d+$)", f"cell {get_column_letter(column + 1)}", row.name))


def _filled(rows: Sequence[tuple[Origin, dict[str, str]]]) -> list[Filled]:
    # A line of the user's own, such as a sum, has neither.
    rows = [(o, cells) for o, cells in rows if cells["key"] or _number(cells.get("row", ""))]
    faulty = [
        f"{cut(cells['count'], 20)!r} in {origin.name}"
        + f" (row {cells.get('row')} of the sample)" * bool(cells.get("row"))
        for origin, cells in rows
        if cells["count"] and _number(cells["count"]) not in range(_MOST_IN_A_SENTENCE + 1)
    ]
    if faulty:
        more = f"; and {len(faulty) - _MOST_NAMED:,} more" * (len(faulty) > _MOST_NAMED)
        raise InputError(
            f"a count cannot be read: {'; '.join(faulty[:_MOST_NAMED])}{more}. "
            f"Give a whole number from 0 to {_MOST_IN_A_SENTENCE}, or empty the cell."
        )
    return [Filled(o, c["key"], _number(c["count"]), _number(c.get("start", ""))) for o, c in rows]


def _number(cell: str) -> int | None:
    match = _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", cell))
    return int(match[1]) if match else None
