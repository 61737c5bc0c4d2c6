"""What Project Gutenberg and its proofreaders put around a book, and into it."""

import re

from rhetorica.files.extraction.prose.apparatus.lines import (
    Line,
    blocks_of,
    mark,
    text_of,
    unmarked,
)
from rhetorica.files.extraction.prose.extracted import Matter

# Patterns that few texts need are left to be compiled at their first use.
_START = r"(?i)\*{3} ?START OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
_OLD_START = r"(?i)\*{0,3} ?END ?\*? ?THE SMALL PRINT"
_END = (
    r"(?i)\*{3} ?END OF (?:THE |THIS )?(?:COPYRIGHTED )?PROJECT GUTENBERG"
    r"|\W{0,4}(?:The )?End of (?:th(?:e|is) )?Project Gutenberg(?:['’]s| E-?(?:book|text))"
)
_HEADER = (
    r"(?i)\W{0,9}(?:(?:The |This is a COPYRIGHTED )?Project Gutenberg(?:['’]s| E-?(?:book|text))"
    r"|This eBook is for the use of anyone|Copyright laws are changing|Release Date:)"
)
_CREDIT = (
    r"(?i)(?:Note: )?(?:Project Gutenberg also has|Images of the original pages|Credits:"
    r"|(?:This )?(?:Project Gutenberg )?(?:e-?text|e-?book|file|text|html version)? ?(?:was )?"
    r"(?:produced|prepared|scanned(?: and proofed)?|transcribed|typed|digitized) (?:by|from)\b)"
)
_TRANSCRIBERS_NOTE = (
    r"(?i)[\W_]{0,90}(?:Transcriber['’ʼ]?s?['’]? Notes?|Anmerkungen zur Transkription"
    r"|Notes? (?:de|sur la) transcription)(?:[:.\]—*_|]| [|*—-]|$)"
)
_OF_TRANSCRIBING = (
    r"(?i)\b(?:spellings?|punctuation|hyphenat\w+|italics?|typograph\w+|underscores?|corrected"
    r"|changed to|footnotes?|e-?(?:book|text)|(?:page|p\.|pg\.?) \d+|printer['’]?s['’]? errors?)\b"
)
_BRACKETED = {
    "[Illustration": Matter.CAPTIONS,
    "[Picture:": Matter.CAPTIONS,
    "[Sidenote": Matter.NOTES,
    "[Footnote": Matter.NOTES,
    "[Transcriber": Matter.PRODUCERS_NOTES,
}
_NOTE_MARK = r"\[(?:\d{1,3}|[A-Z])\]"
_LONGEST_BRACKETED = 200  # Lines.
_LINES_OF_A_MARKER = 3
_BLOCKS_OF_CREDITS = 4


def mark_wrapping(lines: list[Line]) -> bool:
    """All that is outside the books of a file. It says whether there is such a book."""
    named = [n for n, line in enumerate(lines) if "gutenberg" in line.text.lower()]
    starts = [n for n in named if re.match(_START, lines[n].text)]
    ends = [n for n in named if re.match(_END, lines[n].text) and not lines[n].text[0].islower()]
    above = lines[: ends[0]] if ends else lines
    # Some files have the small print below the book.
    starts = starts or [n for n, line in enumerate(above[:-1]) if re.match(_OLD_START, line.text)]
    if starts:
        # A text about these files may quote their markers.
        if starts[0] > 1 and not any(re.match(_HEADER, line.text) for line in lines[: starts[0]]):
            return False
    else:
        # People cut off the header, or both ends, and leave what looks like the book's.
        if ends and ends[0] <= len(lines) - 4 and sum(n > ends[0] for n in named) <= 3:
            ends = []
        if not (ends or (lines and is_proofreaders_credit(lines[0].block.text))):
            return False
        mark(lines[: bool(re.match(_HEADER, lines[0].text))], Matter.COPYRIGHT)
        _mark_credits(lines[:40])
    openings, closings = set(starts), set(ends)
    is_outside, until = bool(starts), -1
    for index, line in enumerate(lines):
        if index in openings:
            is_outside, until = False, _end_of_marker(lines, index)
            _mark_credits(lines[until + 1 : until + 40])
        is_outside = is_outside or index in closings
        if is_outside or index <= until:
            line.matter = Matter.COPYRIGHT
    return True


def is_proofreaders_credit(text: str) -> bool:
    return "Proofread" in text and bool(re.match(_CREDIT, text))


def _end_of_marker(lines: list[Line], start: int) -> int:
    """A long title wraps it. The small print's last paragraph may follow its marker."""
    reach = range(start, min(start + _LINES_OF_A_MARKER, len(lines)))
    return next((index for index in reach if lines[index].text.endswith("*")), start)


def _mark_credits(lines: list[Line]) -> None:
    for block in blocks_of(lines)[:_BLOCKS_OF_CREDITS]:
        if re.match(_CREDIT, text := text_of(block)) or re.search(
            r"https?://|pgdp|Gutenberg", text
        ):
            mark(block, Matter.PRODUCERS_NOTES)
        elif not block[0].matter:
            return


def mark_insertions(lines: list[Line], is_book: bool) -> None:
    """They tell what they are, and so are known in a book that has lost its wrapping too."""
    _mark_bracketed(lines)
    blocks = blocks_of(unmarked(lines))
    is_in_note = is_to_the_end = False
    for index, block in enumerate(blocks):
        text = text_of(block)
        if "transcri" in text[:120].lower().replace("k", "c") and (
            note := re.match(_TRANSCRIBERS_NOTE, text)
        ):
            is_in_note = len(text) - note.end() < 5
            is_to_the_end = is_in_note and is_book and index > 0.95 * len(blocks)
            mark(block, Matter.PRODUCERS_NOTES)
        elif is_to_the_end or (
            is_in_note := is_in_note and bool(re.search(_OF_TRANSCRIBING, text))
        ):
            mark(block, Matter.PRODUCERS_NOTES)
        elif is_book and re.match(rf"{_NOTE_MARK} |(?i:footnotes?:?$)", text):
            mark(block, Matter.NOTES)


def _mark_bracketed(lines: list[Line]) -> None:
    """One may have several paragraphs, and brackets of its own."""
    for start, first in enumerate(lines):
        if first.matter or not (opening := first.text.lstrip("*")).startswith(tuple(_BRACKETED)):
            continue
        matter = next(matter for words, matter in _BRACKETED.items() if opening.startswith(words))
        depth = 0
        for end in range(start, min(start + _LONGEST_BRACKETED, len(lines))):
            text = lines[end].text
            if end > start and text.startswith(tuple(_BRACKETED)):
                break
            if (depth := depth + text.count("[") - text.count("]")) <= 0:
                mark(lines[start : end + 1] if text.rstrip("*.").endswith("]") else (), matter)
                break


def without_markup(text: str) -> tuple[str, list[tuple[Matter, str]]]:
    """A book's paragraph without its underscores for italics, and the notes that were inside it."""
    inner = r"\s?\[(?:Footnote|Sidenote|Illustration)\b(?:[^\[\]]|\[[^\[\]]{0,200}\]){0,3000}\]"
    found = [(Matter.NOTES, note) for note in re.findall(inner, text)]
    text, marks = re.subn(rf"(?<=\S){_NOTE_MARK}(?![a-z])", "", re.sub(inner, "", text))
    # Italics may run over paragraphs, or cover a part of a word. A row of underscores is a blank.
    return re.sub(r"(?<!_)_(?!_)", "", text), found + [(Matter.NOTE_MARKS, "")] * bool(marks)
