"""CSV, TSV and Excel files, with a record in each row below a header."""

from functools import partial

from rhetorica.formats.format import Format
from rhetorica.formats.own_tables import is_own_table
from rhetorica.formats.prose import COMPOUND_FILE, ZIP
from rhetorica.formats.sheets.delimited import read_delimited
from rhetorica.formats.sheets.records import read_records
from rhetorica.formats.sheets.rows import SheetReader
from rhetorica.formats.sheets.workbook import read_workbook

READERS: dict[str, SheetReader] = {
    "csv": read_delimited,
    "tsv": read_delimited,
    "xlsx": read_workbook,
}
_TEXTS = {name: partial(read_records, reader) for name, reader in READERS.items()}

FORMATS = (
    Format("csv", "sheet", _TEXTS["csv"], is_own=is_own_table, several=True),
    Format("tsv", "sheet", _TEXTS["tsv"], is_own=is_own_table, several=True),
    Format("xlsx", "sheet", _TEXTS["xlsx"], leading_bytes=(ZIP, COMPOUND_FILE), several=True),
)
