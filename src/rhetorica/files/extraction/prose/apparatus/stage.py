"""The one stage that tells apparatus from prose by its wording."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from operator import attrgetter

from rhetorica.files.extraction.prose.apparatus import gutenberg
from rhetorica.files.extraction.prose.apparatus.contents import mark_contents, mark_indexes
from rhetorica.files.extraction.prose.apparatus.declarations import mark_declarations
from rhetorica.files.extraction.prose.apparatus.lines import Line, blocks_of, unmarked
from rhetorica.files.extraction.prose.apparatus.names import mark_name_block, mark_names_below
from rhetorica.files.extraction.prose.apparatus.notices import mark_notices
from rhetorica.files.extraction.prose.apparatus.references import mark_references
from rhetorica.files.extraction.prose.extracted import Matter, Paragraph
from rhetorica.files.extraction.prose.wording import is_finished
from rhetorica.tree.text import visible

_NOTES_HEADING = re.compile(r"(?:foot|end)?notes|anmerkungen|fußnoten|notas", re.IGNORECASE)
_PAGE_MARK = re.compile(r"[\[{](?:Pg\.?|pg|Page) ?(?:\d{1,4}|[ivxlc]{1,8})[\]}]")


def with_wrapping_marked(blocks: list[Paragraph]) -> list[Paragraph] | None:
    """Those of a book from Project Gutenberg, or None if it is none."""
    is_credited = any(gutenberg.is_proofreaders_credit(block.text) for block in blocks[:1])
    if not (is_credited or any("gutenberg" in block.text.lower() for block in blocks)):
        return None
    lines = [line for block in blocks for line in _lines_of(block)]
    if not gutenberg.mark_wrapping(lines):
        return None
    return [part for own in blocks_of(lines) for part in _parts(own)]


def with_apparatus_marked(
    blocks: list[Paragraph], gone: set[Matter], is_book: bool
) -> list[Paragraph]:
    """A block that is all prose comes back as it is. `gone` is what the reader put in no block."""
    declared = gone | {block.matter for block in blocks}
    lines = [line for block in blocks for line in _lines_of(block)]
    gutenberg.mark_insertions(lines, is_book)
    written = [line for line in lines if not line.block.speaker]
    mark_notices(unmarked(written))
    mark_declarations(unmarked(written))
    mark_name_block(unmarked(lines))
    mark_names_below(unmarked(written))
    mark_contents(unmarked(written), Matter.CONTENTS in declared)
    mark_indexes(unmarked(written))
    for last in unmarked(written)[-1:] if Matter.NOTES in declared else ():
        last.matter = Matter.NOTES if _NOTES_HEADING.fullmatch(last.text) else None
    mark_references(unmarked(written), Matter.REFERENCES in declared)
    parts = (part for own in blocks_of(lines) for part in _parts(own))
    return _rejoined([each for part in parts for each in _without_marks(part, is_book)], declared)


def _lines_of(block: Paragraph) -> Iterator[Line]:
    texts = filter(None, (" ".join(line.split()) for line in visible(block.text).split("\n")))
    for number, text in enumerate(texts):
        if not (words := _PAGE_MARK.sub("", text).strip()):
            yield Line(block, text, block.matter or Matter.PAGE_NUMBERS, not number)
        else:
            yield Line(block, words, block.matter, not number)


def _parts(lines: list[Line]) -> Iterator[Paragraph]:
    """A block's runs of lines that are of one matter, with the spaces that they had."""
    block = lines[0].block
    if all(line.matter == block.matter for line in lines):
        yield block
        return
    typed = (text for text in block.text.split("\n") if visible(text).strip())
    for matter, run in groupby(lines, attrgetter("matter")):
        yield replace(block, text="\n".join(next(typed) for _ in run), matter=matter)


def _without_marks(block: Paragraph, is_book: bool) -> list[Paragraph]:
    """What stood inside it follows it. A page mark may stand inside a word."""
    if block.matter:
        return [block]
    found = [(Matter.PAGE_NUMBERS, mark) for mark in _PAGE_MARK.findall(block.text)]
    text = _PAGE_MARK.sub("", block.text)
    if is_book:
        text, notes = gutenberg.without_markup(text)
        found += notes
    if text == block.text:
        return [block]
    own = [replace(block, text=text)] if text.strip() else []
    return own + [Paragraph(words, matter=matter) for matter, words in found]


def _rejoined(blocks: list[Paragraph], declared: set[Matter | None]) -> list[Paragraph]:
    """A sentence that a page's number or a picture has cut is whole again."""
    joined: list[Paragraph] = []
    rests: dict[int, list[str]] = {}
    above, is_cut = None, False
    # A reader that knows its captions and notes also knows where its paragraphs end.
    cutting = {Matter.PAGE_NUMBERS, *({Matter.CAPTIONS, Matter.NOTES} - declared)}
    for block in blocks:
        if block.matter:
            is_cut = is_cut or block.matter in cutting
        elif is_cut and above is not None and block.text[0].islower():
            rests.setdefault(above, []).append(block.text)
            above, is_cut = None if is_finished(block.text) else above, False
            continue
        else:
            is_open = block.level is None and not (block.page or is_finished(block.text))
            above, is_cut = len(joined) if is_open else None, False
        joined.append(block)
    for index, texts in rests.items():
        joined[index] = replace(joined[index], text="\n".join([joined[index].text, *texts]))
    return joined
