"""What two annotations of one text agree on, and where they differ.

The stretches of text that are a node in both trees cut each tree into regions. A disagreement is a
region that differs. Any mixture of the two sides' regions is a tree, so each is settled by itself.
So is each secondary edge that only one side has, or that the two label differently.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, get_args

import msgspec

from rhetorica.editing.draft import Draft
from rhetorica.editing.following import moved_edge, moved_signal
from rhetorica.editing.taking import Ends, Take, gaps_of, stretches_in
from rhetorica.errors import InputError
from rhetorica.tree.document import (
    Document,
    Level,
    Offsets,
    SecondaryEdge,
    Signal,
    edus_at,
    tree_required,
)
from rhetorica.tree.node import Node, Role, leaf
from rhetorica.tree.pins import Pin, pins_in
from rhetorica.tree.text import bare

_LEVELS: tuple[Level, ...] = get_args(Level)


class Row(msgspec.Struct, frozen=True):
    """A line of a side's outline. One without `text` has the rows below it as its parts."""

    depth: int
    role: Role | Literal["from", "to"]
    relation: str | None
    text: str | None


class Version(msgspec.Struct):
    """Something is `kept` if a project's relations leave only that much of the edit."""

    rows: list[Row]
    take: Take
    kept: Take | None = None


class Disagreement(msgspec.Struct, frozen=True):
    start: int
    end: int
    sides: tuple[Version, Version]


def disagreements(first: Document, second: Document) -> tuple[list[Disagreement], Take]:
    """Also the edit that takes all they agree on.

    The regions come in the order of the text, the narrower first, and then the edges between them.
    """
    if first.text != second.text:
        raise InputError(
            f"the two annotations of {first.id} have different texts, so no side can be taken."
        )
    one, other = _Side(first), _Side(second)
    shared = one.nodes.keys() & other.nodes.keys()
    found, edus = [], list[Offsets]()
    # A relation that they agree on has the signals of both, and any other those that both gave it.
    signals = [signal for signal in one.signals if signal in other.signals]
    for stretch in sorted(shared, key=lambda stretch: (stretch[1], -stretch[0])):
        ours, theirs = one.region(stretch, shared), other.region(stretch, shared)
        if (ours.take.pins, ours.take.edus) == (theirs.take.pins, theirs.take.edus):
            edus += ours.take.edus
            signals += (*ours.take.signals, *theirs.take.signals)
        else:
            found.append(Disagreement(*stretch, (ours, theirs)))
    edges: list[SecondaryEdge] = []
    for ends in sorted(one.edges.keys() | other.edges.keys()):
        ours, theirs = one.edge(ends, shared), other.edge(ends, shared)
        if ours.take.edges == theirs.take.edges:
            edges += ours.take.edges
            signals += (*ours.take.signals, *theirs.take.signals)
        else:
            found.append(Disagreement(*ends[0], (ours, theirs)))
    # The signals of an edge whose label is in dispute come with either side.
    drawn = {(edge.source, edge.target) for edge in edges}
    signals = [
        s for s in signals if not s.secondary_target or (s.source, s.secondary_target) in drawn
    ]
    needed = {signal.source for signal in signals}.union(*drawn)
    cuts = tuple(sorted({*one.gaps} & {*other.gaps}))
    pins = _agreed_pins(one, other, needed & shared)
    return found, Take(cuts, tuple(edus), pins, tuple(dict.fromkeys(signals)), tuple(edges))


def _agreed_pins(one: "_Side", other: "_Side", needed: set[Offsets]) -> tuple[Pin, ...]:
    """Each node that both have, as far as they have it alike and one of them has decided it.

    Two copies of one model's guess are no agreement. But a signal or an edge needs its node.
    """
    pins = {}
    for stretch, node in one.nodes.items():
        twin = other.nodes.get(stretch)
        if not twin or node.is_forest or twin.is_forest or not (node.children or twin.children):
            continue
        depth = max(one.depths.get(stretch, 0), other.depths.get(stretch, 0), stretch in needed)
        for level in _LEVELS[:depth]:
            if one.pin(node, level) == other.pin(twin, level):
                pins[stretch] = one.pin(node, level)
    parts = {part for pin in pins.values() for part in pin.parts}
    return tuple(pin for stretch, pin in pins.items() if pin.parts or stretch not in parts)


def _smallest_around(inner: Offsets, stretches: set[Offsets]) -> Offsets | None:
    around = (outer for outer in stretches if outer[0] <= inner[0] and inner[1] <= outer[1])
    return min(around, key=lambda outer: outer[1] - outer[0], default=None)


def respaced(document: Document, text: str) -> Document:
    """Its analysis over another copy of its text, which differs at most in spacing."""
    if text == document.text:
        return document
    if bare(text) != bare(document.text):
        raise InputError(f"{document.id} was annotated as another text, so no side can be taken.")
    old, new = ([at for at, each in enumerate(t) if bare(each)] for t in (document.text, text))

    def moved(stretch: Offsets) -> Offsets:
        first, last = bisect_left(old, stretch[0]), bisect_left(old, stretch[1]) - 1
        return new[min(first, last)], new[last] + 1

    return Document(
        document.id,
        text,
        edus_at(text, (moved((edu.start, edu.end)) for edu in document.edus)),
        document.tree,
        secondary_edges=document.secondary_edges,
        signals=tuple(replace(s, anchors=tuple(map(moved, s.anchors))) for s in document.signals),
        decided=Draft.of(document).decided(),
    )


class _Side:
    """One annotation, by character offsets."""

    def __init__(self, document: Document) -> None:
        self._document, self.gaps = document, gaps_of(document)
        self._offsets = stretches_in(document)
        tree = tree_required(document, "adjudication") if document.edus[1:] else leaf(0)
        self.nodes = {self._stretch(node): node for node in tree.walk()}
        pins = list(map(self._by_offsets, pins_in(document).values()))
        # How many of each node's levels are decided.
        self.depths = {part: 1 for pin in pins for part in pin.parts}
        self.depths |= {pin.stretch: 1 + pin.depth for pin in pins}
        edges = (moved_edge(edge, self._offsets) for edge in document.secondary_edges)
        self.edges = {(edge.source, edge.target): edge for edge in edges}
        self.signals = dict.fromkeys(moved_signal(s, self._offsets) for s in document.signals)
        self._signals_at = defaultdict[tuple[Offsets, Offsets | None], list[Signal]](list)
        for signal in self.signals:
            self._signals_at[signal.source, signal.secondary_target].append(signal)

    def pin(self, node: Node, level: Level = "relation") -> Pin:
        return self._by_offsets(Pin.of(node, level if node.children else "span"))

    def region(self, top: Offsets, shared: set[Offsets]) -> Version:
        rows, edus, blocks, pins, signals = [], [], [], [], list[Signal]()
        for node, depth, is_block in self._down_to(self.nodes[top], shared):
            stretch, is_open = self._stretch(node), bool(node.children) and not is_block
            text = None if is_open else self._document.text_of(node)
            rows.append(
                Row(depth, *((node.role, node.relation) if depth else ("root", None)), text)
            )
            # The top's own signals belong to the region above it, if there is one.
            if depth or top == (self.gaps[0], self.gaps[-1]):
                signals += self._signals_at[stretch, None]
            if is_block:
                blocks.append(stretch)
            elif not node.children:
                edus.append(stretch)
            elif not node.is_forest:
                pins.append(self.pin(node))
        take = Take((), tuple(edus), tuple(pins), tuple(signals), region=top, blocks=tuple(blocks))
        return Version(rows, take)

    def edge(self, ends: Ends, shared: set[Offsets]) -> Version:
        """It has no rows if this side has no such edge."""
        if not (edge := self.edges.get(ends)):
            return Version([], Take(cleared=(ends,)))
        source, target = (self._document.text_of(self.nodes[end]) for end in ends)
        rows = [Row(0, "from", edge.relation, source), Row(0, "to", None, target)]
        # An end may split what the other side has as one EDU, which must then stay a node.
        around = (_smallest_around(end, shared) for end in ends)
        nodes = *ends, *filter(None, around)
        pins = tuple(Pin(stretch) for stretch in nodes if not self.nodes[stretch].is_forest)
        cuts = *ends[0], *ends[1]
        signals = tuple(self._signals_at[ends])
        return Version(rows, Take(cuts, (), pins, signals, (edge,), cleared=(ends,)))

    def _stretch(self, node: Node) -> Offsets:
        return self._offsets((node.first, node.last))

    def _by_offsets(self, pin: Pin) -> Pin:
        return replace(pin, gaps=tuple(self.gaps[gap] for gap in pin.gaps))

    def _down_to(self, top: Node, shared: set[Offsets]) -> Iterator[tuple[Node, int, bool]]:
        waiting = [(top, 0)]
        while waiting:
            node, depth = waiting.pop()
            is_block = depth > 0 and self._stretch(node) in shared
            yield node, depth, is_block
            if not is_block:
                waiting += [(child, depth + 1) for child in reversed(node.children)]
