"""What eRST's signals are called, and how predicted ones join those that a document has."""

from collections import defaultdict
from dataclasses import replace

from rhetorica.tree.document import Document, Signal
from rhetorica.tree.node import EduRange

MARKER, ORPHAN = "dm/dm", "orphan/orphan"
PREDICTED = "auto"
"""The status of a signal that no person has checked, as in GUM."""
SIGNAL_TYPES = {
    "dm": ("dm",),
    "graphical": (
        *("colon", "dash", "items_in_sequence", "layout", "parentheses", "question_mark"),
        *("quotation_marks", "semicolon"),
    ),
    "lexical": ("alternate_expression", "indicative_phrase", "indicative_word"),
    "morphological": ("mood", "tense"),
    "numerical": ("same_count",),
    "orphan": ("orphan",),
    "reference": (
        *("comparative_reference", "demonstrative_reference", "personal_reference"),
        "propositional_reference",
    ),
    "semantic": (
        *("antonymy", "attribution_source", "lexical_chain", "meronymy", "negation"),
        *("repetition", "synonymy"),
    ),
    "syntactic": (
        *("infinitival_clause", "interrupted_matrix_clause", "modified_head", "nominal_modifier"),
        *("parallel_syntactic_construction", "past_participial_clause"),
        *("present_participial_clause", "relative_clause", "reported_speech"),
        "subject_auxiliary_inversion",
    ),
    "unsure": ("unsure",),
}
"""The subtypes of each type, as GUM's files declare them."""


def is_marker(signal: Signal) -> bool:
    """An orphan is a discourse marker too: one that no relation of the tree accounts for."""
    return signal.type.lower() in ("dm", "orphan")


def is_predicted(signal: Signal) -> bool:
    return signal.status == PREDICTED or signal.confidence is not None


def is_loose(signal: Signal) -> bool:
    """An orphan with no secondary edge is kept on its EDU, though it signals no relation there."""
    return signal.type.lower() == "orphan" and not signal.secondary_target


def signals_by_relation(
    document: Document,
) -> defaultdict[tuple[EduRange, EduRange | None], tuple[Signal, ...]]:
    """By the node that carries the relation, and its target if that is a secondary edge."""
    found = defaultdict[tuple[EduRange, EduRange | None], tuple[Signal, ...]](tuple)
    for signal in document.signals:
        if not is_loose(signal):
            found[signal.source, signal.secondary_target] += (signal,)
    return found


def kind_of(signal: Signal) -> str:
    return MARKER if is_marker(signal) else f"{signal.type}/{signal.subtype}".lower()


def wording(document: Document, signal: Signal) -> str:
    """Its words, with an ellipsis where others come between them."""
    text, parts, previous = document.text, [], None
    for start, end in sorted(signal.anchors):
        between = "" if previous is None else text[previous:start]
        parts += [" … " if between.strip() else " " * bool(between), text[start:end]]
        previous = end
    return "".join(parts)


def without_signals(document: Document) -> Document:
    return replace(document, signals=(), secondary_edges=())


def with_predicted(document: Document, predicted: Document) -> Document:
    """The document keeps its own, and gains no signal on a word that has one of that type."""
    taken = {place for signal in document.signals for place in _places(signal)}
    edges = {(edge.source, edge.target) for edge in document.secondary_edges}
    new = [
        signal
        for signal in predicted.signals
        if taken.isdisjoint(_places(signal))
        and (signal.source, signal.secondary_target) not in edges
    ]
    signalled = {(signal.source, signal.secondary_target) for signal in new}
    added = (edge for edge in predicted.secondary_edges if (edge.source, edge.target) in signalled)
    return replace(
        document,
        signals=(*document.signals, *new),
        secondary_edges=(*document.secondary_edges, *added),
    )


def _places(signal: Signal) -> list[tuple[str, int]]:
    type = kind_of(signal).partition("/")[0]
    return [(type, at) for start, end in signal.anchors for at in range(start, end)]
