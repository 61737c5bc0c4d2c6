"""CSV and TSV, read a row at a time. The header decides the delimiter, and not the extension."""

import csv
import re
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from functools import partial
from itertools import chain, islice, tee

from rhetorica.files.extraction.records import UNDECODED_BYTE, decoded_lines
from rhetorica.files.extraction.sheets.rows import (
    MAX_COLUMNS,
    TOP_ROWS,
    Grid,
    Row,
    first_rows,
    is_blank,
    long_cell,
    too_wide,
)
from rhetorica.files.source import Origin, Stream
from rhetorica.tree.text import MAX_CHARACTERS

_DELIMITERS = ",;\t|"
# In a file of one column, commas belong to the text.
_NO_DELIMITER = "\udbff"
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
# A line is held in memory whole.
_LONGEST_LINE = 10 * MAX_CHARACTERS
_LINES_COMPARED = 20
_LIMIT_IN_USE = threading.Lock()

_Line = tuple[int, str]


class _Fault(Enum):
    QUOTE = auto()
    LONG = auto()


def read_delimited(stream: Stream) -> list[Grid]:
    lines: Iterator[_Line] = enumerate(decoded_lines(stream, "", _LONGEST_LINE), 1)
    first = list(islice(lines, 1))
    declared = _DECLARED.fullmatch(first[0][1]) if first else None
    delimiters = declared[1] if declared else _DELIMITERS + _NO_DELIMITER
    lines, *copies = tee(chain([] if declared else first, lines), len(delimiters) + 1)
    grids = []
    for delimiter, copy in zip(delimiters, copies, strict=True):
        top = first_rows(_rows(stream, copy, delimiter), TOP_ROWS)
        grids.append(Grid(top, partial(_rows, stream, lines, delimiter), can_slip=True))
    whole_lines = [cell for row in grids[-1].top for cell in row.cells]
    divided = zip(grids[:-1], delimiters, strict=False)
    return [_as_divided(grid, delimiter, whole_lines) for grid, delimiter in divided] + grids[-1:]


def _as_divided(grid: Grid, delimiter: str, whole_lines: list[str]) -> Grid:
    # A header of one name is found with any delimiter, and goes to the reading without one.
    top = [row if len(row.cells) > 1 else row._replace(cells=[]) for row in grid.top]
    uses = sum(line.count(delimiter) for line in whole_lines)
    spaced = sum(line.count(f"{delimiter} ") for line in whole_lines)
    return grid._replace(top=top, may_be_punctuation=0 < spaced == uses)


def _rows(stream: Stream, lines: Iterable[_Line], delimiter: str) -> Iterator[Row]:
    lines, again = iter(lines), deque[_Line]()
    taken: list[_Line] = []

    def feed() -> Iterator[str]:
        while line := again.popleft() if again else next(lines, None):
            taken.append(line)
            yield line[1]

    width = 0
    while True:
        taken.clear()
        cells = _next_cells(feed(), delimiter)
        if not taken:
            return
        number, first = taken[0]
        origin = Origin(stream.place(number))
        if cells is _Fault.LONG and not _are_whole_rows(taken[-_LINES_COMPARED:], delimiter, width):
            # Its remaining lines must not pass for rows.
            quotes = sum(line.count('"') for _, line in taken)
            while quotes % 2 and (line := next(feed(), "")):
                quotes += line.count('"')
                taken.clear()
            yield Row(origin, [], long_cell(origin))
            continue
        if delimiter == "\t" and (isinstance(cells, _Fault) or _are_whole_rows(taken, "\t", width)):
            # Programs other than spreadsheets write TSV without quoting, so a quote is text.
            cells = first.rstrip("\r\n").split(delimiter)
            again.extendleft(reversed(taken[1:]))
        if isinstance(cells, _Fault):
            # A stray quote costs its own row, and not those that it seemed to enclose.
            again.extendleft(reversed(taken[1:]))
            problem = 'a quote is not closed at the end of its cell. Double those inside: "".'
            yield Row(origin, [], origin.error(problem))
        elif len(cells) > MAX_COLUMNS:
            yield Row(origin, cells[:MAX_COLUMNS], too_wide(origin, len(cells)))
        elif byte := UNDECODED_BYTE.search("".join(cells)):
            yield Row(origin, cells, stream.undecodable(ord(byte[0]) - 0xDC00, number))
        elif not is_blank(cells):
            width = len(cells)
            yield Row(origin, [re.sub(r"\r+\n?", "\n", c) if "\r" in c else c for c in cells])


def _next_cells(lines: Iterator[str], delimiter: str) -> list[str] | _Fault:
    # The limit is the whole process's, and too low for a long essay.
    with _LIMIT_IN_USE:
        limit = csv.field_size_limit(2 * MAX_CHARACTERS)
        try:
            reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
            return next(reader, [])
        except csv.Error as error:
            return _Fault.LONG if "field limit" in str(error) else _Fault.QUOTE
        finally:
            csv.field_size_limit(limit)


def _are_whole_rows(lines: list[_Line], delimiter: str, width: int) -> bool:
    return len(lines) > 1 < width and all(line.count(delimiter) == width - 1 for _, line in lines)
