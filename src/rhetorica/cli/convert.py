"""`rhetorica convert`."""

from dataclasses import replace
from typing import Annotated

import typer

from rhetorica.cli import options
from rhetorica.cli.destination import Destination
from rhetorica.cli.inputs import STANDARD_INPUT, Inputs, Item, output_path, read_options
from rhetorica.conversion import Conversion, worker_count
from rhetorica.corpora.inventories import load_inventory
from rhetorica.errors import listed, warn
from rhetorica.formats.registry import FORMATS
from rhetorica.formats.tables import load_relation_map
from rhetorica.paths import files_named
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.relations import MAP_NAMES, TYPED_INVENTORIES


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
    inventory: options.Inventory = None,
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
        excluded_folder=output_path(output),
    )
    tables = files_named(relations, MAP_NAMES) + files_named(inventory, TYPED_INVENTORIES)
    inputs = Inputs(paths, reading, split, tables)
    with Destination(inputs, output, to, scheme=scheme or "li") as destination:
        target = destination.format
        if scheme and not target.write_with_scheme:
            takers = [name for name, format in FORMATS.items() if format.write_with_scheme]
            raise typer.BadParameter(
                f"--scheme applies to {listed(takers, 'and')} only. Leave it out."
            )
        if target.rewrite_warning and target in map(inputs.format_of, inputs.entries):
            warn(target.rewrite_warning)
        conversion = Conversion(
            target.name, scheme or "li", binary, relation_map, load_inventory(inventory)
        )
        if (
            destination.is_folder
            and worker_count(len(inputs.entries)) > 1
            and STANDARD_INPUT not in paths
        ):
            _convert_in_parallel(inputs, destination, conversion)
        else:
            for item in inputs:
                with inputs.reporting_errors():
                    destination.write(Item(item.entry, conversion.changed(item.document)))
    inputs.exit_if_failed()


def _convert_in_parallel(inputs: Inputs, destination: Destination, conversion: Conversion) -> None:
    with conversion.in_parallel(inputs.entries) as results:
        for entry, rendered in zip(inputs.entries, results, strict=True):
            for message in rendered.warnings:
                warn(message)
            for id, text in rendered.texts:
                with inputs.reporting_errors():
                    destination.save_in_folder(entry, id, text)
            for error in rendered.errors:
                inputs.report(error)
