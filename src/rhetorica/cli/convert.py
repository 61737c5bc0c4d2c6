"""`rhetorica convert`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from rhetorica.cli import options
from rhetorica.cli.destination import Destination
from rhetorica.cli.inputs import STANDARD_INPUT, Inputs, Item, read_options
from rhetorica.cli.workers import Render, render_in_parallel, worker_count
from rhetorica.errors import warn
from rhetorica.formats.registry import DEPENDENCY_WRITERS
from rhetorica.formats.tables import load_relation_map
from rhetorica.output import render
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
        change = partial(_changed, binary=binary, relation_map=relation_map)
        if (
            destination.is_folder
            and worker_count(len(inputs.entries)) > 1
            and STANDARD_INPUT not in paths
        ):
            _convert_in_parallel(
                inputs, destination, partial(_render, change, destination.format, scheme or "li")
            )
        else:
            for item in inputs:
                with inputs.reporting_errors():
                    destination.write(Item(item.entry, change(item.document)))
    inputs.exit_if_failed()


def _convert_in_parallel(inputs: Inputs, destination: Destination, render_one: Render) -> None:
    results = render_in_parallel(inputs.entries, render_one)
    for entry, rendered in zip(inputs.entries, results, strict=True):
        for message in rendered.warnings:
            warn(message)
        for id, text in rendered.texts:
            with inputs.reporting_errors():
                destination.save_in_folder(entry, id, text)
        for error in rendered.errors:
            inputs.report(error)


def _render(
    change: Callable[[Document], Document], format: str, scheme: Scheme, document: Document
) -> str:
    return render(change(document), format, scheme)


def _changed(document: Document, binary: bool, relation_map: RelationMap | None) -> Document:
    if binary and (document.tree or document.dependencies):
        document = document.binarized()
    if relation_map:
        relation_map.warn_of_unmapped(relations_of(document))
        document = relabel(document, relation_map)
    return document
