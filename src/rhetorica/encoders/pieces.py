"""Cutting text at every place where an EDU may start."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from rhetorica.tree.text import visible

# Python's white space, which also counts the four separator characters.
_WORD = regex.compile(r"[^\s\x1c-\x1f]+")
# Prose puts no space around these marks, though clauses meet there. A cut needs a letter or an
# opening quote beyond it, which keeps character clusters and number ranges whole.
_CUT_INSIDE_WORD = regex.compile(
    r"""(?<=[\p{L}\p{M}.,!?)"”’])(?=[—–]|--)"""
    r"""|(?<=[—–。，；：！？]|--)(?=[\p{L}--\p{Grapheme_Extend}]|["“‘(][\p{L}])""",
    regex.VERSION1,
)


class Piece(NamedTuple):
    """A word, or a part of one. `free` says whether the segmenter may start an EDU with it."""

    start: int
    end: int
    free: bool


def find_pieces(text: str, required_cuts: Sequence[int] = ()) -> Iterator[Piece]:
    """The pieces that hold something visible. `required_cuts` must ascend."""
    for word in _WORD.finditer(text):
        start, end = word.span()
        free = {start}
        if not word[0].isalnum():
            free.update(start + cut.start() for cut in _CUT_INSIDE_WORD.finditer(word[0]))
        inside = required_cuts[
            bisect_right(required_cuts, start) : bisect_right(required_cuts, end - 1)
        ]
        cuts = sorted(free.union(inside))
        for left, right in zip(cuts, [*cuts[1:], end], strict=True):
            if visible(text[left:right]):
                yield Piece(left, right, left in free)
