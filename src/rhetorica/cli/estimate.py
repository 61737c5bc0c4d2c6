"""`rhetorica estimate`."""

from pathlib import Path
from typing import Annotated, Unpack

from rhetorica.api import estimate as api
from rhetorica.cli import options
from rhetorica.cli.console import emit_report, exit_if_failed, say_error
from rhetorica.cli.progress import showing_progress
from rhetorica.cli.streams import source


def estimate(
    paths: options.Inputs,
    answers: Annotated[
        list[Path],
        options.path_option("SHEET", "The sheet of sample, with your counts. May be repeated."),
    ],
    json: options.Json = False,
    **shared: Unpack[options.Parsing],
) -> None:
    """Correct the parser's count of a relation by your counts in a sample.

    Give the input and the options that the sample was drawn with. Nothing is parsed.
    """
    with showing_progress() as on_progress:
        report = api.estimate(
            map(source, paths), answers, on_progress=on_progress, on_error=say_error, **shared
        )
    emit_report(report, json)
    exit_if_failed(report)
