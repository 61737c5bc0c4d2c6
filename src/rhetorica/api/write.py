"""Writing documents in the format or view that the caller names."""

from collections.abc import Iterable

from rhetorica._support.paths import StrPath, given_path
from rhetorica.api.runs.output_formats import OUTPUT_FORMATS, format_for, output_format
from rhetorica.files.corpora.inventories import declaring, load_inventory
from rhetorica.files.writing import check_scheme, write_file
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document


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
    file, offered = given_path(path), load_inventory(inventory)
    target = OUTPUT_FORMATS[format_for(file, format) or output_format(file.suffix[1:])]
    check_scheme(target, None if scheme == "li" else scheme)
    several = [documents] if isinstance(documents, Document) else documents
    write_file((declaring(each, offered) for each in several), file, target, scheme, overwrite)
