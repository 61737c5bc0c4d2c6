"""Files that Rhetorica does not read, and how to save each so that it does."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath
from typing import NamedTuple

from rhetorica.errors import FormatError, Remedy, listed


class Kind(NamedTuple):
    name: str
    advice: str


_AS_DOCX = "Open it in Word or LibreOffice, and save it as .docx."
_AS_XLSX = "Open it in Excel or LibreOffice, and save it as .xlsx."
_OF_AN_OFFICE = re.compile("Word|Excel")
_UNPACK = "Unpack it first."
_RECOGNISE = "Have its text recognised (OCR), and save that as .docx or .txt."

_NAMED = {
    "doc dot": ("a Word file in the older format", _AS_DOCX),
    "xml": ("XML of another kind than TEI", "Save its text as a .txt file."),
    "rtfd": ("a TextEdit file", "Give the file TXT.rtf that is inside it."),
    "docm dotx dotm ott fodt sxw wpd wps abw": ("a word processor's file", _AS_DOCX),
    "pages": ("a Pages file", "In Pages, choose File > Export To > Word."),
    "gdoc": ("a link to Google Docs", "There, choose File > Download > Microsoft Word."),
    "xls xlt": ("an Excel file in the older format", _AS_XLSX),
    "xlsm xlsb xltx ods fods": ("a spreadsheet of another kind than .xlsx", _AS_XLSX),
    "numbers": ("a Numbers file", "In Numbers, choose File > Export To > Excel."),
    "gsheet": ("a link to Google Sheets", "There, choose File > Download > Microsoft Excel."),
    "sav dta rds rdata": ("a statistics program's data", "Export it from there as .csv, in UTF-8."),
    "ppt pptx pps ppsx odp": (
        "a presentation",
        "Open it in PowerPoint or LibreOffice, and export it as a PDF.",
    ),
    "key": ("a Keynote file", "In Keynote, choose File > Export To > PDF."),
    "mobi azw azw3": ("a Kindle book", "Convert it to .epub, for instance with Calibre."),
    "msg mht mhtml webarchive": (
        "a saved mail or web page",
        "Open it, and save it as .html or print it to a PDF.",
    ),
    "7z rar tar gz tgz bz2 xz zst": ("an archive", _UNPACK),
    "png jpg jpeg gif tif tiff bmp heic webp": ("an image", _RECOGNISE),
    "mp3 wav m4a ogg flac mp4 mov": ("a recording", "Save its transcript as .docx or .txt."),
}
_BY_SUFFIX = {
    f".{suffix}": Kind(*kind) for suffixes, kind in _NAMED.items() for suffix in suffixes.split()
}
# Where there is advice, no reader would get further.
_BY_SIGNATURE = {
    b"%PDF-": ("a PDF", None),
    b"PK\x03\x04": ("a Word, OpenDocument or ZIP file", None),
    b"\xd0\xcf\x11\xe0": (
        "an older or encrypted Word or Excel file",
        "Open it there, and save it as .docx or .xlsx without a password.",
    ),
    b"{\\rtf": ("an RTF file", None),
    b"\x1f\x8b": ("a gzip file", _UNPACK),
    b"\x89PNG": _BY_SUFFIX[".png"],
    b"\xff\xd8\xff": _BY_SUFFIX[".jpg"],
}


def foreign_kind(path: PurePath) -> Kind | None:
    return _BY_SUFFIX.get(path.suffix.lower())


def how_to_save(paths: Iterable[PurePath]) -> str:
    """For the first of each kind of office file among them. Pictures and such are seldom texts."""
    first: dict[str, PurePath] = {}
    for path in paths:
        if (kind := foreign_kind(path)) and _OF_AN_OFFICE.search(kind.advice):
            first.setdefault(kind.advice, path)
    return " ".join(f"{path.name}: {advice}" for advice, path in first.items())


def refuse_by_extension(name: str) -> None:
    if kind := foreign_kind(PurePath(name)):
        raise FormatError(
            f"{name}: this is {kind.name}, which Rhetorica does not read. {kind.advice}"
        )


def refuse_by_content(name: str, start: bytes, readers: Sequence[str] = ()) -> None:
    """For a file that was to be text. `readers` are the formats whose files start as it does."""
    for signature, (kind, advice) in _BY_SIGNATURE.items():
        if not start.startswith(signature):
            continue
        refuse_by_extension(name)
        problem = f"{name}: this is {kind}, not text."
        if readers and not advice:
            use = f"Use {listed(['{format}', *readers[1:]], 'or')}."
            raise FormatError(problem, Remedy(use, format=readers[0]))
        raise FormatError(f"{problem} {advice or 'Save it as plain text, in UTF-8.'}")
