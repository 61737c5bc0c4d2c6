"""How a sheet is laid out, where no known name shows its delimiter and its header.

The guesses decide which columns are offered. Only the user's choice decides that a row is a text.
"""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain
from statistics import median_high

from rhetorica.errors import EncodingError
from rhetorica.files.columns import Columns, columns_of
from rhetorica.files.extraction.sheets.rows import Grid, Row, column_key, column_name, numbered
from rhetorica.tree.text import STOPS

SENTENCE_END = re.compile(rf"[{STOPS}][\"'”’»)]*$")
_QUESTION_END = "?", "？", "؟", ":"
_NUMBER_OR_DATE = re.compile(r"[-+]?\d[\d\s.,:/TZ+-]*")
_WORDS_OF_A_NAME, _LENGTH_OF_A_NAME = 4, 40


def columns_in(grids: Sequence[Grid]) -> Columns:
    """Those of all a workbook's sheets together, since a name picks its column in each."""
    grids = _likeliest(grids)
    for row in (row for grid in grids for row in grid.top):
        if row.fault and (isinstance(row.fault, EncodingError) or row is grids[0].top[0]):
            raise row.fault
    named, bare = list[tuple[str, str]](), list[tuple[str, str]]()
    for grid in grids:
        first, *below = _table(grid)
        for column in range(_width(grid)):
            name = column_name(first.cell(column))
            if name or any(row.cell(column).strip() for row in below):
                values = [row.cell(column) for row in below] or [""]
                named += [(name or numbered(column), value) for value in values]
                bare += [(numbered(column), row.cell(column)) for row in grid.top]
    return Columns(columns_of(named), columns_of(bare), any(map(_has_header, grids)))


def with_numbers(grids: Sequence[Grid], names: Sequence[str]) -> list[Grid]:
    """The sheets that have these columns by number, each with a header that says so.

    A column's number says that it has no name. So if its first cell is filled, that is no header.
    """
    found, keys = [], set(map(column_key, names))
    for grid in _likeliest(grids):
        first, width = _table(grid)[0], _width(grid)
        if not (wanted := [column for column in range(width) if numbered(column) in keys]):
            continue
        is_unnamed = not any(column_name(first.cell(column)) for column in wanted)
        if grid.is_survey or (is_unnamed and _has_header(grid)):
            cells = [numbered(c) if c in wanted else first.cell(c) for c in range(width)]
            top = [row._replace(cells=cells) if row is first else row for row in grid.top]
            found.append(grid._replace(top=top))
        else:
            header = Row(first.origin, [numbered(column) for column in range(width)])
            found.append(grid._replace(top=[header, *grid.top], rows=partial(_below, header, grid)))
    return found


def _below(header: Row, grid: Grid) -> Iterator[Row]:
    return chain([header], grid.rows())


def _likeliest(grids: Sequence[Grid]) -> list[Grid]:
    """A workbook's sheets, or the one reading of a text file. The last has no delimiter."""
    grids = [grid for grid in grids if grid.top]
    if not grids or grids[0].name:
        return grids

    def merit(grid: Grid) -> tuple[int, bool, int]:
        return _regular_rows(grid), not grid.may_be_punctuation, _width(grid)

    # Of two that do equally well, the comma is the likelier to belong to the text.
    return [max(filter(_is_divided, reversed(grids[:-1])), key=merit, default=grids[-1])]


def _is_divided(grid: Grid) -> bool:
    table, regular = _table(grid), _regular_rows(grid)
    if len(table[0].cells) < 2:
        return False
    starts_with_header = table[0] is grid.top[0] and _has_header(grid)
    if grid.may_be_punctuation:
        return starts_with_header and regular == len(table)
    return starts_with_header or 2 * regular > len(table)


def _regular_rows(grid: Grid) -> int:
    width = _width(grid)
    return sum(len(row.cells) == width for row in grid.top)


def _width(grid: Grid) -> int:
    table = _table(grid)
    return len(table[0].cells) if grid.can_slip else max(len(row.cells) for row in table)


def _table(grid: Grid) -> list[Row]:
    """The top rows without any titles, which reach far less to the right than the others."""
    filled = [[c for c, cell in enumerate(row.cells) if cell.strip()] for row in grid.top]
    left = min((columns[0] for columns in filled if columns), default=0)
    reaches = [columns[-1] - left + 1 if columns else 0 for columns in filled]
    usual = median_high(reaches[len(reaches) // 2 :])
    least = min(usual, max(2, usual / 2))
    first, *below = grid.top[next(row for row, reach in enumerate(reaches) if reach >= least) :]
    # Above the columns' names, a sparser row may name groups of them.
    has_groups = below[1:] and below[0].filled > first.filled + 1 and _has_only_names(below[0])
    return below if has_groups else [first, *below]


def _has_only_names(row: Row) -> bool:
    return all(_kind(cell.strip()) in ("name", "question") for cell in row.cells)


def _has_header(grid: Grid) -> bool:
    """Each column has a vote, and most sheets have one."""
    first, *below = _table(grid)
    columns = ([row.cell(column).strip() for row in below] for column in range(len(first.cells)))
    return grid.is_survey or sum(map(_vote, map(str.strip, first.cells), columns)) >= 0


def _vote(first: str, below: list[str]) -> int:
    """Whether the first cell is unlike those below it, as a name is."""
    if not first:
        return 0
    kind, kinds = _kind(first), [_kind(cell) for cell in below if cell]
    if kind == "number" or first in below:
        return -1
    if kinds and 2 * kinds.count(kind) < len(kinds):
        return -1 if kind == "prose" and "number" not in kinds else 1
    return -1 if kind == "prose" else 0


def _kind(cell: str) -> str:
    if _NUMBER_OR_DATE.fullmatch(cell):
        return "number"
    if cell.endswith(_QUESTION_END):
        return "question"
    is_long = len(cell) > _LENGTH_OF_A_NAME or len(cell.split()) > _WORDS_OF_A_NAME
    return "prose" if is_long or SENTENCE_END.search(cell) else "name"
