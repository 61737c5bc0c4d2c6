"""A sheet's rows, and how a header turns them into fields."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from rhetorica.errors import InputError, TooLargeError, counted
from rhetorica.files.source import Origin, Stream
from rhetorica.tree.fields import folded
from rhetorica.tree.text import MAX_CHARACTERS, has_words, visible

# Survey tools and people put a few lines above a header, and never this many.
TOP_ROWS = 50
# As many as Excel has.
MAX_COLUMNS = 16_384
_CELLS_OF_A_ROW, _CHARACTERS_AT_A_GLANCE = 400, 5_000_000


class Row(NamedTuple):
    """One with something in it. A row whose cells cannot all be read has a `fault`."""

    origin: Origin
    cells: list[str]
    fault: InputError | None = None

    @property
    def filled(self) -> int:
        return sum(bool(cell.strip()) for cell in self.cells)

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


class Grid(NamedTuple):
    """A workbook's sheet, or a text file as read with one delimiter.

    Only in a file that `can_slip` does a stray delimiter move the cells after it. One with
    a space after it throughout `may_be_punctuation`. One that `is_survey` surely has a header.
    """

    top: list[Row]
    rows: Callable[[], Iterator[Row]]
    name: str = ""
    can_slip: bool = False
    may_be_punctuation: bool = False
    is_survey: bool = False


SheetReader = Callable[[Stream], Sequence[Grid]]
"""Gives the ways to read a file, the likeliest first. The rows can be gone through only once."""


def first_rows(rows: Iterator[Row], most: int) -> list[Row]:
    """Fewer if they are very wide or long."""
    first: list[Row] = []
    cells = characters = 0
    for row in islice(rows, most):
        first.append(row)
        cells, characters = cells + len(row.cells), characters + sum(map(len, row.cells))
        if cells > most * _CELLS_OF_A_ROW or characters > _CHARACTERS_AT_A_GLANCE:
            break
    return first


def too_wide(origin: Origin, columns: int) -> InputError:
    return origin.error(
        f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}. Keep those that you need.",
        kind=TooLargeError,
    )


def long_cell(origin: Origin) -> InputError:
    return origin.error(
        f"a cell is too long: the limit for one document is {MAX_CHARACTERS:,} characters. Split "
        "it, for instance by chapter.",
        kind=TooLargeError,
    )


def is_blank(cells: Sequence[str]) -> bool:
    return not any(map(has_words, cells))


def column_name(cell: str) -> str:
    return " ".join(visible(cell).split())


def column_key(cell: str) -> str:
    return folded(visible(cell))


def numbered(column: int) -> str:
    """What a column without a name is called."""
    return f"column {column + 1}"


def records_below(grid: Grid, header: Row) -> Iterator[tuple[Origin, dict[str, str]] | InputError]:
    """`header` is one of the top rows."""
    names = [column_name(cell) for cell in header.cells]
    while not names[-1]:
        names.pop()
    if repeated := [name for name, count in Counter(filter(None, names)).items() if count > 1]:
        raise header.origin.error(f"two columns are named {repeated[0]!r}. Rename one.")
    rows = grid.rows()
    for _ in range(grid.top.index(header) + 1):
        next(rows)
    for origin, cells, fault in rows:
        if fault:
            yield fault
        elif grid.can_slip and (len(cells) < len(names) or not is_blank(cells[len(names) :])):
            yield origin.error(
                f"it has {counted(len(cells), 'cell')}, and the header has {len(names):,}. Put "
                "quotes around a text that has a delimiter or a line break in it."
            )
        # Files that were joined end to end have a header at each seam.
        elif list(map(column_name, cells[: len(names)])) != names:
            yield origin, _fields(names, cells)


def _fields(names: list[str], cells: list[str]) -> dict[str, str]:
    fields = dict.fromkeys(filter(None, names), "")
    for index, cell in enumerate(map(str.strip, cells)):
        if cell:
            fields["".join(names[index : index + 1]) or numbered(index)] = cell
    return fields
