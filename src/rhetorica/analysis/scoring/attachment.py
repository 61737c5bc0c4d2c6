"""Unlabelled and labelled attachment of EDUs to their heads."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rhetorica.analysis.scoring.counts import Counts
from rhetorica.tree.binary import FOREST_RELATION, binarize
from rhetorica.tree.dependencies import Arcs, arcs_of, chained, head_of_largest_tree
from rhetorica.tree.document import Document, single_tree

Extent = tuple[int, int]


class Attachment(NamedTuple):
    dependent: Extent
    head: Extent | None
    relation: str | None


def compared_arcs(document: Document) -> Arcs:
    """Those of the binarised tree, in which each later nucleus attaches to the one before."""
    if document.dependencies:
        return chained(document.dependencies)
    return arcs_of(binarize(single_tree(document, "scoring")))


def attachments(arcs: Arcs, bounds: Sequence[int], label: Callable[[str], str]) -> list[Attachment]:
    return [
        Attachment(
            (bounds[edu], bounds[edu + 1]),
            None if arc.head is None else (bounds[arc.head], bounds[arc.head + 1]),
            arc.relation and label(arc.relation),
        )
        for edu, arc in enumerate(arcs)
    ]


def attachment_counts(
    gold: Sequence[Attachment], predicted: Sequence[Attachment], count_root: bool
) -> dict[str, Counts]:
    counted = [[a for a in side if count_root or a.head is not None] for side in (gold, predicted)]
    return {
        "uas": Counts.of(*([(a.dependent, a.head) for a in side] for side in counted)),
        "las": Counts.of(*counted),
    }


def central_edu(document: Document) -> int:
    """The head of the tree or, among separate trees, of the largest, and not of a loose title."""
    if not (node := document.tree):
        return head_of_largest_tree(document.dependencies)
    while node.children:
        if node.is_forest or node.children[0].relation == FOREST_RELATION:
            node = max(node.children, key=lambda child: child.last - child.first)
        else:
            node = node.children[node.nuclearity.index("N")]
    return node.first
