"""Where a PDF's paragraphs end, by space, indents, short lines and changes of type."""

import re

from rhetorica.files.extraction.prose.pdf.columns import Placed, placed_lines
from rhetorica.files.extraction.prose.pdf.lines import Face, Line, is_smaller, same_size
from rhetorica.files.extraction.prose.pdf.order import Block
from rhetorica.files.extraction.prose.wording import FIGURE_LABEL, LIST_MARKER, is_finished
from rhetorica.tree.markers import BULLETS

CAPTION = re.compile(
    FIGURE_LABEL + r"\.? ?[A-Z]?\d+(?:[.-]\d+)?(?P<stop>\s?[.:|–—](?!\d))?(?: [^a-z]|$)"
)
# In multiples of the size of type.
_INDENT = 0.6
_WIDEST_INDENT = 4
_EXTRA_SPACE = 0.2
# How many captions, cells or labels may interrupt a paragraph at a column's end.
_MOST_INTERRUPTIONS = 60

_Passage = list[Placed]


def passages_of(blocks: list[Block], body: Face) -> list[list[Placed]]:
    """The lines of each paragraph, heading or caption. What interrupts one comes after it."""
    passages: list[_Passage] = []
    current: _Passage = []
    for placed in placed_lines(blocks):
        if not (current and _continues(current, placed, body)):
            current = _interrupted(passages[-_MOST_INTERRUPTIONS:], current, placed, body)
            if not current:
                passages.append(current)
        current.append(placed)
    return passages


def _interrupted(recent: list[_Passage], current: _Passage, placed: Placed, body: Face) -> _Passage:
    """The paragraph that a line takes up in mid-sentence, or else a new one."""
    line = placed.line
    if line.bookmark or _is_set_off(placed) or (current and _repeats_indent(current, placed)):
        return []
    if not same_size(line.size, body.size) or LIST_MARKER.match(line.text) or line.face.is_bold:
        return []
    is_mid_sentence = line.text[0].islower()
    for passage in reversed(recent):
        last = passage[-1]
        if last.line.bookmark or (len(passage) == 1 and _is_title_over(last, placed)):
            break
        is_body = same_size(last.line.size, line.size) and not last.line.face.is_bold
        is_caption = CAPTION.match(passage[0].line.text)
        if is_body and not is_caption:
            is_open = not is_finished(last.line.text) and not last.has_room_for(line)
            is_cut = is_mid_sentence or (last.below is None and len(passage) > 1)
            if passage is not current and is_open and is_cut and len(last.line.text) > 25:
                return passage
            is_text = len(passage) > 2 or is_finished(last.line.text) or last.block is placed.block
            if is_text or not is_mid_sentence:
                break
        elif not (is_mid_sentence or is_caption or is_smaller(last.line.size, body.size)):
            break
    return []


def _continues(passage: _Passage, placed: Placed, body: Face) -> bool:
    last, above, line = passage[-1], passage[-1].line, placed.line
    if above.bookmark or line.bookmark:
        return above.bookmark is line.bookmark
    if not same_size(above.size, line.size) or _starts_item(passage, line):
        return False
    if _repeats_indent(passage, placed) or (len(passage) == 1 and _is_title_over(last, placed)):
        return False
    is_open, is_short = not is_finished(above.text), last.has_room_for(line)
    step = line.baseline - above.baseline
    is_under = last.block is placed.block
    if is_under and line.size > 1.15 * body.size and is_open and step < 1.4 * line.size:
        # A heading is broken where it looks best.
        return above.face == line.face
    runs_on = is_open and line.text[0].islower() and not (is_short and last.is_far_short)
    if not is_under:
        return _continues_elsewhere(passage, placed, runs_on)
    if step > _leading(passage) + _EXTRA_SPACE * line.size:
        return runs_on and not is_short
    if runs_on:
        return True
    if line.face.is_bold and not above.face.is_bold and not is_open:
        return False
    if _are_centred(above, line) and is_open:
        is_full = above.right - above.left > 30 * line.size
        if is_full or line.size <= body.size:
            return is_full and above.face == line.face
    # Near the margin, a line that ends in mid-sentence is likelier full than a paragraph's last.
    is_mid_sentence = is_open and len(passage) > 1 and not line.text[0].isupper()
    if is_short and (last.is_far_short or not is_mid_sentence):
        return False
    return not _is_indented_anew(passage, placed)


def _is_title_over(title: Placed, placed: Placed) -> bool:
    """Whether it stands further in than any paragraph starts, and the line under it does not."""
    own, line = title.line, placed.line
    if title.block.page != placed.block.page:
        return False
    least = _WIDEST_INDENT * line.size * (1 if own.face.is_bold > line.face.is_bold else 2)
    is_under = 0 < line.baseline - own.baseline < 3 * line.size
    is_set_in = own.left - line.left > least and not _are_centred(line, own)
    return is_under and is_set_in and (own.face != line.face or title.has_room_for(line))


def _repeats_indent(passage: _Passage, placed: Placed) -> bool:
    """Whether it is set in as the paragraph's first line was, and the others are not."""
    first, line, below = passage[0].line, placed.line, placed.below
    other = passage[-1].line if len(passage) > 1 else below
    if not other or abs(line.left - first.left) > 1 or LIST_MARKER.match(first.text):
        return False
    is_full = len(passage) > 1 or not placed.has_room_for(other)
    is_outdented = _INDENT * line.size < line.left - other.left < _WIDEST_INDENT * line.size
    # Lines that flow round a picture are set in one after another.
    flows = below and abs(below.left - line.left) < 1 and not placed.has_room_for(below)
    return is_full and is_outdented and not (flows and not is_finished(line.text))


def _starts_item(passage: _Passage, line: Line) -> bool:
    """A line may also start with "3." or a dash because its sentence was broken there."""
    if line.text[0] in BULLETS:
        return True
    if not LIST_MARKER.match(line.text):
        return False
    first, above = passage[0].line, passage[-1].line
    if passage[-1].has_room_for(line) or above.text.endswith((":", ";")):
        return True
    if not LIST_MARKER.match(first.text) or line.left > first.after_marker - 1:
        return False
    return len(passage) == 1 or line.left < above.left - 1 or is_finished(above.text)


def _leading(passage: _Passage) -> float:
    last = passage[-1]
    if len(passage) > 1 and passage[-2].block is last.block:
        return last.line.baseline - passage[-2].line.baseline
    return last.leading


def _are_centred(above: Line, line: Line) -> bool:
    return abs(above.left + above.right - line.left - line.right) < 3 and above.left < line.left - 1


def _continues_elsewhere(passage: _Passage, placed: Placed, runs_on: bool) -> bool:
    """In another column, on another page, or after a wide space."""
    first, last, line = passage[0], passage[-1], placed.line
    if CAPTION.match(first.line.text) or CAPTION.match(line.text):
        return False
    if runs_on:
        return True
    is_further_down = last.block.page == placed.block.page and line.baseline > last.line.baseline
    if is_further_down or last.has_room_for(line) or last.line.face != line.face:
        return False
    if _is_set_off(placed):
        return False
    if not is_finished(last.line.text):
        return True
    # A full line ends a sentence far more often than it ends a paragraph.
    is_hanging = last.block is first.block and last.line.left > first.line.left + 1
    is_indented = placed.is_set_in or placed.indent > _INDENT * line.size
    return not LIST_MARKER.match(line.text) and is_hanging == is_indented


def _is_set_off(placed: Placed) -> bool:
    """Whether it is short and far from its column's edge, as a centred heading is."""
    line, below = placed.line, placed.below
    is_far = placed.indent > _WIDEST_INDENT * line.size
    return is_far and not (below and abs(below.left - line.left) < 1)


def _is_indented_anew(passage: _Passage, placed: Placed) -> bool:
    """Whether a line's left edge starts a paragraph, though the line above is full."""
    above, line, below = passage[-1].line, placed.line, placed.below
    indent = _INDENT * line.size
    is_second, is_closed = len(passage) == 1, is_finished(above.text)
    # A paragraph's first line is the one that differs from the next.
    is_full = below is not None and not placed.has_room_for(below)
    shift_below = below.left - line.left if below and is_full else 0
    if line.left > above.left + indent:
        if is_second and LIST_MARKER.match(above.text) and abs(line.left - above.after_marker) < 2:
            return False
        # An indent that the next line keeps is a hanging one.
        if is_second and below and is_full and abs(shift_below) < 1:
            return False
        return is_closed or (not is_second and shift_below < -indent)
    if line.left < above.left - indent:
        return not is_second and (is_closed or shift_below > indent)
    return is_second and is_closed and (placed.is_set_in or shift_below < -indent)
