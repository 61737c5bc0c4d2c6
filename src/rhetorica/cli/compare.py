"""`rhetorica compare`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from rhetorica.api import comparing
from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_json, exit_if_failed, for_commands, say, say_error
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
        Path | None,
        options.path_option("FOLDER", "Where the report goes, with its figures.", "-o", "--output"),
    ] = None,
    json: Annotated[bool, typer.Option("--json", help="Print JSON, with every test.")] = False,
    counts: options.Counts = None,
    signals: options.Signals = False,
    model: options.Model = None,
    **reading: Unpack[options.ReadingTrees],
) -> None:
    """Test how groups of texts differ in their trees. Raw text is parsed first."""
    with showing_progress() as on_progress:
        report = comparing.compare(
            map(source, paths),
            by,
            output,
            counts=counts,
            signals=signals,
            model=model,
            on_progress=on_progress,
            on_error=say_error,
            **reading,
        )
    if json:
        emit_json(report.to_dict() | {"errors": list(map(for_commands, report.errors))})
    else:
        emit(report.to_table())
    if report.output:
        say(f"the report is {report.output / 'report.html'}")
    exit_if_failed(report)
