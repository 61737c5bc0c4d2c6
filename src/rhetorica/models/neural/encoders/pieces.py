"""Cutting text at every place where an EDU may start."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import regex
from numpy.typing import NDArray

from rhetorica.tree.text import visible

_WORD = re.compile(r"\S+")
_MARK_BETWEEN_CLAUSES = re.compile(r"[—–。，；：！？]|-(?=-)|(?<=-)-")
# Prose puts no space around these marks, though clauses meet there. A cut needs a letter or an
# opening quote beyond it, which keeps character clusters and number ranges whole.
_CUT_INSIDE_WORD = regex.compile(
    r"""(?<=[\p{L}\p{M}.,!?)"”’])(?=[—–]|--)"""
    r"""|(?<=[—–。，；：！？]|--)(?=[\p{L}--\p{Grapheme_Extend}]|["“‘(][\p{L}])""",
    regex.VERSION1,
)


class Pieces(NamedTuple):
    """Words, or parts of them.

    `free` says whether the segmenter may start an EDU with each, and `spaced` whether it starts a
    word.
    """

    start: NDArray[np.int64]
    end: NDArray[np.int64]
    free: NDArray[np.bool_]
    spaced: NDArray[np.bool_]


def find_pieces(
    text: str, required_cuts: Sequence[int] = (), offered_cuts: Iterable[int] = ()
) -> Pieces:
    """The pieces that hold something visible. Those at `offered_cuts` are free too."""
    edges = np.fromiter(chain.from_iterable(map(re.Match.span, _WORD.finditer(text))), np.int64)
    beside_marks = (edge for mark in _MARK_BETWEEN_CLAUSES.finditer(text) for edge in mark.span())
    inner = (at for at in beside_marks if _CUT_INSIDE_WORD.match(text, at))
    free = {*edges[::2].tolist(), *inner, *offered_cuts}
    cuts = np.array(sorted(free.union(required_cuts)), dtype=np.int64)
    # Edges alternate between a word's start and its end, so a cut in a word follows an odd number.
    following = edges.searchsorted(cuts, side="right")
    start, following = cuts[following % 2 == 1], following[following % 2 == 1]
    end = np.minimum(edges[following], np.append(start[1:], len(text)))
    is_free = np.fromiter(map(free.__contains__, start.tolist()), np.bool_)
    pieces = Pieces(start, end, is_free, start == edges[following - 1])
    if visible(text) == text:
        return pieces
    seen = [bool(visible(text[left:right])) for left, right in zip(start, end, strict=True)]
    return Pieces._make(column[np.array(seen, dtype=np.bool_)] for column in pieces)
