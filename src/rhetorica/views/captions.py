"""The words that every view puts on a node."""

from collections.abc import Sequence

from rhetorica.tree.document import Document
from rhetorica.tree.node import Node
from rhetorica.tree.pins import numbered
from rhetorica.views.typesetting import closed_off

_SURE = 0.9


def caption_of(document: Document, node: Node) -> str:
    """Its EDUs, counted from 1."""
    return numbered((node.first, node.last)) if node.children else edu_number(document, node.first)


def edu_number(document: Document, edu: int) -> str:
    """With the confidence that an EDU starts there, unless that is high."""
    confidence = document.edus[edu].confidence
    doubt = "" if confidence is None or confidence >= _SURE else f" ({confidence:.0%})"
    return f"{edu + 1}{doubt}"


def relation_label(relation: str, confidence: float | None) -> str:
    return closed_off(relation) + ("" if confidence is None else f" {confidence:.0%}")


def difference_mark(kinds: Sequence[str]) -> str:
    return f"≠ {', '.join(kinds)}" if kinds else ""
