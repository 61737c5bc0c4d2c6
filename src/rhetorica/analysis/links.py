"""A document's relations, each as a link between two stretches of its EDUs."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rhetorica.tree.dependencies import head_places
from rhetorica.tree.document import Document, Signal, tree_required
from rhetorica.tree.node import EduRange, Node
from rhetorica.tree.relations import multinuclear_in
from rhetorica.tree.signals import is_marker, signals_by_relation


class Side(NamedTuple):
    """`head` is the central EDU of those from `first` to `last`."""

    first: int
    last: int
    head: int


class Link(NamedTuple):
    """In a `multinuclear` relation, `satellite` is a later nucleus and `nucleus` the one before."""

    relation: str
    nucleus: Side
    satellite: Side
    multinuclear: bool
    confidence: float | None = None
    signals: tuple[Signal, ...] = ()
    secondary: bool = False
    node: EduRange | None = None
    """The node of the tree whose children it joins."""

    @property
    def markers(self) -> list[Signal]:
        return list(filter(is_marker, self.signals))

    @property
    def nuclearity(self) -> str:
        if self.multinuclear:
            return "NN"
        return "SN" if self.satellite.first < self.nucleus.first else "NS"

    @property
    def boundary(self) -> int:
        """The EDU after the satellite's inner edge. A tree has one relation at each boundary."""
        satellite = self.satellite
        return satellite.last + 1 if satellite.first < self.nucleus.first else satellite.first


def links_of(document: Document, secondary: bool = False) -> list[Link]:
    """In the order of their satellites' heads, as a dependency file lists them."""
    if document.dependencies:
        return [
            Link(str(arc.relation), _one(arc.head), _one(edu), arc.multinuclear)
            for edu, arc in enumerate(document.dependencies)
            if arc.head is not None
        ]
    tree = tree_required(document, "a query")
    sides = {edus: Side(*edus, head) for edus, (head, _) in head_places(tree).items()}
    signals = signals_by_relation(document)
    links = []
    for node in tree.walk():
        for nucleus, other in _joined_pairs(node):
            target, source = (nucleus.first, nucleus.last), (other.first, other.last)
            cues = signals[source, None]
            if node.is_multinuclear and nucleus is node.children[0]:
                cues = signals[target, None] + cues
            ends = sides[target], sides[source]
            link = Link(str(other.relation), *ends, node.is_multinuclear, node.confidence, cues)
            links.append(link._replace(node=(node.first, node.last)))
    if secondary:
        multinuclear = _multinuclear_names(document)
        # The top of a forest has no head of its own.
        sides.setdefault((tree.first, tree.last), Side(tree.first, tree.last, tree.first))
        links += [
            Link(
                edge.relation,
                nucleus=sides[edge.target],
                satellite=sides[edge.source],
                multinuclear=edge.relation in multinuclear,
                signals=signals[edge.source, edge.target],
                secondary=True,
            )
            for edge in document.secondary_edges
        ]
    return sorted(links, key=lambda link: link.satellite.head)


def _joined_pairs(node: Node) -> Iterator[tuple[Node, Node]]:
    """The node's nucleus with each satellite, or each of its nuclei with the next."""
    if node.is_multinuclear:
        yield from pairwise(node.children)
    elif node.children and not node.is_forest:
        nucleus = node.children[node.nuclearity.index("N")]
        yield from ((nucleus, child) for child in node.children if child is not nucleus)


def _one(edu: int) -> Side:
    return Side(edu, edu, edu)


def _multinuclear_names(document: Document) -> set[str]:
    names = multinuclear_in("gum")
    names.update(kind.name for kind in document.relation_types if kind.multinuclear)
    return names - {kind.name for kind in document.relation_types if not kind.multinuclear}
