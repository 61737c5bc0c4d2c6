"""What a document's headings say of its tree: each heads the section below it."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from rhetorica.tree.binary import Label
from rhetorica.tree.constraints import Constraint, Pins
from rhetorica.tree.document import Document
from rhetorica.tree.node import EduRange

HEADING = "organization-heading"
_HEADING: Label = "SN", HEADING


def section_constraints(
    document: Document, labels: Sequence[Label], given: Pins
) -> list[Constraint]:
    """A node for each section, with its heading as the satellite. The user's `given` come first."""
    taken = [*given.spans, *given.helpers]
    found = []
    for first, middle, last in _sections(document):
        spans = (first, last), (first, middle), (middle + 1, last)
        if (first, last) in given.labels or any(
            span in given.helpers or _cross(span, other) for span in spans for other in taken
        ):
            continue
        # In another scheme, which relation a heading has is for the model to say.
        nuclearity, relation = _HEADING if _HEADING in labels else (None, None)
        found.append(
            Constraint(first, last, split_after=middle, nuclearity=nuclearity, relation=relation)
        )
    return found


def _sections(document: Document) -> Iterator[tuple[int, int, int]]:
    """The first and last EDU of each heading that has text below it, and the last of that text."""
    if not document.headings:
        return
    edu_at = {edu.start: index for index, edu in enumerate(document.edus)}
    starts, count = document.paragraph_starts, len(document.edus)
    later: list[tuple[int, int]] = []
    for start, level in reversed(document.headings):
        # A user's own EDUs may run across its edges.
        if (first := edu_at.get(start)) is None:
            continue
        while later and later[-1][0] > level:
            later.pop()
        end = later[-1][1] if later else count
        later.append((level, first))
        below = starts[bisect_right(starts, start) :][:1]
        if below and (body := edu_at.get(below[0], end)) < end:
            yield first, body - 1, end - 1


def _cross(one: EduRange, other: EduRange) -> bool:
    (first, last), (later_first, later_last) = sorted((one, other))
    return first < later_first <= last < later_last
