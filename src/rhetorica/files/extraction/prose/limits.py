"""How much a document may hold, so that no file takes minutes or all memory to read.

Each limit is a count and never a time, so a file is read or refused alike on every computer.
docs/reference/documents.md lists them.
"""

from dataclasses import dataclass

from rhetorica.errors import TooLargeError
from rhetorica.tree.text import MAX_CHARACTERS

_SPLIT = "Split it, for instance by chapter."
_AS_TEXT = "Split it, or save its text as a .txt file."
_WITHOUT_FIGURES = "Print it to a new PDF without its most detailed figures, or split it."
_MB = 1_000_000


@dataclass(frozen=True)
class Limit:
    """`unit` says what is counted. The error has no place, which the format's reader adds."""

    most: int
    unit: str
    advice: str = _SPLIT

    def check(self, count: int) -> None:
        if count > self.most:
            raise TooLargeError(f"it is past the limit of {self.most:,} {self.unit}. {self.advice}")


class Tally:
    """A count that is checked as it grows."""

    def __init__(self, limit: Limit) -> None:
        self._limit, self.count = limit, 0

    def add(self, count: int) -> None:
        self.count += count
        self._limit.check(self.count)


PROSE = Limit(MAX_CHARACTERS, "characters of prose")
TEXT = Limit(2 * MAX_CHARACTERS, "characters of text, with what is not prose")
LINES = Limit(200_000, "paragraphs and line breaks")
# More than a text of the greatest length has with a word on each.
PLAIN_LINES = Limit(1_000_000, "lines of text")
MARKUP_BYTES = Limit(100 * _MB, "bytes", "Save it without its pictures, or split it.")
NESTED_TABLES = Limit(100, "tables inside one another", _AS_TEXT)

XML_BYTES = Limit(100 * _MB, "bytes when unpacked, without pictures")
XML_ELEMENTS = Limit(1_000_000, "XML elements", _AS_TEXT)
XML_ATTRIBUTES = Limit(2_000_000, "XML attributes", _AS_TEXT)
XML_PARAGRAPHS = Limit(150_000, "paragraphs, with empty ones", _AS_TEXT)

EQUATION_SIGNS = Limit(600_000, "signs in embedded equations")

RTF_BYTES = Limit(300 * _MB, "bytes", "Save it as .docx, or split it.")
RTF_MARKS = Limit(2_000_000, "control words and braces", "Save it as .docx, or split it.")
RTF_RUNS = Limit(300_000, "runs of text", _AS_TEXT)
RTF_DEPTH = Limit(10_000, "groups inside one another", "Save it as .docx.")

TEI_BYTES = Limit(50 * _MB, "bytes")
TEI_ENTITIES = Limit(2_000_000, "uses of entities")

HTML_ELEMENTS = Limit(100_000, "HTML elements", _AS_TEXT)
HTML_END_TAGS = Limit(200_000, "end tags", _AS_TEXT)
HTML_DEPTH = Limit(6_000, "elements that are open at once", "Save its text as a .txt file.")

_SPLIT_BOOK = "Convert it to .txt, for instance with Calibre, and split that."
EPUB_CHARACTERS = Limit(MAX_CHARACTERS, "characters", _SPLIT_BOOK)
EPUB_FILES = Limit(2_500, "files in its reading order", _SPLIT_BOOK)
EPUB_ELEMENTS = Limit(200_000, "HTML elements", _SPLIT_BOOK)
EPUB_END_TAGS = Limit(400_000, "end tags", _SPLIT_BOOK)

MARKDOWN_LINES = Limit(150_000, "lines and table cells", _AS_TEXT)
MARKDOWN_MARKS = Limit(300_000, "pieces of Markdown", _AS_TEXT)
MARKDOWN_DEPTH = Limit(49, "levels of lists or quotations", "Flatten them.")

_BY_RECORDING = "Split it, for instance by recording."
TRANSCRIPT_BYTES = Limit(10 * _MB, "bytes", _BY_RECORDING)
TRANSCRIPT_LINES = Limit(200_000, "lines", _BY_RECORDING)
TRANSCRIPT_MARKS = Limit(200_000, "voices, brackets and dashes", _BY_RECORDING)

PDF_PAGES = Limit(5_000, "pages")
PDF_CHARACTERS = Limit(MAX_CHARACTERS, "characters")
PDF_BYTES = Limit(300 * _MB, "bytes when unpacked, without pictures")
PDF_DRAWING = Limit(100 * _MB, "bytes of text and drawings", _WITHOUT_FIGURES)
PDF_FONT_CODES = Limit(2_000_000, "entries in its fonts' tables")
PDF_SHAPES = Limit(2_000_000, "shapes and pieces of text", _WITHOUT_FIGURES)
PAGE_DRAWING = Limit(50 * _MB, "bytes of text and drawings on a page", _WITHOUT_FIGURES)
PAGE_SHAPES = Limit(1_000_000, "shapes and pieces of text on a page", _WITHOUT_FIGURES)
PAGE_INSTRUCTIONS = Limit(1_000_000, "words of instructions on a page", _WITHOUT_FIGURES)
PAGE_NESTING = Limit(1_000, "tags inside one another on a page", "Print it to a new PDF.")
PAGE_TEXT = Limit(200_000, "bytes of text on a page", "Use the file that it was made from.")
