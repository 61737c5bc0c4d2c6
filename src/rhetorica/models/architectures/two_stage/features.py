"""The features of the Two-Stage parser (Wang et al. 2017), as strings.

They lack the original's Brown clusters. Without syntax, lower-case words stand for lemmas, and
there are no tags or dependencies.
"""

import re
from bisect import bisect_left
from collections.abc import Container, Iterator
from typing import NamedTuple

from rhetorica.parsing.decoding.shift_reduce import Layout, Reduction, State, Subtree, organisation
from rhetorica.tree.document import Document, Word
from rhetorica.tree.text import visible

LEVELS = ("sentence", "paragraph", "document")
PRIVATE = "\0"

_WORD = re.compile(r"\w+|[^\w\s]")
_LARGEST_BUCKET = 7


class _Place(NamedTuple):
    """A node within the finished tree: its own and its parent's status, and its depth."""

    status: str
    parent_status: str
    depth: int


def has_syntax(document: Document) -> bool:
    return bool(document.syntax) and len(document.syntax) == len(document.tokens)


class FeatureMaker:
    """A feature that spells a word outside `shareable` has the mark `PRIVATE`."""

    def __init__(
        self, document: Document, use_syntax: bool, shareable: Container[str] | None = None
    ) -> None:
        self._layout = Layout.of(document)
        self._use_syntax = use_syntax
        # An EDU's words are those from its bound to the next.
        if use_syntax:
            self._words = list(document.syntax)
            starts = (bisect_left(document.tokens, (edu.start,)) for edu in document.edus)
            self._bounds = [*starts, len(self._words)]
        else:
            self._words, self._bounds = [], [0]
            for edu in document.edus:
                words = _WORD.findall(visible(edu.text).lower()) or [""]
                self._words += [Word(word, "", None, "") for word in words]
                self._bounds.append(len(self._words))
        lemmas = (word.lemma.lower() for word in self._words)
        self.spellings = [s if shareable is None or s in shareable else PRIVATE + s for s in lemmas]

    def of_state(self, state: State) -> Iterator[str]:
        second, top, front = state.focus()
        yield f"stack {min(len(state.stack), 3)} queue {min(state.edu_count - state.shifted, 2)}"
        yield f"after {state.last_action}"
        for number, value in enumerate(organisation(state, self._layout)):
            if value is not None:
                yield f"organisation {number} {value}"
        sentences = self._layout.sentences
        for name, subtree in ("second", second), ("top", top), ("front", front):
            if subtree:
                yield from _named(name, self._edge_words(subtree), self._head_words(subtree))
                yield f"{name} from start {sentences.edus_before(subtree.first)}"
                yield f"{name} to end {sentences.edus_after(subtree.last)}"
        for name, subtree in ("second", second), ("top", top):
            if subtree:
                yield f"{name} form {subtree.nuclearity}"
                yield from (f"{name} {u} {_bucket(self._length(subtree, u))}" for u in (0, 1))
        if second and top:
            yield f"forms {second.nuclearity} {top.nuclearity}"
            yield from (self._longer(second, top, level) for level in (0, 1))
        for name, left, right in ("stack", second, top), ("queue", top, front):
            if left and right:
                yield from _named(name, self._first_words(left, right), self._links(left, right))

    def of_nodes(self, reductions: list[Reduction]) -> Iterator[tuple[str, list[str]]]:
        """For each node of a finished tree, its level and the features of its relation."""
        if not reductions:
            return
        root = reductions[-1].node
        places = {root: _Place("root", "none", 0)}
        for node, left, right in reversed(reductions):
            for child, status in zip((left, right), str(node.nuclearity), strict=True):
                places[child] = _Place(status, places[node].status, places[node].depth + 1)
        for reduction in reductions:
            node = reduction.node
            level = [units.together(node.first, node.last) for units in self._layout].index(True)
            yield LEVELS[level], list(self._of_node(reduction, level, places[node], root.height))

    def _of_node(
        self, reduction: Reduction, level: int, place: _Place, tree_height: int
    ) -> Iterator[str]:
        node, left, right = reduction
        yield f"form {node.nuclearity}"
        yield from self._first_words(left, right)
        yield self._longer(left, right, level)
        for name, subtree in ("node", node), ("left", left), ("right", right):
            yield from _named(name, self._position(subtree, level))
        for name, child in ("left", left), ("right", right):
            yield from _named(name, self._edge_words(child))
            yield f"{name} length {_bucket(self._length(child, level))}"
            if level:
                yield from _named(name, self._head_words(child))
                yield f"{name} form {child.nuclearity}"
        if level:
            yield f"status {place.status}"
            yield f"parent status {place.parent_status}"
            yield f"depth {place.depth}"
            yield f"height {10 * node.height // tree_height}"
        else:
            yield from self._links(left, right)

    def _span(self, first: int, last: int) -> range:
        return range(self._bounds[first], self._bounds[last + 1])

    def _spellings(self, name: str, *indexes: int) -> Iterator[str]:
        yield " ".join([name, *(self.spellings[index] for index in indexes)])
        if self._use_syntax:
            yield " ".join([name, "tags", *(self._words[index].tag for index in indexes)])

    def _edge_words(self, subtree: Subtree) -> Iterator[str]:
        words = self._span(subtree.first, subtree.last)
        for size in 1, 2:
            yield from self._spellings(f"first {size}", *words[:size])
            yield from self._spellings(f"last {size}", *words[-size:])

    def _first_words(self, left: Subtree, right: Subtree) -> Iterator[str]:
        return self._spellings("firsts", self._bounds[left.first], self._bounds[right.first])

    def _head_words(self, subtree: Subtree) -> Iterator[str]:
        """The words of its head EDU that are governed from outside that EDU."""
        if self._use_syntax:
            words = self._span(subtree.head, subtree.head)
            for index in words:
                if (head := self._words[index].head) is None or head not in words:
                    yield from self._spellings("head", index)
                    yield f"head function {self._words[index].function}"

    def _links(self, left: Subtree, right: Subtree) -> Iterator[str]:
        """The dependencies between two subtrees that meet inside a sentence."""
        sentences = self._layout.sentences
        if not self._use_syntax or not sentences.together(left.last, right.first):
            return
        before = self._span(
            max(left.first, left.last - sentences.edus_before(left.last)), left.last
        )
        after = self._span(
            right.first, min(right.last, right.first + sentences.edus_after(right.first))
        )
        links = []
        for side, dependents, governors in ("left", after, before), ("right", before, after):
            for word in self._words[dependents.start : dependents.stop]:
                if word.head is not None and word.head in governors:
                    links += [f"{side} governs", f"{side} governs {word.function}"]
        yield from dict.fromkeys(links or ["no link"])

    def _number(self, edu: int, level: int) -> int:
        """The number of its EDU, sentence or paragraph: the parts that make up the level."""
        return self._layout[level - 1].number[edu] if level else edu

    def _length(self, subtree: Subtree, level: int) -> int:
        return self._number(subtree.last, level) - self._number(subtree.first, level) + 1

    def _longer(self, left: Subtree, right: Subtree, level: int) -> str:
        gap = self._length(left, level) - self._length(right, level)
        return f"longer {level} {(gap > 0) - (gap < 0)}"

    def _position(self, subtree: Subtree, level: int) -> Iterator[str]:
        units, first, last = self._layout[level], subtree.first, subtree.last
        start, end = first - units.edus_before(first), last + units.edus_after(last)
        yield f"from start {self._number(first, level) - self._number(start, level)}"
        yield f"to end {self._number(end, level) - self._number(last, level)}"


def _named(name: str, *groups: Iterator[str]) -> Iterator[str]:
    return (f"{name} {feature}" for group in groups for feature in group)


def _bucket(length: int) -> int:
    """1, 2-3, 4-7 and so on, up to 64 or more."""
    return min(length.bit_length(), _LARGEST_BUCKET)
