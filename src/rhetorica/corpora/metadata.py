"""Sheets beside a folder's files, with a row about each file."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rhetorica.corpora.corpus import Entry
from rhetorica.corpora.tables import Tables
from rhetorica.errors import InputError, some_of, warn
from rhetorica.formats.registry import format_of
from rhetorica.formats.sheets import READERS
from rhetorica.formats.sheets.rows import Grid, Row, column_name, records_below
from rhetorica.formats.source import Stream
from rhetorica.paths import is_file
from rhetorica.tree.fields import folded

# A fault in a sheet of this name is worth a warning even before a column is found to name files.
_USUAL_NAME = "metadata"

_Fields = dict[str, str]


class _NamingColumn(NamedTuple):
    files_named: int
    grid: Grid
    column: int


class MetadataSheets:
    """A sheet is one if most rows of some column name the files. One with a fault is not used."""

    def __init__(self, candidates: Iterable[Path], tables: Tables, encoding: str | None) -> None:
        self.files: set[Path] = set()
        self._tables, self._encoding = tables, encoding
        self._fields: dict[Path, _Fields] = {}
        for path in filter(_is_sheet, candidates):
            try:
                with suppress(OSError):
                    self._add(path)
            except InputError as error:
                if path in self.files or path.stem.lower() == _USUAL_NAME:
                    self.files.add(path)
                    warn(f"{error} Its fields are not used.")

    def fields_of(self, entry: Entry) -> _Fields:
        return self._fields.get(entry.path, {})

    def _add(self, path: Path) -> None:
        format = format_of(path)
        assert format
        with path.open("rb") as file:
            stream = Stream(str(path), path.stem, file, encoding=self._encoding)
            if not (naming := self._naming_column(path, READERS[format.name](stream))):
                raise stream.error("no column names the files beside it. Add one.")
            self.files.add(path)
            found = self._rows(path, naming)
        for file_path, fields in found.items():
            earlier = self._fields.get(file_path, {})
            if differing := [
                name for name in fields if earlier.get(name, "") not in ("", fields[name])
            ]:
                raise stream.error(
                    f"it gives {file_path.name} another {differing[0]!r} than an earlier sheet "
                    "does. Keep one of the two."
                )
        for file_path, fields in found.items():
            self._fields[file_path] = fields | self._fields.get(file_path, {})

    def _named(self, sheet: Path, name: str) -> list[Entry]:
        entries = self._tables.entries_named(name.strip()) if name.strip(" ./\\") else []
        return [entry for entry in entries if entry.path.is_relative_to(sheet.parent)]

    def _naming_column(self, sheet: Path, grids: Sequence[Grid]) -> _NamingColumn | None:
        found = []
        files = sum(entry.path.is_relative_to(sheet.parent) for entry in self._tables.entries)
        for grid in grids:
            rows = [row.cells for row in grid.top if len(row.cells) > 1]
            for column in range(max(map(len, rows), default=0)):
                names = {cells[column] for cells in rows if column < len(cells)}
                count = sum(bool(self._named(sheet, name)) for name in names)
                if count and 2 * count >= min(len(rows) - 1, files):
                    found.append(_NamingColumn(count, grid, column))
        # With numbered files, a column that counts the rows would fit as well as their names.
        return max(found, key=lambda c: (c.files_named, _has_a_name(c)), default=None)

    def _header(self, sheet: Path, naming: _NamingColumn) -> Row:
        """The fullest row above the first that names a file."""
        above = []
        for row in naming.grid.top:
            if self._named(sheet, "".join(row.cells[naming.column : naming.column + 1])):
                break
            above.append(row)
        header = max(above, key=lambda row: sum(map(bool, row.cells)), default=None)
        if not header or sum(map(bool, header.cells)) < 2:
            raise InputError(f"{sheet}: it has no header. Add a row that names its columns.")
        if header.fault:
            raise header.fault
        return header

    def _rows(self, sheet: Path, naming: _NamingColumn) -> dict[Path, _Fields]:
        header, place = self._header(sheet, naming), naming.column
        key = column_name("".join(header.cells[place : place + 1])) or f"column {place + 1}"
        found: dict[Path, _Fields] = {}
        absent = []
        for record in records_below(naming.grid, header):
            if isinstance(record, InputError):
                raise record
            origin, fields = record
            name = fields.pop(key, "")
            entries = _in_their_folders(self._named(sheet, name), fields)
            absent += [name] if name and not entries else []
            if len(entries) > 1:
                raise origin.error(
                    f"several files are named {name}. Put the subfolder first, as in "
                    f"{entries[0].place.as_posix()}."
                )
            if entries and found.setdefault(entries[0].path, fields) != fields:
                raise origin.error(f"{name} already stands above. Keep one of the two rows.")
        if absent:
            warn(f"{sheet} names files that are not read: {some_of(absent)}.")
        beside = [e for e in self._tables.entries if e.path.is_relative_to(sheet.parent)]
        if unlisted := [entry.path.name for entry in beside if entry.path not in found]:
            warn(f"{sheet} has no row for {some_of(unlisted)}.")
        return found


def _is_sheet(path: Path) -> bool:
    format = format_of(path)
    if not (format and format.kind == "sheet" and is_file(path)) or path.name.startswith("~$"):
        return False
    return not (format.is_own and format.is_own(path))


def _has_a_name(naming: _NamingColumn) -> bool:
    return any("".join(row.cells[naming.column : naming.column + 1]) for row in naming.grid.top[:1])


def _in_their_folders(entries: list[Entry], fields: _Fields) -> list[Entry]:
    """Of files that share a name, the one whose subfolder stands in another cell of the row."""
    values = set(map(folded, fields.values()))
    return [
        entry for entry in entries if folded(entry.place.parent.name) in values - {""}
    ] or entries
