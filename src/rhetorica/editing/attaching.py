"""Giving a nucleus one more satellite, at the cost of as few pins as can be."""

from dataclasses import replace

from rhetorica.editing.draft import Draft
from rhetorica.errors import InputError
from rhetorica.tree.pins import Pin, Stretch, cross


def with_satellite(draft: Draft, satellite: Stretch, nucleus: Stretch) -> Draft:
    nucleus = _with_its_satellites(draft, nucleus, satellite)
    (start, end), (nucleus_start, nucleus_end) = satellite, nucleus
    if nucleus_start < start and nucleus_end <= end:
        new = Pin((nucleus_start, start, end), "NS")
    elif start <= nucleus_start and end < nucleus_end:
        new = Pin((start, end, nucleus_end), "SN")
    else:
        raise InputError("a satellite stands before or after its nucleus. Choose one beside it.")
    if any(satellite in p.parts and _nucleus(p) == nucleus for p in draft.pins.values()):
        return draft
    return _widened(draft, new, satellite)


def _nucleus(pin: Pin) -> Stretch | None:
    return pin.parts[pin.roles.index("N")] if "S" in pin.roles else None


def _overlap(one: Stretch, other: Stretch) -> bool:
    return one[0] < other[1] and other[0] < one[1]


def _with_its_satellites(draft: Draft, nucleus: Stretch, newcomer: Stretch) -> Stretch:
    """The largest pinned node that this is the nucleus of, and that leaves the newcomer out."""
    around = {_nucleus(pin): stretch for stretch, pin in draft.pins.items()}
    while (larger := around.get(nucleus)) and not _overlap(larger, newcomer):
        nucleus = larger
    return nucleus


def _widened(draft: Draft, new: Pin, satellite: Stretch) -> Draft:
    """With the new pin. A pinned part that ends with its nucleus takes in the satellite too."""
    start, end = new.stretch
    wider = {
        stretch: replace(pin, gaps=(min(start, stretch[0]), *pin.gaps[1:-1], max(end, stretch[1])))
        for stretch, pin in draft.pins.items()
        if pin.roles
        and cross(stretch, new.stretch)
        and not _overlap(stretch, satellite)
        and not any(start < gap < end for gap in pin.gaps[1:-1])
    }
    told = tuple((pin.stretch, draft.pins[stretch]) for stretch, pin in wider.items())
    draft = draft.without(wider).pinned(new)
    pins = {**draft.pins, **{pin.stretch: pin for pin in wider.values()}}
    return replace(draft, pins=pins, widened=told)
