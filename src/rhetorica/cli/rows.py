"""Writing a stream of rows as a table, JSON Lines, CSV or Parquet, a batch at a time."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import BinaryIO, get_args

import msgspec
import typer

from rhetorica.analysis.query import Columns, Row
from rhetorica.cli.console import emit, result_bytes, table_lines
from rhetorica.cli.inputs import Inputs, output_path
from rhetorica.cli.options import RowFormat
from rhetorica.errors import require_extra
from rhetorica.files import atomic_file
from rhetorica.formats.json import json_line
from rhetorica.formats.tables import csv_text
from rhetorica.views.terminal import harmless

_ROWS_IN_A_TABLE = 500
# A row may hold a whole book, so a batch is limited by its text too.
_ROWS_IN_A_GROUP, _CHARACTERS_IN_A_BATCH = 20_000, 8_000_000
_LONGEST_ON_SCREEN = 240


class RowWriter:
    """Whatever is wrong with the destination is refused here, before any work."""

    def __init__(self, output: str | None, to: RowFormat | None, inputs: Inputs) -> None:
        self._path = output_path(output)
        extension = self._path.suffix[1:].lower() if self._path else "table"
        self.format = to or {"txt": "table", "ndjson": "jsonl"}.get(extension, extension)
        if self.format not in get_args(RowFormat) or (self._path and self._path.is_dir()):
            raise typer.BadParameter("name a file that ends in .csv, .jsonl, .parquet or .txt.")
        if self._path and extension in get_args(RowFormat) and extension != self.format:
            raise typer.BadParameter(f"--to says {to}, but the file ends in .{extension}.")
        if self._path:
            inputs.check_output(self._path)
        if self.format == "parquet":
            if not self._path and sys.stdout.isatty():
                raise typer.BadParameter("Parquet needs a file, as in -o FILE.parquet.")
            require_extra("parquet", "writing Parquet")
        self._inputs, self._count = inputs, 0

    def write(self, rows: Iterator[Row], columns: Columns) -> int:
        """Returns their number."""
        size = _ROWS_IN_A_GROUP if self.format == "parquet" else _ROWS_IN_A_TABLE
        batches = self._batches(rows, size)
        if not (first := next(batches, [])) and self._inputs.failures:
            return 0
        batches = chain([first], batches)
        if self.format == "parquet":
            with atomic_file(self._path) if self._path else result_bytes(sys.stdout) as file:
                _write_parquet(batches, columns, file)
        elif self.format == "table" and not self._path and sys.stdout.isatty():
            for batch in batches:
                _show(batch, columns)
        else:
            self.write_text(self._text(batch, columns, batch is first) for batch in batches)
        return self._count

    def write_text(self, parts: Iterable[str]) -> None:
        with ExitStack() as files:
            file = None
            for part in parts:
                if not self._path:
                    emit(part)
                    continue
                # Opened late, so that a mistyped input leaves an earlier file as it was.
                file = file or files.enter_context(atomic_file(self._path))
                file.write(part.encode(errors="replace"))

    def _batches(self, rows: Iterable[Row], size: int) -> Iterator[list[Row]]:
        batch: list[Row] = []
        characters = 0
        for row in rows:
            batch.append(row)
            self._count += 1
            characters += sum(len(value) for value in row.values() if isinstance(value, str))
            if len(batch) == size or characters > _CHARACTERS_IN_A_BATCH:
                yield batch
                batch, characters = [], 0
        if batch:
            yield batch

    def _text(self, rows: list[Row], columns: Columns, is_first: bool) -> str:
        if self.format == "jsonl":
            return "".join(json_line(msgspec.json.encode(row)) for row in rows)
        if self.format == "csv":
            return csv_text([*([columns] if is_first else []), *(row.values() for row in rows)])
        left = [index for index, kind in enumerate(columns.values()) if kind is str]
        lines = table_lines([list(columns), *(_cells(row) for row in rows)], left)
        return "".join(islice(lines, not is_first, None))


def _cells(row: Row) -> list[str]:
    return [
        "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
        for value in row.values()
    ]


def _show(rows: list[Row], columns: Columns) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.HORIZONTALS, show_edge=False, pad_edge=False, collapse_padding=True)
    for name, kind in columns.items():
        table.add_column(name, justify="left" if kind is str else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_abridged(harmless(" ".join(c.split())))) for c in _cells(row)))
    if rows:
        Console().print(table)


def _abridged(text: str) -> str:
    half = _LONGEST_ON_SCREEN // 2
    return text if len(text) <= _LONGEST_ON_SCREEN + 20 else f"{text[:half]} […] {text[-half:]}"


def _write_parquet(batches: Iterable[list[Row]], columns: Columns, file: BinaryIO) -> None:
    import pyarrow.parquet

    types = {str: "string", int: "int64", float: "float64", bool: "bool"}
    schema = pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for rows in batches:
            writer.write_table(pyarrow.Table.from_pylist(rows, schema))
