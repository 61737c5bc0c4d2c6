"""What people have decided of a tree, which is all that is learnt from or counted as gold."""

from collections.abc import Iterable

from rhetorica.errors import counted, some_of, warn
from rhetorica.tree.binary import binarize
from rhetorica.tree.document import Document
from rhetorica.tree.node import Node, fold
from rhetorica.tree.pins import (
    UNDECIDED,
    inner_nodes,
    is_persons,
    is_undecided,
    is_unjoined,
    pins_in,
    with_only_decided,
)


def has_tree(document: Document) -> bool:
    return bool(document.tree or document.dependencies)


def has_decisions(document: Document) -> bool:
    """Whether a person has settled one of its relations, or made a tree that has room for none."""
    if document.dependencies or len(document.edus) == 1:
        return has_tree(document) and is_persons(document)
    return any(pin.relations for pin in pins_in(document).values())


def as_decided(document: Document) -> Document:
    """With a model's nodes undecided. A person's finished tree stays as it is."""
    if not document.tree:
        return document
    settled = sum(bool(pin.relations) for pin in pins_in(document).values())
    is_finished = settled == len(inner_nodes(document)) and not is_unjoined(document)
    return document if is_finished else with_only_decided(document)


def has_undecided_nodes(document: Document) -> bool:
    """Of a document as `as_decided` gives it."""
    return any(map(is_undecided, inner_nodes(document)))


def edus_with_settled_heads(tree: Node) -> set[int]:
    """Those whose head no undecided node can move. The central unit's head is the root."""
    settled: set[int] = set()

    def head(node: Node, heads: list[int | None]) -> int | None:
        if not heads:
            return node.first
        if node.children[0].relation == UNDECIDED or node.children[1].relation == UNDECIDED:
            return None
        own, other = heads[::-1] if node.nuclearity == "SN" else heads
        if own is not None and other is not None:
            settled.add(other)
        return own

    central = fold(binarize(tree), head)
    return settled if central is None else settled | {central}


def tell_of_left_out(place: object, documents: Iterable[Document]) -> None:
    if names := [document.id for document in documents]:
        warn(
            f"{place}: left out {counted(len(names), 'text')} with no tree that a person has "
            f"worked on: {some_of(names)}."
        )
