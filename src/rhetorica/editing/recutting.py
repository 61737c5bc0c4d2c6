"""Giving a text a segmenter's EDUs, wherever nothing of a person's work rests on the old ones."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from rhetorica.editing.draft import Draft
from rhetorica.tree.document import Edu
from rhetorica.tree.pins import Stretch, persons_edus

Start = tuple[int, float | None]
"""The offset at which an EDU starts, and a segmenter's confidence in that."""


def kept_edus(draft: Draft) -> set[int]:
    """Those that a person cut, or that are by themselves a pin's part or an edge's end."""
    alone = (start for start, end in _decided_stretches(draft) if end - start == 1)
    return {*persons_edus(draft.document), *draft.own_edus, *alone}


def recut(draft: Draft, starts: Iterable[Start]) -> Draft:
    """Every pin, signal and edge stays on the same words."""
    text, old, kept = draft.document.text, draft.document.edus, kept_edus(draft)
    old_starts = [edu.start for edu in old]
    token_starts = {start for start, _ in draft.document.tokens}

    def is_free(offset: int) -> bool:
        around = bisect_right(old_starts, offset) - 1
        is_in_an_edu = around >= 0 and offset < old[around].end and not text[offset].isspace()
        return is_in_an_edu and around not in kept and (offset in token_starts or not token_starts)

    stretches = (*_decided_stretches(draft), *((edu, edu + 1) for edu in kept))
    gaps = {0, *(gap for stretch in stretches for gap in stretch)} - {len(old)}
    confidences = {offset: confidence for offset, confidence in starts if is_free(offset)}
    confidences |= {old[gap].start: old[gap].confidence for gap in gaps}
    new_starts = sorted(confidences)
    edus = []
    for start, limit in zip(new_starts, [*new_starts[1:], len(text)], strict=True):
        last = old[bisect_left(old_starts, limit) - 1]
        words = text[start : min(limit, last.end)].rstrip()
        edus.append(Edu(start, start + len(words), words, confidences[start]))
    new_gaps = [*(bisect_left(new_starts, start) for start in old_starts), len(edus)]
    return draft.with_edus(tuple(edus), new_gaps.__getitem__)


def _decided_stretches(draft: Draft) -> list[Stretch]:
    pinned = (stretch for pin in draft.pins.values() for stretch in (pin.stretch, *pin.parts))
    ends = (end for edge in draft.edges for end in (edge.source, edge.target))
    spans = (*ends, *(signal.source for signal in draft.signals))
    return [*pinned, *((first, last + 1) for first, last in spans)]
