"""`rhetorica parse`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any, Unpack

import typer

from rhetorica.api.parse_files import parse_files
from rhetorica.cli import options
from rhetorica.cli.console import exit_if_failed, say_error
from rhetorica.cli.progress import showing_progress
from rhetorica.cli.streams import source, target
from rhetorica.tree.document import Leaves


def parse(
    paths: options.Inputs,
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
    leaves: Annotated[Leaves, typer.Option(help="What the tree relates.")] = "edus",
    inventory: options.ModelInventory = None,
    overwrite: options.Overwrite = False,
    ray: options.Ray = None,
    **shared: Unpack[options.Parsing],
) -> None:
    """Build the RST tree of each text. Input that has EDUs keeps them.

    After an interruption, the same command goes on from where it stopped.
    """
    parts = {"binary": binary, "complete": complete, "signals": signals, "overwrite": overwrite}
    write_parses(paths, output, ray, to=to, leaves=leaves, inventory=inventory, **parts, **shared)


def write_parses(paths: list[Path], output: str | None, ray: str | None, **settings: Any) -> None:
    inputs, place = map(source, paths), target(output)
    # Ray prints its news to standard output, where the results may be going.
    printed = redirect_stdout(sys.stderr if ray else sys.stdout)
    with showing_progress(place) as show, printed:
        exit_if_failed(
            parse_files(inputs, place, ray=ray, on_progress=show, on_error=say_error, **settings)
        )
