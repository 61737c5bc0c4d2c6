"""A document's sentences, each with how often the parser expects some relations there."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rhetorica.analysis.links import links_of
from rhetorica.tree.document import Document
from rhetorica.tree.estimates import chances_of, valid_estimate
from rhetorica.tree.sentences import sentence_firsts

# A text without stops would be one sentence, which nobody could count in.
_MOST_EDUS = 12


class Place(NamedTuple):
    """A relation is in the sentence at whose start, or inside which, its two parts meet.

    Only a forest `is_weighed`. A single tree says nothing of what it may have missed.
    """

    start: int
    end: int
    expected: float
    is_weighed: bool


class Pool(NamedTuple):
    """A group's sentences."""

    name: str
    edus: int
    places: Sequence[Place]


def places_in(document: Document, is_wanted: Callable[[str], bool]) -> Iterator[Place]:
    edus, estimate = document.edus, valid_estimate(document)
    counts = [0.0] * len(edus)
    if is_weighed := bool(estimate and estimate.places):
        assert estimate
        relations = list(filter(is_wanted, estimate.relations))
        chances = chances_of(estimate, relations)
        counts = [chances.get(edu, 0) for edu in range(len(edus))]
    else:
        for link in links_of(document):
            counts[link.boundary] += is_wanted(link.relation)
    if estimate and edus[1:]:
        counts = _adding_up(counts, sum(n for r, n in estimate.relations.items() if is_wanted(r)))
    for first, after in pairwise([*sentence_firsts(document), len(edus)]):
        parts = -((first - after) // _MOST_EDUS)
        for a, b in pairwise(first + (after - first) * n // parts for n in range(parts + 1)):
            yield Place(edus[a].start, edus[b - 1].end, sum(counts[a:b]), is_weighed)


def _adding_up(counts: list[float], total: float) -> list[float]:
    """To the count that `measure` gives. What was too unlikely to be stored lies anywhere."""
    if (found := sum(counts)) > total:
        return [count * max(total, 0) / found for count in counts]
    return [0, *(count + (total - found) / (len(counts) - 1) for count in counts[1:])]
