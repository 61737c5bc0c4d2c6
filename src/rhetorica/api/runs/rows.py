"""Writing a stream of rows as a table, JSON Lines, CSV or Parquet, a batch at a time."""

from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain, islice
from typing import BinaryIO, Literal, get_args

import msgspec

from rhetorica._support.disk import atomic_file
from rhetorica._support.display import table_lines
from rhetorica._support.paths import StrPath
from rhetorica.analysis.query import Columns, Row
from rhetorica.api.runs.inputs import Inputs
from rhetorica.api.runs.streams import Sink, opened, path_of
from rhetorica.errors import Remedy, UsageError, require_extra
from rhetorica.files.formats.json import json_line
from rhetorica.files.replacing import refuse_persons_work
from rhetorica.files.tables import CSV_START, csv_text

RowFormat = Literal["table", "jsonl", "csv", "parquet"]

_ROWS_IN_A_TABLE = 500
# A row may hold a whole book, so a batch is limited by its text too.
_ROWS_IN_A_GROUP, _CHARACTERS_IN_A_BATCH = 20_000, 8_000_000


class RowWriter:
    """Whatever is wrong with the destination is refused here, before any work."""

    def __init__(
        self, output: StrPath | Sink, to: RowFormat | None, inputs: Inputs | None = None
    ) -> None:
        self._output = opened(output)
        path = path_of(output)
        extension = path.suffix[1:].lower() if path else "table"
        self.format = to or {"txt": "table", "ndjson": "jsonl"}.get(extension, extension)
        if self.format not in get_args(RowFormat) or (path and path.is_dir()):
            raise UsageError("name a file that ends in .csv, .jsonl, .parquet or .txt.")
        if path and extension in get_args(RowFormat) and extension != self.format:
            raise UsageError(
                f"the file ends in .{extension}, but is to hold {to}.",
                Remedy("Rename it, or leave out {to}.", to=to),
            )
        if path and inputs:
            inputs.check_output(path)
        if path:
            refuse_persons_work(path)
        if self.format == "parquet":
            if isinstance(output, Sink) and output.is_terminal:
                raise UsageError(
                    "Parquet needs a file.",
                    Remedy("Name one, as in {output}.", output="FILE.parquet"),
                )
            require_extra("parquet", "writing Parquet")
        self._inputs, self._count = inputs, 0

    def write(self, rows: Iterator[Row], columns: Columns) -> int:
        """Returns their number."""
        size = _ROWS_IN_A_GROUP if self.format == "parquet" else _ROWS_IN_A_TABLE
        batches = self._batches(rows, size)
        if not (first := next(batches, [])) and self._inputs and self._inputs.failures:
            return 0
        batches = chain([first], batches)
        output = self._output
        if self.format == "parquet":
            with output.binary() if isinstance(output, Sink) else atomic_file(output) as file:
                _write_parquet(batches, columns, file)
        elif self.format == "table" and isinstance(output, Sink) and output.is_terminal:
            for batch in batches:
                output.show(list(map(_cells, batch)), columns)
        else:
            self.write_text(self._text(batch, columns, batch is first) for batch in batches)
        return self._count

    def write_text(self, parts: Iterable[str]) -> None:
        with ExitStack() as files:
            file = None
            for part in parts:
                if isinstance(self._output, Sink):
                    self._output.write(part)
                    continue
                # Opened late, so that a mistyped input leaves an earlier file as it was.
                file = file or files.enter_context(atomic_file(self._output))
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
            start = "" if isinstance(self._output, Sink) else CSV_START
            header = start + csv_text([columns]) if is_first else ""
            return header + csv_text(row.values() for row in rows)
        left = [index for index, kind in enumerate(columns.values()) if kind is str]
        lines = table_lines([list(columns), *(_cells(row) for row in rows)], left)
        return "".join(islice(lines, not is_first, None))


def _cells(row: Row) -> list[str]:
    return [
        "" if value is None else f"{value:.2f}" if isinstance(value, float) else str(value)
        for value in row.values()
    ]


def _write_parquet(batches: Iterable[list[Row]], columns: Columns, file: BinaryIO) -> None:
    import pyarrow.parquet

    types = {str: "string", int: "int64", float: "float64", bool: "bool"}
    schema = pyarrow.schema([(name, types[kind]) for name, kind in columns.items()])
    with pyarrow.parquet.ParquetWriter(file, schema) as writer:
        for rows in batches:
            writer.write_table(pyarrow.Table.from_pylist(rows, schema))
