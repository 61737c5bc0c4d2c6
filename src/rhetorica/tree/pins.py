"""What a person has decided of a tree, node by node.

Here a stretch of EDUs is a `Stretch` of two gaps: the index of its first EDU, and of the one after
its last. Neighbours then share a number, which keeps the arithmetic of editing simple.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from rhetorica.tree.dependencies import Arc
from rhetorica.tree.document import Document, Level, RelationType
from rhetorica.tree.node import SPAN, EduRange, Node, Role, attached, branch, fold, with_children

UNDECIDED = "undecided"
"""The relation between parts that nobody has joined yet, which keeps an unfinished tree valid."""

Stretch = tuple[int, int]
ROLES: Mapping[str, Role] = {"N": "nucleus", "S": "satellite"}


@dataclass(frozen=True)
class Pin:
    """A node, as far as it is decided: the `gaps` at its ends and any between its parts.

    It may also have each part's role, as in "NS", and then each one's relation, as a `Node` has it.
    """

    gaps: tuple[int, ...]
    roles: str = ""
    relations: tuple[str, ...] = ()

    @classmethod
    def of(cls, node: Node, level: Level = "relation") -> "Pin":
        """An undecided relation stays so. Its parts are nuclei by default, which is no decision."""
        if level == "span":
            return cls((node.first, node.last + 1))
        gaps = (*(child.first for child in node.children), node.last + 1)
        relations = tuple(child.relation or UNDECIDED for child in node.children)
        is_open = UNDECIDED in relations
        if level == "parts" or (level == "relation" and is_open and "S" not in node.nuclearity):
            return cls(gaps)
        return cls(gaps, node.nuclearity, () if is_open or level == "nuclearity" else relations)

    @property
    def stretch(self) -> Stretch:
        return self.gaps[0], self.gaps[-1]

    @property
    def parts(self) -> list[Stretch]:
        """None, if only its ends are decided."""
        return list(pairwise(self.gaps)) if self.gaps[2:] else []

    @property
    def level(self) -> Level:
        if self.roles:
            return "relation" if self.relations else "nuclearity"
        return "parts" if self.parts else "span"

    @property
    def kinds(self) -> list[RelationType]:
        """Its relations, each once."""
        names = (name for name in dict.fromkeys(self.relations) if name != SPAN)
        return [RelationType(name, "S" not in self.roles) for name in names]

    @property
    def depth(self) -> int:
        """How many levels are decided beyond its span."""
        return bool(self.gaps[2:]) + bool(self.roles) + bool(self.relations)

    def says(self, other: "Pin") -> bool:
        """Whether it decides all that the other does, and alike."""
        return (
            other.gaps in (self.gaps, self.stretch)
            and other.roles in (self.roles, "")
            and other.relations in (self.relations, ())
        )

    def labels(self) -> list[tuple[Role, str]]:
        """For each part, with a placeholder for what is open."""
        roles = self.roles or "N" * len(self.parts)
        relations = self.relations or relations_for(roles, UNDECIDED)
        return [(ROLES[role], name) for role, name in zip(roles, relations, strict=True)]


Pinned = Mapping[Stretch, Pin]


def relations_for(roles: str, relation: str) -> tuple[str, ...]:
    return tuple(SPAN if role == "N" and "S" in roles else relation for role in roles)


def stretch_of(node: Node) -> Stretch:
    return node.first, node.last + 1


def edus_in(stretch: Stretch) -> EduRange:
    return stretch[0], stretch[1] - 1


def numbered(span: EduRange) -> str:
    """As the editor's rows are."""
    return f"{span[0] + 1}" if span[0] == span[1] else f"{span[0] + 1}–{span[1] + 1}"


def cross(one: Stretch, other: Stretch) -> bool:
    (start, end), (later_start, later_end) = sorted((one, other))
    return start < later_start < end < later_end


def inner_nodes(document: Document) -> list[Node]:
    nodes = document.tree.walk() if document.tree else ()
    return [node for node in nodes if node.children and not node.is_forest]


def pins_in(document: Document) -> dict[Stretch, Pin]:
    """Where a document names neither its decisions nor a model, its tree is a person's."""
    nodes = inner_nodes(document)
    levels: Mapping[EduRange, Level] | None = document.decided
    if levels is None:
        own = (n for n in nodes if n.confidence is None and not document.model)
        levels = {(n.first, n.last): "relation" for n in own if not is_undecided(n)}
    decided = ((node, levels.get((node.first, node.last))) for node in nodes)
    return {stretch_of(node): Pin.of(node, level) for node, level in decided if level}


def is_persons(document: Document) -> bool:
    """Whether a person made its tree, or has decided any of it."""
    if document.decided is not None:
        return bool(document.decided)
    has_confidence = any(node.confidence is not None for node in inner_nodes(document))
    is_analysed = document.tree or document.dependencies
    return bool(pins_in(document) or (is_analysed and not (document.model or has_confidence)))


def persons_edus(document: Document) -> list[int]:
    """The EDUs that a person cut. A segmenter's have a confidence, or are in an untouched parse."""
    if len(document.edus) < 2 or (document.model and document.decided is None):
        return []
    mended = document.decided or {}
    return [i for i, edu in enumerate(document.edus) if edu.confidence is None or (i, i) in mended]


def is_undecided(node: Node) -> bool:
    return any(child.relation == UNDECIDED for child in node.children)


def decided_share(document: Document) -> float:
    """Of the relations that a whole tree has, those which a person has settled."""
    settled = sum(len(pin.parts) - 1 for pin in pins_in(document).values() if pin.relations)
    return settled / (len(document.edus) - 1) if document.edus[1:] else 1


def with_only_decided(document: Document) -> Document:
    """One tree, in which each relation that no person has settled is undecided."""
    settled = {stretch for stretch, pin in pins_in(document).items() if pin.relations}

    def rebuilt(node: Node, children: list[Node]) -> Node:
        if children and stretch_of(node) not in settled:
            parts = (attached(child, "nucleus", UNDECIDED) for child in children)
            return branch(parts, node.role, node.relation)
        return with_children(node, tuple(children))

    return replace(document, tree=document.tree and fold(document.tree, rebuilt))


def has_undecided(document: Document) -> bool:
    in_arcs = any(arc.relation == UNDECIDED for arc in document.dependencies)
    return in_arcs or any(map(is_undecided, inner_nodes(document)))


def is_unjoined(document: Document) -> bool:
    """Whether it is a forest only because its annotator has not finished."""
    return bool(document.decided is not None and document.tree and document.tree.is_forest)


def left_undecided(document: Document) -> Document:
    """One tree, in which the parts that an annotator has yet to join are marked so."""
    if not (document.tree and is_unjoined(document)):
        return document
    parts = (attached(part, "nucleus", UNDECIDED) for part in document.tree.children)
    return replace(document, tree=branch(parts))


def as_forest(document: Document) -> Document:
    """Without undecided relations. The nodes above one go too, since a forest cannot lie below."""

    def trees(node: Node, below: list[list[Node]]) -> list[Node]:
        is_whole = not is_undecided(node) and all(len(part) == 1 for part in below)
        return [node] if is_whole else [tree for part in below for tree in part]

    if not document.tree:
        arcs = (Arc() if arc.relation == UNDECIDED else arc for arc in document.dependencies)
        return replace(document, dependencies=tuple(arcs))
    forest = branch(attached(tree, "root", None) for tree in fold(document.tree, trees))
    spans = {(node.first, node.last) for tree in forest.children for node in tree.walk()}
    edges = tuple(e for e in document.secondary_edges if spans.issuperset((e.source, e.target)))
    signals = (s for s in document.signals if spans >= {s.source, s.secondary_target or s.source})
    return replace(
        document,
        tree=forest,
        secondary_edges=edges,
        signals=tuple(signals),
        relation_types=tuple(kind for kind in document.relation_types if kind.name != UNDECIDED),
    )
