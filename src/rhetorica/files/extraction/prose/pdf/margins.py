"""What is printed around a page's text: running heads, page numbers and line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from rhetorica.files.extraction.prose.extracted import Matter
from rhetorica.files.extraction.prose.pdf.lines import (
    Face,
    Line,
    Page,
    is_smaller,
    remove,
    rows_of,
    runs,
    same_size,
    set_aside,
)
from rhetorica.files.extraction.prose.wording import OF_PAGES, PAGE_WORD, is_finished

_NUMBER = re.compile(r"\d{1,5}")
_PAGE_NUMBER = re.compile(
    rf"[-–—|\[( ]*(?:(?:{PAGE_WORD}|p\.) )?(?:\d{{1,4}}|(?-i:[ivx]{{1,6}})){OF_PAGES}[-–—|\]) ]*",
    re.IGNORECASE,
)
_MOST_ROWS = 4
# Shares of a page's height: where a running head may be, and where body text hardly ever is.
_EDGE = 0.2
_RIM = 0.07
# Text starts below this, with the usual margins of an inch.
_INCH = 0.09
_FEWEST_LINE_NUMBERS = 4


@dataclass
class _Row:
    """A row near the top or bottom. `is_apart` if space parts it from the page's middle."""

    page: Page
    lines: list[Line]
    is_apart: bool
    is_outermost: bool

    def __post_init__(self) -> None:
        self.text = " ".join(line.text for line in self.lines)
        self.size = max(line.size for line in self.lines)
        baseline = self.lines[0].baseline
        # From the nearer edge, and negative from the bottom, so that pages may differ in height.
        self.offset = baseline if 2 * baseline < self.page.height else baseline - self.page.height

    @property
    def may_be_title(self) -> bool:
        """Which a title page has too, where the text starts."""
        return self.offset > _INCH * self.page.height and not self.numbers

    @property
    def numbers(self) -> list[int]:
        words = self.text.split()
        return [int(word) for word in (words[0], words[-1]) if _NUMBER.fullmatch(word)]

    def marks(self, body: Face) -> set[object]:
        """What it would share with the same head on other pages."""
        # "Chapter 2" at the top of a page is a heading.
        if is_smaller(body.size, self.size / 1.1):
            return {self.text}
        return {_NUMBER.sub("#", self.text), *(n - self.page.number for n in self.numbers)}


def remove_running_heads(pages: list[Page], body: Face) -> None:
    edges = [list(_edge_rows(page, from_top)) for page in pages for from_top in (True, False)]
    inner = Counter(
        _NUMBER.sub("#", " ".join(line.text for line in row))
        for page in pages
        for row in rows_of(page.lines)
        if _EDGE < row[0].baseline / page.height < 1 - _EDGE
    )
    # The numbers on a chart's axis say nothing of those of the pages.
    del inner["#"]
    running: set[int] = set()
    rows = sorted((row for edge in edges for row in edge), key=lambda row: row.offset)
    # A band has the rows at one height on their pages.
    for band in runs(rows, lambda band, row: row.offset - band[0].offset <= 3):
        running.update(map(id, _running_rows(band, body, len(pages), inner)))
    for edge in edges:
        for row in edge:
            is_number = row.is_apart and row.is_outermost and _PAGE_NUMBER.fullmatch(row.text)
            if not (is_number or id(row) in running or _is_lone_head(row, body)):
                break
            _set_aside(row)


def _set_aside(row: _Row) -> None:
    is_number = _PAGE_NUMBER.fullmatch(row.text)
    heads = [[line] for line in row.lines if not (is_number or _PAGE_NUMBER.fullmatch(line.text))]
    numbers = [[line] for line in row.lines if is_number or _PAGE_NUMBER.fullmatch(line.text)]
    set_aside(row.page, Matter.RUNNING_HEADS, heads)
    set_aside(row.page, Matter.PAGE_NUMBERS, numbers)


def _edge_rows(page: Page, from_top: bool) -> Iterator[_Row]:
    rows = rows_of(page.lines)[:: 1 if from_top else -1]
    gaps = [abs(a[0].baseline - b[0].baseline) for a, b in pairwise(rows)]
    usual = min(median(gaps), 2.4 * rows[0][0].size) if gaps else 0
    for index, row in enumerate(rows[:_MOST_ROWS]):
        depth = row[0].baseline if from_top else page.height - row[0].baseline
        if depth > _EDGE * page.height:
            return
        is_apart = max(gaps[index:_MOST_ROWS], default=page.height) > 1.25 * usual
        yield _Row(page, row, is_apart, index == 0)


def _running_rows(band: list[_Row], body: Face, page_count: int, inner: Counter[str]) -> list[_Row]:
    """What is as common in the middle of the pages, like a speaker's name, is their text."""
    counts = Counter(mark for row in band for mark in row.marks(body))
    repeats = [max(counts[mark] for mark in row.marks(body)) for row in band]
    repeated = [
        row
        for row, count in zip(band, repeats, strict=True)
        if count > max(1 + row.may_be_title, inner[_NUMBER.sub("#", row.text)])
        and (row.is_apart or (2 * count > page_count and not is_finished(row.text)))
    ]
    # Where the band is that of the text's first lines, only a few repeat, by chance.
    if 2 * len(repeated) < len(band):
        return [row for row in repeated if counts[row.text] > 3 and len(row.text) > 15]
    # The others name their own sections.
    size = median(row.size for row in repeated)
    named = [row for row in band if row.is_apart and same_size(row.size, size)]
    return repeated + (named if len(repeated) > 2 else [])


def _is_lone_head(row: _Row, body: Face) -> bool:
    """One that is on a single page, or differs on the first."""
    if is_smaller(body.size, row.size) or row.lines[0].face.is_bold:
        return False
    depth = abs(row.offset) / row.page.height
    is_numbered = row.text.split()[-1] == str(row.page.number) and len(row.text) < 60
    is_small = is_smaller(row.size, body.size)
    if row.is_apart and row.is_outermost:
        is_at_top = row.offset > 0 and not is_finished(row.text)
        if (is_at_top and _is_above_text(row, is_small)) or _is_beside_a_number(row, is_small):
            return True
    if depth < _RIM:
        return is_numbered or (row.is_apart and is_small)
    return is_numbered and row.is_apart and depth < _INCH


def _is_above_text(row: _Row, is_small: bool) -> bool:
    """It is in the page's margin, or else in the middle of a sentence."""
    rows, depth = rows_of(row.page.lines), row.offset / row.page.height
    if len(rows) < 2:
        return False
    if is_small and row.page.number > 1:
        return depth < _INCH or (rows[1][0].text[0].islower() and not row.text[0].islower())
    return depth < _RIM and rows[1][0].baseline - row.offset > 2.5 * row.size


def _is_beside_a_number(row: _Row, is_small: bool) -> bool:
    """That of a section, a list's item or a footnote stands closer to its words."""
    if len(row.lines) < 2:
        return False
    least = (2 if is_small and row.offset > 0 else 8) * row.size
    (first, second), (before, last) = row.lines[:2], row.lines[-2:]
    ends = (first, second.left - first.right), (last, last.left - before.right)
    return any(_PAGE_NUMBER.fullmatch(end.text) and gap > least for end, gap in ends)


def remove_line_numbers(pages: list[Page], left_out: set[Matter]) -> None:
    for page in pages:
        numbers: defaultdict[int, list[Line]] = defaultdict(list)
        for line in page.lines:
            if _NUMBER.fullmatch(line.text):
                numbers[round(line.right / 30)].append(line)
        for column in numbers.values():
            if _counts_lines(sorted(column, key=lambda line: line.baseline), page):
                remove(page, column)
                left_out.add(Matter.LINE_NUMBERS)


def _counts_lines(column: list[Line], page: Page) -> bool:
    steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(column))
    if max(steps[1], steps[5]) < max(_FEWEST_LINE_NUMBERS - 1, 0.7 * steps.total()):
        return False
    # A table's numbers have text above or below them, and a margin's have none.
    crossing = sum(line.overlaps(column[-1]) and not line.text.isdigit() for line in page.lines)
    return crossing <= 2
