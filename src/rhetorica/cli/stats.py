"""`rhetorica stats`."""

from typing import Annotated, Unpack

import typer

from rhetorica.api import statistics
from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_json, exit_if_failed, for_commands, say_error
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
    **reading: Unpack[options.ReadingRecords],
) -> None:
    """Count documents, tokens, EDUs and relations."""
    report = statistics.stats(
        map(source, paths), by=by, on_progress=progress_in_lines(), on_error=say_error, **reading
    )
    if json:
        emit_json(report.to_dict() | {"errors": list(map(for_commands, report.errors))})
    else:
        emit(report.to_table())
    exit_if_failed(report)
