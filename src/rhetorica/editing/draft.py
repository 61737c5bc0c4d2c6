"""A document between an edit and its new tree."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import pairwise

from rhetorica.errors import InputError
from rhetorica.tree.document import Document, Edu, Level, SecondaryEdge, Signal, to_be_redrawn
from rhetorica.tree.node import SPAN, EduRange
from rhetorica.tree.pins import Pin, Pinned, Stretch, cross, edus_in, pins_in


@dataclass(frozen=True)
class Draft:
    """`document` has no tree, and the signals and edges need not be on nodes of the next one.

    The pins never contradict each other. `overruled` counts those that had to give way.
    `own_edus` are the indexes of those that a person split or merged.
    """

    document: Document
    pins: Pinned
    signals: tuple[Signal, ...] = ()
    edges: tuple[SecondaryEdge, ...] = ()
    overruled: int = 0
    own_edus: frozenset[int] = frozenset()

    @classmethod
    def of(cls, document: Document) -> "Draft":
        bare = to_be_redrawn(document)
        own = frozenset(first for first, last in document.decided or () if first == last)
        return cls(bare, pins_in(document), document.signals, document.secondary_edges, 0, own)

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
        if new.stretch[1] - new.stretch[0] < 2:
            return self
        if not new.parts and new.stretch in self.pins:
            return self
        pins, overruled = {}, self.overruled
        for stretch, old in self.pins.items():
            kept = _beside(old, new)
            if kept:
                pins[stretch] = kept
            is_lost = bool(old.relations) and not (kept and kept.relations)
            overruled += is_lost and stretch != new.stretch
            if kept and kept.parts and kept != old and not new.parts:
                new = _run_of(old, new.stretch)
        return replace(self, pins=pins | {new.stretch: new}, overruled=overruled)

    def fits(self, new: Pin) -> bool:
        """Whether it would change no other pin."""
        old = self.pins.get(new.stretch)
        others = (pin for pin in self.pins.values() if pin is not old)
        is_finer = not old or (old.gaps in (new.gaps, new.stretch) and not old.roles)
        return is_finer and all(_beside(pin, new) == pin for pin in others)

    def holds(self, pin: Pin) -> bool:
        """Whether all that it says is pinned already."""
        own = self.pins.get(pin.stretch)
        if not own:
            return False
        said = (pin.parts, own.parts), (pin.roles, own.roles), (pin.relations, own.relations)
        return all(ours == theirs for theirs, ours in said if theirs)

    def with_edus(self, edus: tuple[Edu, ...], moved: Callable[[int], int], *made: int) -> "Draft":
        """`moved` gives each gap's new number, in the same order. A person `made` some EDUs."""

        def span(old: EduRange) -> EduRange:
            start = min(moved(old[0]), moved(old[1] + 1) - 1)
            return edus_in((start, moved(old[1] + 1)))

        pins: dict[Stretch, Pin] = {}
        # Where two come to cover the same EDUs, the one that still has parts is the last.
        shifted = filter(None, (_moved(pin, moved) for pin in self.pins.values()))
        for pin in sorted(shifted, key=lambda pin: len(pin.gaps)):
            pins[pin.stretch] = pin
        signals = (
            replace(s, source=span(s.source), secondary_target=target and span(target))
            for s, target in ((signal, signal.secondary_target) for signal in self.signals)
        )
        edges = (replace(e, source=span(e.source), target=span(e.target)) for e in self.edges)
        document = replace(self.document, edus=edus)
        own = frozenset((*made, *(span((edu, edu))[0] for edu in self.own_edus)))
        return Draft(document, pins, tuple(signals), tuple(edges), self.overruled, own)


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
    return _with_parts(old, (*old.gaps[: first + 1], *old.gaps[run.stop :]), run, head)


def _gaps_within(pin: Pin, stretch: Stretch) -> int:
    return bisect_left(pin.gaps, stretch[1]) - bisect_right(pin.gaps, stretch[0])


def _with_parts(pin: Pin, gaps: tuple[int, ...], run: range, head: int) -> Pin:
    kept = [part for part in range(len(pin.parts)) if part == head or part not in run]
    return _labelled_as(pin, gaps, kept)


def _run_of(pin: Pin, stretch: Stretch) -> Pin:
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
