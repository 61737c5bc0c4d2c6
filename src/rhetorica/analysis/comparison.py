"""Where two analyses of one text differ, node by node."""

from typing import Literal, NamedTuple

from rhetorica.scoring.alignment import align
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import EduRange

Difference = Literal["span", "nuclearity", "relation"]
Differences = dict[EduRange, tuple[Difference, ...]]
_Labels = dict[tuple[int, int], tuple[EduRange, str, str]]


class Compared(NamedTuple):
    """One of the two, with a binary tree.

    `bounds` says where each EDU starts and the last one ends, on a scale that both share.
    """

    document: Document
    bounds: list[int]
    differences: Differences


def compare(first: Document, second: Document) -> tuple[Compared, Compared]:
    """As in original Parseval, a node is an inner node of the binary tree. The EDUs may differ."""
    for document in first, second:
        tree_required(document, "a comparison")
    first, second = first.binarized(), second.binarized()
    first_bounds, second_bounds = align(first, second, ("the first", "the second"))
    labels = _labels(first, first_bounds), _labels(second, second_bounds)
    return (
        Compared(first, first_bounds, _differences(labels[0], labels[1])),
        Compared(second, second_bounds, _differences(labels[1], labels[0])),
    )


def _labels(document: Document, bounds: list[int]) -> _Labels:
    return {
        (bounds[first], bounds[last + 1]): ((first, last), nuclearity, relation.lower())
        for first, _, last, nuclearity, relation in splits_of(tree_required(document, "comparing"))
    }


def _differences(own: _Labels, other: _Labels) -> Differences:
    found: Differences = {}
    for place, (edus, nuclearity, relation) in own.items():
        if place not in other:
            found[edus] = ("span",)
            continue
        _, other_nuclearity, other_relation = other[place]
        if nuclearity != other_nuclearity:
            found[edus] = ("nuclearity",)
        if relation != other_relation:
            found[edus] = (*found.get(edus, ()), "relation")
    return found
