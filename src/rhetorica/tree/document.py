"""A text with what is known of its structure: the value that everything reads and returns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from itertools import pairwise
from typing import Any, NamedTuple

from rhetorica.errors import InputError, warn
from rhetorica.tree.binary import FOREST_RELATION, binarize, join_forest
from rhetorica.tree.dependencies import Arcs, Scheme, arcs_of, arcs_problem, tree_of_arcs
from rhetorica.tree.node import EduRange, Node

Offsets = tuple[int, int]

UNNAMED = "text"


def _unpickle(value: Any, state: list[Any]) -> None:
    """A pickle from an earlier release lacks the last fields, which take their defaults."""
    for index, entry in enumerate(fields(value)):
        object.__setattr__(value, entry.name, state[index] if index < len(state) else entry.default)


@dataclass(frozen=True, slots=True)
class Edu:
    """An elementary discourse unit. `text` is `document.text[start:end]`.

    `confidence` is a segmenter's probability that an EDU starts here. Comparisons ignore it.
    """

    start: int
    end: int
    text: str
    # Not in the repr, from which stored training runs have their hashes.
    confidence: float | None = field(default=None, compare=False, repr=False)

    __setstate__ = _unpickle


@dataclass(frozen=True, slots=True)
class SecondaryEdge:
    """A relation outside the tree, between two nodes named by their first and last EDUs."""

    source: EduRange
    target: EduRange
    relation: str


@dataclass(frozen=True, slots=True)
class Signal:
    """A cue to the relation of the node `source`, at the character offsets `anchors`.

    With `secondary_target`, it is a cue to the secondary edge from `source` to that node.
    """

    source: EduRange
    type: str
    subtype: str
    anchors: tuple[Offsets, ...] = ()
    status: str | None = None
    secondary_target: EduRange | None = None


@dataclass(frozen=True, slots=True)
class RelationType:
    """A relation that an annotation scheme offers, whether or not the tree uses it."""

    name: str
    multinuclear: bool


class Word(NamedTuple):
    """A token's syntax. `head` is the index of the token that governs it, if one does."""

    lemma: str
    tag: str
    head: int | None
    function: str


@dataclass(frozen=True, slots=True, repr=False)
class Document:
    """An immutable text, with its EDUs and tree once it has them.

    All offsets count characters of `text`. Paragraphs, sentences and tokens are empty where they
    are not known. `dependencies` is set only in place of a tree, for an analysis that has no
    constituent form. `metadata` holds the other fields of the text's record. `syntax` has an entry
    for each token, and is never written. `unread` names what else the source file held.

    `expected_full` is the Full score that the tree's model expects of it. `caution` says how the
    text is unlike those that the model learnt from, if it is.
    """

    id: str
    text: str
    edus: tuple[Edu, ...] = ()
    tree: Node | None = None
    _: KW_ONLY
    paragraph_starts: tuple[int, ...] = ()
    sentence_starts: tuple[int, ...] = ()
    tokens: tuple[Offsets, ...] = ()
    secondary_edges: tuple[SecondaryEdge, ...] = ()
    signals: tuple[Signal, ...] = ()
    dependencies: Arcs = ()
    relation_types: tuple[RelationType, ...] = field(default=(), compare=False)
    genre: str | None = field(default=None, compare=False)
    metadata: dict[str, Any] = field(default_factory=dict, compare=False)
    syntax: tuple[Word, ...] = field(default=(), compare=False)
    unread: tuple[str, ...] = field(default=(), compare=False)
    expected_full: float | None = field(default=None, compare=False)
    caution: str | None = field(default=None, compare=False)

    __setstate__ = _unpickle

    def __post_init__(self) -> None:
        if problem := self._offset_problem() or self._tree_problem():
            raise InputError(problem)

    @classmethod
    def from_edus(cls, edus: Iterable[str], *, id: str = UNNAMED) -> Document:
        """A document of these EDUs, joined by spaces. An empty string is a paragraph break."""
        if isinstance(edus, str):
            raise TypeError("from_edus takes a list of texts, one for each EDU.")
        parts: list[str] = []
        units: list[Edu] = []
        paragraph_starts = []
        separator = ""
        for text in (edu.strip() for edu in edus):
            if not text:
                separator = "\n\n" if units else ""
                continue
            start = units[-1].end + len(separator) if units else 0
            if separator != " ":
                paragraph_starts.append(start)
            parts += [separator, text]
            units.append(Edu(start, start + len(text), text))
            separator = " "
        known_starts = tuple(paragraph_starts) if len(paragraph_starts) > 1 else ()
        return cls(id, "".join(parts), tuple(units), paragraph_starts=known_starts)

    def text_of(self, node: Node) -> str:
        """The stretch of text that a node covers."""
        return self.text[self.edus[node.first].start : self.edus[node.last].end]

    def arcs(self, scheme: Scheme = "li") -> Arcs:
        """An arc for each EDU: those of the tree under `scheme`, or else `dependencies`."""
        return self.dependencies or arcs_of(tree_required(self, "finding heads"), scheme)

    def binarized(self) -> Document:
        """The document with its tree in right-branching binary form."""
        document = with_constituents(self)
        return replace(document, tree=binarize(single_tree(document, "binarising")))

    def __repr__(self) -> str:
        tree = "a tree" if self.tree else "dependencies" if self.dependencies else "no tree"
        return f"<Document {self.id!r}: {len(self.text)} characters, {len(self.edus)} EDUs, {tree}>"

    def _repr_svg_(self) -> str | None:
        """A notebook shows this in place of the text above."""
        from rhetorica.views.drawing import for_a_notebook

        return for_a_notebook(self)

    def _offset_problem(self) -> str | None:
        size = len(self.text)
        for name, spans in ("EDU", [(e.start, e.end) for e in self.edus]), ("token", self.tokens):
            previous_end = 0
            for number, (start, end) in enumerate(spans, 1):
                if not previous_end <= start < end <= size:
                    return (
                        f"{name} {number} ({start}-{end}) is empty, out of order or past the text"
                    )
                previous_end = end
        token_edges = {edge for token in self.tokens for edge in token}
        if any(not self.text[start:end].strip() for start, end in self.tokens):
            return "a token is only white space"
        for number, edu in enumerate(self.edus, 1):
            if self.tokens and not token_edges.issuperset((edu.start, edu.end)):
                return f"EDU {number} starts or ends inside a token"
            if edu.text != self.text[edu.start : edu.end]:
                return f"EDU {number} is not the text at its offsets"
            if edu.text != edu.text.strip():
                return f"EDU {number} starts or ends in white space"
        for name, starts in (
            ("paragraph", self.paragraph_starts),
            ("sentence", self.sentence_starts),
        ):
            if any(a >= b for a, b in pairwise((-1, *starts, size))):
                return f"{name} starts must ascend and lie within the text"
        if any(not 0 <= a < b <= size for signal in self.signals for a, b in signal.anchors):
            return "a signal is anchored outside the text"
        return None

    def _tree_problem(self) -> str | None:
        if self.dependencies and (self.tree or len(self.dependencies) != len(self.edus)):
            return "dependencies take the place of a tree, and need one arc for each EDU"
        if problem := arcs_problem(self.dependencies):
            return problem[1]
        if self.tree and (self.tree.first, self.tree.last) != (0, len(self.edus) - 1):
            covered = f"{self.tree.first + 1}-{self.tree.last + 1}"
            return f"the tree covers EDUs {covered}, but there are {len(self.edus)}"
        if self.tree and self.tree.role != "root":
            return "the top node of the tree must have the role 'root'"
        if not self.secondary_edges and not self.signals:
            return None
        nodes = {(node.first, node.last) for node in self.tree.walk()} if self.tree else set()
        edges = {(edge.source, edge.target) for edge in self.secondary_edges}
        if any(end not in nodes for edge in edges for end in edge):
            return "a secondary edge joins EDUs that are not a node of the tree"
        for signal in self.signals:
            if signal.source not in nodes or (
                signal.secondary_target and (signal.source, signal.secondary_target) not in edges
            ):
                return "a signal belongs to neither a node of the tree nor a secondary edge"
        return None


def edus_at(text: str, spans: Iterable[Offsets]) -> tuple[Edu, ...]:
    return tuple(Edu(start, end, text[start:end]) for start, end in spans)


def relation_types_of(labels: Iterable[tuple[str, str]]) -> tuple[RelationType, ...]:
    """The relations of a parser with these pairs of nuclearity and relation."""
    types = {(name, nuclearity == "NN") for nuclearity, name in labels}
    return tuple(RelationType(*entry) for entry in sorted(types))


def tree_required(document: Document, purpose: str) -> Node:
    if document.dependencies:
        raise InputError(
            f"{document.id} has only dependencies, and {purpose} needs constituents. "
            "Convert it to rs3 first."
            if tree_of_arcs(document.dependencies)
            else f"{document.id} has dependencies with no constituent form, which {purpose} needs. "
            "The formats rsd, rels and json can hold them."
        )
    if document.tree is None:
        raise InputError(
            f"{document.id} has no tree, which {purpose} needs. Parse it, or give a tree file."
        )
    return document.tree


def single_tree(document: Document, purpose: str) -> Node:
    """The document's tree for a purpose that needs exactly one. Joining a forest is reported."""
    tree = tree_required(document, purpose)
    if tree.is_forest:
        warn(
            f"{purpose} needs one tree, so the trees of each forest were joined as the nuclei of "
            f"a '{FOREST_RELATION}' relation."
        )
    return join_forest(tree)


def unanalysed(document: Document) -> Document:
    """The document without its tree, or anything that hangs on the tree."""
    return replace(
        document,
        tree=None,
        dependencies=(),
        secondary_edges=(),
        signals=(),
        relation_types=(),
        expected_full=None,
        caution=None,
    )


def with_constituents(document: Document) -> Document:
    """The document with a tree in place of its dependencies, where they describe one."""
    if not document.dependencies or not (tree := tree_of_arcs(document.dependencies)):
        return document
    warn(
        "constituents were built from dependencies, which may record neither nuclearity nor the "
        "order of attachment. Each dependent became a satellite, unless known to be a nucleus."
    )
    return replace(document, tree=tree, dependencies=())


def with_arcs(document: Document, arcs: Arcs) -> Document:
    """The document with the tree that these arcs describe or, if there is none, with the arcs."""
    tree = tree_of_arcs(arcs)
    return replace(document, tree=tree, dependencies=() if tree else arcs)
