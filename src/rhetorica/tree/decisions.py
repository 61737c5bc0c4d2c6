"""A person's decisions as sets, to tell whether one document has all that another's author made.

Places are counted in characters other than white space, which formats lay out in their own ways.
"""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from itertools import pairwise

from rhetorica.tree.document import Document
from rhetorica.tree.estimates import valid_estimate
from rhetorica.tree.layout import solid_gaps
from rhetorica.tree.pins import is_persons, persons_edus, pins_in
from rhetorica.tree.signals import is_predicted, wording


def decisions_in(document: Document) -> set[int]:
    """A hash for each thing that a person decided. It holds within one process."""
    document = _as_edited(document)
    text, gaps = text_key(document), solid_gaps(document)
    edus = ((gaps[index], gaps[index + 1]) for index in persons_edus(document))
    return {hash((text, each)) for each in (*edus, *_of_analysis(document, gaps))}


def decisions_kept_by(document: Document) -> set[int]:
    """A parser keeps the EDUs that it is given, so those count whoever seems to have cut them."""
    text, gaps = text_key(document), solid_gaps(document)
    return decisions_in(document) | {hash((text, edu)) for edu in pairwise(gaps)}


def has_persons_analysis(document: Document) -> bool:
    """Whether a person decided more of it than its EDUs."""
    document = _as_edited(document)
    return any(_of_analysis(document, solid_gaps(document)))


def text_key(document: Document) -> int:
    return hash("".join("".join(edu.text for edu in document.edus).split()))


def _as_edited(document: Document) -> Document:
    """A stored tree that is no longer the one that its model chose has been corrected by hand."""
    if document.decided is not None or not document._estimate or valid_estimate(document):
        return document
    nodes = document.tree.walk() if document.tree else ()
    return replace(document, decided={(n.first, n.last): "relation" for n in nodes if n.children})


def _of_analysis(document: Document, gaps: list[int]) -> Iterator[Hashable]:
    """A node gives one for each level, so that deciding more of it loses nothing."""
    for pin in pins_in(document).values():
        parts = tuple(gaps[gap] for gap in pin.gaps)
        yield "span", parts[0], parts[-1]
        yield from (
            (parts, level) for level in (bool(pin.parts), pin.roles, pin.relations) if level
        )
    if document.dependencies and is_persons(document):
        for edu, arc in enumerate(document.dependencies):
            if arc.head is not None:
                yield "arc", gaps[edu], gaps[arc.head], arc.relation, arc.multinuclear
    own = [signal for signal in document.signals if not is_predicted(signal)]
    for signal in own:
        words = "".join(wording(document, signal).split())
        yield "signal", gaps[signal.source[0]], signal.type, signal.subtype, words
    predicted = {(s.source, s.secondary_target) for s in document.signals}
    predicted -= {(s.source, s.secondary_target) for s in own}
    for edge in document.secondary_edges:
        if (edge.source, edge.target) not in predicted:
            ends = ((gaps[first], gaps[last + 1]) for first, last in (edge.source, edge.target))
            yield "edge", *ends, edge.relation
