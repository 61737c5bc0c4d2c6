"""Reading rs3 and rs4. The extension does not tell them apart, so one reader takes both."""

import re
from dataclasses import replace
from typing import NoReturn

from rhetorica.errors import warn
from rhetorica.formats.lines import one_line, spaced_tokens
from rhetorica.formats.rs3.structure import TreeBuilder, Unit
from rhetorica.formats.source import Source
from rhetorica.formats.xml import Element, read_elements
from rhetorica.tree.document import Document, Offsets, RelationType, SecondaryEdge, Signal
from rhetorica.tree.node import EduRange

_KNOWN_TAGS = {
    *("rst", "header", "encoding", "relations", "rel", "sigtypes", "sig"),
    *("body", "segment", "group", "secedges", "secedge", "signals", "signal"),
}
_UNQUOTED_ID = re.compile(rb"<segment id=\d", re.IGNORECASE)


def refuse_rs2(source: Source) -> NoReturn:
    raise source.error(
        "this is rs2, RSTTool's older format, which is not XML and is not read. "
        "Open it in RSTTool and save it as rs3."
    )


def read_rs3(source: Source) -> Document:
    if _UNQUOTED_ID.search(source.content):
        refuse_rs2(source)
    elements = read_elements(source)
    if elements[0].tag != "rst":
        raise source.error(
            f"the root element is <{elements[0].tag}>, not <rst>, so this is not rs3."
        )
    for element in elements:
        if element.parent_tag == "segment":
            raise source.error(
                f"a segment holds the element <{element.tag}>. In text, write '<' as &lt;.",
                element.line,
            )
        if (
            element.text_parts
            and element.tag != "segment"
            and (stray := one_line("".join(element.text_parts)))
        ):
            warn(f"{source.name}: text outside any segment was left out: {stray[:60]!r}.")
    if unknown := [element for element in elements if element.tag not in _KNOWN_TAGS]:
        names = ", ".join(sorted({f"<{element.tag}>" for element in unknown}))
        warn(f"{source.place(unknown[0].line)}: unknown elements were left out: {names}.")

    units, texts = _read_units(source, elements)
    relation_types = _read_relation_types(elements)
    builder = TreeBuilder(source, relation_types)
    tree = builder.build(units)
    document = Document.from_edus(texts, id=source.stem)
    edges = {
        _required(source, element, "id"): _read_edge(source, element, builder.ranges)
        for element in elements
        if element.tag == "secedge"
    }
    signal_elements = [element for element in elements if element.tag == "signal"]
    tokens = spaced_tokens(document.text) if signal_elements else []
    is_annotated = len(texts) == 1 or len(tree.children) < len(texts) or not tree.is_forest
    return replace(
        document,
        tree=tree if is_annotated or edges or signal_elements else None,
        relation_types=relation_types,
        secondary_edges=tuple(edges.values()),
        signals=tuple(
            _read_signal(source, element, builder.ranges, edges, tokens)
            for element in signal_elements
        ),
    )


def _required(source: Source, element: Element, attribute: str) -> str:
    if value := element.attributes.get(attribute, "").strip():
        return value
    raise source.error(f"<{element.tag}> has no {attribute}. Give it one.", element.line)


def _read_units(source: Source, elements: list[Element]) -> tuple[dict[str, Unit], list[str]]:
    units: dict[str, Unit] = {}
    texts: list[str] = []
    for element in elements:
        if element.tag not in ("segment", "group"):
            continue
        attributes = element.attributes
        unit = Unit(
            _required(source, element, "id"),
            attributes.get("type", element.tag),
            attributes.get("parent", "").strip() or None,
            attributes.get("relname", "").strip() or None,
            element.line,
        )
        if unit.id in units:
            raise source.error(
                f"the id {unit.id} is already used on line {units[unit.id].line} (a duplicate id). "
                "Give each node its own.",
                unit.line,
            )
        units[unit.id] = unit
        if element.tag == "segment":
            unit.edu = len(texts)
            texts.append(one_line("".join(element.text_parts)))
            if not texts[-1]:
                raise source.error(f"segment {unit.id} has no text. Fill or remove it.", unit.line)
    if not texts:
        raise source.error("there is no <segment>, so the file has no text.")
    return units, texts


def _read_relation_types(elements: list[Element]) -> tuple[RelationType, ...]:
    declared = (
        RelationType(element.attributes["name"], element.attributes.get("type") == "multinuc")
        for element in elements
        if element.tag == "rel" and element.attributes.get("name")
    )
    return tuple(dict.fromkeys(declared))


def _node(
    source: Source, element: Element, attribute: str, ranges: dict[str, EduRange]
) -> EduRange:
    id = _required(source, element, attribute)
    if id not in ranges:
        raise source.error(
            f"<{element.tag}> has the {attribute} {id}, which does not exist. Correct it.",
            element.line,
        )
    return ranges[id]


def _read_edge(source: Source, element: Element, ranges: dict[str, EduRange]) -> SecondaryEdge:
    return SecondaryEdge(
        _node(source, element, "source", ranges),
        _node(source, element, "target", ranges),
        _required(source, element, "relname"),
    )


def _read_signal(
    source: Source,
    element: Element,
    ranges: dict[str, EduRange],
    edges: dict[str, SecondaryEdge],
    tokens: list[Offsets],
) -> Signal:
    attributes = element.attributes
    anchors = []
    for number in attributes.get("tokens", "").replace(",", " ").split():
        if not (number.isdecimal() and len(number) < 10 and 1 <= int(number) <= len(tokens)):
            raise source.error(
                f"a signal names the token {number}, but the text has tokens 1 to {len(tokens)}. "
                "Correct or remove the signal.",
                element.line,
            )
        anchors.append(tokens[int(number) - 1])
    edge = edges.get(attributes.get("source", ""))
    return Signal(
        edge.source if edge else _node(source, element, "source", ranges),
        attributes.get("type", ""),
        attributes.get("subtype", ""),
        tuple(anchors),
        attributes.get("status"),
        edge.target if edge else None,
    )
