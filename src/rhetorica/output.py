"""Writing documents in any format or view, and saying what it cannot hold."""

from collections.abc import Iterable
from pathlib import PurePath

from rhetorica.corpora.inventories import declaring, load_inventory
from rhetorica.errors import InputError, listed, warn
from rhetorica.files import atomic_file
from rhetorica.formats.format import (
    CONSTITUENTS,
    EDUS,
    SECONDARY_EDGES,
    SIGNALS,
    Format,
    by_extension,
    contents,
)
from rhetorica.formats.registry import FORMATS
from rhetorica.paths import StrPath, given_path
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document, tree_required, with_constituents
from rhetorica.tree.layout import space_tokenized, with_anchors_apart
from rhetorica.views.drawing import draw
from rhetorica.views.page import view

TREE = "tree"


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


def render(document: Document, format: str, scheme: Scheme = "li") -> str:
    """One document as the text of a file, less any header that the file starts with."""
    target = OUTPUT_FORMATS[format]
    if not document.edus and EDUS in target.needs:
        raise InputError(
            f"{document.id} has no EDUs, which {format} needs. Segment or parse it first."
        )
    if document.dependencies and CONSTITUENTS in target.needs:
        tree_required(document := with_constituents(document), format)
    written = with_anchors_apart(document) if SIGNALS in target.holds else document
    written = space_tokenized(written) if target.spaced else document
    if target.write_with_scheme:
        if document.dependencies and scheme != "li":
            warn(f"{document.id} has no constituent tree, so its dependencies stay as they are.")
        elif scheme == "hirao":
            warn(
                "the hirao scheme keeps no multinuclear relations, so the trees cannot be rebuilt."
            )
        text = target.write_with_scheme(written, scheme)
    else:
        assert target.write
        text = target.write(written)
    if target.kind == "view":
        return text
    if lost := [part for part in contents(document) if part not in target.holds]:
        warn(f"{format} cannot hold {listed(lost, 'or')}; {_formats_for(lost)}.")
    if document.unread:
        warn(f"not carried over from the input: {', '.join(document.unread)}.")
    return text


def _formats_for(lost: list[str]) -> str:
    enhancements = [part for part in lost if part in (SIGNALS, SECONDARY_EDGES)]
    if enhancements == lost:
        return "rs4 and json can"
    return f"json can, and rs4 the {listed(enhancements, 'and')}" if enhancements else "json can"


def write(
    documents: Document | Iterable[Document],
    path: StrPath,
    *,
    format: str | None = None,
    scheme: Scheme = "li",
    inventory: StrPath | None = None,
) -> None:
    """Write documents to one file, whole or not at all.

    Whatever the format cannot hold is named in a `RhetoricaWarning`.

    Args:
        documents: One document, or several if the format is jsonl, tok, conllu or rels.
        path: The file. Missing folders are made, and a file that is there is replaced.
        format: The format's name, if the extension does not tell.
        scheme: Where rsd and rels attach the later nuclei of a multinuclear relation: to the first
            ("li"), to the one before ("chain"), or to the first one's head ("hirao").
        inventory: The relations that an rs3 or rs4 file declares: "gum", "gum7", or a tree file
            whose own are taken.

    Raises:
        InputError: The format is unknown, a document lacks what the format needs, or there are
            no documents or too many.
        RhetoricaError: The file cannot be written.
    """
    target, offered = given_path(path), load_inventory(inventory)
    name = output_format(format or output_format_of(target) or target.suffix[1:])
    with atomic_file(target) as stream:
        stream.write(header_of(name).encode())
        count = 0
        for count, document in enumerate(
            [documents] if isinstance(documents, Document) else documents, 1
        ):
            if count > 1 and not OUTPUT_FORMATS[name].several:
                raise InputError(f"{name} holds one document. Write a file for each, or use jsonl.")
            stream.write(render(declaring(document, offered), name, scheme).encode())
        if not count:
            raise InputError(f"there is no document to write to {target}.")
