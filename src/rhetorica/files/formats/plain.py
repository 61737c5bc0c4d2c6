"""Plain text: raw (txt), or with an EDU on each line (edus)."""

from dataclasses import replace
from itertools import pairwise

from rhetorica.errors import warn
from rhetorica.files.format import EDUS, PARAGRAPHS, Format, whole
from rhetorica.files.lines import LINE_END, one_line
from rhetorica.files.source import Source
from rhetorica.tree.document import Document, Edu, edus_at
from rhetorica.tree.text import check_length, find_paragraph_starts, has_words


def read_edus(source: Source) -> Document:
    text = text_with_words(source, source.name)
    spans, paragraph_starts = [], []
    start, blank_above = 0, True
    for end, next_start in [*(match.span() for match in LINE_END.finditer(text)), (len(text), 0)]:
        line = text[start:end]
        if has_words(line):
            spans.append((end - len(line.lstrip()), start + len(line.rstrip())))
            if blank_above:
                paragraph_starts.append(spans[-1][0])
        start, blank_above = next_start, not has_words(line)
    document = Document(source.stem, text, edus_at(text, spans))
    if source.paragraphs == "none":
        return document
    return replace(document, paragraph_starts=tuple(paragraph_starts))


def text_with_words(source: Source, subject: str) -> str:
    """`subject` opens the message for one that is too long."""
    text = source.text()
    check_length(text, subject)
    if not has_words(text):
        raise source.error("there is no text in it. Check that it is the file you meant.")
    return text


def write_txt(document: Document) -> str:
    """The text as it is, unless it must be laid out again to show where its paragraphs are."""
    text, starts = document.text, document.paragraph_starts
    if find_paragraph_starts(text)[1:] == starts[1:]:
        return text
    bounds = [0, *starts[1:], len(text)]
    return "\n\n".join(one_line(text[a:b]) for a, b in pairwise(bounds)) + "\n"


def write_edus(document: Document) -> str:
    paragraph_starts = set(document.paragraph_starts[1:])
    return "".join(
        ("\n" if edu.start in paragraph_starts else "") + _line_of(edu, number, document.id) + "\n"
        for number, edu in enumerate(document.edus, 1)
    )


def _line_of(edu: Edu, number: int, name: str) -> str:
    if has_words(edu.text):
        return one_line(edu.text)
    warn(
        f"{name}: EDU {number} has nothing visible and would read as a blank line, "
        "so it was written as U+FFFD."
    )
    return "\ufffd"


EDU_LINES = Format(
    "edus", "edus", whole(read_edus), write_edus, holds=(EDUS, PARAGRAPHS), needs=(EDUS,)
)
