"""openpyxl, made to read only what is asked for. Import it only to read a workbook.

Its public readers fill each row with empty cells up to the last formatted one, which may be the
16,384th, and read all of a workbook's texts before its first row.
"""

from collections.abc import Iterator
from io import BytesIO
from typing import Any
from xml.etree.ElementTree import Element, iterparse

from openpyxl.cell.read_only import ReadOnlyCell
from openpyxl.reader.excel import ExcelReader
from openpyxl.worksheet._reader import WorkSheetParser
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

UNCALCULATED = "f"
"""The type of a cell with a formula whose value was not saved."""
_STRING, _INLINE, _RUN, _TEXT, _FORMULA, _VALUE = (
    f"{{{SHEET_MAIN_NS}}}{tag}" for tag in ("si", "is", "r", "t", "f", "v")
)
# Well over what the XML parser has taken in and not yet handed on.
_READ_AHEAD = 1 << 18


def visible_sheets(content: bytes) -> list[Any]:
    reader = _Reader(BytesIO(content), read_only=True, data_only=True, keep_links=False)
    reader.read()
    return [sheet for sheet in reader.wb.worksheets if sheet.sheet_state == "visible"]


def filled_cells(
    sheet: Any, end: int | None, is_uncalculated: bool
) -> Iterator[tuple[int, list[ReadOnlyCell]]]:
    """With the number of their row, as far as the byte `end`.

    The size that a sheet declares may be wrong, and is ignored.
    """
    book = sheet.parent
    with sheet._get_source() as part:
        parser = _Parser(
            part,
            sheet._shared_strings,
            data_only=True,
            epoch=book.epoch,
            date_formats=book._date_formats,
            timedelta_formats=getattr(book, "_timedelta_formats", set()),
        )
        parser.is_uncalculated = is_uncalculated
        for number, cells in parser.parse():
            if filled := [ReadOnlyCell(sheet, **c) for c in cells if c["value"] is not None]:
                yield number, filled
            elif end is not None and part.tell() > end + _READ_AHEAD:
                return


class _Strings:
    """The texts that cells refer to by number, read as far as they are needed."""

    def __init__(self, elements: Iterator[tuple[str, Element]]) -> None:
        self._elements = (element for _, element in elements if element.tag == _STRING)
        self._read: list[str] = []

    def __getitem__(self, number: int) -> str:
        while number >= len(self._read) and (element := next(self._elements, None)) is not None:
            self._read.append(_text_of(element))
            element.clear()
        return self._read[number]


class _Reader(ExcelReader):
    package: Any
    shared_strings: Any

    def read_strings(self) -> None:
        if part := self.package.find(SHARED_STRINGS):
            self.shared_strings = _Strings(iterparse(self.archive.open(part.PartName[1:])))


class _Parser(WorkSheetParser):
    is_uncalculated = False

    def parse_row(self, row: Any) -> tuple[int, list[dict[str, Any]]]:
        # The library would keep each row's formatting, and read cells that have nothing else.
        row.attrib = {"r": row.attrib["r"]} if "r" in row.attrib else {}
        if not any(map(len, row)):
            del row[:]
        return super().parse_row(row)

    def parse_cell(self, element: Any) -> dict[str, Any]:
        if element.find(_FORMULA) is not None and self._lacks_value(element):
            return super().parse_cell(element) | {"value": "", "data_type": UNCALCULATED}
        # The library builds an object for each such text, which takes most of its time.
        if (inline := element.find(_INLINE)) is None:
            return super().parse_cell(element)
        element.remove(inline)
        return super().parse_cell(element) | {"value": _text_of(inline), "data_type": "s"}

    def _lacks_value(self, cell: Element) -> bool:
        """An empty text is a value. The 0 that some libraries put for every formula is none."""
        if (value := cell.findtext(_VALUE)) is None:
            return cell.find(_INLINE) is None
        return (self.is_uncalculated and value == "0") or (not value and cell.get("t") != "str")


def _text_of(string: Element) -> str:
    """Without the phonetic hints that Japanese Excel adds."""
    return "".join(part.findtext(_TEXT) or "" for part in (string, *string.findall(_RUN)))
