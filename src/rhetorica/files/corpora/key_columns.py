"""Which columns of a sheet say what file a row is about."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rhetorica.files.corpora.file_names import FileNames, Match, has_extension
from rhetorica.files.extraction.sheets.rows import Row, column_key, column_name
from rhetorica.tree.fields import folded

# Headings, from the least to the most likely to stand over the names of files.
_PERSON, _TEXT, _FILE = 1, 2, 3
_HEADINGS = {
    _FILE: re.compile(r"file ?(?:name|id|path)?|path|datei(?:name)?|fichier|archivo"),
    _TEXT: re.compile(r"id|\D*\b(?:file|doc|document|text|essay|datei|fichier)(?:name|id|s)?\b\D*"),
    _PERSON: re.compile(r"\D*(?:name|participant|student|\bid\b)\D*"),
}
# Under these, a subfolder's name says where the file lies, and is not just a fact about it.
_PLACE = re.compile(r"(?:sub)?folder|directory|time(?: ?point)?|phase|wave|session|stage|round")


class Naming(NamedTuple):
    """A column that names files. `header` is None if the sheet has none."""

    column: int
    header: Row | None
    heading: int = 0
    with_extensions: bool = False
    files: int = 0

    @property
    def name(self) -> str:
        heading = column_name(self.header.cell(self.column)) if self.header else ""
        return heading or f"column {self.column + 1}"

    @property
    def is_certain(self) -> bool:
        return self.heading == _FILE or self.with_extensions

    @property
    def rank(self) -> tuple[bool, bool, int]:
        return self.heading == _FILE, self.with_extensions, self.heading


def naming_columns(rows: Sequence[Row], names: FileNames, is_meant: bool) -> list[Naming]:
    """The best, and then its rivals: those that are as likely, and name other files.

    In a sheet that `is_meant` to describe the files, a single name is evidence enough.
    """
    columns = range(max((len(row.cells) for row in rows), default=0))
    found = [n for column in columns if (n := _naming(rows, column, names, is_meant))]
    if not found or len(columns) < 2:
        return []
    best, *others = sorted(found, key=lambda naming: (naming.rank, naming.files), reverse=True)

    def named(naming: Naming) -> list[list[int]]:
        return [names.match(row.cell(naming.column)).entries for row in rows]

    alike = (n for n in others if n.rank == best.rank and 2 * n.files > best.files)
    return [best, *(naming for naming in alike if named(naming) != named(best))]


def is_promising(top: Sequence[Row], names: FileNames) -> bool:
    """Whether a sheet's first rows give any sign that a column of it names files."""
    cells = {cell for row in top for cell in row.cells}
    return any(_heading(cell) or has_extension(cell) for cell in cells) or bool(
        naming_columns(top, names, is_meant=False)
    )


def id_column(rows: Sequence[Row]) -> Naming | None:
    """By its heading alone, since the ids of records are not known until they are read."""
    for row in (row for row in rows if row.filled > 1):
        likelihoods = [(column_key(cell) == "id", _heading(cell)) for cell in row.cells]
        if any(best := max(likelihoods)):
            return Naming(likelihoods.index(best), row)
    return None


def _naming(rows: Sequence[Row], column: int, names: FileNames, is_meant: bool) -> Naming | None:
    cells = [row.cell(column).strip() for row in rows]
    matching = [number for number, cell in enumerate(cells) if names.match(cell).files]
    header = _header(rows[: matching[0]], rows[matching[0]]) if matching else None
    if matching and not header and _heading(cells[matching[0]]):
        # A file happens to be named as the column is.
        header = rows[matching.pop(0)]
    if not matching:
        return None
    named = {cells[number] for number in matching}
    files = len({file.text for name in named for file in names.match(name).files})
    heading = _heading(header.cell(column)) if header else 0
    with_extensions = 2 * sum(map(has_extension, named)) > len(named)
    naming = Naming(column, header, heading, with_extensions, files)
    if naming.is_certain:
        return naming
    # Any table may count its rows or its people from 1, as some folders number their files.
    if all(name.replace(".", "").isdecimal() for name in named):
        if header and heading < _TEXT and _FILE in map(_heading, header.cells):
            return None
        if not (heading or is_meant):
            return None
    return naming if is_meant or 2 * files >= min(len(rows) - 1, len(names)) else None


def _heading(cell: str) -> int:
    words = " ".join(re.findall(r"[^\W_]+", column_key(cell[:100])))
    return next((kind for kind, pattern in _HEADINGS.items() if pattern.fullmatch(words)), 0)


def _header(above: Sequence[Row], first: Row) -> Row | None:
    """A row that is no title. One column may lack a name, as pandas and R write them."""
    fitting = [row for row in above if any(row.cells[1:]) and row.filled >= first.filled - 1]
    return max(fitting, key=lambda row: max(map(_heading, row.cells)), default=None)


def partners_of(
    keys: Sequence[str], records: Sequence[Mapping[str, str]], names: FileNames
) -> tuple[list[Match], list[tuple[str, ...]]]:
    """Each row's file, and the subfolders that its other cells ask of that.

    A column names subfolders if it tells apart rows or files that have the same name.
    """

    def partners(columns: list[str]) -> tuple[list[Match], list[tuple[str, ...]]]:
        within = [tuple(filter(None, map(record.get, columns))) for record in records]
        return names.partners(keys, within), within

    columns = list(dict.fromkeys(name for record in records for name in record))
    chosen = [
        column
        for column in columns
        if _PLACE.fullmatch(folded(column))
        and 2 * sum(folded(r.get(column, "")) in names.subfolders for r in records) > len(records)
    ]
    while (now := _fit(partners(chosen)[0])).clashes:
        fits = {column: _fit(partners([*chosen, column])[0]) for column in columns}
        better = [
            c for c, f in fits.items() if f.clashes < now.clashes and 2 * f.files >= now.files
        ]
        if not better:
            break
        chosen.append(max(better, key=lambda c: (fits[c].files, -fits[c].clashes)))
    return partners(chosen)


class _Fit(NamedTuple):
    files: int
    clashes: int
    """The pairs of a row and a file in which either has another partner too."""


def _fit(matches: Sequence[Match]) -> _Fit:
    rows = Counter(match.files[0].text for match in matches if len(match.files) == 1)
    # Rows of one name share their match, which may have thousands of files.
    in_doubt = {id(match): match.files for match in matches if len(match.files) > 1}
    files = {*rows, *(file.text for files in in_doubt.values() for file in files)}
    clashes = sum(len(match.files) for match in matches if len(match.files) > 1)
    return _Fit(len(files), clashes + sum(count for count in rows.values() if count > 1))
