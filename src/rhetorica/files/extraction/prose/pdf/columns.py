"""Each line's place in its column: how far it could have run, and how far off the next would be."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from rhetorica.files.extraction.prose.pdf.lines import Line, same_size
from rhetorica.files.extraction.prose.pdf.order import Block
from rhetorica.files.extraction.prose.wording import is_finished, is_unspaced

# How many lines above and below tell of a column's edges.
_NEIGHBOURS = 8
# In multiples of the size of type.
_SPACE = 0.5
_SINGLE_SPACING = 1.4
_NARROWEST_COLUMN = 15
_WIDEST_INDENT = 4
# Left edges are compared in steps of so many points.
_GRID = 3


@dataclass(slots=True)
class Placed:
    """A line in its column.

    Attributes:
        below: The next line of its block.
        margin: How far to the right it could have run.
        is_set_in: Whether it starts a little to the right of where the document's lines run on.
        slack: The room that the document leaves unused even in lines that are full.
        leading: The usual distance to the next line of a paragraph in this size.
    """

    line: Line
    block: Block
    below: Line | None
    margin: float
    is_set_in: bool
    slack: float
    leading: float

    def spare_room(self, following: Line) -> float:
        """What would be left if the following line's first word stood on this one."""
        word = self.line.size if is_unspaced(following.text[0]) else following.first_word_width
        return self.margin - self.line.right - word

    def has_room_for(self, following: Line) -> bool:
        return self.spare_room(following) > self.slack * self.line.size

    @property
    def is_far_short(self) -> bool:
        return self.line.right - self.line.left < 0.6 * (self.margin - self.line.left)

    @property
    def indent(self) -> float:
        """From its column's left edge, for a line at the top of a block."""
        return self.line.left - min(other.left for other in self.block.lines[:_NEIGHBOURS])


def placed_lines(blocks: list[Block]) -> list[Placed]:
    steps: defaultdict[int, list[float]] = defaultdict(list)
    rights: defaultdict[int, list[float]] = defaultdict(list)
    for block in blocks:
        for line, below in pairwise(block.lines):
            if _wraps(line, below):
                steps[round(line.size)].append(below.baseline - line.baseline)
                rights[_edge(below)].append(line.right)
    leadings = {size: median(found) for size, found in steps.items()}
    margins = {left: median(found) for left, found in rights.items()}
    lines = [placed for block in blocks for placed in _placed(block, leadings, margins)]
    # A word processor fills each line, but TeX and InDesign also end one early to even them out.
    unused = sorted(
        placed.spare_room(placed.below) / placed.line.size
        for placed in lines
        if placed.below and _wraps(placed.line, placed.below) and not placed.is_far_short
    )
    slack = _SPACE + (max(0, unused[len(unused) * 95 // 100]) if len(unused) >= 40 else 0)
    for placed in lines:
        placed.slack = slack
    return lines


def _edge(line: Line) -> int:
    return round(line.left / _GRID)


def _wraps(line: Line, below: Line) -> bool:
    """Whether a line plainly ends only because it is full."""
    return (
        line.right - line.left > 10 * line.size
        and not is_finished(line.text)
        and same_size(line.size, below.size)
        and below.text[0].isalpha()
        and not below.text[0].isupper()
    )


def _placed(
    block: Block, leadings: dict[int, float], margins: dict[int, float]
) -> Iterator[Placed]:
    lines = block.lines
    wraps = [*(_wraps(line, below) for line, below in pairwise(lines)), False]
    for index, line in enumerate(lines):
        below = lines[index + 1] if index + 1 < len(lines) else None
        near = range(max(0, index - _NEIGHBOURS), min(len(lines), index + _NEIGHBOURS + 1))
        # A quotation is narrower than the text around it, and has another left edge.
        pair = (line, below or line)
        size, left, next_left = line.size, line.left, pair[1].left
        column = [
            other
            for other in near
            if (abs(lines[other].left - left) < 2 or abs(lines[other].left - next_left) < 2)
            and same_size(lines[other].face.size, size)
        ]
        outer = range(_edge(line) - round(line.size * _WIDEST_INDENT / _GRID), _edge(line) - 1)
        outer_margins = [margins[edge] for edge in outer if edge in margins]
        is_set_in = bool(outer_margins) and _edge(line) not in margins
        if any(wraps[other] for other in column):
            margin = max(lines[other].right for other in column)
        else:
            margin = max(
                line.left + _NARROWEST_COLUMN * line.size,
                *(margins.get(_edge(own), line.right) for own in pair),
                *(lines[other].right for other in near),
                *outer_margins,
            )
        leading = leadings.get(round(line.size), _SINGLE_SPACING * line.size)
        yield Placed(line, block, below, margin, is_set_in, _SPACE, leading)
