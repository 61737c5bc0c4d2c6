"""Where two analyses of one text differ, node by node."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, NamedTuple

from rhetorica.scoring.alignment import align
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import EduRange

Difference = Literal["boundary", "span", "nuclearity", "head", "relation"]
Differences = dict[EduRange, tuple[Difference, ...]]
_Facts = dict[tuple[int, int], tuple[EduRange, dict[Difference, object]]]
"""By the text that it covers, each node's EDUs and what its own row says of it."""


class Compared(NamedTuple):
    """One of the two, with a binary tree, and the differences of its nodes and of its `arcs`.

    `bounds` says where each EDU starts and the last one ends, on a scale that both share.
    """

    document: Document
    bounds: list[int]
    differences: Differences
    arcs: Differences


def compare(first: Document, second: Document) -> tuple[Compared, Compared]:
    """A node is compared by its own role and relation, as a row shows them. The EDUs may differ."""
    for document in first, second:
        tree_required(document, "a comparison")
    documents = first.binarized(), second.binarized()
    bounds = align(*documents, ("the first", "the second"))
    nodes, arcs = (list(map(facts, documents, bounds)) for facts in (_of_nodes, _of_arcs))
    one, other = (
        Compared(
            documents[side],
            bounds[side],
            _differences(nodes[side], nodes[1 - side]),
            _differences(arcs[side], arcs[1 - side]),
        )
        for side in (0, 1)
    )
    return one, other


def _of_nodes(document: Document, bounds: Sequence[int]) -> _Facts:
    return {
        (bounds[node.first], bounds[node.last + 1]): (
            (node.first, node.last),
            {"nuclearity": node.role, "relation": str(node.relation).lower()},
        )
        for node in tree_required(document, "a comparison").walk()
    }


def _of_arcs(document: Document, bounds: Sequence[int]) -> _Facts:
    extents = list(pairwise(bounds))
    return {
        extents[edu]: (
            (edu, edu),
            {
                "head": arc.head is not None and extents[arc.head],
                "relation": str(arc.relation).lower(),
            },
        )
        for edu, arc in enumerate(document.arcs())
    }


def _differences(own: _Facts, other: _Facts) -> Differences:
    found: Differences = {}
    for place, (edus, facts) in own.items():
        if place not in other:
            found[edus] = ("boundary" if edus[0] == edus[1] else "span",)
        elif kinds := tuple(kind for kind in facts if facts[kind] != other[place][1][kind]):
            found[edus] = kinds
    return found
