"""Reading rs3 and rs4. The extension does not tell them apart, so one reader takes both."""

import re
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple, NoReturn

from rhetorica.errors import FormatError, warn
from rhetorica.files import stamp
from rhetorica.files.formats.rs3.enhancements import read_enhancements
from rhetorica.files.formats.rs3.structure import TreeBuilder, Unit
from rhetorica.files.lines import one_line
from rhetorica.files.remarks import Remarks
from rhetorica.files.source import Source
from rhetorica.files.xml import Element, read_elements, required
from rhetorica.tree.document import Document, Markup, RelationType
from rhetorica.tree.layout import solid_gaps
from rhetorica.tree.node import EduRange

PARAGRAPH_MARK = "<P>"

_KNOWN_TAGS = {
    *("rst", "header", "encoding", "relations", "rel", "sigtypes", "sig"),
    *("body", "segment", "group", "secedges", "secedge", "signals", "signal"),
}
_UNQUOTED_ID = re.compile(rb"<segment id=\d", re.IGNORECASE)
_USABLE_ID = re.compile(r"[1-9][0-9]{0,8}")


def refuse_rs2(source: Source) -> NoReturn:
    raise source.error(
        "this is rs2, RSTTool's older format, which is not XML and is not read. "
        "Open it in RSTTool and save it as rs3.",
        kind=FormatError,
    )


class _Segment(NamedTuple):
    """Its text less any paragraph mark: on one line, and `spaced` as in the file."""

    text: str
    spaced: str
    is_marked: bool


def read_rs3(source: Source) -> Document:
    if _UNQUOTED_ID.search(source.content):
        refuse_rs2(source)
    instructions: dict[str, str] = {}
    elements = read_elements(source, instructions)
    if elements[0].tag != "rst":
        raise source.error(
            f"the root element is <{elements[0].tag}>, not <rst>, so this is not rs3.",
            kind=FormatError,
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

    with Remarks(source) as remarks:
        document = _read_document(source, remarks, elements)
    return stamp.with_stamp(document, instructions.get(stamp.NAME), source)


def _read_document(source: Source, remarks: Remarks, elements: list[Element]) -> Document:
    units, segments = _read_units(source, remarks, elements)
    relation_types = _read_relation_types(elements)
    builder = TreeBuilder(source, remarks, relation_types)
    tree = builder.build(units)
    document = _document_of(source, segments)
    spaced_edus = [segment.spaced for segment in segments]
    edges, signals = read_enhancements(
        source, remarks, elements, builder.ranges, document.text, spaced_edus
    )
    is_annotated = len(segments) == 1 or len(tree.children) < len(segments) or not tree.is_forest
    return replace(
        document,
        tree=tree if is_annotated or edges or signals else None,
        relation_types=relation_types,
        secondary_edges=edges,
        signals=signals,
        _markup=Markup(
            _read_signal_types(elements),
            *_ids(document, units, builder.groups),
            marks_paragraphs=any(segment.is_marked for segment in segments),
        ),
    )


def _ids(
    document: Document, units: dict[str, Unit], groups: dict[str, EduRange]
) -> tuple[tuple[tuple[int, int], ...], tuple[tuple[int, int, int], ...]]:
    """Those of the segments and of the groups, if they are numbers that every tool takes."""
    if not all(map(_USABLE_ID.fullmatch, units)):
        return (), ()
    gaps = solid_gaps(document)
    return (
        tuple((int(id), gaps[unit.edu]) for id, unit in units.items() if unit.edu is not None),
        tuple((int(id), gaps[first], gaps[last + 1]) for id, (first, last) in groups.items()),
    )


def _document_of(source: Source, segments: list[_Segment]) -> Document:
    edus = []
    for segment in segments:
        edus += ["", segment.text] if segment.is_marked else [segment.text]
    return Document.from_edus(edus, id=source.stem)


def _read_segment(source: Source, element: Element) -> _Segment:
    text = "".join(element.text_parts).strip()
    is_text = source.paragraphs == "none" or text == PARAGRAPH_MARK
    unmarked = text if is_text else text.removeprefix(PARAGRAPH_MARK)
    return _Segment(one_line(unmarked), unmarked, unmarked != text)


def _read_units(
    source: Source, remarks: Remarks, elements: list[Element]
) -> tuple[dict[str, Unit], list[_Segment]]:
    units: dict[str, Unit] = {}
    segments: list[_Segment] = []
    for element in elements:
        if element.tag not in ("segment", "group"):
            continue
        attributes = element.attributes
        unit = Unit(
            required(source, element, "id"),
            attributes.get("type", element.tag),
            attributes.get("parent", "").strip() or None,
            attributes.get("relname", "").strip() or None,
            element.line,
        )
        earlier = units.setdefault(unit.id, unit)
        if earlier is not unit and not (element.tag == "group" and _alike(earlier, unit)):
            raise source.error(
                f"the id {unit.id} is already used on line {units[unit.id].line} (a duplicate id). "
                "Give each node its own.",
                unit.line,
            )
        if earlier is not unit:
            remarks.add(unit.line, "group {id} is repeated, and was read once", id=unit.id)
        elif element.tag == "segment":
            unit.edu = len(segments)
            segments.append(_read_segment(source, element))
            if not segments[-1].text:
                raise source.error(f"segment {unit.id} has no text. Fill or remove it.", unit.line)
    if not segments:
        raise source.error("there is no <segment>, so the file has no text.")
    return units, segments


def _alike(first: Unit, second: Unit) -> bool:
    described = attrgetter("edu", "kind", "parent", "relation")
    return bool(described(first) == described(second))


def _read_relation_types(elements: list[Element]) -> tuple[RelationType, ...]:
    declared = (
        RelationType(element.attributes["name"], element.attributes.get("type") == "multinuc")
        for element in elements
        if element.tag == "rel" and element.attributes.get("name")
    )
    return tuple(dict.fromkeys(declared))


def _read_signal_types(elements: list[Element]) -> tuple[tuple[str, tuple[str, ...]], ...]:
    declared = (element.attributes for element in elements if element.tag == "sig")
    return tuple(
        (sig["type"], tuple(filter(None, sig.get("subtypes", "").split(";"))))
        for sig in declared
        if sig.get("type")
    )
