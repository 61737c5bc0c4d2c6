"""The one tree type. Trees get thousands of levels deep, so nothing here recurses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from operator import is_
from typing import Literal, TypeVar

from rhetorica.errors import InputError

Role = Literal["root", "nucleus", "satellite"]
EduRange = tuple[int, int]
_Row = tuple[int, int, Role, str | None, int]
_T = TypeVar("_T")

SPAN = "span"
_NOT_COVERED = "is not covered, in order and without gaps, by its children"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Node:
    """An immutable constituent of a tree.

    `role` and `relation` describe the node within its parent, as in the field's files.

    Attributes:
        first, last: Its EDUs, as indexes into the document's `edus`. Both are included.
        role: "nucleus", "satellite" or "root".
        relation: A satellite carries the relation's name, and its nucleus says "span". In a
            multinuclear relation, every nucleus carries the name. A root has None.
        children: One nucleus with its satellites, or several nuclei, or, at the top of a forest,
            several roots. A single EDU has none.
        confidence: A model's probability that an inner node has the right span, and joins its
            children by the right nuclearity and relation, or None. Comparisons ignore it.

    Raises:
        InputError: The children do not cover its EDUs in order, or roles and relations do not fit.
    """

    first: int
    last: int
    role: Role = "root"
    relation: str | None = None
    children: tuple[Node, ...] = ()
    confidence: float | None = None

    def __post_init__(self) -> None:
        if problem := self._problem():
            raise InputError(f"the node over EDUs {self.first + 1}-{self.last + 1} {problem}")

    def _problem(self) -> str | None:
        if self.role not in ("root", "nucleus", "satellite"):
            return "needs the role 'root', 'nucleus' or 'satellite'"
        if (self.role == "root") == bool(self.relation):
            return "must have a relation unless it is a root, and none if it is"
        if self.role == "satellite" and self.relation == SPAN:
            return "is a satellite, so it needs a relation other than 'span'"
        if self.confidence is not None and not 0 <= self.confidence <= 1:
            return "needs a confidence between 0 and 1"
        if not self.children:
            return None if self.first == self.last else "covers several EDUs but has no children"
        if len(self.children) == 1:
            return "has only one child"
        # One pass, since every tree that is read or built comes through here node by node.
        next_edu, roots, spans, satellites = self.first, 0, 0, 0
        for child in self.children:
            if child.first != next_edu:
                return _NOT_COVERED
            if child.children and child.children[0].role == "root":
                return "has a forest below it"
            next_edu = child.last + 1
            roots += child.role == "root"
            spans += child.relation == SPAN
            satellites += child.role == "satellite"
        if next_edu != self.last + 1:
            return _NOT_COVERED
        count = len(self.children)
        if (spans, satellites) == (1, count - 1) or (
            not spans + satellites and roots in (0, count)
        ):
            return None
        return "needs one nucleus ('span') with satellites, or only nuclei with a named relation"

    @property
    def nuclearity(self) -> str:
        """The children's roles in order, such as "NS", "SN" or "NNN". Empty for a leaf."""
        return "".join([child.role[0] for child in self.children]).upper()

    @property
    def is_multinuclear(self) -> bool:
        """Whether the children are all nuclei."""
        return bool(self.children) and self.children[0].role == self.children[1].role == "nucleus"

    @property
    def is_forest(self) -> bool:
        """Whether the children are separate trees that no relation connects."""
        return bool(self.children) and self.children[0].role == "root"

    def walk(self) -> Iterator[Node]:
        """Yields this node and all below it: parents before children, left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            if node.children:
                pending += node.children[::-1]

    def _rows(self) -> tuple[_Row, ...]:
        return tuple((n.first, n.last, n.role, n.relation, len(n.children)) for n in self.walk())

    def __eq__(self, other: object) -> bool:
        return self._rows() == other._rows() if isinstance(other, Node) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._rows())

    def __reduce__(self) -> tuple[object, ...]:
        return _from_rows, (self._rows(), [node.confidence for node in self.walk()])

    def __repr__(self) -> str:
        return (
            f"Node(first={self.first}, last={self.last}, role={self.role!r}, "
            f"relation={self.relation!r}, children=<{len(self.children)}>)"
        )


def _from_rows(rows: Sequence[_Row], confidences: Sequence[float | None]) -> Node:
    finished: list[Node] = []
    for row, confidence in reversed(list(zip(rows, confidences, strict=True))):
        first, last, role, relation, child_count = row
        children = tuple(finished.pop() for _ in range(child_count))
        finished.append(Node(first, last, role, relation, children, confidence))
    return finished[0]


def leaf(edu: int) -> Node:
    return Node(edu, edu)


def branch(children: Iterable[Node], role: Role = "root", relation: str | None = None) -> Node:
    members = tuple(children)
    return Node(members[0].first, members[-1].last, role, relation, members)


def attached(node: Node, role: Role, relation: str | None) -> Node:
    """The same constituent in another role."""
    if node.role == role and node.relation == relation:
        return node
    return Node(node.first, node.last, role, relation, node.children, node.confidence)


def with_children(node: Node, children: tuple[Node, ...]) -> Node:
    """The same constituent, divided in another way."""
    if len(children) == len(node.children) and all(map(is_, children, node.children)):
        return node
    return Node(node.first, node.last, node.role, node.relation, children, node.confidence)


def roots_of(tree: Node) -> Sequence[Node]:
    """The trees of a forest, or else the tree itself."""
    return tree.children if tree.is_forest else (tree,)


def descend(roots: Sequence[Node]) -> Iterator[tuple[Node, int, Node | None]]:
    """Each node in the order of the text, with the number of nodes above it, and its parent."""
    pending: list[tuple[Node, int, Node | None]] = [(root, 0, None) for root in reversed(roots)]
    while pending:
        node, depth, parent = pending.pop()
        yield node, depth, parent
        pending += [(child, depth + 1, node) for child in reversed(node.children)]


def fold(tree: Node, combine: Callable[[Node, list[_T]], _T]) -> _T:
    """Compute a value for each node from its children's values, and return the root's."""
    values: list[_T] = []
    for node in reversed(list(tree.walk())):
        values.append(combine(node, [values.pop() for _ in node.children]))
    return values[0]
