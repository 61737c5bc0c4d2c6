"""The words that every view puts on a node."""

from collections.abc import Sequence

from rhetorica.tree.node import Node


def caption_of(node: Node) -> str:
    """Its EDUs, counted from 1."""
    return f"{node.first + 1}–{node.last + 1}" if node.children else str(node.first + 1)


def relation_label(relation: str, confidence: float | None) -> str:
    return relation if confidence is None else f"{relation} {confidence:.0%}"


def difference_mark(kinds: Sequence[str]) -> str:
    return f"≠ {', '.join(kinds)}" if kinds else ""
