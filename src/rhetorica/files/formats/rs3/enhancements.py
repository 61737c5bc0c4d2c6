"""Reading what rs4 adds to a tree: secondary edges and signals."""

from collections.abc import Mapping

from rhetorica.files.lines import anchors_of, signal_tokens
from rhetorica.files.remarks import Remarks
from rhetorica.files.source import Source
from rhetorica.files.xml import Element, required
from rhetorica.tree.document import Offsets, SecondaryEdge, Signal
from rhetorica.tree.node import EduRange

_OF_NO_NODE = "a <{tag}> belongs to {id}, which does not exist, so it was left out"


def read_enhancements(
    source: Source,
    remarks: Remarks,
    elements: list[Element],
    nodes: Mapping[str, EduRange],
    text: str,
    spaced_edus: list[str],
) -> tuple[tuple[SecondaryEdge, ...], tuple[Signal, ...]]:
    """rstWeb keeps those of a node that was deleted. They are left out, with a warning."""
    edges = {}
    for element in (element for element in elements if element.tag == "secedge"):
        ends = [required(source, element, end) for end in ("source", "target")]
        if missing := [id for id in ends if id not in nodes]:
            remarks.add(element.line, _OF_NO_NODE, tag=element.tag, id=missing[0])
        else:
            relation = required(source, element, "relname")
            edge = SecondaryEdge(nodes[ends[0]], nodes[ends[1]], relation)
            edges[required(source, element, "id")] = edge
    signal_elements = [element for element in elements if element.tag == "signal"]
    tokens = signal_tokens(text, spaced_edus) if signal_elements else []
    signals = []
    for element in signal_elements:
        id, attributes = required(source, element, "source"), element.attributes
        if id not in edges and id not in nodes:
            remarks.add(element.line, _OF_NO_NODE, tag=element.tag, id=id)
            continue
        node, target = (edges[id].source, edges[id].target) if id in edges else (nodes[id], None)
        kind = attributes.get("type", ""), attributes.get("subtype", "")
        anchors = _anchors(source, element, tokens)
        signals.append(Signal(node, *kind, anchors, attributes.get("status"), target))
    return tuple(edges.values()), tuple(signals)


def _anchors(source: Source, element: Element, tokens: list[list[Offsets]]) -> tuple[Offsets, ...]:
    numbers = element.attributes.get("tokens", "").replace(",", " ").split()
    for number in numbers:
        if not (number.isdecimal() and len(number) < 10 and 1 <= int(number) <= len(tokens)):
            raise source.error(
                f"a signal names the token {number}, but the text has tokens 1 to {len(tokens)}. "
                "Correct or remove the signal.",
                element.line,
            )
    return anchors_of((tokens[int(number) - 1] for number in numbers), source.place(element.line))
