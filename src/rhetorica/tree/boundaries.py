"""Moving the boundaries between a document's EDUs."""

import operator
import re
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

import regex

from rhetorica.errors import InputError
from rhetorica.tree.constraints import contradiction
from rhetorica.tree.document import Document, Edu
from rhetorica.tree.spacing import UNSPACED
from rhetorica.tree.text import has_words

_SPACE = re.compile(r"\s*")
_UNSPACED = regex.compile(f"[{UNSPACED}]")


def edus_with(
    document: Document, required: Iterable[int], forbidden: Iterable[int], exact: bool
) -> tuple[Edu, ...]:
    """An EDU keeps the confidence in its start, unless that start is now required."""
    text, old = document.text, {edu.start: edu for edu in document.edus}
    opening, end = document.edus[0].start, document.edus[-1].end
    wanted, unwanted = (
        {_start_at(document, offset): offset for offset in map(operator.index, offsets)}
        for offsets in (required, forbidden)
    )
    for start in wanted.keys() & unwanted.keys():
        names = f"the required boundary {wanted[start]}", f"the forbidden one {unwanted[start]}"
        raise contradiction(names, f"both are before {text[start : start + 20]!r}")
    for edge in unwanted.keys() & {opening, end}:
        raise InputError(
            f"the forbidden boundary {unwanted[edge]} is an end of the text, where no two EDUs can "
            "be joined. Leave it out."
        )
    for start in sorted(unwanted.keys() - old.keys()):
        if (around := text[start - 1 : start + 1]).isalnum() and not _UNSPACED.search(around):
            raise InputError(
                f"the forbidden boundary {start} is inside a word, where no EDU starts. "
                "A boundary is a character offset, such as an EDU's `start`."
            )
    starts = sorted({opening, *wanted, *(() if exact else old)} - {end, *unwanted})
    end_before = {right.start: left.end for left, right in pairwise(document.edus)} | {end: end}
    edus = []
    for start, following in pairwise([*starts, end]):
        # Text that lay between two EDUs stays outside, unless an EDU now starts in it.
        own = (text[start : end_before.get(following, following)] or text[start:following]).rstrip()
        edu = Edu(start, start + len(own), own)
        kept = start in old and start not in wanted
        edus.append(replace(edu, confidence=old[start].confidence) if kept else edu)
    return tuple(edus)


def _start_at(document: Document, offset: int) -> int:
    """Anywhere in the white space between two words, a boundary is the same one."""
    text, tokens = document.text, document.tokens
    opening, end = document.edus[0].start, document.edus[-1].end
    if not 0 <= offset <= len(text) or has_words(text[offset:opening] + text[end:offset]):
        raise InputError(
            f"the boundary {offset} is outside the text, whose EDUs run from {opening} to {end}. "
            "Give an offset between those."
        )
    space = _SPACE.match(text, offset)
    if (start := max(opening, space.end() if space else offset)) >= end:
        return end
    if tokens and (token := tokens[bisect_right(tokens, (start, len(text))) - 1])[0] != start:
        raise InputError(
            f"the boundary {offset} is inside the token {text[token[0] : token[1]]!r}. "
            "Move it to the edge of a token, or read the text alone."
        )
    return start
