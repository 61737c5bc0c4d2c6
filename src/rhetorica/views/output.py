"""Writing documents in any format or view, and saying what it cannot hold."""

from collections.abc import Iterable
from contextlib import closing
from pathlib import PurePath

from rhetorica._support.disk import atomic_file
from rhetorica._support.paths import StrPath, given_path
from rhetorica.errors import InputError, Remedy, UsageError, check_choice, listed, warn
from rhetorica.files.corpora.inventories import declaring, load_inventory
from rhetorica.files.format import (
    CONSTITUENTS,
    EDUS,
    FORESTS,
    OPEN_NODES,
    RELATIONS,
    SECONDARY_EDGES,
    SIGNALS,
    Format,
    by_extension,
)
from rhetorica.files.names import Names
from rhetorica.files.registry import FORMATS, format_of
from rhetorica.files.replacing import Replaced
from rhetorica.files.stamp import needs_stamp, stamp_of
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document, renamed, tree_required, with_constituents
from rhetorica.tree.layout import space_tokenized, with_anchors_apart
from rhetorica.tree.pins import as_forest, has_undecided, inner_nodes, is_undecided, is_unjoined
from rhetorica.views.drawing import draw
from rhetorica.views.page import view

TREE = "tree"
_PLAIN_TEXT = (TREE, "edus")
_FOREIGN_TYPES = (".doc", ".xls", ".png", ".jpg", ".gz", ".bz2", ".xz", ".zst", ".zip")


def _outline(document: Document) -> str:
    from rhetorica.views.terminal import draw_tree

    return draw_tree(document)


VIEWS = {
    name: Format(name, "view", write=write, needs=(EDUS,), aliases=aliases)
    for name, write, aliases in ((TREE, _outline, ()), ("svg", draw, ()), ("html", view, ("htm",)))
}
OUTPUT_FORMATS = VIEWS | {name: f for name, f in FORMATS.items() if f.write or f.write_with_scheme}
_BY_EXTENSION = by_extension(OUTPUT_FORMATS.values())


def output_format(name: str) -> str:
    if name.lower() not in OUTPUT_FORMATS:
        raise InputError(
            f"cannot write the format {name!r}. Use one of: {', '.join(OUTPUT_FORMATS)}."
        )
    return name.lower()


def output_format_of(path: PurePath) -> str | None:
    format = _BY_EXTENSION.get(path.suffix.lower())
    return format.name if format else None


def header_of(format: str) -> str:
    return OUTPUT_FORMATS[format].header


def format_for(path: PurePath, named: str | None) -> str | None:
    """The format that is named, or else the extension's. No file may pass for what it is not."""
    by_name = output_format_of(path)
    if not named:
        return by_name
    name, suffix = output_format(named), path.suffix.lower()
    says_something = by_name or format_of(path) or suffix in _FOREIGN_TYPES
    if says_something and by_name != name and not (by_name == "txt" and name in _PLAIN_TEXT):
        raise UsageError(
            f"{path} would hold {name}, which its extension contradicts. "
            f"Name it {path.with_suffix('.' + name).name}, or write another format."
        )
    return name


def check_scheme(format: str, scheme: Scheme | None) -> None:
    check_choice("scheme", scheme or "li", Scheme)
    if scheme and not OUTPUT_FORMATS[format].write_with_scheme:
        takers = [name for name, other in FORMATS.items() if other.write_with_scheme]
        raise UsageError(
            f"a scheme applies to {listed(takers, 'and')} only.",
            Remedy("Leave out {scheme}.", scheme=scheme),
        )


def render(document: Document, format: str, scheme: Scheme = "li") -> str:
    """One document as the text of a file, less any header that the file starts with."""
    target = OUTPUT_FORMATS[format]
    if not document.edus and EDUS in target.needs:
        raise InputError(
            f"{document.id} has no EDUs, which {format} needs. Segment or parse it first."
        )
    if document.dependencies and CONSTITUENTS in target.needs:
        tree_required(document := with_constituents(document), format)
    if RELATIONS in target.holds and OPEN_NODES not in target.holds:
        document = _only_what_is_joined(document, target)
    written = with_anchors_apart(document) if SIGNALS in target.holds else document
    written = space_tokenized(written) if target.spaced else document
    if target.write_with_scheme:
        _check_scheme_applies(document, scheme)
        text = target.write_with_scheme(written, scheme)
    else:
        assert target.write
        text = target.write(written)
    if target.kind == "view":
        return text
    if lost := target.loses(document):
        warn(f"{format} cannot hold {listed(lost, 'or')}; {_formats_for(lost)}.")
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


def write(
    documents: Document | Iterable[Document],
    path: StrPath,
    *,
    format: str | None = None,
    scheme: Scheme = "li",
    inventory: StrPath | None = None,
    overwrite: bool = False,
) -> None:
    """Write documents to one file, whole or not at all.

    Whatever the format cannot hold is named in a `RhetoricaWarning`. A later document with
    the id of an earlier one is written as "id~2".

    Args:
        documents: One document, or several if the format is jsonl, tok, conllu or rels.
        path: The file. Missing folders are made, and a file that is there is replaced, unless a
            person's decisions would be lost. A person's tree may replace its own earlier version,
            which is the one with its text or its id.
        format: The format's name, if the extension does not tell.
        scheme: Where rsd and rels attach the later nuclei of a multinuclear relation: to the first
            ("li"), to the one before ("chain"), or to the first one's head ("hirao").
        inventory: The relations that an rs3 or rs4 file declares: "gum", "gum7", or a tree file
            whose own are taken.
        overwrite: Whether to replace even a file that holds a person's decisions.

    Raises:
        PersonsWorkError: The file holds a person's decisions that would be lost.
        InputError: The format is unknown or contradicts the extension, a document lacks what the
            format needs, or there are no documents or too many.
        RhetoricaError: The file cannot be written.
    """
    target, offered = given_path(path), load_inventory(inventory)
    name = format_for(target, format) or output_format(target.suffix[1:])
    check_scheme(name, None if scheme == "li" else scheme)
    replaced = None if overwrite else Replaced(target, OUTPUT_FORMATS[name])
    with atomic_file(target) as stream, closing(Names()) as names:
        stream.write(header_of(name).encode())
        count = 0
        for count, document in enumerate(
            [documents] if isinstance(documents, Document) else documents, 1
        ):
            if count > 1 and not OUTPUT_FORMATS[name].several:
                raise InputError(f"{name} holds one document. Write a file for each, or use jsonl.")
            distinct = renamed(document, names.distinct(document.id))
            text = render(declaring(distinct, offered), name, scheme)
            stream.write(text.encode())
            if replaced:
                replaced.revise(document)
                replaced.keep_written(text)
        if not count:
            raise InputError(f"there is no document to write to {target}.")
        if replaced:
            replaced.refuse_loss()
