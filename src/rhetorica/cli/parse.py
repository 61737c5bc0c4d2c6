"""`rhetorica parse` and `rhetorica segment`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, Unpack

import typer

from rhetorica.api.parsing import parse_files
from rhetorica.cli import options
from rhetorica.cli.console import exit_if_failed, say_error
from rhetorica.cli.progress import showing_progress
from rhetorica.cli.streams import source, target


def parse(
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    binary: options.Binary = False,
    complete: Annotated[
        bool,
        typer.Option("--complete", help="Keep a partial tree's decisions, and fill in the rest."),
    ] = False,
    signals: Annotated[
        bool, typer.Option("--signals", help="Find the words that signal each relation too.")
    ] = False,
    inventory: options.ModelInventory = None,
    overwrite: options.Overwrite = False,
    **shared: Unpack[options.Parsing],
) -> None:
    """Build the RST tree of each text. Input that has EDUs keeps them.

    After an interruption, the same command goes on from where it stopped.
    """
    parts = {"binary": binary, "complete": complete, "signals": signals, "overwrite": overwrite}
    _run(paths, output, model=model, to=to, inventory=inventory, **parts, **shared)


def segment(
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    inventory: options.Inventory = None,
    overwrite: options.Overwrite = False,
    **shared: Unpack[options.Parsing],
) -> None:
    """Cut each text into EDUs, one on each line."""
    parts = {"segment_only": True, "overwrite": overwrite}
    _run(paths, output, model=model, to=to, inventory=inventory, **parts, **shared)


def _run(paths: list[Path], output: str | None, **settings: Any) -> None:
    inputs, place = map(source, paths), target(output)
    # Ray prints its news to standard output, where the results may be going.
    printed = redirect_stdout(sys.stderr if settings["ray"] else sys.stdout)
    with showing_progress(place) as show, printed:
        exit_if_failed(parse_files(inputs, place, on_progress=show, on_error=say_error, **settings))
