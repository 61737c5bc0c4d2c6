"""The one tree type. Trees get thousands of levels deep, so nothing here recurses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, TypeVar

from rhetorica.errors import InputError

Role = Literal["root", "nucleus", "satellite"]
EduRange = tuple[int, int]
_Row = tuple[int, int, Role, str | None, int]
_T = TypeVar("_T")

SPAN = "span"


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Node:
    """A constituent over the EDUs `first` to `last`, inclusive and counted from 0.

    `role` and `relation` describe the node within its parent, as in the field's files: a
    satellite carries the relation and its nucleus says "span"; in a multinuclear relation every
    nucleus carries the name. The children are one nucleus with its satellites, or several nuclei,
    or, at the top of a forest, several roots.
    """

    first: int
    last: int
    role: Role = "root"
    relation: str | None = None
    children: tuple[Node, ...] = ()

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
        if not self.children:
            return None if self.first == self.last else "covers several EDUs but has no children"
        if len(self.children) == 1:
            return "has only one child"
        if (self.children[0].first, self.children[-1].last) != (self.first, self.last) or any(
            left.last + 1 != right.first for left, right in pairwise(self.children)
        ):
            return "is not covered, in order and without gaps, by its children"
        if any(child.is_forest for child in self.children):
            return "has a forest below it"
        roles = {child.role for child in self.children}
        spans = sum(child.relation == SPAN for child in self.children)
        if roles in ({"root"}, {"nucleus"}) and spans == 0:
            return None
        nuclei = sum(child.role == "nucleus" for child in self.children)
        if roles == {"nucleus", "satellite"} and nuclei == spans == 1:
            return None
        return "needs one nucleus ('span') with satellites, or only nuclei with a named relation"

    @property
    def nuclearity(self) -> str:
        """The children's roles in order, such as "NS", "SN" or "NNN". Empty for a leaf."""
        return "".join(child.role[0].upper() for child in self.children)

    @property
    def is_multinuclear(self) -> bool:
        return bool(self.children) and self.children[0].role == self.children[1].role == "nucleus"

    @property
    def is_forest(self) -> bool:
        """Whether the children are separate trees that no relation connects."""
        return bool(self.children) and self.children[0].role == "root"

    def walk(self) -> Iterator[Node]:
        """This node and all below it: parents before children, left to right."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def _rows(self) -> tuple[_Row, ...]:
        return tuple((n.first, n.last, n.role, n.relation, len(n.children)) for n in self.walk())

    def __eq__(self, other: object) -> bool:
        return self._rows() == other._rows() if isinstance(other, Node) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._rows())

    def __reduce__(self) -> tuple[object, ...]:
        return _from_rows, (self._rows(),)

    def __repr__(self) -> str:
        return (
            f"Node(first={self.first}, last={self.last}, role={self.role!r}, "
            f"relation={self.relation!r}, children=<{len(self.children)}>)"
        )


def _from_rows(rows: Sequence[_Row]) -> Node:
    finished: list[Node] = []
    for first, last, role, relation, child_count in reversed(rows):
        children = tuple(finished.pop() for _ in range(child_count))
        finished.append(Node(first, last, role, relation, children))
    return finished[0]


def leaf(edu: int) -> Node:
    return Node(edu, edu)


def branch(children: Iterable[Node], role: Role = "root", relation: str | None = None) -> Node:
    members = tuple(children)
    return Node(members[0].first, members[-1].last, role, relation, members)


def attached(node: Node, role: Role, relation: str | None) -> Node:
    """The same constituent in another role."""
    return Node(node.first, node.last, role, relation, node.children)


def fold(tree: Node, combine: Callable[[Node, list[_T]], _T]) -> _T:
    """Compute a value for each node from its children's values, and return the root's."""
    values: list[_T] = []
    for node in reversed(list(tree.walk())):
        values.append(combine(node, [values.pop() for _ in node.children]))
    return values[0]
