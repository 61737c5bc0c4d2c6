"""CSV, TSV and Excel files, with a record in each row below a header."""

from dataclasses import replace
from functools import partial

from rhetorica.formats.format import Format
from rhetorica.formats.own_tables import is_own_table
from rhetorica.formats.prose import COMPOUND_FILE, ZIP
from rhetorica.formats.sheets.delimited import read_delimited
from rhetorica.formats.sheets.records import read_columns, read_records
from rhetorica.formats.sheets.rows import SheetReader
from rhetorica.formats.sheets.workbook import read_workbook

READERS: dict[str, SheetReader] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "xlsx": read_workbook,
}


def _sheet(name: str) -> Format:
    read, columns = partial(read_records, READERS[name]), partial(read_columns, READERS[name])
    return Format(name, "sheet", read, columns=columns, several=True)


FORMATS = (
    replace(_sheet("csv"), is_own=is_own_table),
    replace(_sheet("tsv"), is_own=is_own_table),
    replace(_sheet("xlsx"), leading_bytes=(ZIP, COMPOUND_FILE)),
)
