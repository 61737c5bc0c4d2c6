"""`rhetorica signals`."""

from typing import Annotated, Unpack

import typer

from rhetorica.api.add_signals import add_signals
from rhetorica.cli import options
from rhetorica.cli.console import exit_if_failed, say_error
from rhetorica.cli.progress import showing_progress
from rhetorica.cli.streams import source, target


def signals(
    paths: options.Inputs,
    to: options.To = None,
    output: options.Output = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Drop the signals and edges that the trees have.")
    ] = False,
    overwrite: options.Overwrite = False,
    **shared: Unpack[options.Parsing],
) -> None:
    """Add signals and secondary edges to trees, which stay as they are."""
    with showing_progress(place := target(output)) as show:
        report = add_signals(
            map(source, paths),
            place,
            to=to,
            replace=replace,
            overwrite=overwrite,
            on_progress=show,
            on_error=say_error,
            **shared,
        )
        exit_if_failed(report)
