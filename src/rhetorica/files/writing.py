"""Writing documents in a format, and saying what it cannot hold."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from rhetorica._support.disk import atomic_file
from rhetorica.errors import InputError, Remedy, UsageError, check_choice, listed, warn
from rhetorica.files.format import (
    CONSTITUENTS,
    EDUS,
    FORESTS,
    OPEN_NODES,
    RELATIONS,
    SECONDARY_EDGES,
    SIGNALS,
    Format,
)
from rhetorica.files.names import Names
from rhetorica.files.registry import FORMATS
from rhetorica.files.replacing import Replaced
from rhetorica.files.stamp import needs_stamp, stamp_of
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document, renamed, tree_required, with_constituents
from rhetorica.tree.layout import space_tokenized, with_anchors_apart
from rhetorica.tree.pins import as_forest, has_undecided, inner_nodes, is_undecided, is_unjoined


def check_scheme(target: Format, scheme: Scheme | None) -> None:
    check_choice("scheme", scheme or "li", Scheme)
    if scheme and not target.write_with_scheme:
        takers = [name for name, other in FORMATS.items() if other.write_with_scheme]
        raise UsageError(
            f"a scheme applies to {listed(takers, 'and')} only.",
            Remedy("Leave out {scheme}.", scheme=scheme),
        )


def render(document: Document, target: Format, scheme: Scheme = "li") -> str:
    """One document as the text of a file, less any header that the file starts with."""
    if not document.edus and EDUS in target.needs:
        raise InputError(
            f"{document.id} has no EDUs, which {target.name} needs. Segment or parse it first."
        )
    if document.dependencies and CONSTITUENTS in target.needs:
        tree_required(document := with_constituents(document), target.name)
    if RELATIONS in target.holds and OPEN_NODES not in target.holds:
        document = _only_what_is_joined(document, target)
    written = document
    if target.spaced:
        apart = with_anchors_apart(document) if SIGNALS in target.holds else document
        written = space_tokenized(apart)
    if target.write_with_scheme:
        _check_scheme_applies(document, scheme)
        text = target.write_with_scheme(written, scheme)
    else:
        assert target.write
        text = target.write(written)
    if target.kind == "view":
        return text
    if lost := target.loses(document):
        warn(f"{target.name} cannot hold {listed(lost, 'or')}; {_formats_for(lost)}.")
    if document.unread:
        warn(f"not carried over from the input: {', '.join(document.unread)}.")
    if target.add_stamp and needs_stamp(document):
        for as_read in target.read_back(text):
            if isinstance(as_read, Document):
                return target.add_stamp(text, stamp_of(document, as_read))
    return text


def _only_what_is_joined(document: Document, target: Format) -> Document:
    """Another tool would take a placeholder for a relation that somebody chose."""
    is_open = has_undecided(document)
    if (is_open or is_unjoined(document)) and FORESTS not in target.holds:
        raise InputError(
            f"{document.id} has parts that are not joined yet, and {target.name} holds only a "
            "whole tree. Join them, or write rs3 or json.",
            Remedy("Parsing with {complete} fills them in.", complete=True),
        )
    if not is_open:
        return document
    forest = as_forest(document)
    if lost := _count_of_annotations(document) - _count_of_annotations(forest):
        warn(
            f"{document.id} was written as a forest, since some parts are not joined yet. That "
            f"left out relations or signals above those parts, {lost:,} in all; json has them."
        )
    return forest


def _count_of_annotations(document: Document) -> int:
    joined = sum(not is_undecided(node) for node in inner_nodes(document))
    return joined + len(document.signals) + len(document.secondary_edges)


def _check_scheme_applies(document: Document, scheme: Scheme) -> None:
    if document.dependencies and scheme != "li":
        raise InputError(
            f"{document.id} has only dependencies, and a scheme needs a constituent tree.",
            Remedy("Leave out {scheme}, and they are written as they are.", scheme=scheme),
        )
    if scheme == "hirao":
        warn("the hirao scheme keeps no multinuclear relations, so the trees cannot be rebuilt.")


def _formats_for(lost: list[str]) -> str:
    enhancements = [part for part in lost if part in (SIGNALS, SECONDARY_EDGES)]
    if set(lost) <= set(FORMATS["rs4"].holds) and enhancements:
        return "rs4 and json can"
    return f"json can, and rs4 the {listed(enhancements, 'and')}" if enhancements else "json can"


def write_file(
    documents: Iterable[Document],
    path: Path,
    target: Format,
    scheme: Scheme = "li",
    overwrite: bool = False,
) -> None:
    """Whole or not at all, and over a person's decisions only with `overwrite`."""
    replaced = None if overwrite else Replaced(path, target)
    with atomic_file(path) as stream, closing(Names()) as names:
        stream.write(target.header.encode())
        count = 0
        for count, document in enumerate(documents, 1):
            if count > 1 and not target.several:
                raise InputError(
                    f"{target.name} holds one document. Write a file for each, or use jsonl."
                )
            text = render(renamed(document, names.distinct(document.id)), target, scheme)
            stream.write(text.encode())
            if replaced:
                replaced.revise(document)
                replaced.keep_written(text)
        if not count:
            raise InputError(f"there is no document to write to {path}.")
        if replaced:
            replaced.refuse_loss()
