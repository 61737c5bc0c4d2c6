"""`rhetorica stats`."""

from typing import Annotated, Unpack

import typer

from rhetorica.api import stats as api
from rhetorica.cli import options
from rhetorica.cli.console import emit_report, exit_if_failed, say_error
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source


def stats(
    paths: options.Inputs,
    json: options.Json = False,
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD", help=f"Count by this too: {options.FIELDS}. May be repeated."
        ),
    ] = None,
    **reading: Unpack[options.Reading],
) -> None:
    """Count documents, tokens, EDUs and relations."""
    report = api.stats(
        map(source, paths), by=by, on_progress=progress_in_lines(), on_error=say_error, **reading
    )
    emit_report(report, json)
    exit_if_failed(report)
