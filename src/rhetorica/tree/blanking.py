"""Taking stretches out of a document and its tree, while every other word keeps its offset."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from rhetorica.tree.dependencies import Arc, Arcs
from rhetorica.tree.document import Document, Offsets, SecondaryEdge
from rhetorica.tree.node import SPAN, EduRange, Node, attached, fold

_WITHIN_A_LINE = re.compile(r"[^\r\n]")
_SOLID = re.compile(r"\S")


def blanked(document: Document, stretches: Sequence[Offsets]) -> Document:
    """With spaces in their place. An EDU goes or stays whole, as most of it does.

    A document of which nothing would be left stays as it is.
    """
    text = _with_spaces(document.text, stretches)
    stays = [2 * _size(text[edu.start : edu.end]) > _size(edu.text) for edu in document.edus]
    if stays:
        gone = (edu for edu, kept in zip(document.edus, stays, strict=True) if not kept)
        text = _with_spaces(document.text, [(edu.start, edu.end) for edu in gone])
    if text == document.text or not (any(stays) if stays else text.strip()):
        return document
    words = [at for at, token in enumerate(document.tokens) if _SOLID.search(text, *token)]
    paragraphs = _moved_starts(document.paragraph_starts, text)
    return replace(
        _without_edus(document, stays) if stays else document,
        text=text,
        paragraph_starts=tuple(paragraphs.values()),
        sentence_starts=tuple(_moved_starts(document.sentence_starts, text).values()),
        headings=tuple(each for each in document.headings if not text[each.start].isspace()),
        tokens=tuple(document.tokens[at] for at in words),
        syntax=(),
    )


def _with_spaces(text: str, stretches: Sequence[Offsets]) -> str:
    parts, done = [], 0
    for start, end in stretches:
        parts += [text[done:start], _WITHIN_A_LINE.sub(" ", text[start:end])]
        done = end
    return "".join([*parts, text[done:]])


def _size(text: str) -> int:
    return len("".join(text.split()))


def _moved_starts(starts: Sequence[int], text: str) -> dict[int, int]:
    """To the first word that is left of each paragraph or sentence."""
    ends = zip(starts, (*starts[1:], len(text)), strict=False)
    return {start: word.start() for start, end in ends if (word := _SOLID.search(text, start, end))}


def _without_edus(document: Document, stays: list[bool]) -> Document:
    before = [0, *accumulate(stays)]
    numbers = tuple(number for number, kept in enumerate(stays) if kept)
    # The nodes that are left, and of those the ones that still have something to be related to.
    nodes: dict[EduRange, EduRange] = {}
    related: set[EduRange] = set()
    joining: set[EduRange] = set()

    def pruned(node: Node, children: list[Node | None]) -> Node | None:
        first, last = before[node.first], before[node.last + 1] - 1
        if first > last:
            return None
        nodes[node.first, node.last] = first, last
        left = [child for child in children if child]
        if len(left) == 1:
            return attached(left[0], node.role, node.relation)
        joining.add((node.first, node.last))
        related.update(
            (c.first, c.last) for c, new in zip(node.children, children, strict=True) if new
        )
        if left and all(child.role == "satellite" for child in left):
            left[0] = attached(left[0], "nucleus", SPAN)
        return Node(first, last, node.role, node.relation, tuple(left), node.confidence)

    tree = document.tree and fold(document.tree, pruned)
    edges = {
        (edge.source, edge.target): SecondaryEdge(source, target, edge.relation)
        for edge in document.secondary_edges
        if (source := nodes.get(edge.source)) and (target := nodes.get(edge.target))
        if source != target
    }
    signals = (
        replace(s, source=nodes[s.source], secondary_target=nodes.get(s.secondary_target or (1, 0)))
        for s in document.signals
        if ((s.source, s.secondary_target) in edges if s.secondary_target else s.source in related)
    )
    decided = document.decided and {
        nodes[span]: level for span, level in document.decided.items() if span in joining
    }
    return replace(
        document,
        edus=tuple(document.edus[number] for number in numbers),
        tree=tree,
        dependencies=_without_arcs(document.dependencies, numbers),
        secondary_edges=tuple(edges.values()),
        signals=tuple(signals),
        decided=decided,
        _edu_numbers=numbers,
        _estimate=None,
    )


def _without_arcs(arcs: Arcs, kept: Sequence[int]) -> Arcs:
    """An EDU that is gone gives its place to the first of its dependents that is left."""
    if not arcs:
        return ()
    heirs = {edu: edu for edu in kept}
    own: dict[int, Arc] = {}
    for edu in kept:
        arc = arcs[edu]
        while arc.head is not None and arc.head not in heirs:
            heirs[arc.head] = edu
            arc = arcs[arc.head]
        own[edu] = arc
    return tuple(
        arc if arc.head is None else replace(arc, head=bisect_left(kept, heirs[arc.head]))
        for arc in own.values()
    )
