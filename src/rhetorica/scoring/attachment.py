"""Unlabelled and labelled attachment of EDUs to their heads."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rhetorica.scoring.counts import Counts
from rhetorica.tree.dependencies import Arcs

Extent = tuple[int, int]


class Attachment(NamedTuple):
    dependent: Extent
    head: Extent | None
    relation: str | None


def attachments(arcs: Arcs, bounds: Sequence[int], label: Callable[[str], str]) -> list[Attachment]:
    return [
        Attachment(
            (bounds[edu], bounds[edu + 1]),
            None if arc.head is None else (bounds[arc.head], bounds[arc.head + 1]),
            arc.relation and label(arc.relation),
        )
        for edu, arc in enumerate(arcs)
    ]


def attachment_counts(
    gold: Sequence[Attachment], predicted: Sequence[Attachment], count_root: bool
) -> dict[str, Counts]:
    roots = ([a.dependent for a in side if a.head is None] for side in (gold, predicted))
    counted = [[a for a in side if count_root or a.head is not None] for side in (gold, predicted)]
    return {
        "uas": Counts.of(*([(a.dependent, a.head) for a in side] for side in counted)),
        "las": Counts.of(*counted),
        "central_unit": Counts.of(*roots),
    }
