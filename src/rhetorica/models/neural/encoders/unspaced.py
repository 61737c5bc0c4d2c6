"""Cutting text in scripts such as Chinese, Japanese and Thai, where no space shows a word's end."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
import regex

from rhetorica.models.neural.encoders.pieces import Pieces, find_pieces
from rhetorica.tree.document import Document
from rhetorica.tree.spacing import (
    CHINESE_OR_JAPANESE,
    SPACE_BESIDE,
    UNSPACED,
    is_in_unspaced_script,
    is_tokenized,
)
from rhetorica.tree.text import INVISIBLE

SubwordStarts = Callable[[str, bool], Iterable[int]]
"""From a run of characters, and whether it starts a word, to where its subwords start."""

_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_WRAPPING = regex.compile(
    rf"(?<=[{CHINESE_OR_JAPANESE}“”])[^\S\r\n]*+(?:\r*\n|\r)[^\S\r\n]*+"
    rf"(?=[{CHINESE_OR_JAPANESE}“”])"
)
_OPENING = r"\p{Ps}\p{Pi}"
# Where clauses often meet, whatever the subwords. 的 closes a relative clause in Chinese, and
# encoders often join it to the noun that follows.
_ALWAYS_OFFERED = regex.compile(rf"(?<=[的、。，；：！？\p{{Pe}}\p{{Pf}}])|(?=[{_OPENING}])")
# The end of a grapheme cluster is not enough. Some vowels are written before their consonant, a
# virama joins two consonants, and small kana and marks of length lean on what is before them.
_MAY_CUT = regex.compile(
    rf"(?<![{_OPENING}\p{{Logical_Order_Exception}}\p{{ccc=Virama}}\p{{GCB=Prepend}}\u200d])"
    rf"(?=[[\p{{L}}\p{{N}}\p{{Pd}}─\"{_OPENING}]--[\p{{lb=CJ}}\p{{lb=NS}}\p{{Grapheme_Extend}}"
    r"\p{GCB=SpacingMark}\p{GCB=V}\p{GCB=T}]])",
    regex.VERSION1,
)


def find_unspaced_pieces(
    document: Document, required_cuts: Sequence[int], starts: SubwordStarts
) -> Pieces:
    """As `find_pieces`, but each subword of these scripts is a piece.

    A piece may hold a line break, since lines of Chinese and Japanese are wrapped anywhere, or a
    space that its writer did not type.
    """
    text = document.text
    if not _UNSPACED.search(text):
        return find_pieces(text, required_cuts)
    kept, paragraphs = np.ones(len(text), np.bool_), set(document.paragraph_starts)
    gaps = *(match.span() for match in _WRAPPING.finditer(text)), *_added_spaces(document)
    in_paragraphs = (gap for gap in gaps if gap[1] not in paragraphs)
    for start, end in *(match.span() for match in INVISIBLE.finditer(text)), *in_paragraphs:
        kept[start:end] = False
    origins = np.flatnonzero(kept)
    plain = text if kept.all() else "".join(map(text.__getitem__, origins.tolist()))
    offered = _cuts_in_runs(plain, find_pieces(plain), starts)
    pieces = find_pieces(plain, origins.searchsorted(required_cuts).tolist(), offered)
    return pieces._replace(start=origins[pieces.start], end=origins[pieces.end - 1] + 1)


def _added_spaces(document: Document) -> list[tuple[int, int]]:
    """Those that a tokeniser has put between words, or a tree's file between EDUs."""
    text = document.text
    if not is_in_unspaced_script(text):
        return []
    spaces = [space.span() for space in SPACE_BESIDE.finditer(text)]
    if is_tokenized(text):
        return spaces
    edu_starts = {edu.start for edu in document.edus}
    return [space for space in spaces if space[1] in edu_starts]


def _cuts_in_runs(text: str, runs: Pieces, starts: SubwordStarts) -> Iterator[int]:
    for start, end, _, spaced in zip(*(column.tolist() for column in runs), strict=True):
        if not _UNSPACED.search(text, max(0, start - 1), end):
            continue
        marks = (mark.start() for mark in _ALWAYS_OFFERED.finditer(text, start, end))
        edges = sorted({start, *(at for at in marks if _MAY_CUT.match(text, at)), end})
        yield from edges[:-1]
        for left, right in pairwise(edges):
            inner = (left + at for at in starts(text[left:right], spaced and left == start))
            yield from (at for at in inner if _is_in_run(text, at) and _MAY_CUT.match(text, at))


def _is_in_run(text: str, at: int) -> bool:
    return bool(_UNSPACED.search(text, max(0, at - 1), at + 1))
