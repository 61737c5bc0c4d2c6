"""What a format says about itself. Code elsewhere asks these fields, and never for its name."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass
from functools import partial
from io import BufferedReader, BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

from rhetorica.errors import InputError, unwarned
from rhetorica.files.columns import Columns
from rhetorica.files.source import Source, Stream
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import UNNAMED, Document, own_sentence_starts

EDUS = "EDU boundaries"
RELATIONS = "relations"
CONSTITUENTS = "constituents"
PARAGRAPHS = "paragraph breaks"
SENTENCES = "sentence breaks"
TOKENS = "token boundaries"
SIGNALS = "signals"
SECONDARY_EDGES = "secondary edges"
METADATA = "a record's other fields"
HEADINGS = "headings"
SPEAKERS = "speakers"
PAGES = "page numbers"
CONFIDENCE = "confidence"
DECISIONS = "the record of a person's decisions"
MODEL = "the model's name"
LEAVES = "the note that its leaves are sentences"
FORESTS = "forests"
OPEN_NODES = "undecided relations"

PLAIN_TREE = (EDUS, RELATIONS, CONSTITUENTS, TOKENS)
ENHANCED_TREE = (*PLAIN_TREE, SIGNALS, SECONDARY_EDGES)
ORIGIN = (DECISIONS, MODEL, LEAVES)
EVERYTHING = (
    *ENHANCED_TREE,
    *ORIGIN,
    *(PARAGRAPHS, SENTENCES, METADATA, HEADINGS, SPEAKERS, PAGES, CONFIDENCE, FORESTS, OPEN_NODES),
)

SOURCE_KINDS = "prose", "document", "sheet"
"""The kinds of format that hold no analysis."""

Outcomes = Iterable[Document | InputError]
Load = Callable[[], Outcomes]
Reader = Callable[[Stream], Outcomes]


class Disguise(NamedTuple):
    """Extensions that files of other kinds have too, and the pattern that starts its own."""

    extensions: tuple[str, ...]
    start: bytes


@dataclass(frozen=True)
class Format:
    """A type of file, whose `name` is also its extension.

    Its functions are pickled for worker processes, so none may be a lambda.

    Attributes:
        kind: What its files hold. A "document" is prose among other matter, and a "sheet" has
            records as rows.
        write_with_scheme: The writer of a format that takes a dependency scheme.
        add_stamp: Puts a line that says what a parser made into a document's text, where other
            tools pass over it.
        holds: What survives writing. Whatever else a document has is named in a warning.
        also_holds: What survives of one document besides.
        needs: EDUS if a document must have them, and CONSTITUENTS if dependencies will not do.
        aliases: Further extensions.
        disguise: How to know its files where their extension does not tell.
        leading_bytes: How a binary format's files start. Others refuse such files as no text.
        telltales: What even a damaged file has in it, which is then not written over.
        extra: The extra that reading needs, followed by the modules that it installs.
        count: Counts a file's documents much faster than reading them, for progress reports.
        columns: Gives the columns or fields of a file's first records, one of which has the texts.
        is_own: Whether a file is a page or table that Rhetorica wrote, and so not an input.
        several: Whether a file can hold several documents.
        spaced: Whether it shows tokens by spaces between them.
        header: What a file starts with, once for all of its documents.
        keeps_masked: Whether documents with masked text are written too, and not left out.
        declares_relations: Whether a file lists the relations that an annotator is offered.
        loose_relations: Whether a file's relations need not add up to a tree.
        rewrite_warning: Said when its files are converted to the same format.
    """

    name: str
    kind: Literal["prose", "document", "sheet", "edus", "tokens", "trees", "records", "view"]
    read: Reader | None = None
    write: Callable[[Document], str] | None = None
    _: KW_ONLY
    write_with_scheme: Callable[[Document, Scheme], str] | None = None
    add_stamp: Callable[[str, str], str] | None = None
    holds: tuple[str, ...] = ()
    also_holds: Callable[[Document], tuple[str, ...]] | None = None
    needs: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    disguise: Disguise | None = None
    leading_bytes: tuple[bytes, ...] = ()
    telltales: tuple[bytes, ...] = ()
    extra: tuple[str, ...] = ()
    count: Callable[[Path], int] | None = None
    columns: Callable[[Stream], Columns] | None = None
    is_own: Callable[[Path], bool] | None = None
    several: bool = False
    spaced: bool = False
    header: str = ""
    keeps_masked: bool = False
    declares_relations: bool = False
    loose_relations: bool = False
    rewrite_warning: str = ""

    def outcomes(self, stream: Stream) -> Iterator[Document | InputError]:
        """An error that ends the reading is the last of them."""
        assert self.read
        try:
            yield from self.read(stream)
        except InputError as error:
            yield error

    def read_back(self, rendered: str) -> list[Document | InputError]:
        """What a file would give that has the header and then this."""
        file: BufferedReader = BufferedReader(BytesIO((self.header + rendered).encode()))
        with unwarned():
            return list(self.outcomes(Stream(self.name, UNNAMED, file)))

    def loses(self, document: Document) -> list[str]:
        held = self.holds + (self.also_holds(document) if self.also_holds else ())
        return [part for part in contents(document) if part not in held]

    @property
    def is_binary_table(self) -> bool:
        return self.kind in ("records", "sheet") and bool(self.leading_bytes)


def by_extension(formats: Iterable[Format]) -> dict[str, Format]:
    return {f".{name}": format for format in formats for name in (format.name, *format.aliases)}


def whole(read: Callable[[Source], Document | Outcomes]) -> Reader:
    """The reader of a format whose files are taken in at once."""
    return partial(_read_whole, read)


def _read_whole(read: Callable[[Source], Document | Outcomes], stream: Stream) -> Outcomes:
    found = read(stream.read())
    return [found] if isinstance(found, Document) else found


def contents(document: Document) -> list[str]:
    """What the document has that some format cannot hold."""
    has_structure = bool(document.tree and document.tree.children)
    nodes = document.tree.walk() if document.tree else ()
    has = {
        EDUS: len(document.edus) > 1,
        RELATIONS: has_structure or bool(document.dependencies),
        CONSTITUENTS: has_structure,
        PARAGRAPHS: len(document.paragraph_starts) > 1,
        SENTENCES: len(own_sentence_starts(document)) > 1 and document.leaves == "edus",
        LEAVES: document.leaves == "sentences",
        TOKENS: any(a[1] == b[0] for a, b in pairwise(document.tokens)),
        METADATA: bool(document.metadata),
        SIGNALS: bool(document.signals),
        SECONDARY_EDGES: bool(document.secondary_edges),
        HEADINGS: bool(document.headings),
        SPEAKERS: bool(document.turns),
        PAGES: bool(document.pages),
        CONFIDENCE: any(node.confidence is not None for node in nodes)
        or any(signal.confidence is not None for signal in document.signals),
        DECISIONS: bool(document.decided),
        MODEL: bool(document.model and (document.tree or document.dependencies)),
    }
    return [name for name, present in has.items() if present]
