"""CSV and TSV, read a row at a time. The header decides the delimiter, and not the extension."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path

from rhetorica.formats.records import UNDECODED_BYTE, decoded_lines
from rhetorica.formats.sheets.rows import TOP_ROWS, Grid, Row, is_blank
from rhetorica.formats.source import Origin, Stream
from rhetorica.tree.text import MAX_CHARACTERS

_DELIMITERS = ",;\t|"
# In a file of one column, commas belong to the text.
_NO_DELIMITER = "\udbff"
_DECLARED = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
# Those of `query`, `summarize`, `compare`, `query --count-by` and `measure`.
_OWN_HEADER = re.compile(
    rb"document,(?:genre,relation,class|words,edus,text|edu,rank,start)|measure,group,"
    rb"|(?:.*,)?(?:count,edus,per_100_edus|edus,words,edu_length)"
)
_HEADER_SIZE = 4096

_Line = tuple[int, str]


def read_delimited(stream: Stream) -> list[Grid]:
    lines: Iterator[_Line] = enumerate(decoded_lines(stream, newline=""), 1)
    first = list(islice(lines, 1))
    declared = _DECLARED.fullmatch(first[0][1]) if first else None
    delimiters = declared[1] if declared else _DELIMITERS + _NO_DELIMITER
    lines, *copies = tee(chain([] if declared else first, lines), len(delimiters) + 1)
    grids = []
    for delimiter, copy in zip(delimiters, copies, strict=True):
        top = list(islice(_rows(stream, copy, delimiter), TOP_ROWS))
        grids.append(Grid(top, partial(_rows, stream, lines, delimiter), can_slip=True))
    # A header of one name is found with any delimiter, and goes to the reading without one.
    return [_without_single_cells(grid) for grid in grids[:-1]] + grids[-1:]


def _without_single_cells(grid: Grid) -> Grid:
    return grid._replace(top=[r if len(r.cells) > 1 else r._replace(cells=[]) for r in grid.top])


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
        if delimiter == "\t" and (cells is None or _are_whole_rows(taken, width)):
            # Programs other than spreadsheets write TSV without quoting, so a quote is text.
            cells = first.rstrip("\r\n").split(delimiter)
            again.extendleft(reversed(taken[1:]))
        elif cells is None:
            # A stray quote costs its own row, and not those that it seemed to enclose.
            again.extendleft(reversed(taken[1:]))
        origin = Origin(stream.place(number))
        if cells is None:
            problem = 'a quote is not closed at the end of its cell. Double those inside: "".'
            yield Row(origin, [], origin.error(problem))
        elif byte := UNDECODED_BYTE.search("".join(cells)):
            yield Row(origin, cells, stream.undecodable(ord(byte[0]) - 0xDC00, number))
        elif not is_blank(cells):
            width = len(cells)
            yield Row(origin, [re.sub(r"\r+\n?", "\n", cell) for cell in cells])


def _next_cells(lines: Iterator[str], delimiter: str) -> list[str] | None:
    # The limit is the whole process's, and too low for a long essay.
    limit = csv.field_size_limit(2 * MAX_CHARACTERS)
    try:
        return next(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True), [])
    except csv.Error:
        return None
    finally:
        csv.field_size_limit(limit)


def _are_whole_rows(lines: list[_Line], width: int) -> bool:
    return len(lines) > 1 < width and all(line.count("\t") == width - 1 for _, line in lines)


def is_own_table(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return bool(
                _OWN_HEADER.match(file.readline(_HEADER_SIZE).removeprefix(b"\xef\xbb\xbf"))
            )
    except OSError:
        # Reading it will say what is wrong.
        return False
