"""A first look at a sheet that nobody has asked for: is it texts, or may it be about them?"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from unicodedata import normalize

from rhetorica.errors import FormatError, InputError
from rhetorica.files import zips
from rhetorica.files.corpora.corpus import Entry
from rhetorica.files.corpora.submissions import writers_names
from rhetorica.files.extraction.sheets import READERS
from rhetorica.files.extraction.sheets.layout import SENTENCE_END
from rhetorica.files.extraction.sheets.records import first_texts, with_columns_named
from rhetorica.files.extraction.sheets.rows import Grid
from rhetorica.files.extraction.sheets.workbook_parts import unpacked
from rhetorica.files.registry import format_of
from rhetorica.files.source import Stream, TextFields, stem_of, unreadable

_WORDS_OF_PROSE, _LENGTH_OF_PROSE, _LENGTH_OF_A_NAME = 8, 50, 20
# With more files than this, a search for each is no quicker than reading the sheet.
_MOST_SOUGHT = 20
_PLAIN = re.compile("[a-z1-9][a-z0-9]*")
_SEARCHED = 20_000_000


def is_sheet(path: Path) -> bool:
    """Office's locks and our own tables are not."""
    format = format_of(path)
    if not format or format.kind != "sheet" or path.name.startswith(("~$", ".")):
        return False
    return zips.is_file(path) and not (format.is_own and format.is_own(path))


@contextmanager
def open_sheets(path: Path, encoding: str | None) -> Iterator[Sequence[Grid]]:
    """All of a workbook's. For a text file, the reading in which most rows have one width."""

    def regularity(grid: Grid) -> tuple[int, int]:
        widths = Counter(len(row.cells) for row in grid.top if row.cells[1:])
        return max(((count, width) for width, count in widths.items()), default=(0, 0))

    with _readings(path, encoding) as grids:
        yield grids if not grids or grids[0].name else [max(grids, key=regularity)]


@contextmanager
def _readings(path: Path, encoding: str | None) -> Iterator[Sequence[Grid]]:
    format = format_of(path)
    if not format or format.name not in READERS:
        raise FormatError(f"{path} is no sheet. Save it as one of: {', '.join(READERS)}.")
    try:
        with zips.opened(path) as file:
            yield READERS[format.name](Stream(str(path), path.stem, file, encoding=encoding))
    except OSError as error:
        raise unreadable(path, error) from error


def has_texts(path: Path, text_field: TextFields, encoding: str | None) -> bool:
    """By its first rows. One that cannot be read may have some, and reading it will say why."""
    from rhetorica.files.extraction.sheets.turns import transcript_among

    try:
        with _readings(path, encoding) as grids:
            if not text_field and transcript_among(grids):
                return True
            named = with_columns_named(grids, text_field)
            cells = [cell for grid in named for cell in first_texts(grid, text_field)]
    except InputError:
        return True
    # A column headed "text" may also hold the texts' names.
    return any(
        text_field or " " in cell or len(cell) > _LENGTH_OF_A_NAME or SENTENCE_END.search(cell)
        for cell in cells
    )


def has_prose(grid: Grid, text_field: TextFields) -> bool:
    """Whether its column of texts holds mostly sentences, and not names or titles."""
    cells = first_texts(grid, text_field)
    prose = sum(
        len(cell) >= _LENGTH_OF_PROSE
        or len(cell.split()) >= _WORDS_OF_PROSE
        or bool(SENTENCE_END.search(cell))
        for cell in cells
    )
    return 2 * prose >= len(cells) > 0


def could_name(sheet: Path, entries: Sequence[Entry], encoding: str | None) -> bool:
    """False only if it surely names none. That spares reading the sheets of a Downloads folder."""
    if len(entries) > _MOST_SOUGHT or encoding:
        return bool(entries)
    stems = {stem_of(path).lower() for entry in entries for path in (entry.path, *entry.copies)}
    stems.update(name.lower() for entry in entries for name in writers_names(entry.path))
    # Only plain letters and digits are spelt alike in every sheet, and leading zeros are not.
    plain = (_PLAIN.findall(normalize("NFC", stem)) for stem in stems)
    words = [max(found, key=len, default="").encode() for found in plain]
    try:
        content = unpacked(sheet, _SEARCHED)
    except OSError:
        return False
    # UTF-16 has a zero beside each plain letter.
    letters = content.replace(b"\0", b"").lower()
    return len(content) >= _SEARCHED or any(word in letters for word in words)
