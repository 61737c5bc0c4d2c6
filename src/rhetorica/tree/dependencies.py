"""Dependency trees, and their conversion from and to constituent trees."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from rhetorica.errors import check_choice
from rhetorica.tree.binary import Nuclearity
from rhetorica.tree.node import SPAN, EduRange, Node, Role, attached, branch, leaf

Scheme = Literal["li", "chain", "hirao"]


@dataclass(frozen=True, slots=True)
class Arc:
    """How one EDU attaches in a dependency tree.

    Attributes:
        head: The index of the EDU that it depends on, or None for a root.
        relation: The relation's name, or None for a root.
        multinuclear: Whether it is a later nucleus of a multinuclear relation, and no satellite.
        order: Its rank among the dependents of its head, from the innermost, 0, outwards.
    """

    head: int | None = None
    relation: str | None = None
    multinuclear: bool = False
    order: int = 0


Arcs = tuple[Arc, ...]


def nuclearity_of(edu: int, arc: Arc) -> Nuclearity:
    """That of an EDU and its head, in the order of the text."""
    assert arc.head is not None
    return "NN" if arc.multinuclear else "NS" if arc.head < edu else "SN"


def arcs_of(tree: Node, scheme: Scheme = "li") -> Arcs:
    """An arc for each EDU. A node's head is that of its first nucleus (Li et al. 2014).

    Later nuclei attach to the first (li), to the one before (chain), or to wherever the first
    one attaches (hirao).
    """
    check_choice("scheme", scheme, Scheme)
    arcs = [Arc()] * (tree.last + 1)
    heights = [0] * len(arcs)

    for node, head, heads in _heads_bottom_up(tree):
        multinuclear, previous = node.is_multinuclear, head
        for child, dependent in zip(node.children, heads, strict=True):
            if dependent != head:
                governor = previous if multinuclear and scheme == "chain" else head
                arcs[dependent] = Arc(governor, child.relation, multinuclear, heights[governor])
                previous = dependent
        heights[head] += 1
    if scheme == "hirao":
        # A first nucleus stands left of the others, so its arc is final by the time they take it.
        for dependent, arc in enumerate(arcs):
            if arc.multinuclear and arc.head is not None:
                arcs[dependent] = arcs[arc.head]
    return tuple(arcs)


def chained(arcs: Arcs) -> Arcs:
    """li arcs as chain arcs: each later nucleus attaches to the nucleus before it."""
    latest: dict[Arc, int] = {}
    result = list(arcs)
    for dependent, arc in enumerate(arcs):
        if arc.multinuclear and arc.head is not None and arc.head < dependent:
            head = latest.get(arc, arc.head)
            latest[arc] = dependent
            result[dependent] = Arc(head, arc.relation, True, arc.order)
    return tuple(result)


def arcs_problem(arcs: Arcs) -> tuple[int, str] | None:
    """The first EDU whose arc keeps these from being trees, and what is wrong with it."""
    for edu, arc in enumerate(arcs):
        if arc.head is not None and not 0 <= arc.head < len(arcs):
            return edu, f"EDU {edu + 1} has the head {arc.head + 1}, which does not exist"
        if arc.head is not None and arc.relation in (None, "", SPAN):
            return edu, f"EDU {edu + 1} has a head but no relation"
    reached = set(_heads_first(_dependents(arcs)))
    if len(reached) == len(arcs):
        return None
    edu = next(edu for edu in range(len(arcs)) if edu not in reached)
    while edu not in reached:
        reached.add(edu)
        edu = arcs[edu].head or 0
    return edu, f"EDU {edu + 1} is its own ancestor (a cycle)"


def tree_of_arcs(arcs: Arcs) -> Node | None:
    """The constituent tree behind li or chain arcs, or None if there is none, as when arcs cross.

    Dependents of equal order become siblings.
    """
    dependents = _dependents(arcs)
    built: dict[int, Node] = {}
    for head in reversed(_heads_first(dependents)):
        left = [edu for edu in dependents[head] if edu < head]
        right = [edu for edu in reversed(dependents[head]) if edu > head]
        if any(arcs[edu].multinuclear for edu in left):
            return None
        node = leaf(head)
        while left or right:
            group = _innermost(arcs, left, right)
            multinuclear = arcs[group[0]].multinuclear
            role: Role = "nucleus" if multinuclear else "satellite"
            siblings = [attached(built.pop(edu), role, arcs[edu].relation) for edu in group]
            siblings.append(
                attached(node, "nucleus", siblings[0].relation if multinuclear else SPAN)
            )
            siblings.sort(key=lambda sibling: sibling.first)
            if any(a.last + 1 != b.first for a, b in pairwise(siblings)):
                return None
            node = branch(siblings)
        built[head] = node
    roots = [built[root] for root in dependents[None]]
    return roots[0] if len(roots) == 1 else branch(roots)


def _innermost(arcs: Arcs, left: list[int], right: list[int]) -> list[int]:
    """Take the dependents that attach next off the two stacks, whose tops are nearest the head."""

    def rank(edu: int) -> tuple[int, bool]:
        return arcs[edu].order, not arcs[edu].multinuclear

    lowest = min(rank(side[-1]) for side in (left, right) if side)
    group = []
    for side in left, right:
        while side and rank(side[-1]) == lowest:
            group.append(side.pop())
    return group


def heads_first(arcs: Arcs) -> list[int]:
    """Every EDU, each after its head."""
    return _heads_first(_dependents(arcs))


def depths_of(arcs: Arcs) -> list[int]:
    """For each EDU, the number of arcs between it and its root."""
    depths = [0] * len(arcs)
    for edu in heads_first(arcs):
        if (head := arcs[edu].head) is not None:
            depths[edu] = depths[head] + 1
    return depths


def head_of_largest_tree(arcs: Arcs) -> int:
    dependents = _dependents(arcs)
    sizes = [1] * len(arcs)
    for edu in reversed(_heads_first(dependents)):
        sizes[edu] += sum(sizes[dependent] for dependent in dependents[edu])
    return max(dependents[None], key=sizes.__getitem__)


def _dependents(arcs: Arcs) -> dict[int | None, list[int]]:
    dependents = defaultdict(list)
    for edu, arc in enumerate(arcs):
        dependents[arc.head].append(edu)
    return dependents


def _heads_first(dependents: dict[int | None, list[int]]) -> list[int]:
    ordered = list(dependents[None])
    for edu in ordered:
        ordered.extend(dependents[edu])
    return ordered


def head_places(tree: Node) -> dict[EduRange, tuple[int, int]]:
    """Each node's head EDU and height: how many inner nodes that EDU heads up to this one."""
    places = {(edu, edu): (edu, 0) for edu in range(tree.last + 1)}
    heights = [0] * (tree.last + 1)
    for node, head, _ in _heads_bottom_up(tree):
        heights[head] += 1
        places[node.first, node.last] = head, heights[head]
    return places


def joining_nodes(tree: Node) -> dict[int, Node]:
    """For each EDU that has a head, the node that joins it to that head."""
    joined = _heads_bottom_up(tree)
    return {edu: node for node, head, heads in joined for edu in heads if edu != head}


def _heads_bottom_up(tree: Node) -> Iterator[tuple[Node, int, list[int]]]:
    """Each inner node after those below it, with its head EDU and those of its children."""
    # Of the nodes finished so far that start at an EDU, the head of the highest.
    head_from = list(range(tree.last + 1))
    for node in reversed([node for node in tree.walk() if node.children and not node.is_forest]):
        heads = [head_from[child.first] for child in node.children]
        head = head_from[node.first] = heads[node.nuclearity.index("N")]
        yield node, head, heads
