"""How signals and secondary edges find their places in a new tree.

A relation joins two head EDUs. However the nodes around them are redrawn, the relation is the one
at which those two meet, and its signals stand on the part that carries it.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from rhetorica.errors import listed, warn
from rhetorica.tree.document import Document, SecondaryEdge, Signal
from rhetorica.tree.node import SPAN, EduRange, Node
from rhetorica.tree.pins import Pinned, numbered, stretch_of
from rhetorica.tree.signals import is_loose, wording

_MOST_NAMED = 5
_MOST_CHARACTERS = 30


class Tie(NamedTuple):
    """A relation as its carrier sees it: its own `head`, and the part that it is joined to."""

    relation: str
    is_satellite: bool
    head: int
    other: EduRange
    other_head: int

    def moved(self, span: Callable[[EduRange], EduRange]) -> "Tie":
        head, other_head = (span((edu, edu))[0] for edu in (self.head, self.other_head))
        return Tie(self.relation, self.is_satellite, head, span(self.other), other_head)


Ties = Mapping[Signal, Tie | None]
"""None stands for a relation whose carrier has been merged into its neighbour."""


def moved_signal(signal: Signal, move: Callable[[EduRange], EduRange]) -> Signal:
    target = signal.secondary_target
    return replace(signal, source=move(signal.source), secondary_target=target and move(target))


def moved_edge(edge: SecondaryEdge, move: Callable[[EduRange], EduRange]) -> SecondaryEdge:
    return replace(edge, source=move(edge.source), target=move(edge.target))


def ties_in(document: Document) -> Ties:
    """For each signal of a relation in the tree."""
    signals = [s for s in document.signals if not (s.secondary_target or is_loose(s))]
    if not (signals and document.tree):
        return {}
    sources, heads, ties = {signal.source for signal in signals}, dict[int, int](), {}
    for node in reversed(list(document.tree.walk())):
        parts = node.children
        nucleus = next((part for part in parts if part.role != "satellite"), None)
        heads[id(node)] = heads[id(nucleus)] if nucleus else node.first
        for place, part in enumerate(parts):
            if (span := _span(part)) in sources and _carries(part):
                is_satellite = part.role == "satellite"
                other = nucleus if nucleus and is_satellite else parts[abs(place - 1)]
                head, other_head = heads[id(part)], heads[id(other)]
                ties[span] = Tie(str(part.relation), is_satellite, head, _span(other), other_head)
    return {signal: ties[signal.source] for signal in signals if signal.source in ties}


class Places:
    """A new tree, with its `pins`, as the home of an earlier one's signals and edges."""

    def __init__(self, tree: Node, pins: Pinned) -> None:
        nodes = [node for node in tree.walk() if not node.is_forest]
        self._pins = pins
        self._nodes = {_span(node): node for node in nodes}
        self._parents = {_span(part): node for node in nodes for part in node.children}
        self._most_like = cache(self._most_like_one)

    def edges(self, edges: tuple[SecondaryEdge, ...]) -> tuple[SecondaryEdge, ...]:
        """An end whose node is gone moves to the one that is most like it."""
        found: dict[tuple[EduRange, EduRange], SecondaryEdge] = {}
        moved, lost = [], []
        for edge in edges:
            source, target = ends = self._most_like(edge.source), self._most_like(edge.target)
            name = f"{edge.relation} from {numbered(source)}"
            if source == target or ends in found:
                lost.append(name)
                continue
            found[ends] = SecondaryEdge(source, target, edge.relation)
            if ends != (edge.source, edge.target):
                moved.append(f"{name} to {numbered(target)}")
        if moved:
            warn(f"check the secondary edges that moved to the nearest nodes: {_some(moved)}.")
        if lost:
            warn(f"secondary edges went, whose ends are now one node or another's: {_some(lost)}.")
        return tuple(found.values())

    def signals(
        self,
        document: Document,
        signals: tuple[Signal, ...],
        ties: Ties,
        edges: tuple[SecondaryEdge, ...],
    ) -> tuple[Signal, ...]:
        """A notice names those that could not stay with their relation."""
        drawn = {(edge.source, edge.target) for edge in edges}
        placed, strayed = [], []
        for signal in signals:
            if signal.secondary_target:
                ends = self._most_like(signal.source), self._most_like(signal.secondary_target)
                signal = _at(signal, ends[0], ends[1] if ends in drawn else None)
            if not signal.secondary_target:
                node, is_sure = self._carrier(signal, ties, document)
                signal = _at(signal, _span(node), None)
                if not is_sure:
                    words = wording(document, signal)[:_MOST_CHARACTERS]
                    relation = node.relation if _carries(node) else "no relation"
                    name = f"“{words}”" if words else signal.subtype
                    strayed.append(f"{name} at {numbered(signal.source)} ({relation})")
            placed.append(signal)
        if strayed:
            warn(f"check the signals whose relation has changed: {_some(strayed)}.")
        return tuple(placed)

    def _carrier(self, signal: Signal, ties: Ties, document: Document) -> tuple[Node, bool]:
        """Also whether the signal has kept either its place or its relation."""
        own, tie = self._nodes.get(signal.source), ties.get(signal)
        met = tie and self._between(
            _into(tie.head, signal.source), _into(tie.other_head, tie.other)
        )
        if tie and met and met.relation == tie.relation and self._is_pinned(met):
            return met, True
        # A satellite takes its signals along to whatever it comes to support.
        if tie and tie.is_satellite and own and own.role == "satellite":
            return own, True
        if tie and met:
            return met, met is own or met.relation == tie.relation
        node = self._nodes[self._most_like(signal.source)]
        if node.relation == SPAN and not is_loose(signal):
            node = self._satellite_of(node, signal, document)
        return node, node is own and signal not in ties

    def _between(self, head: int, other: int) -> Node | None:
        """The carrier of the relation at which two EDUs meet, if they do."""
        if head == other:
            return None
        part = self._nodes[head, head]
        while parent := self._parents.get(_span(part)):
            if parent.first <= other <= parent.last:
                return (
                    part if _carries(part) else next(p for p in parent.children if other <= p.last)
                )
            part = parent
        return None

    def _is_pinned(self, carrier: Node) -> bool:
        pin = self._pins.get(stretch_of(self._parents[_span(carrier)]))
        return bool(pin and pin.relations)

    def _satellite_of(self, nucleus: Node, signal: Signal, document: Document) -> Node:
        """The one that is nearest to the signal's words."""
        at = signal.anchors[0][0] if signal.anchors else document.edus[nucleus.first].start

        def distance(part: Node) -> int:
            return max(document.edus[part.first].start - at, at - document.edus[part.last].end)

        return min(filter(_carries, self._parents[_span(nucleus)].children), key=distance)

    def _most_like_one(self, span: EduRange) -> EduRange:
        def likeness(other: EduRange) -> tuple[float, bool]:
            shared = min(span[1], other[1]) - max(span[0], other[0]) + 1
            either = max(span[1], other[1]) - min(span[0], other[0]) + 1
            return shared / either, _carries(self._nodes[other])

        return span if span in self._nodes else max(self._nodes, key=likeness)


def _span(node: Node) -> EduRange:
    return node.first, node.last


def _carries(node: Node) -> bool:
    return node.relation not in (None, SPAN)


def _into(edu: int, span: EduRange) -> int:
    """A merge can take a part's head out of it."""
    return min(max(edu, span[0]), span[1])


def _at(signal: Signal, source: EduRange, target: EduRange | None) -> Signal:
    is_there = (signal.source, signal.secondary_target) == (source, target)
    return signal if is_there else replace(signal, source=source, secondary_target=target)


def _some(names: list[str]) -> str:
    more = [f"{len(names) - _MOST_NAMED:,} more"] if names[_MOST_NAMED:] else []
    return listed(names[:_MOST_NAMED] + more, "and")
