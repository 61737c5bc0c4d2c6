"""A document as JSON, which holds all of it. See docs/reference/formats.md."""

from typing import Annotated, Any

import msgspec

from rhetorica.errors import FormatError, InputError
from rhetorica.migrations import DOCUMENT_FORMAT
from rhetorica.migrations.documents import unstated_model
from rhetorica.tree.dependencies import Arc
from rhetorica.tree.document import (
    Document,
    Edu,
    Estimate,
    FoundStarts,
    Heading,
    Leaves,
    Level,
    Markup,
    Offsets,
    Page,
    RelationType,
    SecondaryEdge,
    Settings,
    Signal,
    Turn,
    stated_leaves,
)
from rhetorica.tree.node import EduRange, Node, Role


class _Edu(msgspec.Struct, omit_defaults=True):
    start: int
    end: int
    text: str | None = None
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None


class _Node(msgspec.Struct, omit_defaults=True):
    """`parent` is a position in the list, where parents come before their children."""

    first: int
    last: int
    parent: int | None
    role: Role
    relation: str | None
    confidence: float | None = None


class _Signal(msgspec.Struct):
    source: EduRange
    type: str
    subtype: str
    anchors: tuple[Offsets, ...] = ()
    status: str | None = None
    secondary_target: EduRange | None = None
    confidence: Annotated[float, msgspec.Meta(ge=0, le=1)] | msgspec.UnsetType | None = (
        msgspec.UNSET
    )


class _Estimate(msgspec.Struct, omit_defaults=True):
    model: str
    tree: int
    relations: dict[str, float]
    places: dict[str, str] = {}


class _Document(msgspec.Struct, omit_defaults=True):
    format_version: int
    id: str
    text: str
    edus: list[_Edu]
    nodes: list[_Node]
    genre: str | None = None
    paragraph_starts: tuple[int, ...] = ()
    sentence_starts: tuple[int, ...] = ()
    tokens: tuple[Offsets, ...] = ()
    secondary_edges: tuple[SecondaryEdge, ...] = ()
    signals: tuple[_Signal, ...] = ()
    dependencies: tuple[Arc, ...] = ()
    relation_types: dict[str, list[str]] = {}
    metadata: dict[str, Any] = {}
    expected_full: float | None = None
    caution: str | None = None
    headings: tuple[Heading, ...] = ()
    turns: tuple[Turn, ...] = ()
    pages: tuple[Page, ...] = ()
    folder: str | None = None
    estimate: _Estimate | None = None
    decided: list[tuple[int, int, Level]] | None = None
    language: str | None = None
    model: str | None = None
    model_version: str | None = None
    leaves: Leaves | None = None
    sentences_are_found: bool = False
    markup: Markup | None = None
    settings: Settings | None = None


_COPIED_FIELDS = (
    *("genre", "paragraph_starts", "tokens"),
    *("secondary_edges", "dependencies", "metadata", "expected_full", "caution"),
    *("headings", "turns", "pages", "folder", "language", "model", "model_version"),
)


def from_json(text: str | bytes) -> Document:
    if not isinstance(text, str | bytes):
        raise TypeError(
            f"from_json takes JSON text, not {type(text).__name__}. For a file, use rhetorica.read."
        )
    try:
        json = text if isinstance(text, str) else text.decode()
        return from_fields(msgspec.json.decode(json.removeprefix("\ufeff"), type=dict[str, object]))
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise FormatError(
            f"this is not a JSON document: {error}. For a file, use rhetorica.read."
        ) from None


def from_fields(fields: dict[str, object]) -> Document:
    version = fields.get("format_version")
    if not isinstance(version, int) or version < 1:
        raise FormatError(
            "there is no format_version, as a whole number, so this is not a Rhetorica document. "
            "Give raw text as txt or, with an object on each line, as jsonl."
        )
    DOCUMENT_FORMAT.refuse_later(version, "this document")
    try:
        stored = msgspec.convert(fields, _Document)
        text = stored.text
        stored.model = stored.model or unstated_model(stored.estimate)
        return Document(
            stored.id,
            text,
            tuple(
                Edu(e.start, e.end, e.text or text[e.start : e.end], e.confidence)
                for e in stored.edus
            ),
            _tree(stored.nodes),
            relation_types=tuple(
                RelationType(name, kind == "multinuc")
                for kind, names in stored.relation_types.items()
                for name in names
            ),
            unread=tuple(
                f"the field {k!r}" for k in fields if k not in _Document.__struct_fields__
            ),
            signals=tuple(map(_read_signal, stored.signals)),
            _estimate=msgspec.convert(stored.estimate, Estimate | None, from_attributes=True),
            sentence_starts=(FoundStarts if stored.sentences_are_found else tuple)(
                stored.sentence_starts
            ),
            leaves=stored.leaves or "edus",
            _markup=stored.markup,
            _settings=stored.settings,
            decided=None if stored.decided is None else {d[:2]: d[2] for d in stored.decided},
            **{name: getattr(stored, name) for name in _COPIED_FIELDS},
        )
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"the document is damaged: {error}.") from None


def _read_signal(stored: _Signal) -> Signal:
    own = stored.source, stored.type, stored.subtype, stored.anchors, stored.status
    confidence = None if stored.confidence is msgspec.UNSET else stored.confidence
    return Signal(*own, stored.secondary_target, confidence)


def _stored_signal(signal: Signal) -> _Signal:
    own = signal.source, signal.type, signal.subtype, signal.anchors, signal.status
    confidence = msgspec.UNSET if signal.confidence is None else signal.confidence
    return _Signal(*own, signal.secondary_target, confidence)


def _tree(nodes: list[_Node]) -> Node | None:
    children: list[list[Node]] = [[] for _ in nodes]
    node = None
    for index, stored in reversed(list(enumerate(nodes))):
        below = tuple(sorted(children[index], key=lambda child: child.first))
        node = Node(
            stored.first, stored.last, stored.role, stored.relation, below, stored.confidence
        )
        if stored.parent is not None and 0 <= stored.parent < index:
            children[stored.parent].append(node)
        elif index or stored.parent is not None:
            raise InputError(f"node {index} needs an earlier node as its parent; node 0 has none")
    return node


def to_json(document: Document) -> str:
    return msgspec.json.format(encode(document), indent=1).decode() + "\n"


def encode(document: Document) -> bytes:
    """On one line."""
    nodes: list[_Node] = []
    pending: list[tuple[Node, int | None]] = [(document.tree, None)] if document.tree else []
    while pending:
        node, parent = pending.pop()
        pending += [(child, len(nodes)) for child in reversed(node.children)]
        nodes.append(
            _Node(node.first, node.last, parent, node.role, node.relation, node.confidence)
        )
    relation_types: dict[str, list[str]] = {}
    for kind in document.relation_types:
        relation_types.setdefault("multinuc" if kind.multinuclear else "rst", []).append(kind.name)
    decided = document.decided
    stored = _Document(
        DOCUMENT_FORMAT.version,
        document.id,
        document.text,
        [_Edu(edu.start, edu.end, edu.text, edu.confidence) for edu in document.edus],
        nodes,
        relation_types=relation_types,
        signals=tuple(map(_stored_signal, document.signals)),
        estimate=msgspec.convert(document._estimate, _Estimate | None, from_attributes=True),
        sentence_starts=tuple(document.sentence_starts),
        sentences_are_found=isinstance(document.sentence_starts, FoundStarts),
        leaves=stated_leaves(document),
        markup=document._markup,
        settings=document._settings,
        decided=None if decided is None else [(*span, level) for span, level in decided.items()],
        **{name: getattr(document, name) for name in _COPIED_FIELDS},
    )
    try:
        return msgspec.json.encode(stored)
    except TypeError as error:
        raise InputError(
            f"{document.id} has metadata that JSON cannot hold ({error}). Use texts and numbers."
        ) from None


def json_schemas(reference: str) -> dict[str, Any]:
    """The JSON Schema of "Document" and of each of its parts. `reference` has {name} in it."""
    _, schemas = msgspec.json.schema_components([_Document], ref_template=reference)
    # The names of this module's classes are private, and the schemas' are not.
    text = msgspec.json.encode(schemas).decode()
    for kind in _Document, _Node, _Edu, _Signal, _Estimate:
        text = text.replace(kind.__name__, kind.__name__[1:])
    return msgspec.json.decode(text, type=dict[str, Any])
