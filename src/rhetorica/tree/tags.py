"""A tree as one label for each EDU: the relation by which it attaches."""

from collections.abc import Iterable

from rhetorica.tree.binary import Label
from rhetorica.tree.document import Document

_ROOT = "ROOT"


def tags_of(document: Document) -> list[str]:
    return [arc.relation or _ROOT for arc in document.binarized().arcs()]


def tag_set(labels: Iterable[Label]) -> list[str]:
    """All that a tree with these labels can give."""
    return [_ROOT, *sorted({relation for _, relation in labels} - {_ROOT})]
