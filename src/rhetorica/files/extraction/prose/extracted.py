"""What every reader extracts: paragraphs, and the kinds of matter that it left out."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from rhetorica.tree.document import Document

# The level of a document's title, above all its headings.
TITLE = 0


class Matter(StrEnum):
    """What is not prose, in the words and order of the warning."""

    NAVIGATION = "navigation"
    SURROUNDINGS = "the page around the main text"
    RUNNING_HEADS = "running heads and feet"
    PAGE_NUMBERS = "page numbers"
    LINE_NUMBERS = "line numbers"
    FRONT_MATTER = "front matter"
    SUPPLEMENTS = "parts outside the reading order"
    NAMES = "name blocks"
    DECLARATIONS = "declarations of authorship"
    WORD_COUNTS = "word counts"
    CONTENTS = "tables of contents and indexes"
    NOTES = "footnotes and endnotes"
    NOTE_MARKS = "note marks"
    REFERENCES = "reference lists"
    TABLES = "data tables"
    CAPTIONS = "captions"
    STAGE_DIRECTIONS = "stage directions"
    PULL_QUOTES = "pull quotes"
    FIGURE_TEXT = "text in figures"
    FORMULAS = "formulas"
    CODE = "code"
    SCRIPTS = "scripts"
    TEMPLATE_TAGS = "template tags"
    FORMS = "forms"
    PLACEHOLDERS = "placeholders"
    COMMENTS = "comments"
    DELETED = "deleted text"
    HIDDEN = "hidden text"
    SIDEWAYS = "sideways text"
    UNREADABLE = "characters that the file does not identify"
    EMBEDDED = "embedded or linked documents"
    COPYRIGHT = "licences and copyright lines"
    PRODUCERS_NOTES = "transcribers' notes"
    SPEAKERS = "speakers' names and times"
    CORPUS_TAGS = "corpus tags"
    RULES = "dividing lines"
    SOUNDS = "notes of sounds and pauses"
    NOTICES = "a meeting's notices"


class Look(NamedTuple):
    """How a word processor sets a line. `size` is in points, and `list_level` counts from 1."""

    size: float
    is_bold: bool = False
    is_italic: bool = False
    is_centred: bool = False
    list_level: int = 0


@dataclass(slots=True)
class Paragraph:
    """In `text`, "\\n" is a line break that the author made. Only a heading has a `level`.

    One with a `matter` is not prose. It is left out in the end, unless the user keeps everything.
    `page` is the label of the page on which it starts. `looks` has one for each line, if any.
    `later_pages` has the label of each page that it runs on to, after the number of its last
    characters that are on that page or beyond it.
    """

    text: str
    level: int | None = None
    is_set_as_code: bool = False
    matter: Matter | None = None
    speaker: str | None = None
    page: str | None = None
    looks: tuple[Look | None, ...] = ()
    later_pages: tuple[tuple[int, str], ...] = ()


@dataclass
class Prose:
    """`left_out` has the kinds of matter that are in no paragraph.

    `unread_pages` describes whole pages that gave no text. `verbatim` is a plain file as typed,
    which stays as it is unless something about its paragraphs changes.
    """

    paragraphs: list[Paragraph] = field(default_factory=list)
    left_out: set[Matter] = field(default_factory=set)
    unread_pages: str = ""
    verbatim: Document | None = None
    is_transcript: bool = False
    """Its format says so. Otherwise its wording decides."""
