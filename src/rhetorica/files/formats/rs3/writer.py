"""Writing rs3 and rs4 as RSTTool and rstWeb expect them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import count

from rhetorica.errors import warn
from rhetorica.files import stamp
from rhetorica.files.format import PARAGRAPHS
from rhetorica.files.formats.rs3.reader import PARAGRAPH_MARK
from rhetorica.files.lines import TokenNumbers, one_line
from rhetorica.files.xml import NOT_IN_XML, tag
from rhetorica.tree.document import Document, Markup, RelationType
from rhetorica.tree.layout import solid_gaps
from rhetorica.tree.node import SPAN, EduRange, Node
from rhetorica.tree.relations import relation_types_in
from rhetorica.tree.signals import SIGNAL_TYPES

# Without it, RSTTool reads the file in the system's own encoding.
_ENCODING = '<encoding name="utf-8" />'


@dataclass
class _Link:
    parent: int | None = None
    relation: str | None = None
    group_type: str | None = None


class _Ids:
    """Those of the file that the document came from, and new ones for what that did not have."""

    def __init__(self, document: Document, markup: Markup) -> None:
        self._gaps = solid_gaps(document)
        self._groups = defaultdict(list)
        for id, start, end in markup.groups:
            self._groups[start, end].append(id)
        taken = [id for id, *_ in (*markup.segments, *markup.groups)]
        self.unused = count(max(taken, default=0) + 1)
        known = {start: id for id, start in markup.segments}
        self.segments = [known.get(start) or next(self.unused) for start in self._gaps[:-1]]

    def of(self, node: Node) -> list[int]:
        """Its own, then those of any span groups that held nothing but it, from the inside."""
        groups = self._groups[self._gaps[node.first], self._gaps[node.last + 1]]
        if node.children:
            return groups or [next(self.unused)]
        return [self.segments[node.first], *groups]


def add_stamp(text: str, line: str) -> str:
    """As a processing instruction, since RSTTool takes a comment for a tag that is not closed."""
    return text.replace(_ENCODING, f"{_ENCODING}\n\t\t<?{stamp.NAME} {line}?>", 1)


def also_held(document: Document) -> tuple[str, ...]:
    return (PARAGRAPHS,) if document._markup and document._markup.marks_paragraphs else ()


def write_rs3(document: Document) -> str:
    return _write(document, extended=False)


def write_rs4(document: Document) -> str:
    return _write(document, extended=True)


def _write(document: Document, *, extended: bool) -> str:
    if NOT_IN_XML.search(document.text):
        warn(f"{document.id}: control characters were left out, since XML cannot hold them.")
    relation_types = _relation_types(document)
    markup = document._markup or Markup()
    given = _Ids(document, markup)
    links = {id: _Link() for id in given.segments}
    ids = _link_nodes(document.tree, given, links, relation_types) if document.tree else {}
    declarations = (
        tag("rel", name=kind.name, type="multinuc" if kind.multinuclear else "rst")
        for kind in relation_types
    )
    header = [_ENCODING, *_block("relations", declarations)]
    if extended:
        header += _block("sigtypes", _signal_types(document, markup))
    body = list(_units(_segment_texts(document, markup), given.segments, links))
    if extended and document.secondary_edges:
        body += _block("secedges", _secondary_edges(document, ids))
    if extended and document.signals:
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
    tree: Node, given: _Ids, links: dict[int, _Link], relation_types: list[RelationType]
) -> dict[EduRange, int]:
    """Add a group to `links` for each inner node, link all nodes, and return their ids."""
    multinuclear_names = {kind.name.lower() for kind in relation_types if kind.multinuclear}
    ids = {}
    nodes = [node for node in tree.walk() if not node.is_forest]
    own_ids = []

    def wrapped(id: int, wrapper: int) -> int:
        links[wrapper] = _Link(group_type=SPAN)
        links[id].parent, links[id].relation = wrapper, SPAN
        return wrapper

    for node in nodes:
        id, *wrappers = given.of(node)
        own_ids.append(id)
        if node.children:
            links[id] = _Link(group_type="multinuc" if node.is_multinuclear else SPAN)
        ids[node.first, node.last] = reduce(wrapped, wrappers, id)
    for node, parent in zip(nodes, own_ids, strict=True):
        satellites = [child for child in node.children if child.role == "satellite"]
        for nucleus in (child for child in node.children if child.role == "nucleus"):
            id = ids[nucleus.first, nucleus.last]
            could_pass_as_member = (
                str(s.relation).lower() in multinuclear_names for s in satellites
            )
            if links[id].group_type == "multinuc" and any(could_pass_as_member):
                id = wrapped(id, next(given.unused))
            links[id].parent, links[id].relation = parent, nucleus.relation
            for satellite in satellites:
                link = links[ids[satellite.first, satellite.last]]
                link.parent, link.relation = id, satellite.relation
    return ids


def _segment_texts(document: Document, markup: Markup) -> Iterator[str]:
    marked = set(document.paragraph_starts[1:] if markup.marks_paragraphs else ())
    for edu in document.edus:
        # Annotation tools refuse an empty segment.
        text = one_line(NOT_IN_XML.sub("", edu.text)) or "\ufffd"
        if text.startswith(PARAGRAPH_MARK) and text != PARAGRAPH_MARK and edu.start not in marked:
            warn(f"{document.id}: {PARAGRAPH_MARK} before an EDU will be read as a paragraph mark.")
        yield PARAGRAPH_MARK + text if edu.start in marked else text


def _units(texts: Iterable[str], segments: list[int], links: dict[int, _Link]) -> Iterator[str]:
    for id, text in zip(segments, texts, strict=True):
        yield tag("segment", text, id=id, parent=links[id].parent, relname=links[id].relation)
    for id, link in sorted(links.items()):
        if link.group_type:
            yield tag(
                "group", id=id, type=link.group_type, parent=link.parent, relname=link.relation
            )


def _secondary_edges(document: Document, ids: dict[EduRange, int]) -> Iterator[str]:
    for edge in document.secondary_edges:
        source, target = ids[edge.source], ids[edge.target]
        yield tag(
            "secedge", id=f"{source}-{target}", source=source, target=target, relname=edge.relation
        )


def _signal_types(document: Document, markup: Markup) -> Iterator[str]:
    """rstWeb offers an annotator only these, so a file with none of its own gets all of eRST's."""
    subtypes = defaultdict[str, dict[str, None]](dict)
    for name, declared in markup.signal_types or SIGNAL_TYPES.items():
        subtypes[name] |= dict.fromkeys(declared)
    for signal in document.signals:
        subtypes[signal.type][signal.subtype] = None
    for name, kinds in subtypes.items():
        yield tag("sig", type=name, subtypes=";".join(kinds))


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
