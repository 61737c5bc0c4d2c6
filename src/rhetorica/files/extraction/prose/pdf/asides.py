"""What stands in a page's text without being part of it: contents, formulas, tables and notes."""

import re
from itertools import pairwise

from rhetorica.files.extraction.prose.apparatus.contents import heads_contents
from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.pdf.lines import (
    Face,
    Line,
    Page,
    is_smaller,
    rows_of,
    runs,
    set_aside,
)
from rhetorica.files.extraction.prose.wording import is_finished, word_count

_LEADER = re.compile(r"(?:[.·…_] ?){4}\s*(?:\d{1,4}|[ivx]{1,6})$")
_ENTRY_END = re.compile(r"(?<![\d.,])\d{1,4}$|\.{8}$")
_NOTE_START = re.compile(r"(?:\d{1,3}(?![\d,]|\.\d)|[*†‡])")
_FEWEST_ROWS = 3
# A line of more words may be one of prose in a narrow column.
_MOST_CELL_WORDS = 4
_FEWEST_PROSE_WORDS = 9
_MOST_COLUMNS = 50
# A page of more is a map or a chart, on which comparing all lines would take too long.
_MOST_LINES = 2000


def remove_contents(page: Page) -> None:
    rows = rows_of(page.lines)
    texts = [" ".join(line.text for line in row) for row in rows]
    headings = [index for index, text in enumerate(texts) if heads_contents(text)]
    entries = [index for index, text in enumerate(texts) if _LEADER.search(text[-30:])]
    if headings:
        below = range(headings[0], len(rows))
        entries += [index for index in below if _ENTRY_END.search(texts[index])]
    if len(entries) < _FEWEST_ROWS:
        return
    # An entry may take several lines, of which only the last has a number.
    for run in runs(sorted({*entries, *headings}), _follows_closely):
        if len(run) >= _FEWEST_ROWS:
            set_aside(page, Matter.CONTENTS, rows[run[0] : run[-1] + 1])


def _follows_closely(run: list[int], row: int) -> bool:
    return row - run[-1] <= 4


def remove_formulas(page: Page) -> None:
    """Rows of mathematics with no words, and the indexes and numbers that stand around them."""
    if len(page.lines) > _MOST_LINES or not any(line.has_mathematics for line in page.lines):
        return
    wordless = [line for line in page.lines if not line.has_words]
    worded = [line for line in page.lines if line.has_words]
    apart = [line for line in wordless if not any(_is_beside(line, other) for other in worded)]
    formulas = [
        line for line in apart if line.has_mathematics and not _ends_paragraph(line, worded)
    ]
    near = [
        line
        for line in apart
        if any(abs(line.baseline - other.baseline) < 1.5 * other.size for other in formulas)
    ]
    set_aside(page, Matter.FORMULAS, rows_of(near))


def _ends_paragraph(line: Line, worded: list[Line]) -> bool:
    return any(
        abs(line.left - other.left) < 1 and 0 < line.baseline - other.baseline < 1.5 * line.size
        for other in worded
    )


def _is_beside(line: Line, other: Line) -> bool:
    gap = max(line.left - other.right, other.left - line.right)
    return abs(line.baseline - other.baseline) < 0.6 * other.size and gap < 4 * other.size


def remove_tables(page: Page) -> None:
    """A table is several rows of short cells that stand under one another."""
    rows = rows_of(page.lines)
    cells = {index: found for index, row in enumerate(rows) if (found := _cells(row))}
    for run in runs(cells, _follows_closely):
        aligned = [
            cell for above, below in pairwise(run) for cell in _aligned(cells[above], cells[below])
        ]
        if len(rows_of(aligned)) < _FEWEST_ROWS:
            continue
        left, right = min(cell.left for cell in aligned), max(cell.right for cell in aligned)
        columns = {round(cell.left) for cell in aligned if cell.left > left + cell.size}
        top = _last_wrapped(aligned[0], columns, rows[::-1], direction=-1)
        bottom = _last_wrapped(aligned[-1], columns, rows, direction=1)
        inside = [
            line
            for line in page.lines
            if line.right > left and line.left < right and top - 3 < line.baseline < bottom + 3
        ]
        passages = [line for line in inside if word_count(line.text) >= _FEWEST_PROSE_WORDS]
        is_data = 2 * sum(len(line.text) for line in passages) < sum(len(x.text) for x in inside)
        is_short = 2 * sum(map(_is_cell, inside)) > len(inside)
        if is_data and is_short and 5 * sum(map(_ends_sentence, inside)) < len(inside):
            data = (line for line in inside if line not in passages and not line.bookmark)
            set_aside(page, Matter.TABLES, rows_of(data))


def _last_wrapped(cell: Line, columns: set[int], rows: list[list[Line]], direction: int) -> float:
    """The baseline to which cells of several lines go on, above or below those in full rows."""
    edge = cell.baseline
    for line in (line for row in rows for line in row):
        step = direction * (line.baseline - edge)
        if 0 < step < 2.5 * line.size and round(line.left) in columns and _is_cell(line):
            edge = line.baseline
    return edge


def _is_cell(line: Line) -> bool:
    return word_count(line.text) <= _MOST_CELL_WORDS and line.right - line.left < 11 * line.size


def _ends_sentence(line: Line) -> bool:
    return is_finished(line.text) and line.text[-2:-1].isalpha()


def _cells(row: list[Line]) -> list[Line]:
    short = [line for line in row if _is_cell(line)][:_MOST_COLUMNS]
    is_justified = any(map(_are_spread_words, short, short[1:], short[2:]))
    return short if len(short) > 1 and not is_justified else []


def _are_spread_words(first: Line, second: Line, third: Line) -> bool:
    """Justifying widens all the spaces of a line alike. A table's gaps depend on its words."""
    is_even = abs((second.left - first.right) - (third.left - second.right)) < 0.5
    return is_even and second.text.isalpha() and second.left - first.right < 8 * second.size


def _aligned(above: list[Line], below: list[Line]) -> list[Line]:
    """The cells that line up, if most do. Words that justifying has spread out do not."""

    def edges(line: Line) -> tuple[float, ...]:
        return line.left, (line.left + line.right) / 2, line.right

    def line_up(one: Line, other: Line) -> bool:
        return any(abs(a - b) < 1.5 for a, b in zip(edges(one), edges(other), strict=True))

    upper = [cell for cell in above if any(line_up(cell, other) for other in below)]
    lower = [cell for cell in below if any(line_up(cell, other) for other in upper)]
    return upper + lower if len(upper) >= max(2, 0.6 * min(len(above), len(below))) else []


def remove_footnotes(pages: list[Page], body: Face) -> None:
    """Small print under a column's text, from a note's mark on, or carried over from before."""
    unfinished: Line | None = None
    for page in pages:
        notes: list[Line] = []
        for foot in _feet(page, body) if len(page.lines) <= _MOST_LINES else []:
            first = next((i for i in range(len(foot)) if _starts_note(foot, i, page)), len(foot))
            is_rest = first < len(foot) or foot[0].text[0].islower()
            if unfinished and unfinished.size == foot[0].size and is_rest:
                first = 0
            notes += foot[first:]
        is_cut = notes and not is_finished(notes[-1].text) and len(notes[-1].text) > 40
        unfinished = notes[-1] if is_cut else None
        set_aside(page, Matter.NOTES, runs(notes, _goes_on_in_note))


def _goes_on_in_note(note: list[Line], line: Line) -> bool:
    return not (line.starts_raised or (is_finished(note[-1].text) and _NOTE_START.match(line.text)))


def _starts_note(foot: list[Line], index: int, page: Page) -> bool:
    line = foot[index]
    if line.starts_raised:
        return True
    # A quotation or a list may be in small print too, but nothing in the text points to it.
    mark = _NOTE_START.match(line.text)
    is_apart = index == 0 or line.baseline - foot[index - 1].baseline > 1.5 * line.size
    return bool(mark and is_apart and (mark[0] in page.raised_marks or not mark[0].isdigit()))


def _feet(page: Page, body: Face) -> list[list[Line]]:
    """For each column, the lines in small type that have body text above and none below."""
    text = [line for line in page.lines if not is_smaller(line.size, body.size)]
    feet: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.baseline):
        if not is_smaller(line.size, body.size):
            continue
        column = [other.baseline for other in text if other.overlaps(line)]
        if not column or max(column) > line.baseline - 1:
            continue
        if foot := next((foot for foot in feet if any(map(line.overlaps, foot))), None):
            foot.append(line)
        else:
            feet.append([line])
    return feet
