"""Where a PDF's paragraphs end, by space, indents, short lines and changes of type."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import median

from rhetorica.formats.prose.pdf.lines import Face, Line, is_smaller, same_size
from rhetorica.formats.prose.pdf.order import Block
from rhetorica.formats.prose.wording import BULLETS, LIST_MARKER, is_finished, is_unspaced

CAPTION = re.compile(
    r"(?i:fig(?:ure|ura)?|table(?:au)?|tab(?:elle|la|ella)?|abb(?:ildung)?|рис(?:унок)?|таблица)"
    r"\.? ?[A-Z]?\d+(?:[.-]\d+)?(?P<stop>\s?[.:|–—](?!\d))?(?: [^a-z]|$)"
)
_NUMBERED = re.compile(r"(?:\d+(?:\.\d+)*\.?|o) ")
# In multiples of the size of type.
_INDENT = 0.6
_NEIGHBOURS = 8
# How many captions, boxes or labels may interrupt a paragraph at a column's end.
_MOST_INTERRUPTIONS = 40


@dataclass(slots=True)
class _Placed:
    """A line in its column. `margin` is how far to the right it could have run."""

    line: Line
    block: Block
    below: Line | None
    margin: float

    def has_room_for(self, following: Line) -> bool:
        size = self.line.size
        word = size if is_unspaced(following.text[0]) else following.first_word_width
        return self.line.right + word + 0.6 * size < self.margin

    @property
    def is_far_short(self) -> bool:
        return self.line.right - self.line.left < 0.6 * (self.margin - self.line.left)


def passages_of(blocks: list[Block], body: Face) -> list[list[Line]]:
    """The lines of each paragraph, heading or caption."""
    layout = _Layout(blocks)
    passages: list[list[_Placed]] = []
    for block in blocks:
        for index, line in enumerate(block.lines):
            placed = layout.place(block, index)
            if passages and layout.continues(passages[-1], placed):
                passages[-1].append(placed)
            elif interrupted := _interrupted(passages, line, body):
                interrupted.append(placed)
            else:
                passages.append([placed])
            # Whatever was in the way now comes before it, until the passages are sorted.
            if passages[-1][-1] is not placed and interrupted:
                passages.append(interrupted)
    unique = {id(passage): passage for passage in passages}
    return [[placed.line for placed in passage] for passage in unique.values()]


def _interrupted(passages: list[list[_Placed]], line: Line, body: Face) -> list[_Placed] | None:
    """The paragraph that a line takes up in mid-sentence, after other matter."""
    if not same_size(line.size, body.size) or LIST_MARKER.match(line.text):
        return None
    for distance, passage in enumerate(reversed(passages[-_MOST_INTERRUPTIONS:])):
        last = passage[-1]
        is_open = not is_finished(last.line.text) and not last.has_room_for(line)
        if same_size(last.line.size, line.size) and not CAPTION.match(passage[0].line.text):
            if distance and is_open and len(last.line.text) > 25 and not last.line.face.is_bold:
                return passage if line.text[0].islower() or last.below is None else None
            if not line.text[0].islower():
                return None
        elif is_smaller(body.size, last.line.size) and not line.text[0].islower():
            return None
    return None


def _wraps(line: Line, below: Line) -> bool:
    """Whether a line plainly ends only because it is full."""
    return (
        line.right - line.left > 10 * line.size
        and not is_finished(line.text)
        and same_size(line.size, below.size)
        and below.text[0].isalpha()
        and not below.text[0].isupper()
    )


class _Layout:
    """What is usual in the document: the distance between lines, and the width of columns."""

    def __init__(self, blocks: list[Block]) -> None:
        steps: defaultdict[int, Counter[float]] = defaultdict(Counter)
        rights: defaultdict[int, list[float]] = defaultdict(list)
        for block in blocks:
            for line, below in pairwise(block.lines):
                if _wraps(line, below):
                    steps[round(line.size)][round(below.baseline - line.baseline, 1)] += 1
                    rights[round(below.left / 4)].append(line.right)
        self._leadings = {size: median(found.elements()) for size, found in steps.items()}
        self._margins = {left: median(found) for left, found in rights.items()}

    def place(self, block: Block, index: int) -> _Placed:
        line = block.lines[index]
        below = block.lines[index + 1] if index + 1 < len(block.lines) else None
        near = block.lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
        # A quotation is narrower than the text around it, and has another left edge.
        lefts = (line.left, below.left if below else line.left)
        column = [
            (other, after)
            for other, after in zip(near, [*near[1:], None], strict=True)
            if same_size(other.size, line.size)
            and min(abs(other.left - left) for left in lefts) < 2
        ]
        margin = max(other.right for other, _ in column)
        if not any(after and _wraps(other, after) for other, after in column):
            usual = (self._margins.get(round(left / 4), 0) for left in lefts)
            margin = max(
                margin, *usual, *(other.right for other in near), line.left + 15 * line.size
            )
        return _Placed(line, block, below, margin)

    def continues(self, passage: list[_Placed], placed: _Placed) -> bool:
        last, line = passage[-1], placed.line
        above = last.line
        if not same_size(above.size, line.size) or line.text[0] in BULLETS:
            return False
        is_open = not is_finished(above.text)
        is_short = last.has_room_for(line)
        is_item = bool(LIST_MARKER.match(passage[0].line.text))
        if LIST_MARKER.match(line.text) and (
            is_short
            or above.text.endswith((":", ";"))
            or (
                is_item
                and line.left < passage[0].line.after_marker - 1
                and line.left <= above.left + 1
                and (len(passage) == 1 or line.left < above.left - 1 or not is_open)
            )
        ):
            return False
        runs_on = is_open and line.text[0].islower() and not (is_short and last.is_far_short)
        if above.face.is_monospaced != line.face.is_monospaced and is_short and not runs_on:
            return False
        if last.block is not placed.block:
            return self._continues_elsewhere(passage, placed, runs_on)
        step = line.baseline - above.baseline
        if step > self._leading(passage) + 0.2 * line.size and not (runs_on and not is_short):
            return False
        if runs_on:
            return True
        if all(other.line.face.is_bold for other in passage) != line.face.is_bold and (
            is_short or (line.face.is_bold and not is_open and not above.face.is_bold)
        ):
            return False
        is_centred = abs(above.left + above.right - line.left - line.right) < 3
        if (
            is_centred
            and is_open
            and above.left < line.left - 1
            and above.right - above.left > 20 * line.size
        ):
            return above.face == line.face
        return not is_short and not _is_indented_anew(passage, placed)

    def _leading(self, passage: list[_Placed]) -> float:
        last = passage[-1]
        if len(passage) > 1 and passage[-2].block is last.block:
            return last.line.baseline - passage[-2].line.baseline
        return self._leadings.get(round(last.line.size), 1.4 * last.line.size)

    def _continues_elsewhere(self, passage: list[_Placed], placed: _Placed, runs_on: bool) -> bool:
        """In another column, on another page, or after a wide space."""
        last, line = passage[-1], placed.line
        if CAPTION.match(passage[0].line.text) or CAPTION.match(line.text):
            return False
        if runs_on:
            return True
        is_further_down = (
            last.block.page == placed.block.page and line.baseline > last.line.baseline
        )
        if is_further_down or last.has_room_for(line) or last.line.face != line.face:
            return False
        if not is_finished(last.line.text):
            return True
        column = min(other.left for other in placed.block.lines[:_NEIGHBOURS])
        is_hanging = last.line.left > passage[0].line.left + 1 and last.block is passage[0].block
        return not LIST_MARKER.match(line.text) and is_hanging == (
            line.left > column + _INDENT * line.size
        )


def _is_indented_anew(passage: list[_Placed], placed: _Placed) -> bool:
    """Whether a line's left edge starts a paragraph, though the line above is full."""
    above, line, below = passage[-1].line, placed.line, placed.below
    indent = _INDENT * line.size
    is_second_line = len(passage) == 1
    # A paragraph's first line is the one that differs from the next.
    is_first_line = (
        below is not None and below.left < line.left - indent and not placed.has_room_for(below)
    )
    if line.left > above.left + indent:
        if (
            is_second_line
            and abs(line.left - above.after_marker) < 2
            and not above.text.split()[0].istitle()
        ):
            return False
        return (
            is_finished(above.text) if is_second_line else is_finished(above.text) or is_first_line
        )
    if line.left < above.left - indent:
        return not is_second_line and (
            is_finished(above.text)
            or bool(_NUMBERED.match(line.text))
            or (below is not None and below.left > line.left + indent)
        )
    return is_second_line and is_first_line and is_finished(above.text)
