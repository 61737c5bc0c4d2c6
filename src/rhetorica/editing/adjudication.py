"""Where two annotators' trees of one text differ, and taking one side there.

The stretches of text that are a node in both trees cut each tree into regions. A disagreement is a
region that differs. Any mixture of the two sides' regions is a tree, so each is settled by itself.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from rhetorica.editing.draft import Draft
from rhetorica.editing.edits import Edit, merged, split_at
from rhetorica.errors import InputError, counted, warn
from rhetorica.tree.document import Document, Offsets, Signal, tree_required
from rhetorica.tree.node import Node, leaf
from rhetorica.tree.pins import Pin, edus_in, pins_in


class Take(Edit, frozen=True):
    """One side of some regions, by character offsets, since the EDUs may differ.

    Each of the `edus` is one EDU, and each of the `blocks` is left as it is inside. The gaps of the
    `pins`, and the ends of the signals' sources, are where EDUs start or the text ends. If it
    `yields`, the document keeps all its signals, and any pin that is in the way.
    """

    edus: tuple[Offsets, ...] = ()
    blocks: tuple[Offsets, ...] = ()
    pins: tuple[Pin, ...] = ()
    signals: tuple[Signal, ...] = ()
    yields: bool = False

    def on(self, document: Document) -> Draft:
        draft = Draft.of(document)
        edges = {edge for stretch in (*self.edus, *self.blocks) for edge in stretch}
        for offset in sorted(edges - set(_gaps(document))):
            draft = split_at(draft, offset)
        for start, end in self.edus:
            index = (gaps := _gaps(draft.document)).index(start)
            for _ in range(bisect_right(gaps, end) - index - 2):
                draft = merged(draft, index)
        number = {offset: gap for gap, offset in enumerate(_gaps(draft.document))}
        try:
            pins = [replace(pin, gaps=tuple(number[gap] for gap in pin.gaps)) for pin in self.pins]
            sources = (edus_in((number[s.source[0]], number[s.source[1]])) for s in self.signals)
            signals = [replace(s, source=at) for s, at in zip(self.signals, sources, strict=True)]
        except KeyError:
            raise InputError("that side does not fit this text. Compare them again.") from None
        for pin in pins:
            draft = draft if self.yields and not draft.fits(pin) else draft.pinned(pin)
        # The other side's signals are about relations that are no longer there.
        parts = set() if self.yields else {edus_in(part) for pin in pins for part in pin.parts}
        kept = [s for s in draft.signals if s.secondary_target or s.source not in parts]
        if dropped := len(set(draft.signals) - {*kept, *signals}):
            warn(f"{counted(dropped, 'signal')} gave way to those of the side that was taken.")
        return replace(draft, signals=tuple(dict.fromkeys((*kept, *signals))), overruled=0)


class Row(msgspec.Struct, frozen=True):
    """A line of a side's outline. One without `text` has the rows below it as its parts."""

    depth: int
    role: str
    relation: str | None
    text: str | None


class Version(msgspec.Struct, frozen=True):
    rows: list[Row]
    take: Take


class Disagreement(msgspec.Struct, frozen=True):
    start: int
    end: int
    sides: tuple[Version, Version]


def disagreements(first: Document, second: Document) -> tuple[list[Disagreement], Take]:
    """In the order of the text, the narrower first. Also the edit that takes all they agree on."""
    if first.text != second.text:
        raise InputError(
            f"the two annotations of {first.id} have different texts, so no side can be taken."
        )
    sides = _Side(first), _Side(second)
    shared = sides[0].nodes.keys() & sides[1].nodes.keys()
    found, edus, pins, signals = [], list[Offsets](), list[Pin](), list[Signal]()
    for stretch in sorted(shared, key=lambda stretch: (stretch[1], -stretch[0])):
        one, other = (side.region(stretch, shared) for side in sides)
        if (one.take.pins, one.take.edus) != (other.take.pins, other.take.edus):
            found.append(Disagreement(*stretch, (one, other)))
            continue
        edus += one.take.edus
        # Two copies of one model's guess are no agreement.
        pins += (p for p in one.take.pins if any(p.stretch in side.settled for side in sides))
        signals += (*one.take.signals, *other.take.signals)
    blocks = tuple(part for pin in pins for part in pin.parts)
    return found, Take(tuple(edus), blocks, tuple(pins), tuple(signals), yields=True)


def _gaps(document: Document) -> list[int]:
    return [*(edu.start for edu in document.edus), len(document.text)]


class _Side:
    def __init__(self, document: Document) -> None:
        self._document, self._gaps = document, _gaps(document)
        tree = tree_required(document, "adjudication") if document.edus[1:] else leaf(0)
        self.nodes = {self._stretch(node): node for node in tree.walk()}
        settled = (stretch for stretch, pin in pins_in(document).items() if pin.relations)
        self.settled = {(self._gaps[start], self._gaps[end]) for start, end in settled}
        self._signals: dict[Offsets, list[Signal]] = {}
        for signal in document.signals:
            if not signal.secondary_target:
                source = self._gaps[signal.source[0]], self._gaps[signal.source[1] + 1]
                self._signals.setdefault(source, []).append(replace(signal, source=source))

    def _stretch(self, node: Node) -> Offsets:
        return self._gaps[node.first], self._gaps[node.last + 1]

    def region(self, top: Offsets, shared: set[Offsets]) -> Version:
        rows, edus, blocks, pins, signals = [], [], [], [], list[Signal]()
        for node, depth, is_block in self._down_to(self.nodes[top], shared):
            stretch, is_open = self._stretch(node), bool(node.children) and not is_block
            text = None if is_open else self._document.text_of(node)
            rows.append(
                Row(depth, *((node.role, node.relation) if depth else ("root", None)), text)
            )
            signals += self._signals.get(stretch, ()) if depth else ()
            if is_block:
                blocks.append(stretch)
            elif not node.children:
                edus.append(stretch)
            elif not node.is_forest:
                pin = Pin.of(node)
                pins.append(replace(pin, gaps=tuple(self._gaps[gap] for gap in pin.gaps)))
        return Version(rows, Take(tuple(edus), tuple(blocks), tuple(pins), tuple(signals)))

    def _down_to(self, top: Node, shared: set[Offsets]) -> Iterator[tuple[Node, int, bool]]:
        waiting = [(top, 0)]
        while waiting:
            node, depth = waiting.pop()
            is_block = depth > 0 and self._stretch(node) in shared
            yield node, depth, is_block
            if not is_block:
                waiting += [(child, depth + 1) for child in reversed(node.children)]
