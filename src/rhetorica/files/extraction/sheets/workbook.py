"""Excel's workbooks, read a row at a time. A cell is the text that Excel shows for it."""

import datetime
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any

from rhetorica.errors import FormatError, InputError, first_line
from rhetorica.files.extraction.prose import COMPOUND_FILE
from rhetorica.files.extraction.sheets.rows import (
    MAX_COLUMNS,
    TOP_ROWS,
    Grid,
    Row,
    first_rows,
    is_blank,
    too_wide,
)
from rhetorica.files.extraction.sheets.workbook_parts import (
    MAX_CELLS,
    check_size,
    survey,
    too_large,
    transitional,
    was_never_calculated,
)
from rhetorica.files.source import Origin, Source, Stream

# A gap between two cells costs far less than a cell.
_MOST_WITH_GAPS = 20 * MAX_CELLS
_ZERO_PADDED = re.compile("00+")
# Excel keeps 15 digits of a number.
_DIGITS = 15


def read_workbook(stream: Stream) -> list[Grid]:
    """Its visible sheets."""
    from rhetorica.files.extraction.sheets.workbook_cells import visible_sheets

    source = stream.read()
    if source.content.startswith(COMPOUND_FILE):
        raise source.error(
            "the file is encrypted, or in the older format xls. Open it in Excel, and save a copy "
            "as .xlsx without a password.",
            kind=FormatError,
        )
    with _reading(source):
        check_size(source)
        sheets = visible_sheets(transitional(source.content))
        is_uncalculated = was_never_calculated(source.content)
    if not sheets:
        raise source.error(
            "it has no visible sheet of cells. Open it in Excel, and save the one that you need "
            "as a new workbook (.xlsx).",
            kind=FormatError,
        )
    grids = []
    for sheet in sheets:
        top = first_rows(rest := _rows(source, sheet, is_uncalculated), TOP_ROWS)
        grids.append(Grid(top, partial(chain, top, rest), sheet.title))
    return grids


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
            "save a new copy as .xlsx.",
            kind=FormatError,
        ) from None


def _rows(source: Source, sheet: Any, is_uncalculated: bool) -> Iterator[Row]:
    from rhetorica.files.extraction.sheets.workbook_cells import UNCALCULATED, filled_cells

    with _reading(source), sheet._get_source() as part:
        merged, end_of_values = survey(part)
    rows, spanned = filled_cells(sheet, end_of_values, is_uncalculated), 0
    held: dict[int, tuple[int, str]] = {}
    while True:
        with _reading(source):
            number, found = next(rows, (0, []))
            shown = {cell.column - 1: _shown(cell) for cell in found}
        if not found:
            return
        formula = next((cell for cell in found if cell.data_type == UNCALCULATED), None)
        if not formula and is_blank(list(shown.values())):
            continue
        # A merged cell holds for all of its rows.
        held = {column: kept for column, kept in held.items() if kept[0] >= number}
        held |= {c: (last, v) for c, v in shown.items() if (last := merged.get((number, c)))}
        shown |= {column: value for column, (_, value) in held.items()}
        if max(shown) >= MAX_COLUMNS:
            raise too_wide(source, max(shown) + 1)
        if (spanned := spanned + max(shown)) > _MOST_WITH_GAPS:
            problem = f"its rows span over {spanned:,} cells with their gaps"
            raise too_large(source, problem, f"{_MOST_WITH_GAPS:,}")
        cells = [""] * (max(shown) + 1)
        for column, value in shown.items():
            cells[column] = value
        origin = Origin(f"{source.name}, sheet {sheet.title!r}, row {number}")
        yield Row(origin, cells, _without_value(origin, formula.column_letter) if formula else None)


def _without_value(origin: Origin, column: str) -> InputError:
    return origin.error(
        f"the formula in column {column} has no saved value. Open the workbook in Excel, enable "
        "editing, and save it."
    )


def _shown(cell: Any) -> str:
    value = cell.value
    if cell.data_type == "e":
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
