"""Stretches of a document's EDUs as an example quotes them: cut short, with the markers known."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from rhetorica.files.lines import one_line
from rhetorica.tree.document import Document, Offsets, stored_index
from rhetorica.tree.node import EduRange

# In characters.
_AT_EACH_END, _AROUND_A_MARKER, _WORTH_CUTTING, _LONGEST_WORD = 120, 40, 20, 20
_CUT = " […] "
_SPACE = re.compile(r"\s")


class Piece(NamedTuple):
    text: str
    is_marker: bool = False


class Passage(NamedTuple):
    """`role` is "N" or "S", or empty for EDUs that are not shown as parts of a relation."""

    role: str
    edus: EduRange
    pieces: tuple[Piece, ...]

    @property
    def text(self) -> str:
        return one_line("".join(piece.text for piece in self.pieces))


def passage_of(
    document: Document, edus: EduRange, role: str = "", markers: Sequence[Offsets] = ()
) -> Passage:
    """A long one keeps its ends, and the words around each marker."""
    text, (start, end) = document.text, offsets_of(document, edus)
    lit = _merged(_within(markers, start, end), 0)
    wanted = [(start, start + _AT_EACH_END), (end - _AT_EACH_END, end)]
    wanted += [(first - _AROUND_A_MARKER, after + _AROUND_A_MARKER) for first, after in lit]
    pieces: list[Piece] = []
    for first, after in _merged(_within(wanted, start, end), _WORTH_CUTTING):
        if first > start:
            pieces.append(Piece(_CUT))
            first += len(_broken_word(text[first : first + _LONGEST_WORD]))
        if after < end:
            after -= len(_broken_word(text[after - _LONGEST_WORD : after][::-1]))
        for marker_start, marker_end in _within(lit, first, after):
            pieces += [Piece(text[first:marker_start]), Piece(text[marker_start:marker_end], True)]
            first = marker_end
        pieces.append(Piece(text[first:after]))
    stored = stored_index(document, edus[0]), stored_index(document, edus[1])
    return Passage(role, stored, tuple(piece for piece in pieces if piece.text))


def offsets_of(document: Document, edus: EduRange) -> Offsets:
    return document.edus[edus[0]].start, document.edus[edus[1]].end


def pages_of(document: Document, offsets: Offsets) -> str | None:
    """As a citation gives them. A spreadsheet would take a range with a hyphen for a date."""
    if not (pages := document.pages):
        return None
    first, last = (
        pages[max(bisect_right(pages, at, key=attrgetter("start")) - 1, 0)].label
        for at in (offsets[0], offsets[1] - 1)
    )
    return first if first == last else f"{first}–{last}"


def _broken_word(text: str) -> str:
    """Up to and with the first space. A script without spaces is cut anywhere."""
    return text[: space.end()] if (space := _SPACE.search(text)) else ""


def _within(stretches: Iterable[Offsets], start: int, end: int) -> Iterator[Offsets]:
    clipped = ((max(first, start), min(after, end)) for first, after in stretches)
    return ((first, after) for first, after in clipped if first < after)


def _merged(stretches: Iterable[Offsets], widest_gap: int) -> list[Offsets]:
    merged: list[Offsets] = []
    for first, after in sorted(stretches):
        if merged and first - merged[-1][1] <= widest_gap:
            first, earlier_end = merged.pop()
            after = max(after, earlier_end)
        merged.append((first, after))
    return merged
