"""The further rows of headings that survey tools write below a header, which are no respondents."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice

from rhetorica.files.extraction.sheets.rows import Grid, Row, SheetReader, column_key, column_name
from rhetorica.files.source import Stream

_IMPORT_ID = re.compile(r"""\s*\{["']ImportId["']\s*:""")
# Qualtrics names these columns alike in every language, and fills them for every respondent.
_QUALTRICS_OWN = "startdate", "enddate", "recordeddate", "responseid", "duration(inseconds)"
_QUALTRICS_VALUE = re.compile(r"\d|^R_")
_SURVEYMONKEY_OWN = "respondentid", "collectorid"


def read_surveys(read: SheetReader, stream: Stream) -> list[Grid]:
    return list(map(_with_one_header, read(stream)))


def _with_one_header(grid: Grid) -> Grid:
    for number, header in enumerate(grid.top[:-1]):
        below = grid.top[number + 1 : number + 3]
        if _names_choices(header, below[0]):
            header = header._replace(cells=list(_with_choices(header, below[0])))
        elif not _words_questions(header, below):
            continue
        top = list(_tidied(number, header, below[0], grid.top.__iter__))
        rows = partial(_tidied, number, header, below[0], grid.rows)
        return grid._replace(top=top, rows=rows, is_survey=True)
    return grid


def _tidied(
    number: int, header: Row, second: Row, start: Callable[[], Iterator[Row]]
) -> Iterator[Row]:
    """Exports that were joined end to end have all their headings again at each seam."""
    yield from islice(rows := start(), number)
    headings = next(rows).cells, second.cells
    yield header
    yield from (row for row in rows if row.cells not in headings and not _has_import_ids(row))


def _has_import_ids(row: Row) -> bool:
    """Someone may have filled a column of their own from top to bottom."""
    return 2 * sum(bool(_IMPORT_ID.match(cell)) for cell in row.cells) >= row.filled > 0


def _words_questions(header: Row, below: Sequence[Row]) -> bool:
    """Qualtrics' second row. Its third is not in workbooks, nor in its oldest exports."""
    if any(map(_has_import_ids, below)):
        # A title is no header.
        return header.filled >= below[0].filled
    pairs = list(zip(map(_unspaced, header.cells), below[0].cells, strict=False))
    own = [(name, cell) for name, cell in pairs if name in _QUALTRICS_OWN]
    if ("v1", "ResponseID") in pairs or any(name == _unspaced(cell) for name, cell in own):
        return True
    return len(own) > 1 and all(cell and not _QUALTRICS_VALUE.search(cell) for _, cell in own)


def _names_choices(header: Row, second: Row) -> bool:
    """SurveyMonkey's second row, which is the only one with no respondent and no collector."""
    own = [n for n, cell in enumerate(header.cells) if _unspaced(cell) in _SURVEYMONKEY_OWN]
    return len(own) == 2 and not (second.fault or any(second.cell(n).strip() for n in own))


def _with_choices(header: Row, second: Row) -> Iterator[str]:
    """A question stands only above the first of its columns."""
    question = ""
    for column in range(max(len(header.cells), len(second.cells))):
        name, choice = column_name(header.cell(column)), column_name(second.cell(column))
        question = name or question
        yield name or (choice and f"{question} - {choice}")


def _unspaced(cell: str) -> str:
    return column_key(cell[:50]).replace(" ", "").replace("_", "")
