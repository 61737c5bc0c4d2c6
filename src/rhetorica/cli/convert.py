"""`rhetorica convert`."""

from typing import Annotated, Unpack

import typer

from rhetorica.api import convert as api
from rhetorica.cli import options
from rhetorica.cli.console import exit_if_failed, say_error
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source, target
from rhetorica.tree.dependencies import Scheme


def convert(
    paths: options.Inputs,
    to: options.To = None,
    output: options.Output = None,
    binary: options.Binary = False,
    leaves: options.Folding = "edus",
    scheme: Annotated[
        Scheme | None,
        typer.Option(
            help="For rsd and rels, where later nuclei attach: to the first (li, the default), to "
            "the one before (chain), or to the first one's head (hirao)."
        ),
    ] = None,
    relations: options.Relations = None,
    inventory: options.Inventory = None,
    overwrite: options.Overwrite = False,
    **reading: Unpack[options.Reading],
) -> None:
    """Write files in another format. What it cannot hold is named in a warning."""
    report = api.convert(
        map(source, paths),
        target(output),
        to=to,
        binary=binary,
        leaves=leaves,
        scheme=scheme,
        relations=relations,
        inventory=inventory,
        overwrite=overwrite,
        on_progress=progress_in_lines(),
        on_error=say_error,
        **reading,
    )
    exit_if_failed(report)
