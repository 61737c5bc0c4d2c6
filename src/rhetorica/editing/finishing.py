"""A draft and its new tree become a document, with notices of what moved or gave way."""

from dataclasses import replace

from rhetorica.editing.draft import Draft
from rhetorica.editing.following import Places
from rhetorica.errors import listed, warn
from rhetorica.tree.document import Document, RelationType
from rhetorica.tree.node import SPAN, Node
from rhetorica.tree.pins import UNDECIDED, Pin, Stretch, edus_in, numbered

_UNLABELLED = {"span": "group", "parts": "division", "nuclearity": "attachment"}


def finished(document: Document, tree: Node, draft: Draft) -> Document:
    if draft.overruled:
        names = [_named(*lost) for lost in sorted(draft.overruled, key=lambda lost: lost[0])]
        warn(f"that overruled the pin{'s' * bool(names[1:])} on {listed(names, 'and')}.")
    if draft.widened:
        wider = (
            f"on {_named(p.stretch, p)} now covers {numbered(edus_in(s))}" for s, p in draft.widened
        )
        warn(f"the pin {'; that '.join(wider)}.")
    signals, edges = draft.signals, draft.edges
    if signals or edges:
        places = Places(tree, draft.pins)
        edges = places.edges(edges)
        signals = places.signals(document, signals, draft.ties, edges)
    return replace(
        document,
        tree=tree,
        signals=signals,
        secondary_edges=edges,
        relation_types=tuple(
            kind
            for kind in dict.fromkeys(document.relation_types)
            if kind.name not in (SPAN, UNDECIDED)
        ),
        decided=draft.decided(),
    )


def used_relations(draft: Draft) -> list[RelationType]:
    return list(dict.fromkeys(kind for pin in draft.pins.values() for kind in pin.kinds))


def _named(stretch: Stretch, pin: Pin) -> str:
    what = ", ".join(kind.name for kind in pin.kinds) or _UNLABELLED[pin.level]
    return f"{numbered(edus_in(stretch))} ({what})"
