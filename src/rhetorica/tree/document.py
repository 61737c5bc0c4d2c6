"""A text with what is known of its structure: the value that everything reads and returns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Literal, NamedTuple

from rhetorica._support.display import cut
from rhetorica.errors import InputError, warn
from rhetorica.tree.binary import FOREST_RELATION, binarize, join_forest
from rhetorica.tree.dependencies import Arcs, Scheme, arcs_of, arcs_problem, tree_of_arcs
from rhetorica.tree.node import EduRange, Node

Offsets = tuple[int, int]
Level = Literal["span", "parts", "nuclearity", "relation"]
"""How much of a node is decided. Each includes those before it."""
Leaves = Literal["edus", "sentences"]

UNNAMED = "text"
_LONGEST_IN_A_REPR = 60


@dataclass(frozen=True, slots=True)
class Edu:
    """An elementary discourse unit.

    Attributes:
        start, end: Its half-open character offsets in the document's text.
        text: The text between them.
        confidence: A segmenter's probability that an EDU starts here. Comparisons ignore it.
    """

    start: int
    end: int
    text: str
    confidence: float | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        text = cut(self.text, _LONGEST_IN_A_REPR)
        return f"Edu(start={self.start}, end={self.end}, text={text!r})"


@dataclass(frozen=True, slots=True)
class SecondaryEdge:
    """A relation outside the tree.

    Attributes:
        source, target: The two nodes, each as the indexes of its first and last EDU.
        relation: The relation's name.
    """

    source: EduRange
    target: EduRange
    relation: str


@dataclass(frozen=True, slots=True)
class Signal:
    """A cue in the text to a relation.

    Attributes:
        source: The node whose relation it signals, as the indexes of its first and last EDU.
        type, subtype: Its kind, such as "lexical" and "indicative_word".
        anchors: The half-open character offsets of its words, if it has any.
        status: The annotation's status, such as "gold", if the file gives one.
        secondary_target: If set, the cue is to the secondary edge from `source` to this node.
        confidence: A model's probability that the words signal this relation, if the tree is
            right. Comparisons ignore it.
    """

    source: EduRange
    type: str
    subtype: str
    anchors: tuple[Offsets, ...] = ()
    status: str | None = None
    secondary_target: EduRange | None = None
    confidence: float | None = field(default=None, compare=False, repr=False)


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


class Sentence(NamedTuple):
    """`start` and `end` are its half-open character offsets in the document's text."""

    start: int
    end: int
    text: str


class FoundStarts(tuple[int, ...]):
    """Those of sentences that were found from EDUs. They bind no parser, and can be found again."""

    __slots__ = ()


class Heading(NamedTuple):
    """A paragraph that heads a section. `start` is its offset, and a `level` of 1 the highest."""

    start: int
    level: int


class Turn(NamedTuple):
    """A paragraph that someone spoke. `start` is its offset."""

    start: int
    speaker: str


class Page(NamedTuple):
    """The text from the offset `start` to the next page's is on the page that `label` cites."""

    start: int
    label: str


class Omission(NamedTuple):
    """Something in a file that is not its prose. `text` is empty where the reader has none."""

    kind: str
    text: str


@dataclass(frozen=True, slots=True)
class Estimate:
    """The `relations` that a `model` expected, when it chose the tree with the checksum `tree`.

    `places` says where it expected each, in the short form that `estimates.py` writes and reads.
    """

    model: str
    tree: int
    relations: dict[str, float]
    places: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Markup:
    """How an rs3 or rs4 file put what it holds, so that writing it again changes few lines.

    Places count the characters that are not white space, and so outlast edits of other nodes.
    """

    signal_types: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each declared type, with its subtypes."""
    segments: tuple[tuple[int, int], ...] = ()
    """Each one's id and start."""
    groups: tuple[tuple[int, int, int], ...] = ()
    """Each one's id, start and end. Of those over one stretch, the innermost is the first."""
    marks_paragraphs: bool = False


@dataclass(frozen=True, slots=True)
class Settings:
    """How the editor works on a text. Its language and inventory are the document's own."""

    model: str
    """The one that helps. It is known even while no node is a model's."""
    suggest: bool


class Filing(NamedTuple):
    """What the commands call a file's document in scores and in tables, while its id is `id`."""

    id: str
    paired_as: str
    listed_as: str


@dataclass(frozen=True, repr=False)
class Document:
    """An immutable text, with its EDUs and tree once it has them.

    Documents can be compared and hashed. Change one with `dataclasses.replace`. Offsets count
    characters of `text` from 0, and are half-open. Comparisons ignore the attributes from
    `relation_types` on. To store one, use `to_json`: a pickle is only for the same release.

    Attributes:
        id: The file's stem or the record's id, or "text" for a string.
        text: The source text. For a tree file, it is the EDUs joined by spaces.
        edus: The EDUs in order, or none if the text has not been segmented.
        tree: The root `Node`, or None.
        paragraph_starts, sentence_starts: Where each starts, or empty if that is not known. A
            parser finds the sentences of a text that has none.
        tokens: Each token's start and end, or empty if they are not known.
        secondary_edges, signals: What Enhanced RST adds to the tree.
        dependencies: An `Arc` for each EDU, only in place of a tree, as where arcs cross.
        relation_types: The relations that the file declares, whether or not the tree uses them.
        genre: The genre, if a corpus names one.
        metadata: The other fields of the text's record, or its row in a sheet beside its file.
        syntax: Each token's lemma, tag, head and function, from CoNLL-U. It is never written.
        unread: The names of whatever else the source file held.
        expected_full: The Full score that the tree's model expects of it, or None.
        caution: How the text is unlike those that the model learnt from, or None.
        headings: The `start` and `level` of each paragraph that its file declares to be a heading.
        turns: The `start` and `speaker` of each paragraph of a transcript that names its speaker.
        pages: The `start` and `label` of each page that has some of the text, if it has pages.
        left_out: The `kind` and `text` of what its file has besides prose. It is never written.
        folder: The subfolders that its file lay in, as in "2020/spring", or None.
        decided: For a corrected tree, the first and last EDU of each node that a person decided,
            and how far: its "span", its "parts", their "nuclearity" or their "relation" too. The
            other nodes are a model's. An EDU that a person split or merged is listed too, with its
            "span". It is None if the document does not say.
        language: The code of the text's language, such as "de", or None if that is not known.
        model: The name of the model that parsed it, or None if none did.
        model_version: What tells that model from others of its name, or None if that is not known.
        leaves: "sentences" if each of `edus` is a whole sentence, as in a tree that was parsed or
            folded so, and otherwise "edus".

    Raises:
        InputError: The parts do not fit together, as when the tree does not cover the EDUs.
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
    _filing: Filing | None = field(default=None, compare=False)
    headings: tuple[Heading, ...] = field(default=(), compare=False)
    turns: tuple[Turn, ...] = field(default=(), compare=False)
    pages: tuple[Page, ...] = field(default=(), compare=False)
    left_out: tuple[Omission, ...] = field(default=(), compare=False)
    _unabridged: tuple[str, ...] = field(default=(), compare=False)
    folder: str | None = field(default=None, compare=False)
    _estimate: Estimate | None = field(default=None, compare=False)
    decided: Mapping[EduRange, Level] | None = field(default=None, compare=False)
    language: str | None = field(default=None, compare=False)
    model: str | None = field(default=None, compare=False)
    model_version: str | None = field(default=None, compare=False)
    leaves: Leaves = field(default="edus", compare=False)
    _markup: Markup | None = field(default=None, compare=False)
    _settings: Settings | None = field(default=None, compare=False)
    _edu_numbers: tuple[int, ...] = field(default=(), compare=False)

    def __post_init__(self) -> None:
        if problem := self._offset_problem() or self._tree_problem():
            raise InputError(problem)

    @classmethod
    def from_edus(cls, edus: Iterable[str], *, id: str = UNNAMED) -> Document:
        """Make a document of your own EDUs, which a parser will keep.

        Args:
            edus: The text of each EDU. An empty string is a paragraph break.
            id: The document's id.

        Returns:
            A document with no tree, whose text is the EDUs joined by spaces.

        Raises:
            TypeError: `edus` is one string.
        """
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

    @staticmethod
    def from_json(text: str | bytes) -> Document:
        """Read what `to_json` gave, or the content of a .json file that Rhetorica wrote.

        Raises:
            FormatError: It is not JSON, or not a document of Rhetorica's.
            InputError: The document is damaged, or needs a later release.
        """
        from rhetorica.tree.json_form import from_json

        return from_json(text)

    def to_json(self) -> str:
        """Returns the document as the text of a .json file, which `from_json` reads."""
        from rhetorica.tree.json_form import to_json

        return to_json(self)

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        """The `start`, `end` and `text` of each sentence.

        Without `sentence_starts` they are found from the EDUs, so a raw text has none.
        """
        from rhetorica.tree.sentences import sentences_of

        return sentences_of(self)

    def span_of(self, node: Node) -> Offsets:
        """Returns the half-open character offsets in `text` that a node covers.

        Raises:
            InputError: The node reaches past the last EDU.
        """
        if not 0 <= node.first <= node.last < len(self.edus):
            raise self._foreign(node)
        return self.edus[node.first].start, self.edus[node.last].end

    def text_of(self, node: Node) -> str:
        """Returns the stretch of `text` that a node covers."""
        start, end = self.span_of(node)
        return self.text[start:end]

    def parent(self, node: Node) -> Node | None:
        """Returns the node that has this one among its children, or None for the root.

        Raises:
            InputError: The node is not in this document's tree.
        """
        own, parent = self._places.get((node.first, node.last), (None, None))
        # Comparing walks both subtrees, so it is left for a node of a copy.
        if own is not node and own != node:
            raise self._foreign(node)
        return parent

    @cached_property
    def _places(self) -> dict[EduRange, tuple[Node, Node | None]]:
        """Each node with its parent. No two nodes cover the same EDUs."""
        if not (root := self.tree):
            return {}
        below = {(n.first, n.last): (n, above) for above in root.walk() for n in above.children}
        return {(root.first, root.last): (root, None), **below}

    def _foreign(self, node: Node) -> InputError:
        return InputError(
            f"{node} is not in the tree of {self.id}. Take nodes from this document's own `tree`."
        )

    def arcs(self, scheme: Scheme = "li") -> Arcs:
        """Read the tree as dependencies.

        Args:
            scheme: Where the later nuclei of a multinuclear relation attach: to the first ("li"),
                to the one before ("chain"), or to the first one's head ("hirao").

        Returns:
            An `Arc` for each EDU. A document with `dependencies` gives those, in any scheme.

        Raises:
            InputError: The document has no tree, or the scheme is unknown.
        """
        return self.dependencies or arcs_of(tree_required(self, "finding heads"), scheme)

    def binarized(self) -> Document:
        """Give every inner node two children, branching to the right.

        Dependencies become a tree first and a forest is joined, each with a `RhetoricaWarning`.

        Returns:
            The document with the binary tree.

        Raises:
            InputError: It has no tree, or dependencies with no constituent form.
        """
        document = with_constituents(self)
        whole = single_tree(document, "binarising")
        binary = binarize(whole)
        return replace(document, tree=binary, decided=_decided_too(document.decided, whole, binary))

    def __repr__(self) -> str:
        tree = "a tree" if self.tree else "dependencies" if self.dependencies else "no tree"
        name = cut(self.id, _LONGEST_IN_A_REPR)
        return f"<Document {name!r}: {len(self.text)} characters, {len(self.edus)} EDUs, {tree}>"

    def __getstate__(self) -> dict[str, Any]:
        """Every node in `_places` would be pickled with all that is below it."""
        return {name: value for name, value in vars(self).items() if name != "_places"}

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
            ("heading", [heading.start for heading in self.headings]),
            ("turn", [turn.start for turn in self.turns]),
            ("page", [page.start for page in self.pages]),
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


def _decided_too(
    decided: Mapping[EduRange, Level] | None, tree: Node, binary: Node
) -> Mapping[EduRange, Level] | None:
    """The nodes that binarising divides one into were decided along with its parts."""
    if not decided:
        return decided
    levels, old = dict(decided), {(node.first, node.last) for node in tree.walk()}
    for node in binary.walk():
        if (level := levels.get((node.first, node.last), "span")) != "span":
            spans = {(child.first, child.last) for child in node.children}
            levels |= dict.fromkeys(spans - old, level)
    return levels


def filing_of(document: Document) -> Filing:
    """A document that was never filed, or has been renamed since, goes by its id."""
    filing, id = document._filing, document.id
    return filing if filing and filing.id == id else Filing(id, id, id)


def own_sentence_starts(document: Document) -> tuple[int, ...]:
    """Those that its file or its user gave."""
    return () if isinstance(document.sentence_starts, FoundStarts) else document.sentence_starts


def stated_leaves(document: Document) -> Leaves | None:
    """What a file says of them. It says nothing of EDUs, which are the usual leaves."""
    return None if document.leaves == "edus" else document.leaves


def stored_index(document: Document, edu: int) -> int:
    """The index that an EDU had before any were taken out, by which users can look it up."""
    return document._edu_numbers[edu] if document._edu_numbers else edu


def renamed(document: Document, id: str) -> Document:
    return document if id == document.id else replace(document, id=id)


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
    """The document without its tree, or anything that came with the tree."""
    return replace(
        document,
        sentence_starts=own_sentence_starts(document),
        tree=None,
        dependencies=(),
        secondary_edges=(),
        signals=(),
        relation_types=(),
        expected_full=None,
        caution=None,
        _estimate=None,
        decided=None,
        model=None,
        model_version=None,
        _markup=None,
        _settings=None,
        _edu_numbers=(),
    )


def unsegmented(document: Document) -> Document:
    return replace(unanalysed(document), edus=(), leaves="edus")


def to_be_redrawn(document: Document) -> Document:
    """Unanalysed, but with its header, ids and settings, for the tree that an edit will give it."""
    return replace(
        unanalysed(document),
        relation_types=document.relation_types,
        _markup=document._markup,
        _settings=document._settings,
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
