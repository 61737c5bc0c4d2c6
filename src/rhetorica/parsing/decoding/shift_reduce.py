"""Building a binary tree bottom-up, by shifting EDUs and reducing the top two subtrees."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, NamedTuple

from rhetorica.tree.binary import Nuclearity, Split
from rhetorica.tree.document import Document
from rhetorica.tree.layout import edus_starting, rough_sentence_firsts

Action = Literal["shift"] | Nuclearity
ACTIONS: tuple[Action, ...] = ("shift", "NS", "SN", "NN")
ORGANISATION_TESTS = 28


class Subtree(NamedTuple):
    """`head` is its most nuclear EDU. An EDU has no `nuclearity`, and the `height` 0."""

    first: int
    last: int
    head: int
    nuclearity: Nuclearity | None = None
    height: int = 0


class Reduction(NamedTuple):
    node: Subtree
    left: Subtree
    right: Subtree


@dataclass
class State:
    edu_count: int
    stack: list[Subtree] = field(default_factory=list)
    shifted: int = 0
    last_action: Action | None = None
    reductions: list[Reduction] = field(default_factory=list)

    def focus(self) -> tuple[Subtree | None, Subtree | None, Subtree | None]:
        """The second and the top of the stack and the front of the queue, in the text's order."""
        second, top = [None, None, *self.stack[-2:]][-2:]
        edu = self.shifted
        return second, top, Subtree(edu, edu, edu) if edu < self.edu_count else None

    def legal_actions(self) -> tuple[Action, ...]:
        """There are none once the tree is whole."""
        shift = ACTIONS[:1] if self.shifted < self.edu_count else ()
        return shift + (ACTIONS[1:] if len(self.stack) > 1 else ())

    def apply(self, action: Action) -> None:
        if action == "shift":
            node = Subtree(self.shifted, self.shifted, self.shifted)
            self.shifted += 1
        else:
            right, left = self.stack.pop(), self.stack.pop()
            head = right.head if action == "SN" else left.head
            node = Subtree(left.first, right.last, head, action, 1 + max(left.height, right.height))
            self.reductions.append(Reduction(node, left, right))
        self.stack.append(node)
        self.last_action = action


def in_reduction_order(splits: Iterable[Split]) -> list[Split]:
    return sorted(splits, key=lambda split: (split.last, -split.first))


def oracle(splits: Iterable[Split]) -> Iterator[Action]:
    """The actions that build the tree with these splits."""
    yield "shift"
    reached = 0
    for split in in_reduction_order(splits):
        yield from ACTIONS[:1] * (split.last - reached)
        yield split.nuclearity
        reached = split.last


class Units:
    """A document's sentences or paragraphs, as runs of EDUs."""

    def __init__(self, firsts: list[int], edu_count: int) -> None:
        starts = set(firsts[1:])
        self.bounds = [*firsts, edu_count]
        self.number = list(accumulate(int(edu in starts) for edu in range(edu_count)))

    def together(self, edu: int, other: int) -> bool:
        return self.number[edu] == self.number[other]

    def edus_before(self, edu: int) -> int:
        return edu - self.bounds[self.number[edu]]

    def edus_after(self, edu: int) -> int:
        return self.bounds[self.number[edu] + 1] - edu - 1


class Layout(NamedTuple):
    sentences: Units
    paragraphs: Units
    whole: Units

    @classmethod
    def of(cls, document: Document) -> "Layout":
        firsts = (
            rough_sentence_firsts(document),
            edus_starting(document, document.paragraph_starts),
            [0],
        )
        return cls(*(Units(starts, len(document.edus)) for starts in firsts))


def organisation(state: State, layout: Layout) -> list[bool | None]:
    """The 28 organisational tests of Wang et al. (2017). None where a subtree is absent."""
    second, top, front = state.focus()
    pairs, inner = [(second, top), (top, front)], layout[:2]
    touch = [u.together(a.last, b.first) if a and b else None for a, b in pairs for u in inner]
    within = [u.together(a.first, b.last) if a and b else None for a, b in pairs for u in inner]
    all_within = [bool(within[0] and within[2]), bool(within[1] and within[3])]
    edges = [
        edge
        for subtree in (top, second, front)
        for units in layout
        for edge in (
            (not units.edus_before(subtree.first), not units.edus_after(subtree.last))
            if subtree
            else (None, None)
        )
    ]
    return [*touch, *within, *all_within, *edges]
