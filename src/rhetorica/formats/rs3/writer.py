"""Writing rs3 and rs4 as RSTTool and rstWeb expect them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

from rhetorica.errors import warn
from rhetorica.formats.lines import TokenNumbers, one_line
from rhetorica.formats.xml import NOT_IN_XML, tag
from rhetorica.tree.document import Document, RelationType
from rhetorica.tree.node import SPAN, EduRange, Node
from rhetorica.tree.relations import relation_types_in


@dataclass
class _Link:
    parent: int | None = None
    relation: str | None = None
    group_type: str | None = None


def write_rs3(document: Document) -> str:
    return _write(document, extended=False)


def write_rs4(document: Document) -> str:
    return _write(document, extended=True)


def _write(document: Document, *, extended: bool) -> str:
    if NOT_IN_XML.search(document.text):
        warn(f"{document.id}: control characters were left out, since XML cannot hold them.")
    relation_types = _relation_types(document)
    links = {number: _Link() for number in range(1, len(document.edus) + 1)}
    ids = _link_nodes(document.tree, links, relation_types) if document.tree else {}
    declarations = (
        tag("rel", name=kind.name, type="multinuc" if kind.multinuclear else "rst")
        for kind in relation_types
    )
    header = _block("relations", declarations)
    body = list(_units(document, links))
    if extended and document.secondary_edges:
        body += _block("secedges", _secondary_edges(document, ids))
    if extended and document.signals:
        header += _block("sigtypes", _signal_types(document))
        body += _block("signals", _signals(document, ids))
    return "\n".join(_block("rst", _block("header", header) + _block("body", body))) + "\n"


def _block(name: str, lines: Iterable[str]) -> list[str]:
    return [f"<{name}>", *(f"\t{line}" for line in lines), f"</{name}>"]


def _relation_types(document: Document) -> list[RelationType]:
    used = {
        RelationType(node.relation, node.role == "nucleus")
        for node in (document.tree.walk() if document.tree else ())
        if node.relation and node.relation != SPAN
    }
    # An annotation tool offers only the relations that a file declares.
    kinds = used.union(document.relation_types) or set(relation_types_in("gum"))
    names = {kind.name for kind in kinds}
    kinds |= {
        RelationType(edge.relation, False)
        for edge in document.secondary_edges
        if edge.relation not in names
    }
    return sorted(kinds, key=lambda kind: (kind.name, kind.multinuclear))


def _link_nodes(
    tree: Node, links: dict[int, _Link], relation_types: list[RelationType]
) -> dict[EduRange, int]:
    """Add a group to `links` for each inner node, link all nodes, and return their ids."""
    multinuclear_names = {kind.name.lower() for kind in relation_types if kind.multinuclear}
    group_ids = count(len(links) + 1)
    ids = {}
    nodes = [node for node in tree.walk() if not node.is_forest]
    for node in nodes:
        id = ids[node.first, node.last] = next(group_ids) if node.children else node.first + 1
        if node.children:
            links[id] = _Link(group_type="multinuc" if node.is_multinuclear else SPAN)
    for node in nodes:
        parent = ids[node.first, node.last]
        satellites = [child for child in node.children if child.role == "satellite"]
        for nucleus in (child for child in node.children if child.role == "nucleus"):
            id = ids[nucleus.first, nucleus.last]
            could_pass_as_member = (
                str(s.relation).lower() in multinuclear_names for s in satellites
            )
            if nucleus.is_multinuclear and any(could_pass_as_member):
                wrapper = next(group_ids)
                links[wrapper] = _Link(group_type=SPAN)
                links[id].parent, links[id].relation = wrapper, SPAN
                id = wrapper
            links[id].parent, links[id].relation = parent, nucleus.relation
            for satellite in satellites:
                link = links[ids[satellite.first, satellite.last]]
                link.parent, link.relation = id, satellite.relation
    return ids


def _units(document: Document, links: dict[int, _Link]) -> Iterator[str]:
    for id, link in links.items():
        if link.group_type:
            yield tag(
                "group", id=id, type=link.group_type, parent=link.parent, relname=link.relation
            )
        else:
            # Annotation tools refuse an empty segment.
            text = one_line(NOT_IN_XML.sub("", document.edus[id - 1].text)) or "\ufffd"
            yield tag("segment", text, id=id, parent=link.parent, relname=link.relation)


def _secondary_edges(document: Document, ids: dict[EduRange, int]) -> Iterator[str]:
    for edge in document.secondary_edges:
        source, target = ids[edge.source], ids[edge.target]
        yield tag(
            "secedge", id=f"{source}-{target}", source=source, target=target, relname=edge.relation
        )


def _signal_types(document: Document) -> Iterator[str]:
    subtypes = defaultdict(set)
    for signal in document.signals:
        subtypes[signal.type].add(signal.subtype)
    for name in sorted(subtypes):
        yield tag("sig", type=name, subtypes=";".join(sorted(subtypes[name])))


def _signals(document: Document, ids: dict[EduRange, int]) -> Iterator[str]:
    numbers = TokenNumbers(document, NOT_IN_XML)
    for signal in document.signals:
        target = f"-{ids[signal.secondary_target]}" if signal.secondary_target else ""
        yield tag(
            "signal",
            source=f"{ids[signal.source]}{target}",
            type=signal.type,
            subtype=signal.subtype,
            tokens=",".join(map(str, numbers.covering(signal.anchors))),
            status=signal.status,
        )
