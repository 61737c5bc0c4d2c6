"""The edit that takes part of another annotation of the same text."""

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace

import msgspec

from rhetorica.editing.draft import Draft
from rhetorica.editing.edits import Edit, left_unpinned, merged, split_at
from rhetorica.editing.following import moved_edge, moved_signal
from rhetorica.errors import InputError, counted, warn
from rhetorica.tree.document import Document, Offsets, RelationType, SecondaryEdge, Signal
from rhetorica.tree.node import EduRange
from rhetorica.tree.pins import Pin, edus_in

Ends = tuple[Offsets, Offsets]


class Take(Edit, frozen=True):
    """Its gaps, nodes and edges' ends are character offsets, since the EDUs may differ.

    An EDU starts at each of the `cuts`, and each of the `edus` is one EDU. Within the `region`, the
    document's signals give way, but for those inside the `blocks`. Its secondary edges between the
    ends in `cleared` go too. With `afresh`, nothing stays that it had decided.
    """

    cuts: tuple[int, ...] = ()
    edus: tuple[Offsets, ...] = ()
    pins: tuple[Pin, ...] = ()
    signals: tuple[Signal, ...] = ()
    edges: tuple[SecondaryEdge, ...] = ()
    region: Offsets | None = None
    blocks: tuple[Offsets, ...] = ()
    cleared: tuple[Ends, ...] = ()
    afresh: bool = False

    def on(self, document: Document) -> Draft:
        draft = Draft.of(document)
        draft = Draft(draft.document, {}) if self.afresh else self._with_room(draft)
        draft = self._with_edus(draft)
        numbers = {offset: gap for gap, offset in enumerate(gaps_of(draft.document))}

        def span(stretch: Offsets) -> EduRange:
            return edus_in((numbers[stretch[0]], numbers[stretch[1]]))

        try:
            pins = [replace(pin, gaps=tuple(numbers[gap] for gap in pin.gaps)) for pin in self.pins]
            signals = [moved_signal(signal, span) for signal in self.signals]
            edges = [moved_edge(edge, span) for edge in self.edges]
        except KeyError:
            raise InputError("that side does not fit this text. Compare them again.") from None
        for pin in pins:
            draft = draft.pinned(pin)
        draft = draft.offering(kind for pin in pins for kind in pin.kinds)
        by_ends = {(edge.source, edge.target): edge for edge in (*draft.edges, *edges)}
        taken = set(signals)
        return replace(
            draft,
            signals=tuple(dict.fromkeys((*draft.signals, *signals))),
            edges=tuple(by_ends.values()),
            ties={signal: tie for signal, tie in draft.ties.items() if signal not in taken},
        )

    def within(self, inventory: tuple[RelationType, ...]) -> "Take":
        """A node keeps its roles. An edge is nothing without its relation."""
        offered, names = set(inventory), {kind.name for kind in inventory}
        foreign = {(e.source, e.target): e.relation for e in self.edges if e.relation not in names}
        kinds = (kind for pin in self.pins for kind in pin.kinds if kind not in offered)
        left_unpinned(kind.name for kind in kinds)
        left_unpinned(foreign.values(), "no such secondary edge is drawn")
        return msgspec.structs.replace(
            self,
            pins=tuple(
                p if offered.issuperset(p.kinds) else Pin(p.gaps, p.roles) for p in self.pins
            ),
            edges=tuple(edge for edge in self.edges if edge.relation in names),
            signals=tuple(s for s in self.signals if (s.source, s.secondary_target) not in foreign),
        )

    def _with_room(self, draft: Draft) -> Draft:
        """Without the signals and edges that this side replaces."""
        stretch = stretches_in(draft.document)
        signals = {signal: moved_signal(signal, stretch) for signal in draft.signals}
        gone = {own: signal for own, signal in signals.items() if self._replaces(signal)}
        if dropped := len(set(gone.values()) - set(self.signals)):
            warn(f"{counted(dropped, 'signal')} gave way to those of the side that was taken.")
        edges = (
            e for e in draft.edges if (stretch(e.source), stretch(e.target)) not in self.cleared
        )
        kept = (signal for signal in draft.signals if signal not in gone)
        return replace(draft, signals=tuple(kept), edges=tuple(edges))

    def _replaces(self, signal: Signal) -> bool:
        if signal.secondary_target:
            return (signal.source, signal.secondary_target) in self.cleared
        is_in_region = self.region is not None and _is_below(signal.source, self.region)
        return is_in_region and not any(_is_below(signal.source, block) for block in self.blocks)

    def _with_edus(self, draft: Draft) -> Draft:
        cuts = {*self.cuts, *(end for stretch in (*self.edus, *self.blocks) for end in stretch)}
        for offset in sorted(cuts - set(gaps_of(draft.document))):
            draft = split_at(draft, offset)
        for start, end in self.edus:
            index = (gaps := gaps_of(draft.document)).index(start)
            for _ in range(bisect_right(gaps, end) - index - 2):
                draft = merged(draft, index)
        return draft


def gaps_of(document: Document) -> list[int]:
    """Where each EDU starts, and where the text ends."""
    return [*(edu.start for edu in document.edus), len(document.text)]


def stretches_in(document: Document) -> Callable[[EduRange], Offsets]:
    gaps = gaps_of(document)
    return lambda span: (gaps[span[0]], gaps[span[1] + 1])


def _is_below(inner: Offsets, outer: Offsets) -> bool:
    return inner != outer and outer[0] <= inner[0] and inner[1] <= outer[1]
