"""A line in another tool's format that says which of a file's analysis is a parser's.

It has checksums of the analysis as it is read, so saving the file with other line ends or indents
changes nothing. Once the analysis differs, or a tool has dropped the line, it is a person's.
"""

import json
import re
import unicodedata
import zlib
from dataclasses import replace
from typing import Annotated

import msgspec

from rhetorica.files.source import Origin
from rhetorica.migrations import STAMP_FORMAT
from rhetorica.tree.document import Document, Leaves, Level, stated_leaves
from rhetorica.tree.pins import edus_in, inner_nodes, pins_in
from rhetorica.tree.signals import wording

NAME = "rhetorica"
# RSTTool ends a tag at the first angle bracket, and rsd's features are parted by bars.
_SYNTAX_OF_HOSTS = re.compile(r"[<>&|=]")


class _Stamp(msgspec.Struct, omit_defaults=True):
    """`edus` and `analysis` are the checksums. An EDU with a confidence is a segmenter's."""

    format_version: int
    edus: int
    analysis: int
    language: str | None = None
    model: str | None = None
    model_version: str | None = None
    decided: list[tuple[int, int, Level]] | None = None
    boundaries: list[Annotated[float, msgspec.Meta(ge=0, le=1)] | None] = []
    leaves: Leaves | None = None


def needs_stamp(document: Document) -> bool:
    """Without one, all of a file is taken for a person's work, and its leaves for EDUs."""
    return document.leaves != "edus" or _is_partly_a_parsers(document)


def _is_partly_a_parsers(document: Document) -> bool:
    if any(edu.confidence is not None for edu in document.edus):
        return True
    if document.model and not document.decided:
        return True
    nodes = inner_nodes(document)
    if document.decided is None:
        return any(node.confidence is not None for node in nodes)
    return any(document.decided.get((node.first, node.last)) != "relation" for node in nodes)


def stamp_of(document: Document, as_read: Document) -> str:
    """`as_read` is what reading the file gives, which may be less than the document."""
    boundaries = [e.confidence and round(e.confidence, 3) for e in document.edus]
    stamp = _Stamp(
        STAMP_FORMAT.version,
        _checksum(_edus(as_read)),
        _checksum(_analysis(as_read)),
        document.language,
        document.model,
        document.model_version,
        _decided(document) if as_read.tree or as_read.dependencies else _mended(document) or None,
        boundaries if set(boundaries) != {None} and len(boundaries) == len(as_read.edus) else [],
        stated_leaves(document),
    )
    line = json.dumps(msgspec.to_builtins(stamp), separators=(",", ":"))
    return _SYNTAX_OF_HOSTS.sub(lambda sign: f"\\u{ord(sign[0]):04x}", line)


def _decided(document: Document) -> list[tuple[int, int, Level]] | None:
    if document.decided is not None:
        return [(*span, level) for span, level in document.decided.items()]
    if not _is_partly_a_parsers(document):
        return None
    # With no model's name, only the confidence that the file loses tells a parser's nodes.
    pins = pins_in(document).items()
    return None if document.model else [(*edus_in(stretch), pin.level) for stretch, pin in pins]


def _mended(document: Document) -> list[tuple[int, int, Level]]:
    """The EDUs that a person split or merged."""
    return [
        (*span, level) for span, level in (document.decided or {}).items() if span[0] == span[1]
    ]


def with_stamp(document: Document, line: str | None, source: Origin) -> Document:
    """The document that was just read, with as much of its file's stamp as still holds."""
    if line is None or (stamp := _decoded(line, source)).edus != _checksum(_edus(document)):
        return document
    document, edus = replace(document, leaves=stamp.leaves or "edus"), document.edus
    if len(stamp.boundaries) == len(edus):
        edus = tuple(replace(e, confidence=c) for e, c in zip(edus, stamp.boundaries, strict=True))
    if stamp.analysis != _checksum(_analysis(document)):
        return replace(document, edus=edus, language=stamp.language)
    return replace(
        document,
        edus=edus,
        language=stamp.language,
        model=stamp.model,
        model_version=stamp.model_version,
        decided=None if stamp.decided is None else {d[:2]: d[2] for d in stamp.decided},
    )


def _decoded(line: str, source: Origin) -> _Stamp:
    try:
        return STAMP_FORMAT.decode(line, _Stamp, f"its note '{NAME}'", source.error)
    except (msgspec.DecodeError, RecursionError) as error:
        raise source.error(
            f"its note '{NAME}', which says what a parser made, is damaged ({error}). Remove the "
            "note, and all of the file counts as a person's."
        ) from None


def _checksum(parts: object) -> int:
    return zlib.crc32(json.dumps(parts).encode())


def _letters(text: str) -> str:
    return unicodedata.normalize("NFC", "".join(text.split()))


def _edus(document: Document) -> list[str]:
    return [_letters(edu.text) for edu in document.edus]


def _analysis(document: Document) -> object:
    nodes = document.tree.walk() if document.tree else ()
    signals = (
        (s.source, s.secondary_target or (), s.type, s.subtype, _letters(wording(document, s)))
        for s in document.signals
    )
    return (
        [(node.first, node.last, node.role, node.relation) for node in nodes],
        [(arc.head, arc.relation, arc.multinuclear) for arc in document.dependencies],
        sorted((edge.source, edge.target, edge.relation) for edge in document.secondary_edges),
        sorted(signals),
    )
