"""Plain text, whose paragraphs are shown only by its lines."""

from itertools import pairwise

from rhetorica.files.extraction.prose.extracted import Paragraph, Prose
from rhetorica.files.formats.plain import text_with_words
from rhetorica.files.source import Source
from rhetorica.tree.text import LINE_BREAK, find_paragraph_starts


def extract(source: Source) -> Prose:
    text = text_with_words(source)
    starts = find_paragraph_starts(text, None if source.paragraphs == "none" else source.paragraphs)
    blocks = (LINE_BREAK.sub("\n", text[a:b]).strip() for a, b in pairwise([*starts, len(text)]))
    return Prose([Paragraph(block) for block in blocks], verbatim=text)
