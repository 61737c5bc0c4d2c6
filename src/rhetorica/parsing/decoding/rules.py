"""How an attention matrix becomes a tree, and how large a document may be for it."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

import msgspec

from rhetorica.errors import InputError, Remedy, TooLargeError
from rhetorica.tree.document import Document
from rhetorica.tree.layout import edus_starting, rough_sentence_firsts

Decoder = Literal["cky", "eisner", "chu-liu-edmonds"]
Scoring = Literal["huber", "xiao"]
Root = Literal["first", "free", "attended"]
Ties = Literal["last", "first"]
Constraint = Literal["none", "sentence", "paragraph"]

# The charts take cubic time in the units that they join, and a matrix takes quadratic memory.
MAX_UNITS = 2000
MAX_EDUS = 10_000

Levels = list[list[int]]
"""Ever coarser units, from single EDUs to the whole text: their first EDUs, then the EDU count."""


class Rules(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`ties` is for CKY. `root` is for dependencies, and by default that of the published form."""

    scoring: Scoring = "huber"
    constraint: Constraint = "none"
    root: Root | None = None
    ties: Ties = "last"
    symmetric: bool = False


def levels_of(document: Document, constraint: Constraint) -> Levels:
    """The units that must each be a subtree. A document with too many is refused."""
    count = len(document.edus)
    starts = [list(range(count))]
    if constraint != "none":
        starts.append(rough_sentence_firsts(document))
    if constraint == "paragraph":
        starts.append(edus_starting(document, document.paragraph_starts))
        if not document.paragraph_starts:
            raise InputError(
                f"{document.id} marks no paragraphs, so they cannot constrain its tree.",
                Remedy("Mark them, or use {constraint}.", constraint="sentence"),
            )
    levels = [[*firsts, count] for firsts in (*starts, [0])]
    widest = max(len(group) - 1 for pair in pairwise(levels) for group in groups(*pair))
    check_size(f"{document.id} has {count:,} EDUs", count, widest, constraint)
    return levels


def check_size(finding: str, edus: int, units: int, constraint: Constraint) -> None:
    if edus <= MAX_EDUS and units <= MAX_UNITS:
        return
    if constraint != "paragraph":
        raise TooLargeError(
            f"{finding}, and a tree can be induced over {MAX_UNITS:,}.",
            Remedy(
                f"With {{constraint}}, the limit is {MAX_EDUS:,}. Past it, split the text.",
                constraint="paragraph",
            ),
        )
    raise TooLargeError(
        f"{finding}. Even with the paragraph constraint, the limits are {MAX_EDUS:,} EDUs, "
        f"{MAX_UNITS:,} paragraphs, and as many parts of each paragraph or sentence. Split it."
    )


def groups(inner: list[int], outer: list[int]) -> Iterator[list[int]]:
    """For each outer unit, the bounds of the inner units that make it up."""
    position = 0
    for end in outer[1:]:
        start, position = position, inner.index(end, position)
        yield inner[start : position + 1]
