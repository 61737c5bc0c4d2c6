"""Plain text, whose paragraphs are shown only by its lines."""

from itertools import pairwise

from rhetorica.files.extraction.prose import limits
from rhetorica.files.extraction.prose.extracted import Matter, Paragraph, Prose
from rhetorica.files.formats.plain import text_with_words
from rhetorica.files.source import Source
from rhetorica.tree.text import LINE_BREAK, ParagraphRule, find_paragraph_starts, raw_document


def extract(source: Source) -> Prose:
    text = text_with_words(source, "it")
    if not source.whole:
        limits.PLAIN_LINES.check(sum(not line.isspace() for line in text.splitlines(keepends=True)))
    return prose_in(text, source.paragraphs)


def prose_in(text: str, rule: ParagraphRule | None) -> Prose:
    typed = raw_document(text, "text", rule)
    text, starts = typed.text, typed.paragraph_starts or find_paragraph_starts(typed.text)
    blocks = [_block(text, start, end) for start, end in pairwise([*starts, len(text)])]
    return Prose(blocks, verbatim=typed)


def _block(text: str, start: int, end: int) -> Paragraph:
    words = LINE_BREAK.sub("\n", text[start:end]).strip()
    # Text that was taken from a PDF has a form feed between its pages.
    is_page_number = words.isdecimal() and "\f" in text[max(0, start - 1) : end]
    return Paragraph(words, matter=Matter.PAGE_NUMBERS if is_page_number else None)
