"""`rhetorica compare`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from rhetorica.api import compare as api
from rhetorica.cli import options
from rhetorica.cli.console import emit_report, exit_if_failed, say, say_error
from rhetorica.cli.progress import showing_progress
from rhetorica.cli.streams import source


def compare(
    paths: options.Inputs,
    by: Annotated[
        str,
        typer.Option(
            metavar="FIELD", help=f"What makes a group: language, model, {options.FIELDS}."
        ),
    ],
    output: Annotated[
        Path | None, options.output_option("FOLDER", "Where the report goes, with its figures.")
    ] = None,
    json: options.Json = False,
    counts: options.Counts = None,
    signals: options.Signals = False,
    **shared: Unpack[options.Parsing],
) -> None:
    """Test how groups of texts differ in their trees. Raw text is parsed first."""
    with showing_progress() as on_progress:
        report = api.compare(
            map(source, paths),
            by,
            output,
            counts=counts,
            signals=signals,
            on_progress=on_progress,
            on_error=say_error,
            **shared,
        )
    emit_report(report, json)
    if report.output:
        say(f"the report is {report.output / 'report.html'}")
    exit_if_failed(report)
