"""CSV: reading the user's two-column tables, and writing any table."""

import csv
import io
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePath

from rhetorica._support.paths import StrPath, given_path
from rhetorica.errors import InputError
from rhetorica.files.foreign import refuse_by_content
from rhetorica.files.source import open_source
from rhetorica.tree.node import SPAN
from rhetorica.tree.relations import MAP_NAMES, RelationMap, built_in_map

# Without this mark, Excel takes a file for the system's old encoding. A pipe never gets it.
CSV_START = "\ufeff"
# Where commas are decimal marks, a spreadsheet also starts a cell after a semicolon or a line end.
_FORMULA = re.compile(r'(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+@-])|^(?=[\t\r])')


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """An apostrophe keeps a spreadsheet from running a text as a formula."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    return (CSV_START + csv_text(rows)).encode(errors="replace")


def _inert(cell: object) -> object:
    return _FORMULA.sub("'", cell) if isinstance(cell, str) else cell


def read_pairs(path: Path) -> dict[str, str]:
    """Rows of two names, with a tab, comma or semicolon between them. `#` starts a comment."""
    source = open_source(path)
    refuse_by_content(source.name, source.content)
    pairs: dict[str, str] = {}
    delimiter = ""
    for number, line in enumerate(io.StringIO(source.text(), newline=None), 1):
        if not line.strip(' \t\n,;"') or line.lstrip(' "').startswith(("#", "sep=")):
            continue
        delimiter = delimiter or next((mark for mark in "\t;," if mark in line), " ")
        try:
            row = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        except csv.Error as error:
            raise source.error(f"{error}. Give two names on each line.", number) from None
        cells = [cell.strip() for cell in row if cell.strip()]
        if len(cells) != 2:
            raise source.error(
                f"expected two names, but found {len(cells)}. Separate them with a tab or a comma, "
                "and start any other line with #.",
                number,
            )
        if pairs.setdefault(cells[0], cells[1]) != cells[1]:
            raise source.error(f"{cells[0]!r} already stands above. Keep one of the two.", number)
    return pairs


def load_relation_map(name: StrPath | Mapping[str, str]) -> RelationMap:
    if isinstance(name, Mapping):
        return _relation_map(name, PurePath("the dictionary"))
    if name in MAP_NAMES:
        return built_in_map(str(name))
    path = given_path(name)
    if not path.is_file():
        raise InputError(
            f"unknown relation map {str(name)!r}. Give a file, or one of: {', '.join(MAP_NAMES)}."
        )
    return _relation_map(read_pairs(path), path)


def _relation_map(pairs: Mapping[str, str], path: PurePath) -> RelationMap:
    targets: dict[str, str] = {}
    for old, new in pairs.items():
        if new.lower() == SPAN:
            raise InputError(f"{path}: {old!r} cannot become 'span'. Choose another name.")
        if targets.setdefault(old.lower(), new) != new:
            raise InputError(f"{path}: {old!r} is mapped twice; case does not count. Keep one.")
    return RelationMap(path.name, targets)
