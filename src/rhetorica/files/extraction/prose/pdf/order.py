"""The order in which a page's lines are read."""

from collections import Counter
from dataclasses import dataclass, replace
from heapq import heapify, heappop, heappush
from typing import NamedTuple

from rhetorica.files.extraction.prose.pdf.lines import Face, Line, Page
from rhetorica.files.extraction.prose.wording import word_count

# In multiples of the size of type. Double spacing is 2.3 to 2.7.
_WIDEST_LEADING = 3.0
_FEWEST_COLUMN_LINES = 4
# A page of more blocks is a map or a chart, and keeps the order in which it was drawn.
_MOST_BLOCKS = 150


@dataclass
class Block:
    """Lines under one another in a column."""

    page: int
    lines: list[Line]


class _Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float
    is_column: bool


def close_gaps(page: Page) -> None:
    """Join what only a tab or justifying has parted, and leave what is in two columns."""
    starts = Counter(
        round(line.left)
        for index, line in enumerate(page.lines)
        if line.follows_gap and min(map(word_count, (line.text, page.lines[index - 1].text))) > 3
    )
    gutters = [left for left, count in starts.items() if count >= _FEWEST_COLUMN_LINES]
    lines: list[Line] = []
    for line in page.lines:
        is_column = any(-1 <= line.left - left < 3 * line.size for left in gutters)
        if lines and line.follows_gap and not is_column and lines[-1].bookmark is line.bookmark:
            lines[-1] = _joined(lines[-1], line)
        else:
            lines.append(line)
    page.lines = lines


def _joined(first: Line, second: Line) -> Line:
    longer = max(first, second, key=lambda line: len(line.text))
    return replace(
        first,
        text=f"{first.text} {second.text}",
        left=min(first.left, second.left),
        right=max(first.right, second.right),
        baseline=longer.baseline,
        ends_with_space=second.ends_with_space,
        after_marker=first.after_marker if " " in first.text else second.left,
        face=Face(
            longer.size,
            first.face.is_bold and second.face.is_bold,
            first.face.is_monospaced and second.face.is_monospaced,
        ),
    )


def blocks_in_order(page: Page) -> list[Block]:
    """Most programs draw text as it is read, so that order holds unless the layout forbids it."""
    stacks = _stacks(page.lines)
    order = _order(stacks) if len(stacks) <= _MOST_BLOCKS else range(len(stacks))
    return [Block(page.number, stacks[index]) for index in order]


def _stacks(lines: list[Line]) -> list[list[Line]]:
    stacks: list[list[Line]] = []
    for line in lines:
        # Two columns that are drawn row by row take turns.
        for stack in reversed(stacks[-3:]):
            last = stack[-1]
            step = (line.baseline - last.baseline) / min(line.size, last.size)
            is_under = last.overlaps(line) or abs(line.left - last.left) < 4 * line.size
            if 0 < step < _WIDEST_LEADING and is_under:
                stack.append(line)
                break
        else:
            stacks.append([line])
    return stacks


def _order(stacks: list[list[Line]]) -> list[int]:
    boxes = list(map(_box, stacks))
    later = [[j for j, other in enumerate(boxes) if _precedes(box, other, boxes)] for box in boxes]
    waiting = Counter(index for indexes in later for index in indexes)
    ready = [index for index in range(len(boxes)) if not waiting[index]]
    heapify(ready)
    order = []
    while ready:
        order.append(heappop(ready))
        for index in later[order[-1]]:
            waiting[index] -= 1
            if not waiting[index]:
                heappush(ready, index)
    # Blocks that each precede the next, in a ring, keep the order in which they were drawn.
    return order + sorted(set(range(len(boxes))) - set(order))


def _box(stack: list[Line]) -> _Box:
    left, right = min(line.left for line in stack), max(line.right for line in stack)
    size = stack[0].size
    is_column = len(stack) > 1 and right - left > 15 * size
    return _Box(left, stack[0].baseline - size / 2, right, stack[-1].baseline, is_column)


def _precedes(one: _Box, other: _Box, boxes: list[_Box]) -> bool:
    if one.left < other.right and other.left < one.right:
        return one.bottom < other.top
    if one.left > other.left or one.bottom < other.top:
        return False
    if one.top < other.bottom:
        return True
    # The foot of a column comes before the head of the next, unless something spans the two.
    return (
        one.is_column
        and other.is_column
        and not any(
            box.left < one.right and box.right > other.left and other.top < box.bottom < one.bottom
            for box in boxes
        )
    )
