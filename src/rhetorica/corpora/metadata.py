"""Sheets beside a folder's files, with a row about each file."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from rhetorica.corpora.corpus import Entry
from rhetorica.corpora.tables import Tables
from rhetorica.errors import InputError, some_of, warn
from rhetorica.formats.registry import format_of
from rhetorica.formats.sheets import READERS
from rhetorica.formats.sheets.rows import Grid, Row, column_key, column_name, records_below
from rhetorica.formats.source import Origin, Stream
from rhetorica.paths import is_file
from rhetorica.tree.fields import folded

# A fault in a sheet of this name is worth a warning even before a column is found to name files.
_USUAL_NAME = "metadata"
_NAMES_FILES = re.compile(
    r"file|doc|name|text|essay|participant|student|(?:^|[\W_])id$|datei|fichier"
)
# A larger sheet whose first rows name no file is not worth reading at every command.
_ROWS_SEARCHED = 2000

_Fields = dict[str, str]


class _Naming(NamedTuple):
    """A column that names files. Of two, the greater is the likelier to be meant."""

    with_extensions: int
    is_so_headed: bool
    rows: int
    column: int
    header: Row | None


class MetadataSheets:
    """A sheet is one if some column names the files. One with a fault is not used."""

    def __init__(self, candidates: Iterable[Path], tables: Tables, encoding: str | None) -> None:
        self.files: set[Path] = set()
        self._tables, self._encoding = tables, encoding
        self._fields: dict[Path, _Fields] = {}
        sheets = list(filter(_is_sheet, candidates))
        self._loosely: dict[str, list[Entry]] = defaultdict(list)
        self._below: dict[Path, list[Entry]] = defaultdict(list)
        for entry in tables.entries if sheets else ():
            self._loosely[_loose(entry.place.name)].append(entry)
            for folder in entry.path.parents:
                self._below[folder].append(entry)
        for path in sheets:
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
        found: dict[Path, _Fields] = {}
        with path.open("rb") as file:
            stream = Stream(str(path), path.stem, file, encoding=self._encoding)
            for grid in _sheets_among(READERS[format.name](stream)):
                for file_path, fields in self._rows(path, grid).items():
                    earlier = found.get(file_path) or self._fields.get(file_path, {})
                    found[file_path] = _merged(earlier, fields, path, file_path)
        if path not in self.files:
            raise stream.error("no column names the files beside it. Add one, headed 'file'.")
        if unlisted := [e.path.name for e in self._below[path.parent] if e.path not in found]:
            warn(f"{path} has no row for {some_of(unlisted)}.")
        self._fields |= found

    def _named(self, sheet: Path, name: str) -> list[Entry]:
        """A spreadsheet drops a number's leading zeros, and people type names in any case."""
        if not name.strip(" ./\\"):
            return []
        stems = _loose(name), _loose(name.rpartition(".")[0])
        loosely = (self._loosely.get(stem) for stem in stems)
        entries = self._tables.entries_named(name.strip()) or next(filter(None, loosely), [])
        return [entry for entry in entries if entry.path.is_relative_to(sheet.parent)]

    def _naming(self, sheet: Path, rows: Sequence[Row], column: int) -> _Naming | None:
        names = [_cell(row, column).strip() for row in rows]
        if not (matching := [n for n, name in enumerate(names) if self._named(sheet, name)]):
            return None
        header = _header(rows[: matching[0]], rows[matching[0]])
        is_so_headed = bool(header and _NAMES_FILES.search(column_key(_cell(header, column))))
        with_extensions = sum(bool(format_of(Path(names[n]))) for n in matching)
        files = {entry.path for n in matching for entry in self._named(sheet, names[n])}
        is_enough = 2 * len(files) >= min(len(rows) - 1, len(self._below[sheet.parent]))
        # Any table may count its rows from 1, as some folders number their files.
        is_telling = is_so_headed or not all(names[n].isdecimal() for n in matching)
        if sheet.stem.lower() == _USUAL_NAME or with_extensions or (is_enough and is_telling):
            return _Naming(with_extensions, is_so_headed, len(matching), column, header)
        return None

    def _rows(self, sheet: Path, grid: Grid) -> dict[Path, _Fields]:
        rest = grid.rows()
        rows = list(islice(rest, _ROWS_SEARCHED))
        columns = range(max((len(row.cells) for row in grid.top), default=0))
        namings = [found for column in columns if (found := self._naming(sheet, rows, column))]
        if not namings or len(columns) < 2:
            return {}
        self.files.add(sheet)
        best, *others = sorted(namings, key=lambda naming: naming[:3], reverse=True)
        if not best.header:
            raise InputError(f"{sheet}: it has no header. Add a row that names its columns.")
        if fault := best.header.fault:
            raise fault
        for other in (other for other in others if other[:3] == best[:3]):
            pairs = ((_cell(row, best.column), _cell(row, other.column)) for row in rows)
            if any(self._named(sheet, one) != self._named(sheet, two) for one, two in pairs):
                raise InputError(f"{sheet}: two columns may name the files. Head just one 'file'.")
        key = column_name(_cell(best.header, best.column)) or f"column {best.column + 1}"
        whole = grid._replace(top=rows, rows=lambda: chain(rows, rest))
        return self._by_file(sheet, records_below(whole, best.header), key)

    def _by_file(
        self, sheet: Path, records: Iterator[tuple[Origin, _Fields] | InputError], key: str
    ) -> dict[Path, _Fields]:
        found: dict[Path, _Fields] = {}
        absent = []
        for record in records:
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
        return found


def _is_sheet(path: Path) -> bool:
    format = format_of(path)
    return bool(format and format.kind == "sheet" and is_file(path) and path.name[:2] != "~$")


def _sheets_among(grids: Sequence[Grid]) -> Sequence[Grid]:
    """All of a workbook's. For a text file, the reading in which most rows have one width."""

    def regularity(grid: Grid) -> tuple[int, int]:
        widths = Counter(len(row.cells) for row in grid.top if row.cells[1:])
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    return grids if not grids or grids[0].name else [max(grids, key=regularity)]


def _cell(row: Row, column: int) -> str:
    return "".join(row.cells[column : column + 1])


def _loose(name: str) -> str:
    return folded(name).lstrip("0") or name


def _header(above: Sequence[Row], first: Row) -> Row | None:
    """The first row that is no title. One column may lack a name, as pandas and R write them."""
    least = sum(map(bool, first.cells)) - 1
    fitting = (row for row in above if any(row.cells[1:]) and sum(map(bool, row.cells)) >= least)
    return next(fitting, None)


def _merged(earlier: _Fields, later: _Fields, sheet: Path, file: Path) -> _Fields:
    merged, spellings = dict(earlier), {folded(name): name for name in earlier}
    for name, value in later.items():
        old = merged.get(own := spellings.get(folded(name), name))
        if old and value and folded(old) != folded(value):
            raise InputError(
                f"{sheet}: it gives {file.name} another {name!r} than an earlier sheet does. "
                "Keep one of the two."
            )
        merged[own] = old or value
    return merged


def _in_their_folders(entries: list[Entry], fields: _Fields) -> list[Entry]:
    """Of files that share a name, the one whose subfolder stands in another cell of the row."""
    values = set(map(folded, fields.values())) - {""}
    return [entry for entry in entries if folded(entry.place.parent.name) in values] or entries
