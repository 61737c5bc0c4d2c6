"""A sheet with a text in each row."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from rhetorica._support.display import cut
from rhetorica.errors import FieldError, InputError, Remedy, counted, some_of, warn
from rhetorica.files.columns import Column, Columns
from rhetorica.files.extraction.prose.cells import cell_document
from rhetorica.files.extraction.records import raw_records
from rhetorica.files.extraction.sheets.layout import columns_in, with_numbers
from rhetorica.files.extraction.sheets.rows import (
    Grid,
    Row,
    SheetReader,
    column_key,
    column_name,
    records_below,
)
from rhetorica.files.source import Origin, Stream, TextFields, text_fields
from rhetorica.tree.document import Document

_MOST_NAMED = 12
_LONGEST_NAME, _LONGEST_EXAMPLE = 200, 30


def read_records(read: SheetReader, stream: Stream) -> Iterator[Document | InputError]:
    """A record without an id is named by its number, which empty rows do not change."""
    from rhetorica.files.extraction.sheets.turns import read_transcript, transcript_among

    grids = with_columns_named(read(stream), stream.text_field)
    if not (stream.text_field or stream.id_field) and (talk := transcript_among(grids)):
        yield read_transcript(talk, stream)
        return
    found, numbers = _with_texts(stream, grids), count(1)
    if found[1:]:
        names = some_of([repr(grid.name) for grid, _ in found])
        warn(f"{stream.name}: the sheets {names} are all read. The field 'sheet' tells them apart.")
    for grid, header in found:
        named = _with_columns(stream, grid, header)
        for record, number in zip(records_below(grid, header), numbers, strict=False):
            if isinstance(record, InputError):
                yield record
                continue
            origin, fields = record
            fields = {"sheet": grid.name} | fields if found[1:] else fields
            yield from raw_records(named, fields, origin, f"{stream.stem}-{number}", cell_document)


def read_columns(read: SheetReader, stream: Stream) -> Columns:
    return columns_in(read(stream))


def with_columns_named(grids: Sequence[Grid], text_field: TextFields) -> Sequence[Grid]:
    """Where the texts' column is given by its number, it gets that for a name."""
    wanted = text_fields(text_field)
    if any(all(_header(grid, [name]) for name in wanted) for grid in grids):
        return grids
    return with_numbers(grids, wanted) or grids


def first_texts(grid: Grid, text_field: TextFields) -> list[str]:
    """What the top rows have in the columns of texts. It raises if only faulty rows are there."""
    wanted = text_fields(text_field)
    if not (header := _header(grid, wanted)):
        return []
    keys = set(map(column_key, wanted))
    columns = [index for index, cell in enumerate(header.cells) if column_key(cell) in keys]
    below = grid.top[grid.top.index(header) + 1 :]
    texts = [text for row in below for column in columns if (text := row.cell(column).strip())]
    if not texts and (fault := next((row.fault for row in below if row.fault), None)):
        raise fault
    return texts


def _with_columns(stream: Stream, grid: Grid, header: Row) -> Stream:
    if header.fault:
        raise header.fault
    if above := grid.top.index(header):
        warn(f"{stream.name}: left out {counted(above, 'row')} above the header.")

    def spelt(name: str, option: str) -> str:
        if column := _column(header, name):
            return column
        others = [Column(column_name(cell), []) for cell in header.cells if column_name(cell)]
        raise _lacks(header.origin, name, Columns(others, []), option)

    texts = [spelt(name, "text_field") for name in text_fields(stream.text_field)]
    id_field = spelt(stream.id_field, "id_field") if stream.id_field else _column(header, "id")
    return replace(stream, text_field=texts, id_field=id_field)


def _with_texts(stream: Stream, grids: Sequence[Grid]) -> list[tuple[Grid, Row]]:
    """A workbook's sheets that have the texts' column, or the best reading of a text file."""
    wanted = text_fields(stream.text_field)
    if found := [(grid, header) for grid in grids if (header := _header(grid, wanted))]:
        return found if grids[0].name else [min(found, key=lambda f: f[0].top.index(f[1]))]
    if not any(grid.top for grid in grids):
        raise stream.error("there is no row in it. Check that it is the file you meant.")
    raise _lacks(stream, wanted[0], columns_in(grids), "text_field")


def _header(grid: Grid, names: Sequence[str]) -> Row | None:
    """The first row with one of the names. Below a row that is as full, that is only a value."""
    fullest = 1
    for row in grid.top:
        if any(_column(row, name) for name in names):
            return row if fullest == 1 or row.filled > fullest else None
        fullest = max(fullest, row.filled)
    return None


def _column(header: Row, name: str) -> str | None:
    """Its name as the header spells it."""
    alike = [column_name(cell) for cell in header.cells if column_key(cell) == column_key(name)]
    return name if name in alike else next(iter(alike), None)


def _lacks(origin: Origin, name: str, found: Columns, option: str) -> InputError:
    columns = found.named if found.has_header else found.numbered
    # A survey's answers come after a dozen columns of dates and addresses.
    wordiest = sorted(columns, key=lambda column: -column.wordiness)[:_MOST_NAMED]
    shown = ", ".join(_shown(c, found.has_header) for c in columns if c in wordiest)
    if more := len(columns) - len(wordiest):
        shown += f" and {more:,} more"
    only = f", only {shown}" if found.has_header else f", and no header. It has {shown}"
    remedy = Remedy(f"Name the right one with {{{option}}}.", **{option: None})
    return origin.error(f"there is no column {name!r}{only}.", remedy=remedy, kind=FieldError)


def _shown(column: Column, has_header: bool) -> str:
    name = repr(cut(column.name, _LONGEST_NAME))
    if has_header or not column.values:
        return name
    return f"{name} ({cut(column_name(column.values[0]), _LONGEST_EXAMPLE)})"
