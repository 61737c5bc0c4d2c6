"""`rhetorica parse` and `rhetorica segment`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import typer

from rhetorica.batch.parsing import parse_files
from rhetorica.cli import options
from rhetorica.cli.console import exit_if_failed, say_error
from rhetorica.cli.progress import showing_progress
from rhetorica.cli.streams import source, target


def parse(
    context: typer.Context,
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    binary: options.Binary = False,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    device: options.Device = None,
    precision: options.NumberType = None,
    threads: options.Threads = None,
    ray: options.Ray = None,
) -> None:
    """Build the RST tree of each text. Input that has EDUs keeps them.

    After an interruption, the same command goes on from where it stopped.
    """
    _run(**context.params)


def segment(
    context: typer.Context,
    paths: options.Inputs,
    model: options.Model = None,
    to: options.To = None,
    output: options.Output = None,
    inventory: options.Inventory = None,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    device: options.Device = None,
    precision: options.NumberType = None,
    threads: options.Threads = None,
    ray: options.Ray = None,
) -> None:
    """Cut each text into EDUs, one on each line."""
    _run(**context.params, segment_only=True)


def _run(paths: list[str], output: str | None, from_: str | None, **settings: Any) -> None:
    """The other options have the names of the library's arguments."""
    inputs, place = (source(Path(path)) for path in paths), target(output)
    # Ray prints its news to standard output, where the results may be going.
    printed = redirect_stdout(sys.stderr if settings["ray"] else sys.stdout)
    with showing_progress(place) as show, printed:
        settings |= {"format": from_, "on_progress": show, "on_error": say_error}
        exit_if_failed(parse_files(inputs, place, **settings))
