"""From a page's glyphs to its words, in the order in which they were typed."""

import math
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise

from rhetorica.files.extraction.prose.pdf.drawing import Word
from rhetorica.files.extraction.prose.pdf.lines import runs
from rhetorica.files.extraction.prose.pdf.shaped.direction import (
    MIRRORED,
    are_brackets_as_seen,
    kind_of,
    typed_order,
)
from rhetorica.files.extraction.prose.pdf.shaped.glyphs import Glyph
from rhetorica.files.extraction.prose.pdf.shaped.spelling import (
    NON_JOINER,
    spelt,
    starts_with_vowel_sign,
)

# In multiples of the size of type.
_SPACE = 0.13
_WIDE_GAP = 1.5
_NO_WIDTH = 0.03
_WIDEST_INDENT = 4
# How many rows above and below tell of a column's edges.
_NEIGHBOURS = 8
_MOST_COLUMNS = 6

_Span = tuple[float, float]
_Run = list[Glyph]
"""Glyphs on one baseline with no wide gap between them."""


def words_of(glyphs: list[Glyph]) -> tuple[list[Word], bool]:
    """Also whether their places are as in a mirror, since most are read from the right."""
    has_spaces = 20 * sum(glyph.text == " " for glyph in glyphs) > len(glyphs)
    glyphs = _with_marks(_without_echoes(glyphs))
    is_leftwards = _is_drawn_leftwards(glyphs)
    rows = [list(_runs(_from_left(row, is_leftwards), has_spaces)) for row in _rows(glyphs)]
    kinds = [["".join(kind_of(glyph.text) for glyph in run) for run in row] for row in rows]
    leanings = [_leaning("".join(row)) for row in kinds]
    is_mirrored = sum(leanings) > 0
    spans = [[_span(run) for run in row[:_MOST_COLUMNS]] for row in rows]
    typed: list[_Run] = []
    from_right: list[Glyph] = []
    for index, row in enumerate(rows):
        around = sum(leanings[max(index - 1, 0) : index + 2])
        for run, own in list(zip(row, kinds[index], strict=True))[:: -1 if is_mirrored else 1]:
            is_from_right = _is_from_right(own, around, is_mirrored)
            order = typed_order(own, is_from_right)
            from_right += [run[at] for at, is_turned in order if is_turned]
            span = _span(run)
            if is_from_right != is_mirrored and len(row) <= _MOST_COLUMNS:
                near = spans[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS]
                span = _across_column(span, near, is_from_right, _size(run[0]))
            left, right = (-span[1], -span[0]) if is_mirrored else span
            typed.append(_laid_out([run[at] for at, _ in order], left, right))
    if are_brackets_as_seen([glyph.text for glyph in from_right]):
        for glyph in from_right:
            glyph.text = glyph.text.translate(MIRRORED)
    parts = [part for run in typed for part in _parts(run)]
    is_as_drawn = any(starts_with_vowel_sign(part) for part, _ in parts)
    return [_word(part, is_attached, is_as_drawn) for part, is_attached in parts], is_mirrored


def _size(glyph: Glyph) -> float:
    return glyph.drawing.face.size


def _has_width(glyph: Glyph) -> bool:
    return glyph.right - glyph.left > _NO_WIDTH * _size(glyph)


@lru_cache(maxsize=4096)
def _is_mark(text: str) -> bool:
    marks = unicodedata.normalize("NFKC", text).strip(" ")
    return bool(marks) and all(unicodedata.category(mark) in ("Mn", "Cf") for mark in marks)


def _without_echoes(glyphs: list[Glyph]) -> list[Glyph]:
    """Some programs give a letter's text again for each dot or mark that is set on it."""
    kept = []
    for _, group in groupby(glyphs, lambda glyph: glyph.text):
        alike = list(group)
        kept += [glyph for glyph in alike if _has_width(glyph)] or alike[:1]
    return kept


def _with_marks(glyphs: list[Glyph]) -> list[Glyph]:
    """A mark or joiner is drawn next to its letter, which here is the one to its right."""
    groups = [(key, list(group)) for key, group in groupby(glyphs, lambda g: _is_mark(g.text))]
    for index, (are_marks, marks) in enumerate(groups):
        if not are_marks:
            continue
        before = groups[index - 1][1][-1:] if index else []
        after = groups[index + 1][1][:1] if index + 1 < len(groups) else []
        letters = [g for g in before + after if kind_of(g.text) in "RA" and _is_at(marks[0], g)]
        if letters:
            letter = max(letters, key=lambda glyph: glyph.left)
            letter.text += "".join(m.text for m in (marks[::-1] if letter in after else marks))
            marks.clear()
    return [glyph for _, group in groups for glyph in group]


def _is_at(mark: Glyph, letter: Glyph) -> bool:
    size = _size(letter)
    is_near = letter.left - 0.7 * size < mark.left < letter.right + 0.7 * size
    return is_near and abs(mark.baseline - letter.baseline) < size


def _rows(glyphs: list[Glyph]) -> list[list[Glyph]]:
    """The letters of a joined script may climb far above the baseline, each from the last."""

    def joins(row: list[Glyph], glyph: Glyph) -> bool:
        first, last, size = row[0], row[-1], _size(glyph)
        step, reach = abs(glyph.baseline - first.baseline), 0.6 * max(size, _size(last))
        is_back = glyph.left < last.left - 2 * size and abs(glyph.baseline - last.baseline) > reach
        if step < 0.1 * size or (step <= reach and not is_back):
            return True
        is_next = last.left - size < glyph.left < last.right + size
        climbs = kind_of(glyph.text) == "A" or not _has_width(glyph)
        return climbs and is_next and -0.6 * size < first.baseline - glyph.baseline < 2 * size

    return runs(glyphs, joins)


def _runs(row: list[Glyph], has_spaces: bool) -> Iterator[_Run]:
    """With one space for each gap between words, and as wide."""
    baselines = {}
    for size, alike in groupby(sorted(row, key=_size), _size):
        heights = sorted(glyph.baseline for glyph in alike)
        baselines[size] = heights[len(heights) * 2 // 3]
    run: _Run = []
    edge, drawn_space = -math.inf, None
    for glyph in row:
        size = _size(glyph)
        if glyph.text.isspace():
            drawn_space = glyph
            continue
        gap = (glyph.left - edge) / size
        if run and _is_doubled(run[-1], glyph):
            continue
        if run and gap > _WIDE_GAP:
            yield run
            run = []
        elif run and (drawn_space or gap > _least_space(run[-1], glyph, has_spaces)):
            run += _between(run[-1], drawn_space, glyph, gap)
        glyph.baseline = baselines[size]
        run.append(glyph)
        edge, drawn_space = max(edge, glyph.right), None
    if run:
        yield run


def _least_space(left: Glyph, right: Glyph, has_spaces: bool) -> float:
    """A page that draws its spaces may leave one out where the direction changes."""
    if _is_mark(right.text):
        return _WIDE_GAP
    if not has_spaces:
        return _SPACE
    kinds = {kind_of(left.text), kind_of(right.text)}
    return 0.2 if len(kinds) == 2 and kinds & {"R", "A"} and "," not in kinds else 0.6


def _between(left: Glyph, drawn: Glyph | None, right: Glyph, gap: float) -> list[Glyph]:
    """A space that takes no room may be kerned, a non-joiner, or the one at a line's end."""
    size, end = _size(right), right.left
    if not drawn or gap > _NO_WIDTH or drawn.left + _NO_WIDTH * size < end > drawn.right - 0.1:
        return [replace(left, text=" ", left=end - max(gap, _SPACE) * size, right=end)]
    is_joiner = abs(drawn.left - end) < 0.1 and kind_of(left.text) == kind_of(right.text) == "A"
    return [replace(left, text=NON_JOINER, left=end, right=end)] if is_joiner else []


def _is_drawn_leftwards(glyphs: list[Glyph]) -> bool:
    """Most programs draw even the scripts that are read from the right from the left."""
    letters = [glyph.left for glyph in glyphs if kind_of(glyph.text) in "RA"]
    return 2 * sum(left < last for last, left in pairwise(letters)) > len(letters)


def _from_left(row: list[Glyph], is_leftwards: bool) -> list[Glyph]:
    """Joined letters keep the order in which they were drawn, since they may overlap."""

    def joins(chain: list[Glyph], glyph: Glyph) -> bool:
        if not _has_width(glyph) and glyph.text != " ":
            return _is_at(glyph, chain[-1])
        left, right = (glyph, chain[-1]) if is_leftwards else (chain[-1], glyph)
        is_next = left.left - 0.3 * _size(left) < right.left < left.right + _SPACE * _size(left)
        return is_next and kind_of(glyph.text) == kind_of(chain[0].text) == "A"

    chains = runs(row, joins)
    for chain in chains if is_leftwards else ():
        if kind_of(chain[0].text) == "A":
            chain.reverse()
    chains.sort(key=lambda chain: chain[0].left + chain[-1].right)
    return [glyph for chain in chains for glyph in chain]


def _is_doubled(last: Glyph, glyph: Glyph) -> bool:
    """Text is made bold or given a shadow by drawing it twice."""
    is_same = last.text == glyph.text and _has_width(glyph)
    return is_same and glyph.left - last.left < 0.3 * (glyph.right - glyph.left)


def _leaning(kinds: str) -> int:
    """How many more letters run from the right than from the left."""
    return kinds.count("R") + kinds.count("A") - kinds.count("L")


def _is_from_right(kinds: str, around: int, is_mirrored: bool) -> bool:
    """A line of one script has that script's direction, unless its stop is at the other end."""
    has_left, has_right = "L" in kinds, "R" in kinds or "A" in kinds
    if has_left and not has_right:
        return is_mirrored and kinds.lstrip("()")[:1] == "," and kinds[-1] != ","
    if has_right and not has_left:
        return around > 0 or kinds[-1] != ","
    return is_mirrored if (_leaning(kinds) > 0) == is_mirrored else around > 0


def _span(run: _Run) -> _Span:
    return min(glyph.left for glyph in run), max(glyph.right for glyph in run)


def _across_column(span: _Span, near: list[list[_Span]], is_from_right: bool, size: float) -> _Span:
    """Where a line of the other direction would stand if it ran as its page does."""
    left, right = span
    column = [other for row in near for other in row if other[0] < right and left < other[1]]
    first, last = min(start for start, _ in [span, *column]), max(end for _, end in [span, *column])
    indent = last - right if is_from_right else left - first
    return (first + last - right, first + last - left) if indent < _WIDEST_INDENT * size else span


def _laid_out(run: _Run, start: float, end: float) -> _Run:
    """Side by side in this order, so that what follows need know of no direction."""
    total = sum(glyph.right - glyph.left for glyph in run)
    scale = (end - start) / total if total > 0 else 0
    for glyph in run:
        glyph.left, glyph.right = start, start + scale * (glyph.right - glyph.left)
        start = glyph.right
    return run


def _parts(run: _Run) -> Iterator[tuple[list[Glyph], bool]]:
    """Words, cut where their size changes, and whether each goes on from the last."""
    for is_space, word in groupby(run, lambda glyph: glyph.text == " "):
        if not is_space:
            for index, (_, part) in enumerate(groupby(word, _size)):
                yield list(part), index > 0


def _word(glyphs: list[Glyph], is_attached: bool, is_as_drawn: bool) -> Word:
    first, drawing = glyphs[0], glyphs[0].drawing
    text = spelt(glyphs, is_as_drawn)
    return Word(
        text, first.left, glyphs[-1].right, first.baseline, drawing.face, is_attached, drawing
    )
