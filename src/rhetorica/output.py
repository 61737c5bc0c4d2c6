"""Writing documents in any format or view, and saying what it cannot hold."""

from collections.abc import Iterable
from pathlib import PurePath

from rhetorica.corpora.inventories import declaring, load_inventory
from rhetorica.errors import InputError, listed, warn
from rhetorica.files import atomic_file
from rhetorica.formats.registry import (
    DEPENDENCY_WRITERS,
    FORMATS,
    SECONDARY_EDGES,
    SIGNALS,
    contents,
)
from rhetorica.paths import StrPath, given_path
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document, tree_required, with_constituents
from rhetorica.tree.layout import space_tokenized
from rhetorica.views.drawing import draw
from rhetorica.views.page import view

TREE = "tree"
VIEWS = (TREE, "svg", "html")
OUTPUT_FORMATS = (*VIEWS, *(name for name, format in FORMATS.items() if format.write))
_NEED_NO_EDUS = ("txt", "json", "jsonl", "tok", "conllu")
NEED_CONSTITUENTS = ("rs3", "rs4", "dis")
_OTHER_EXTENSIONS = {"ndjson": "jsonl", "htm": "html"}


def output_format(name: str) -> str:
    if name.lower() not in OUTPUT_FORMATS:
        raise InputError(
            f"cannot write the format {name!r}. Use one of: {', '.join(OUTPUT_FORMATS)}."
        )
    return name.lower()


def output_format_of(path: PurePath) -> str | None:
    extension = path.suffix[1:].lower()
    extension = _OTHER_EXTENSIONS.get(extension, extension)
    return extension if extension in OUTPUT_FORMATS else None


def holds_several(format: str) -> bool:
    return format not in VIEWS and FORMATS[format].several


def header_of(format: str) -> str:
    return "" if format in VIEWS else FORMATS[format].header


def render(document: Document, format: str, scheme: Scheme = "li") -> str:
    """One document as the text of a file, less any header that the file starts with."""
    if not document.edus and format not in _NEED_NO_EDUS:
        raise InputError(
            f"{document.id} has no EDUs, which {format} needs. Segment or parse it first."
        )
    if format == TREE:
        from rhetorica.views.terminal import draw_tree

        return draw_tree(document)
    if format in VIEWS:
        return draw(document) if format == "svg" else view(document)
    target = FORMATS[format]
    if document.dependencies and format in NEED_CONSTITUENTS:
        tree_required(document := with_constituents(document), format)
    written = space_tokenized(document) if target.spaced else document
    assert target.write
    if format in DEPENDENCY_WRITERS:
        if document.dependencies and scheme != "li":
            warn(f"{document.id} has no constituent tree, so its dependencies stay as they are.")
        elif scheme == "hirao":
            warn(
                "the hirao scheme keeps no multinuclear relations, so the trees cannot be rebuilt."
            )
        text = DEPENDENCY_WRITERS[format](written, scheme)
    else:
        text = target.write(written)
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
    """Write a document, or several to jsonl, tok, conllu or rels, whole or not at all.

    The format comes from the extension unless named. `scheme` says how rsd and rels attach the
    later nuclei of a multinuclear relation: "li", "chain" or "hirao". `inventory` names the
    relations that the file declares: "gum", "gum7", or a tree file whose own are taken.
    """
    target, offered = given_path(path), load_inventory(inventory)
    name = output_format(format or output_format_of(target) or target.suffix[1:])
    with atomic_file(target) as stream:
        stream.write(header_of(name).encode())
        count = 0
        for count, document in enumerate(
            [documents] if isinstance(documents, Document) else documents, 1
        ):
            if count > 1 and not holds_several(name):
                raise InputError(f"{name} holds one document. Write a file for each, or use jsonl.")
            stream.write(render(declaring(document, offered), name, scheme).encode())
        if not count:
            raise InputError(f"there is no document to write to {target}.")
