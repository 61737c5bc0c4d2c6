"""Which formats there are, how each is read and written, and what it can hold."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import PurePath

from rhetorica.errors import InputError
from rhetorica.formats import dis, json, plain, records, rsd, scidtb
from rhetorica.formats.disrpt import conllu, rels_reader, rels_writer
from rhetorica.formats.rs3.reader import read_rs3, refuse_rs2
from rhetorica.formats.rs3.writer import write_rs3, write_rs4
from rhetorica.formats.source import Source, Stream
from rhetorica.tree.document import Document

EDUS = "EDU boundaries"
RELATIONS = "relations"
CONSTITUENTS = "constituents"
PARAGRAPHS = "paragraph breaks"
SENTENCES = "sentence breaks"
TOKENS = "token boundaries"
SIGNALS = "signals"
SECONDARY_EDGES = "secondary edges"
METADATA = "a record's other fields"

_TREE = frozenset({EDUS, RELATIONS, CONSTITUENTS, TOKENS})
_ENHANCED_TREE = _TREE | {SIGNALS, SECONDARY_EDGES}
_EVERYTHING = _ENHANCED_TREE | {PARAGRAPHS, SENTENCES, METADATA}

Outcomes = Iterable[Document | InputError]
Reader = Callable[[Stream], Outcomes]


@dataclass(frozen=True)
class Format:
    """`several` documents can share a file. A `spaced` format shows tokens by spaces between."""

    name: str
    read: Reader
    write: Callable[[Document], str] | None = None
    holds: frozenset[str] = frozenset()
    several: bool = False
    spaced: bool = False
    header: str = ""


def _one(read: Callable[[Source], Document]) -> Reader:
    return partial(_read_one, read)


def _read_one(read: Callable[[Source], Document], stream: Stream) -> list[Document]:
    return [read(stream.whole())]


def _many(read: Callable[[Source], Outcomes]) -> Reader:
    return partial(_read_many, read)


def _read_many(read: Callable[[Source], Outcomes], stream: Stream) -> Outcomes:
    return read(stream.whole())


FORMATS = {
    format.name: format
    for format in (
        Format("txt", _one(plain.read_txt), plain.write_txt, frozenset({PARAGRAPHS})),
        Format("edus", _one(plain.read_edus), plain.write_edus, frozenset({EDUS, PARAGRAPHS})),
        Format("json", _one(json.read_json), json.write_json, _EVERYTHING),
        Format("jsonl", records.read_jsonl, json.write_jsonl, _EVERYTHING, several=True),
        Format("rs3", _one(read_rs3), write_rs3, _TREE, spaced=True),
        Format("rs4", _one(read_rs3), write_rs4, _ENHANCED_TREE, spaced=True),
        Format("dis", _one(dis.read_dis), dis.write_dis, _TREE | {PARAGRAPHS}, spaced=True),
        Format("rsd", _one(rsd.read_rsd), rsd.write_rsd, _ENHANCED_TREE, spaced=True),
        Format(
            "tok", _many(conllu.read_tok), conllu.write_tok, frozenset({EDUS, TOKENS}), several=True
        ),
        Format(
            "conllu",
            _many(conllu.read_conllu),
            conllu.write_conllu,
            frozenset({EDUS, TOKENS, SENTENCES, PARAGRAPHS}),
            several=True,
        ),
        Format(
            "rels",
            _many(rels_reader.read_rels),
            rels_writer.write_rels,
            frozenset({EDUS, TOKENS, SENTENCES, RELATIONS}),
            several=True,
            header=rels_writer.HEADER,
        ),
        Format("parquet", records.read_parquet, several=True),
        Format("scidtb", _one(scidtb.read_scidtb)),
    )
}
DEPENDENCY_WRITERS = {"rsd": rsd.write_rsd, "rels": rels_writer.write_rels}
_BY_EXTENSION = FORMATS | {
    "dep": FORMATS["scidtb"],
    "ndjson": FORMATS["jsonl"],
    "rs2": Format("rs2", _many(refuse_rs2)),
}


def format_named(name: str) -> Format:
    if name.lower() not in FORMATS:
        raise InputError(f"unknown format {name!r}. Use one of: {', '.join(FORMATS)}.")
    return FORMATS[name.lower()]


def format_of(path: PurePath) -> Format | None:
    return _BY_EXTENSION.get(path.suffix[1:].lower())


def read_stream(source: Stream, format: Format | None) -> Iterator[Document | InputError]:
    """Where a file holds several documents, a bad one is yielded as its error."""
    source.refuse_other_file_types(source.file.peek())
    if format is None:
        raise source.error(
            "its extension names no format that Rhetorica reads. If it is plain text, use "
            f"--from txt. The formats are: {', '.join(FORMATS)}."
        )
    documents = iter(format.read(source))
    if (first := next(documents, None)) is None:
        raise source.error("there is no document in it. Check that it is the file you meant.")
    yield first
    yield from documents


def contents(document: Document) -> list[str]:
    """What the document has that some format cannot hold."""
    has_structure = bool(document.tree and document.tree.children)
    has = {
        EDUS: len(document.edus) > 1,
        RELATIONS: has_structure or bool(document.dependencies),
        CONSTITUENTS: has_structure,
        PARAGRAPHS: len(document.paragraph_starts) > 1,
        SENTENCES: len(document.sentence_starts) > 1,
        TOKENS: any(a[1] == b[0] for a, b in pairwise(document.tokens)),
        METADATA: bool(document.metadata),
        SIGNALS: bool(document.signals),
        SECONDARY_EDGES: bool(document.secondary_edges),
    }
    return [name for name, present in has.items() if present]
