"""What stands in a page's text without being part of it: contents, tables and footnotes."""

import re
from collections.abc import Iterator
from itertools import pairwise

from rhetorica.formats.prose.extracted import Matter
from rhetorica.formats.prose.pdf.lines import (
    Face,
    Line,
    Page,
    is_smaller,
    remove,
    rows_of,
    same_size,
)
from rhetorica.formats.prose.wording import is_finished, word_count

_LEADER = re.compile(r"(?:[.·…_] ?){4}\s*(?:\d{1,4}|[ivx]{1,6})$")
_CONTENTS_HEADING = re.compile(
    r"(?:table of )?contents|inhalt(?:sverzeichnis)?|table des matières|sommaire|[ií]ndice",
    re.IGNORECASE,
)
_LAST_NUMBER = re.compile(r"(?<![\d.,])\d{1,4}$")
_NOTE_START = re.compile(r"(?:\d{1,3}(?![\d,]|\.\d)|[*†‡])")
_FEWEST_ROWS = 3
# A line of more words is one of prose, even in a narrow column.
_MOST_CELL_WORDS = 4


def remove_contents(page: Page, left_out: set[Matter]) -> None:
    rows = rows_of(page.lines)
    texts = [" ".join(line.text for line in row) for row in rows]
    headings = [index for index, text in enumerate(texts) if _CONTENTS_HEADING.fullmatch(text)]
    entries = [index for index, text in enumerate(texts) if _LEADER.search(text[-30:])]
    if headings:
        numbered = range(headings[0], len(rows))
        entries += [index for index in numbered if _LAST_NUMBER.search(texts[index])]
    if len(entries) < _FEWEST_ROWS:
        return
    # An entry may take several lines, of which only the last has a number.
    for run in _runs(sorted({*entries, *headings}), widest_step=4):
        if len(run) >= _FEWEST_ROWS:
            remove(page, (line for row in rows[run[0] : run[-1] + 1] for line in row))
            left_out.add(Matter.CONTENTS)


def _runs(indexes: list[int], widest_step: int) -> Iterator[list[int]]:
    run: list[int] = []
    for index in indexes:
        if run and index - run[-1] > widest_step:
            yield run
            run = []
        run.append(index)
    if run:
        yield run


def remove_tables(page: Page, left_out: set[Matter]) -> None:
    """A table is several rows of short cells that stand under one another."""
    rows = rows_of(page.lines)
    cells = {index: found for index, row in enumerate(rows) if (found := _cells(row))}
    for run in _runs(list(cells), widest_step=4):
        aligned = [
            index
            for above, below in pairwise(run)
            if _share_columns(cells[above], cells[below])
            for index in (above, below)
        ]
        if len(set(aligned)) < _FEWEST_ROWS:
            continue
        left = min(cells[index][0].left for index in aligned)
        right = max(cells[index][-1].right for index in aligned)
        inside = [
            line
            for row in rows[aligned[0] : aligned[-1] + 1]
            for line in row
            if line.right > left and line.left < right
        ]
        short = [line for line in inside if _is_cell(line)]
        if 2 * len(short) > len(inside) and 5 * sum(map(_ends_sentence, inside)) < len(inside):
            remove(page, inside)
            left_out.add(Matter.TABLES)


def _is_cell(line: Line) -> bool:
    return word_count(line.text) <= _MOST_CELL_WORDS and line.right - line.left < 11 * line.size


def _ends_sentence(line: Line) -> bool:
    return is_finished(line.text) and line.text[-2:-1].isalpha()


def _cells(row: list[Line]) -> list[Line]:
    short = [line for line in row if _is_cell(line)]
    return short if len(short) > 1 else []


def _share_columns(above: list[Line], below: list[Line]) -> bool:
    """Words that justifying has spread out do not line up, except at the margins."""

    def edges(line: Line) -> tuple[float, ...]:
        return line.left, (line.left + line.right) / 2, line.right

    def line_up(one: Line, other: Line) -> bool:
        return any(abs(a - b) < 1.5 for a, b in zip(edges(one), edges(other), strict=True))

    shared = sum(any(line_up(cell, other) for other in below[:50]) for cell in above[:50])
    return shared >= max(2, 0.6 * min(len(above), len(below), 50))


def remove_footnotes(pages: list[Page], body: Face, left_out: set[Matter]) -> None:
    """Small print under a column's text, from a numbered line on or carried from the page before."""
    is_carried = False
    for page in pages:
        notes: list[Line] = []
        for foot in _feet(page, body):
            marked = (
                i
                for i, line in enumerate(foot)
                if line.starts_raised or _NOTE_START.match(line.text)
            )
            first = next(marked, len(foot))
            is_rest = is_carried and (first < len(foot) or foot[0].text[:1].islower())
            notes += foot[0 if is_rest else first :]
        is_carried = bool(notes) and not is_finished(notes[-1].text) and len(notes[-1].text) > 40
        if remove(page, notes):
            left_out.add(Matter.NOTES)


def _feet(page: Page, body: Face) -> list[list[Line]]:
    """For each column, the lines in small type that have body text above and none below."""
    text = [line for line in page.lines if not is_smaller(line.size, body.size)]
    feet: list[list[Line]] = []
    for line in sorted(page.lines, key=lambda line: line.baseline):
        if not is_smaller(line.size, body.size) or 3 * line.baseline < page.height:
            continue
        if any(other.baseline > line.baseline - 1 and other.overlaps(line) for other in text):
            continue
        if foot := next((foot for foot in feet if any(map(line.overlaps, foot))), None):
            foot.append(line)
        else:
            above = [other for other in text if other.overlaps(line)]
            # Under a heading, small print is a section of its own.
            nearest = max(above, key=lambda other: other.baseline, default=None)
            if nearest and same_size(nearest.size, body.size) and not nearest.face.is_bold:
                feet.append([line])
    return feet
