"""A document between an edit and its new tree."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from rhetorica.editing.following import Ties, moved_edge, moved_signal, ties_in
from rhetorica.errors import InputError
from rhetorica.tree.document import (
    Document,
    Edu,
    Level,
    RelationType,
    SecondaryEdge,
    Signal,
    to_be_redrawn,
)
from rhetorica.tree.node import SPAN, EduRange, Node
from rhetorica.tree.pins import Pin, Pinned, Stretch, cross, edus_in, pins_in

Former = tuple[Stretch, Pin]
"""A pin as it was, after the stretch that it has come to."""


@dataclass(frozen=True)
class Draft:
    """`document` has no tree, and the signals and edges need not be on nodes of the next one.

    The pins never contradict each other. The `overruled` had to give way, wholly or in part, and
    the `widened` took in more EDUs. `own_edus` are the indexes of those that a person split or
    merged. `ties` has the relation that each signal belonged to.
    """

    document: Document
    pins: Pinned
    signals: tuple[Signal, ...] = ()
    edges: tuple[SecondaryEdge, ...] = ()
    own_edus: frozenset[int] = frozenset()
    ties: Ties = field(default_factory=dict)
    overruled: tuple[Former, ...] = ()
    widened: tuple[Former, ...] = ()

    @classmethod
    def of(cls, document: Document) -> "Draft":
        bare, edges = to_be_redrawn(document), document.secondary_edges
        own = frozenset(first for first, last in document.decided or () if first == last)
        return cls(bare, pins_in(document), document.signals, edges, own, ties_in(document))

    def decided(self) -> dict[EduRange, Level]:
        """As a document records it."""
        pins = (*self.pins.values(), *(Pin((edu, edu + 1)) for edu in self.own_edus))
        return dict(sorted((edus_in(pin.stretch), pin.level) for pin in pins))

    def check(self, *gaps: int) -> None:
        if not all(a < b for a, b in pairwise((-1, *gaps, len(self.document.edus) + 1))):
            raise InputError("those are not EDUs of this text, in its order. Open it again.")

    def pinned(self, new: Pin) -> "Draft":
        """With this pin. Every other keeps as much of itself as fits."""
        self.check(*new.gaps)
        if new.stretch[1] - new.stretch[0] < 2 or self.holds(new):
            return self
        pins, lost = {}, []
        added = new
        for stretch, old in self.pins.items():
            if kept := _beside(old, new):
                pins[stretch] = kept
            if kept is old or new.says(old):
                continue
            if kept and kept.parts and (run := run_of(old, new.stretch)).says(new):
                added = run
            if not (kept and lives_on(old, kept, added)):
                lost.append(old)
        return replace(self, pins=pins | {new.stretch: added}).overruling(*lost)

    def overruling(self, *lost: Pin) -> "Draft":
        """With these pins to be told of."""
        told = {stretch for stretch, _ in self.overruled}
        new = ((pin.stretch, pin) for pin in lost if pin.stretch not in told)
        return replace(self, overruled=(*self.overruled, *new))

    def without(self, stretches: Iterable[Stretch]) -> "Draft":
        """With no notice, so it is only for pins that a person gives up or replaces."""
        gone = set(stretches)
        return replace(self, pins={s: pin for s, pin in self.pins.items() if s not in gone})

    def offering(self, kinds: Iterable[RelationType]) -> "Draft":
        """With these among the document's relations."""
        offered = self.document.relation_types
        if not (new := [kind for kind in dict.fromkeys(kinds) if kind not in offered]):
            return self
        return replace(self, document=replace(self.document, relation_types=(*offered, *new)))

    def pin_of(self, node: Node) -> Pin:
        """As much of the node as can be pinned, which a relation that is not on offer cannot."""
        whole, offered = Pin.of(node), self.document.relation_types
        if self.holds(whole):
            return self.pins[whole.stretch]
        if offered and any(kind not in offered for kind in whole.kinds):
            return Pin(whole.gaps, whole.roles)
        return whole

    def fits(self, new: Pin) -> bool:
        """Whether it would change no other pin."""
        old = self.pins.get(new.stretch)
        others = (pin for pin in self.pins.values() if pin is not old)
        is_finer = not old or (old.gaps in (new.gaps, new.stretch) and not old.roles)
        return is_finer and all(_beside(pin, new) == pin for pin in others)

    def holds(self, pin: Pin) -> bool:
        """Whether all that it says is pinned already."""
        own = self.pins.get(pin.stretch)
        return bool(own and own.says(pin))

    def with_edus(self, edus: tuple[Edu, ...], moved: Callable[[int], int], *made: int) -> "Draft":
        """`moved` gives each gap's new number, in the same order. A person `made` some EDUs."""

        def span(old: EduRange) -> EduRange:
            start = min(moved(old[0]), moved(old[1] + 1) - 1)
            return edus_in((start, moved(old[1] + 1)))

        def place(old: Stretch) -> Stretch:
            first, last = span(edus_in(old))
            return first, last + 1

        shifted = [(pin, _moved(pin, moved)) for pin in self.pins.values()]
        # Where two come to cover the same EDUs, the one that still has parts is the last.
        left = sorted(filter(None, (new for _, new in shifted)), key=lambda pin: len(pin.gaps))
        pins = {pin.stretch: pin for pin in left}
        lost = [
            (old.stretch, old)
            for old, new in shifted
            if not (new and pins[new.stretch].says(new))
            or ((new.relations, new.depth) != (old.relations, old.depth) and not lives_on(old, new))
        ]
        signals = {signal: moved_signal(signal, span) for signal in self.signals}
        ties = {
            signals[s]: tie.moved(span)
            if tie and moved(s.source[0]) < moved(s.source[1] + 1)
            else None
            for s, tie in self.ties.items()
            if s in signals
        }
        return replace(
            self,
            document=replace(self.document, edus=edus),
            pins=pins,
            signals=tuple(signals[signal] for signal in self.signals),
            edges=tuple(moved_edge(edge, span) for edge in self.edges),
            own_edus=frozenset((*made, *(span((edu, edu))[0] for edu in self.own_edus))),
            ties=ties,
            overruled=tuple((place(stretch), pin) for stretch, pin in (*self.overruled, *lost)),
        )


def lives_on(old: Pin, heir: Pin, *others: Pin) -> bool:
    """Whether its heir is decided as far as it was, and none of its relations is lost."""
    left = Counter(name for pin in (heir, *others) for name in pin.relations)
    # A list is one relation, however many items it has.
    needed = Counter(old.relations if "S" in old.roles else set(old.relations))
    return heir.depth >= old.depth and needed <= left


def _beside(old: Pin, new: Pin) -> Pin | None:
    """What remains of a pin when another is added."""
    (start, end), (old_start, old_end) = new.stretch, old.stretch
    if old_end <= start or end <= old_start:
        return old
    if old.stretch == new.stretch or cross(old.stretch, new.stretch):
        return None
    if start <= old_start and old_end <= end:
        return None if _gaps_within(new, old.stretch) else old
    if not (inside := _gaps_within(old, new.stretch)):
        return old
    if start not in old.gaps or end not in old.gaps:
        return Pin(old.stretch)
    # Some neighbouring parts become one, which has their nucleus if they have one.
    first = old.gaps.index(start)
    run = range(first, first + inside + 1)
    head = next((part for part in run if old.roles[part : part + 1] == "N"), first)
    kept = [part for part in range(len(old.parts)) if part == head or part not in run]
    return _labelled_as(old, (*old.gaps[: first + 1], *old.gaps[run.stop :]), kept)


def _gaps_within(pin: Pin, stretch: Stretch) -> int:
    return bisect_left(pin.gaps, stretch[1]) - bisect_right(pin.gaps, stretch[0])


def run_of(pin: Pin, stretch: Stretch) -> Pin:
    """Some of its parts as a node of their own, joined as they were."""
    run = range(pin.gaps.index(stretch[0]), pin.gaps.index(stretch[1]))
    return _labelled_as(pin, pin.gaps[run.start : run.stop + 1], list(run))


def _labelled_as(pin: Pin, gaps: tuple[int, ...], parts: list[int]) -> Pin:
    """Satellites that have lost their nucleus lose their labels."""
    roles = "".join(pin.roles[part : part + 1] for part in parts)
    relations = tuple(pin.relations[part] for part in parts) if pin.relations else ()
    is_whole = len(parts) > 1 and "N" in roles and ("S" in roles or SPAN not in relations)
    return Pin(gaps, roles, relations) if is_whole else Pin(gaps)


def _moved(pin: Pin, moved: Callable[[int], int]) -> Pin | None:
    gaps = list(map(moved, pin.gaps))
    if gaps[-1] - gaps[0] < 2:
        return None
    parts = [part for part, (start, end) in enumerate(pairwise(gaps)) if start < end]
    # A satellite that has taken in its nucleus is the nucleus.
    if "S" in pin.roles and (nucleus := pin.roles.index("N")) and nucleus not in parts:
        parts[nucleus - 1] = nucleus
    return _labelled_as(pin, tuple(dict.fromkeys(gaps)), parts)
