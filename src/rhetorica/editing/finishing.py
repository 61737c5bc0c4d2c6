"""A draft and its new tree become a document, with notices of what moved or gave way."""

from dataclasses import replace
from functools import cache

from rhetorica.editing.draft import Draft
from rhetorica.errors import counted, warn
from rhetorica.tree.document import Document, RelationType, SecondaryEdge, Signal
from rhetorica.tree.node import SPAN, EduRange, Node
from rhetorica.tree.pins import UNDECIDED


def finished(document: Document, tree: Node, draft: Draft) -> Document:
    if draft.overruled:
        warn(f"that overruled {counted(draft.overruled, 'pinned node')}, now open again.")
    kinds = dict.fromkeys((*document.relation_types, *used_relations(draft)))
    signals, edges = _on_nodes(draft, tree)
    return replace(
        document,
        tree=tree,
        signals=signals,
        secondary_edges=edges,
        relation_types=tuple(kind for kind in kinds if kind.name not in (SPAN, UNDECIDED)),
        decided=draft.decided(),
    )


def used_relations(draft: Draft) -> list[RelationType]:
    pairs = ((name, "S" not in pin.roles) for pin in draft.pins.values() for name in pin.relations)
    return [RelationType(*pair) for pair in dict.fromkeys(pairs) if pair[0] != SPAN]


def _on_nodes(draft: Draft, tree: Node) -> tuple[tuple[Signal, ...], tuple[SecondaryEdge, ...]]:
    """Those whose node is gone move to the one that is most like it."""
    if not (draft.signals or draft.edges):
        return (), ()
    nodes = {(n.first, n.last): n for n in tree.walk() if not n.is_forest}

    @cache
    def home(span: EduRange) -> EduRange:
        def likeness(other: EduRange) -> tuple[float, bool]:
            shared = min(span[1], other[1]) - max(span[0], other[0]) + 1
            either = max(span[1], other[1]) - min(span[0], other[0]) + 1
            return shared / either, nodes[other].relation not in (None, SPAN)

        return span if span in nodes else max(nodes, key=likeness)

    edges = {
        ends: replace(edge, source=ends[0], target=ends[1])
        for edge in reversed(draft.edges)
        if len({*(ends := (home(edge.source), home(edge.target)))}) > 1
    }
    signals = []
    for signal in draft.signals:
        source, target = (
            home(signal.source),
            signal.secondary_target and home(signal.secondary_target),
        )
        target = target if target and (source, target) in edges else None
        signals.append(replace(signal, source=source, secondary_target=target))
    spans = [s.source for s in draft.signals] + [
        s for e in draft.edges for s in (e.source, e.target)
    ]
    if moved := sum(span not in nodes for span in spans):
        warn(f"signals or edges moved to the nearest node, {moved:,} in all. Check where they are.")
    if lost := len(draft.edges) - len(edges):
        warn(
            f"{counted(lost, 'secondary edge')} went, since its ends are now one node or another's."
        )
    return tuple(signals), tuple(reversed(edges.values()))
