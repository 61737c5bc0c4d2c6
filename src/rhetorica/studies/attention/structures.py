"""Unlabelled trees as short lists of numbers, and the items that Span and UAS count in them."""

from collections.abc import Iterable, Sequence
from typing import Literal

from rhetorica.parsing.decoding.kernels import NO_HEAD, Integers
from rhetorica.tree.binary import binarize, splits_of
from rhetorica.tree.dependencies import arcs_of
from rhetorica.tree.document import Document, single_tree

Metric = Literal["span", "uas"]
METRICS: dict[Metric, str] = {"span": "Span", "uas": "UAS"}

Code = list[int]
"""For Span, the size of each node's left child, parents first. For UAS, how far each EDU's head
lies after it, and 0 for the root."""
Items = set[tuple[int, ...]]


def code_of_decoded(decoded: Integers, metric: Metric) -> Code:
    if metric == "span":
        return _code_of_splits(decoded.tolist())
    return [0 if head == NO_HEAD else head - edu for edu, head in enumerate(decoded.tolist())]


def code_of_document(document: Document, metric: Metric) -> Code:
    """Both come from the binarised tree, as in the paper."""
    tree = binarize(single_tree(document, "the study"))
    if metric == "span":
        return _code_of_splits(split[:3] for split in splits_of(tree))
    return [0 if arc.head is None else arc.head - edu for edu, arc in enumerate(arcs_of(tree))]


def _code_of_splits(splits: Iterable[Sequence[int]]) -> Code:
    return [s[1] - s[0] + 1 for s in sorted(splits, key=lambda split: (split[0], -split[2]))]


def items_of(code: Code, metric: Metric) -> Items:
    """The inner nodes with the root, or the arcs without it: one fewer than there are EDUs."""
    if metric == "uas":
        return {(edu, edu + distance) for edu, distance in enumerate(code) if distance}
    spans: Items = set()
    pending = [(0, len(code))]
    for size in code:
        first, last = pending.pop()
        spans.add((first, last))
        pending += [(a, b) for a, b in ((first + size, last), (first, first + size - 1)) if a < b]
    return spans


def pooled(codes: Iterable[Code], metric: Metric) -> Items:
    """The items of a corpus, each led by its document's number."""
    return {(n, *item) for n, code in enumerate(codes) for item in items_of(code, metric)}


def share(items: Items, other: Items) -> float | None:
    """The percentage of the items that the other set has too."""
    return 100 * len(items & other) / len(items) if items else None
