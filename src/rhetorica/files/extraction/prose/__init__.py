"""Documents as people write and publish them, from which the prose is taken.

Each format's module has `extract`, which gives a `Prose`. It is imported with its libraries only
when such a file is read, since every command imports this package.
"""

import re
from functools import partial
from importlib import import_module

from rhetorica.errors import TooLargeError
from rhetorica.files.extraction.prose.html.own_pages import is_own_page
from rhetorica.files.format import PARAGRAPHS, Disguise, Format, Outcomes, Reader, whole
from rhetorica.files.formats.plain import write_txt
from rhetorica.files.own_tables import is_own_table
from rhetorica.files.source import Source
from rhetorica.tree.document import Document

ZIP = b"PK\x03\x04"
RTF = b"{\\rtf"
# Word keeps a file with a password in the container of its older format.
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# What may stand before the name of an XML file's first element.
_XML_START = rb"(?s)\W{0,3}?(?:\s|<!--.*?-->|<\?.*?\?>)*+<(?:!DOCTYPE\s++)?(?:\w+:)?"


def _read(module: str, source: Source) -> Document:
    from rhetorica.files.extraction.prose.document import document_of

    try:
        return document_of(import_module(f"{__name__}.{module}").extract(source), source)
    except TooLargeError as error:
        # The traceback would hold on to all that was read, for as long as the error is kept.
        refusal = error.at(source.name)
    raise refusal


def _reader(module: str) -> Reader:
    return whole(partial(_read, module))


def _read_tei_corpus(source: Source) -> Outcomes:
    from rhetorica.files.extraction.prose.tei.file import documents

    return documents(source)


def _xml_of(root: bytes) -> Disguise:
    return Disguise((".xml", ".tei"), _XML_START + rb"(?i:%b(?:\.2)?)[\s>\[]" % root)


TXT = Format("txt", "prose", _reader("plain"), write_txt, holds=(PARAGRAPHS,), is_own=is_own_table)
# In order of preference among files of the same stem.
FORMATS: tuple[Format, ...] = (
    Format("docx", "document", _reader("office.docx"), leading_bytes=(ZIP, COMPOUND_FILE)),
    Format("odt", "document", _reader("office.odt"), leading_bytes=(ZIP,)),
    Format(
        "rtf",
        "document",
        _reader("office.rtf.file"),
        leading_bytes=(RTF,),
        disguise=Disguise((".doc",), re.escape(RTF)),
    ),
    Format("tei", "document", _reader("tei.file"), disguise=_xml_of(b"TEI")),
    Format("epub", "document", _reader("epub.book"), leading_bytes=(ZIP,)),
    Format("md", "document", _reader("markdown"), aliases=("markdown",)),
    Format("html", "document", _reader("html.page"), aliases=("htm", "xhtml"), is_own=is_own_page),
    Format("pdf", "document", _reader("pdf.file"), leading_bytes=(b"%PDF-",)),
    *(Format(name, "document", _reader("talk.file")) for name in ("vtt", "srt", "cha")),
    Format(
        "teicorpus",
        "document",
        whole(_read_tei_corpus),
        disguise=_xml_of(b"teiCorpus"),
        several=True,
    ),
)
