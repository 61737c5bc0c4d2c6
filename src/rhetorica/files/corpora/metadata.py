"""Sheets with a row about each file. A row goes to its own file or to none."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Literal

from rhetorica._support.paths import absolute
from rhetorica.errors import (
    FieldError,
    FormatError,
    InputError,
    Remedy,
    some_of,
    warn,
    without_errors,
)
from rhetorica.files.corpora.corpus import Entry
from rhetorica.files.corpora.file_names import FileNames, files_around, loose, without_extension
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.key_columns import (
    Naming,
    id_column,
    is_promising,
    naming_columns,
    partners_of,
)
from rhetorica.files.corpora.sheet_files import could_name, has_prose, is_sheet, open_sheets
from rhetorica.files.corpora.tables import TABLE_NAMES
from rhetorica.files.extraction.records import record_id
from rhetorica.files.extraction.sheets.rows import Grid, first_rows, records_below
from rhetorica.files.format import Load, Outcomes
from rhetorica.files.source import Origin, TextFields
from rhetorica.tree.fields import folded, value_key

# A sheet of this name is meant to describe files, however few of them it names.
_USUAL_NAME = "metadata"
# A larger sheet whose first rows name no file is not worth reading at every command.
_ROWS_SEARCHED = 2000
# Beside a file that is named singly, there may be any amount of unrelated data.
_LARGEST_BESIDE = 5_000_000
_ANOTHER_SHEET = Remedy(
    "If it is not about these texts, name theirs with {metadata}.", metadata=None
)

_Where = Literal["named", "inside", "beside"]
_Fields = dict[str, str]
_Record = tuple[Origin, _Fields]


def has_usual_name(sheet: Path) -> bool:
    return sheet.stem.lower() == _USUAL_NAME


def sheets_beside(path: Path) -> list[Path]:
    """Those that may describe a file that is named singly."""
    with suppress(OSError):
        return sorted(
            other
            for other in path.parent.iterdir()
            if other != path and other.name.lower() not in TABLE_NAMES and is_sheet(other)
            if has_usual_name(other) or other.stat().st_size <= _LARGEST_BESIDE
        )
    return []


def described(
    entries: Sequence[Entry], sheets: Sequence[Path], beside: Sequence[Path], options: ReadOptions
) -> tuple[list[Entry], set[Path]]:
    """The entries with their fields, and the sheets that describe files.

    `sheets` lie in a folder that is read, and those `beside` next to an input. A sheet that the
    user has named takes the place of both. Where one `may_ask` whether a sheet has texts, its
    faults are only warned of.
    """
    entries, used, named = list(entries), set(), options.sheet
    indexes: dict[Path, _Surroundings] = {}
    found = sorted(filter(is_sheet, {*sheets, *beside}))
    for path in [named] if named else found:
        folder = absolute(path).parent
        if folder not in indexes:
            indexes[folder] = _Surroundings(folder, entries, everywhere=bool(named))
        where: _Where = "named" if named else "inside" if path in sheets else "beside"
        sheet = _Sheet(path, indexes[folder], where)
        try:
            if not sheet.read(options.encoding, options.text_field):
                continue
        except InputError as error:
            if not options.may_ask or where != "inside" or has_usual_name(path):
                raise
            warn(error.problem, error.remedy)
            used.add(path)
            continue
        used |= {path, *(other for other in found if absolute(other) == absolute(path))}
        for number in sheet.around.numbers:
            entries[number] = sheet.describing(entries[number])
        sheet.tell_of_the_unpartnered()
    return entries, used


class _Surroundings:
    """The entries that a folder's sheets may describe, and the files that lie with them."""

    def __init__(self, folder: Path, entries: Sequence[Entry], everywhere: bool) -> None:
        self._folder = folder
        self.numbers = [n for n, entry in enumerate(entries) if everywhere or self._holds(entry)]
        self.entries = [entries[number] for number in self.numbers]

    def _holds(self, entry: Entry) -> bool:
        return any(absolute(p).is_relative_to(self._folder) for p in (entry.path, *entry.copies))

    @cached_property
    def names(self) -> FileNames:
        # The first few stand for all: a whole folder's files are among the entries anyway.
        folders = [absolute(entry.path).parent for entry in self.entries[:20]]
        folders += [self._folder] if any(map(self._holds, self.entries)) else []
        others = files_around(list(dict.fromkeys(folders)))
        return FileNames(self._folder, self.entries, (p for p in others if not is_sheet(p)))


class _Sheet:
    """A file of rows, or a whole workbook."""

    def __init__(self, path: Path, around: _Surroundings, where: _Where) -> None:
        self.path, self.around = path, around
        self._is_named, self._is_beside = where == "named", where == "beside"
        self._is_meant = self._is_named or has_usual_name(path)
        self._takes_ids = self._is_named and any(entry.several for entry in around.entries)
        self._describes = self._has_texts = self._names_others = False
        self._by_file: dict[Path, _Fields] = {}
        self._by_id: dict[str, _Fields] = {}
        self._absent: list[str] = []

    def read(self, encoding: str | None, text_field: TextFields) -> bool:
        """Whether it describes any of the entries. Only then are its faults ours."""
        must_describe = self._is_meant and not self._is_beside
        others = [entry for entry in self.around.entries if entry.path != self.path]
        if not (others and (must_describe or could_name(self.path, others, encoding))):
            return False
        try:
            with open_sheets(self.path, encoding) as grids:
                for grid in grids:
                    self._read_grid(grid, text_field)
        except InputError as error:
            if self._is_named:
                raise
            if self._describes or must_describe:
                raise type(error)(error.problem, error.remedy or _ANOTHER_SHEET) from None
        if must_describe and not (self._describes or self._has_texts):
            raise FieldError(
                f"{self.path}: no column names the texts. Add one, headed 'file' for files or "
                "'id' for records, and check the names in it."
            )
        return self._describes

    def describing(self, entry: Entry) -> Entry:
        if (path := entry.path) in self._by_file:
            fields = _merged(entry.fields, self._by_file[path], self.path, path)
            return replace(entry, fields=fields)
        if entry.several and self._by_id:
            return replace(entry, load=partial(_by_their_ids, entry.load, self._by_id, self.path))
        return entry

    def tell_of_the_unpartnered(self) -> None:
        # Where only some of the files were asked for, the other rows are of no concern.
        if self._absent and not (self._is_beside and self._names_others):
            warn(f"{self.path} names files that are not read: {some_of(self._absent)}.")
        if unlisted := [
            (entry.place.parent / entry.path.name).as_posix()
            for entry in self.around.entries
            if entry.path not in self._by_file and not entry.several
        ]:
            warn(f"{self.path} has no row for {some_of(unlisted)}.")

    def _read_grid(self, grid: Grid, text_field: TextFields) -> None:
        names, rest = self.around.names, grid.rows()
        if not self._is_named and has_prose(grid, text_field) and not self._lists_files(grid):
            self._has_texts = True
            return
        if self._is_beside and not is_promising(grid.top, names):
            return
        rows = first_rows(rest, _ROWS_SEARCHED)
        namings = naming_columns(rows, names, self._is_meant)
        if not (best := namings[0] if namings else self._takes_ids and id_column(grid.top)):
            return
        rows += rest
        cells = (row.cell(naming.column) for naming in namings for row in rows)
        if not (self._is_named or any(names.match(cell).entries for cell in cells)):
            return
        self._describes = True
        if not best.header:
            raise FormatError(f"{self.path}: it has no header. Add a row that names its columns.")
        if fault := best.header.fault:
            raise fault
        if namings[1:]:
            raise FieldError(
                f"{self.path}: both {best.name!r} and {namings[1].name!r} may name the files. "
                "Head the right one 'file'."
            )
        whole = grid._replace(top=rows, rows=partial(iter, rows))
        self._pair(list(without_errors(records_below(whole, best.header), None)), best)

    def _lists_files(self, grid: Grid) -> bool:
        """Ids alone do not show it, since trees are named after the records that they came from."""
        namings = naming_columns(grid.top, self.around.names, is_meant=False)
        return any(naming.is_certain and 2 * naming.files >= len(grid.top) for naming in namings)

    def _pair(self, records: list[_Record], naming: Naming) -> None:
        names = self.around.names
        keys = [fields.pop(naming.name, "") for _, fields in records]
        partners = partners_of(keys, [fields for _, fields in records], names)
        found: dict[Path, _Fields] = {}
        for (origin, fields), key, match, within in zip(records, keys, *partners, strict=True):
            if len(match.entries) > 1 and not match.is_of_a_writer:
                raise origin.error(names.how_to_tell_apart(key, match))
            if match.entries:
                paths = (names.entries[number].path for number in match.entries)
                earlier, *_ = [found.setdefault(path, fields) for path in paths]
            elif key and not match.files and self._takes_ids:
                earlier = self._by_id.setdefault(key, fields)
            else:
                self._absent += ["/".join([*within, key])] if key and not match.files else []
                self._names_others |= bool(match.files)
                continue
            if earlier != fields:
                raise origin.error(f"{key} already stands above. Keep one of the two rows.")
        for path, fields in found.items():
            self._by_file[path] = _merged(self._by_file.get(path, {}), fields, self.path, path)


def _merged(earlier: Mapping[str, str], later: _Fields, sheet: Path, file: Path) -> _Fields:
    merged, spellings = dict(earlier), {folded(name): name for name in earlier}
    for name, value in later.items():
        old = merged.get(own := spellings.get(folded(name), name))
        if old and value and value_key(old) != value_key(value):
            raise InputError(
                f"{sheet}: it gives {file.name} another {name!r} than an earlier sheet does.",
                Remedy(
                    "Keep one of the two, or name the right one with {metadata}.", metadata=None
                ),
            )
        merged[own] = old or value
    return merged


def _by_their_ids(load: Load, rows: Mapping[str, _Fields], sheet: Path) -> Outcomes:
    loosely: dict[str, _Fields | None] = {}
    for name, row in rows.items():
        key = loose(without_extension(name))
        loosely[key] = None if key in loosely else row
    unlisted = []
    for each in load():
        if isinstance(each, InputError):
            yield each
            continue
        ids = each.id, record_id(each)
        fields = next(filter(None, [*map(rows.get, ids), *map(loosely.get, map(loose, ids))]), None)
        unlisted += [] if fields else [each.id]
        yield replace(each, metadata=each.metadata | fields) if fields else each
    if unlisted:
        warn(f"{sheet} has no row for {some_of(unlisted)}.")
