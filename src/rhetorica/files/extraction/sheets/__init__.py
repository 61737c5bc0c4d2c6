"""CSV, TSV and Excel files, with a record in each row below a header."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from rhetorica.files.extraction.prose import COMPOUND_FILE, ZIP
from rhetorica.files.extraction.sheets.delimited import read_delimited
from rhetorica.files.extraction.sheets.records import read_columns, read_records
from rhetorica.files.extraction.sheets.rows import SheetReader
from rhetorica.files.extraction.sheets.surveys import read_surveys
from rhetorica.files.extraction.sheets.workbook import read_workbook
from rhetorica.files.extraction.sheets.workbook_parts import unpacked
from rhetorica.files.format import Format
from rhetorica.files.own_tables import is_own_table

_SEARCHED = 3_000_000  # Bytes.
_KEY = re.compile(rb"k\d{1,4}\.[\w-]{140}")

READERS: dict[str, SheetReader] = {
    "csv": partial(read_surveys, read_delimited),
    "tsv": partial(read_surveys, read_delimited),
    "xlsx": partial(read_surveys, read_workbook),
}


def _sheet(name: str) -> Format:
    read, columns = partial(read_records, READERS[name]), partial(read_columns, READERS[name])
    return Format(name, "sheet", read, columns=columns, several=True)


def is_a_sample(path: Path) -> bool:
    """Whether it has the keys of `sample`, however it was saved since."""
    with suppress(OSError):
        if path.suffix[1:].lower() in (*READERS, "txt"):
            # UTF-16 has a zero beside each plain letter.
            return bool(_KEY.search(unpacked(path, _SEARCHED).replace(b"\0", b"")))
    return False


def _is_own_csv(path: Path) -> bool:
    return is_own_table(path) or is_a_sample(path)


FORMATS = (
    replace(_sheet("csv"), is_own=_is_own_csv),
    replace(_sheet("tsv"), is_own=_is_own_csv),
    replace(_sheet("xlsx"), leading_bytes=(ZIP, COMPOUND_FILE), is_own=is_a_sample),
)
