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
            metavar="FIELD",
            help=f"What makes a group: language, model, {options.FIELDS}. A field of numbers is "
            "tested for a trend.",
        ),
    ],
    output: Annotated[
        Path | None, options.output_option("FOLDER", "Where the report goes, with its figures.")
    ] = None,
    as_groups: options.AsGroups = False,
    paired_by: Annotated[
        str | None,
        typer.Option(
            metavar="FIELD", help="What pairs the texts, such as writer, or file for their names."
        ),
    ] = None,
    cluster_by: Annotated[
        str | None,
        typer.Option(
            metavar="FIELD", help="What several texts share, such as a writer or a class."
        ),
    ] = None,
    control: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD", help="What to hold constant, such as the prompt. May be repeated."
        ),
    ] = None,
    ignore_length: Annotated[
        bool, typer.Option("--ignore-length", help="Also report what length may account for.")
    ] = False,
    patterns: Annotated[
        bool, typer.Option("--patterns", help="Also test pairs of relations.")
    ] = False,
    json: options.Json = False,
    counts: options.Counts = None,
    signals: options.Signals = False,
    **shared: Unpack[options.Parsing],
) -> None:
    """Test how texts' trees differ by group, or change with a number. Raw text is parsed first."""
    with showing_progress() as on_progress:
        report = api.compare(
            map(source, paths),
            by,
            output,
            as_groups=as_groups,
            paired_by=paired_by,
            cluster_by=cluster_by,
            control=control or (),
            ignore_length=ignore_length,
            patterns=patterns,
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
