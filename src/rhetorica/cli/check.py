"""`rhetorica check`."""

from typing import Annotated, Unpack

import typer

from rhetorica.api import check as api
from rhetorica.cli import options
from rhetorica.cli.console import emit, exit_if_failed, say_error
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source


def check(
    paths: options.Inputs,
    left_out: Annotated[
        bool, typer.Option("--left-out", help="Print what is left out of each text, as not prose.")
    ] = False,
    **reading: Unpack[options.Reading],
) -> None:
    """Read every file, and report each fault and each irregularity."""
    report = api.check(
        map(source, paths),
        left_out=left_out,
        on_progress=progress_in_lines(),
        on_error=say_error,
        **reading,
    )
    emit(report.to_table())
    exit_if_failed(report)
