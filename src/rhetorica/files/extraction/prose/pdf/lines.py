"""A page's text as lines. Positions are in points, rightwards and downwards as the text reads."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import regex

from rhetorica.files.extraction.prose.extracted import Matter

_Item = TypeVar("_Item")
_WORD = regex.compile(r"\p{L}\p{Ll}{2}|\p{Lu}{5}|\p{Lo}")
# Sizes of type that differ by less are taken for the same.
_SIZE_TOLERANCE = 0.06


class Face(NamedTuple):
    size: float
    is_bold: bool
    is_monospaced: bool


@dataclass(eq=False)
class Bookmark:
    title: str
    depth: int
    page: int


@dataclass(slots=True)
class Line:
    """Words on one baseline with no wide gap between them.

    Attributes:
        face: That of most of its text. It is bold or monospaced only if nearly all of it is.
        first_word_width: The room that its first word would have needed on the line above.
        after_marker: Where the text starts after its first word, which may be a bullet.
        starts_raised: Whether it starts with a superscript, as a footnote does.
        has_mathematics: Whether any of it is in a font for mathematics.
        follows_gap: Whether it goes on from the line drawn before it, on the same baseline.
        ends_with_space: Whether the file draws one there, which not every program does.
        bookmark: The one that names it as a heading, or as a part of one.
    """

    text: str
    left: float
    right: float
    baseline: float
    face: Face
    first_word_width: float
    after_marker: float
    starts_raised: bool = False
    has_mathematics: bool = False
    follows_gap: bool = False
    ends_with_space: bool = False
    bookmark: Bookmark | None = None

    @property
    def size(self) -> float:
        return self.face.size

    @property
    def has_words(self) -> bool:
        return bool(_WORD.search(self.text))

    def overlaps(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass(slots=True)
class Page:
    """Its lines are in the order of drawing. `raised_marks` may point to its footnotes.

    `asides` has the lines of each passage that was taken out of them.
    """

    number: int
    height: float
    lines: list[Line]
    raised_marks: set[str]
    asides: list[tuple[Matter, list[Line]]] = field(default_factory=list)


def same_size(one: float, other: float) -> bool:
    return one == other or abs(one - other) <= _SIZE_TOLERANCE * max(one, other)


def is_smaller(size: float, than: float) -> bool:
    return size < than and not same_size(size, than)


def commonest_face(lines: Iterable[Line]) -> Face:
    amounts: Counter[Face] = Counter()
    for line in lines:
        amounts[line.face] += len(line.text)
    return max(amounts, key=amounts.__getitem__, default=Face(10, False, False))


def runs(items: Iterable[_Item], joins: Callable[[list[_Item], _Item], bool]) -> list[list[_Item]]:
    """Each item starts a new run, unless it `joins` the last one."""
    found: list[list[_Item]] = []
    for item in items:
        if found and joins(found[-1], item):
            found[-1].append(item)
        else:
            found.append([item])
    return found


def rows_of(lines: Iterable[Line]) -> list[list[Line]]:
    """The lines that share a baseline, from the top down and each from the left."""
    downwards = sorted(lines, key=lambda line: line.baseline)
    rows = runs(downwards, lambda row, line: line.baseline - row[0].baseline < 0.35 * line.size)
    return [sorted(row, key=lambda line: line.left) for row in rows]


def set_aside(page: Page, matter: Matter, passages: list[list[Line]]) -> None:
    page.asides += [(matter, lines) for lines in passages]
    remove(page, (line for lines in passages for line in lines))


def remove(page: Page, unwanted: Iterable[Line]) -> None:
    ids = set(map(id, unwanted))
    if ids:
        kept: list[Line] = []
        is_after_removed = False
        for line in page.lines:
            if id(line) not in ids:
                line.follows_gap &= not is_after_removed
                kept.append(line)
            is_after_removed = id(line) in ids
        page.lines = kept
