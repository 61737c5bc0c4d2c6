"""`rhetorica convert`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from rhetorica.cli import options
from rhetorica.cli.destination import Destination
from rhetorica.cli.inputs import Inputs, Item, read_options
from rhetorica.formats.registry import DEPENDENCY_WRITERS
from rhetorica.formats.tables import load_relation_map
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document
from rhetorica.tree.relations import RelationMap, relabel, relations_of


def convert(
    paths: options.Inputs,
    to: options.To = None,
    output: options.Output = None,
    binary: options.Binary = False,
    scheme: Annotated[
        Scheme | None,
        typer.Option(
            help="For rsd and rels, where later nuclei attach: to the first (li, the default), to "
            "the one before (chain), or to the first one's head (hirao)."
        ),
    ] = None,
    relations: options.Relations = None,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
) -> None:
    """Write files in another format. What it cannot hold is named in a warning."""
    relation_map = load_relation_map(relations) if relations else None
    reading = replace(
        read_options(from_, encoding),
        paragraphs=paragraphs,
        excluded_folder=Path(output) if output else None,
    )
    inputs = Inputs(paths, reading, split)
    with Destination(inputs, output, to, scheme=scheme or "li") as destination:
        if scheme and destination.format not in DEPENDENCY_WRITERS:
            raise typer.BadParameter("--scheme applies to rsd and rels only. Leave it out.")
        for item in inputs:
            with inputs.reporting_errors():
                destination.write(Item(item.entry, _changed(item.document, binary, relation_map)))
    inputs.exit_if_failed()


def _changed(document: Document, binary: bool, relation_map: RelationMap | None) -> Document:
    if binary and (document.tree or document.dependencies):
        document = document.binarized()
    if relation_map:
        relation_map.warn_of_unmapped(relations_of(document))
        document = relabel(document, relation_map)
    return document
