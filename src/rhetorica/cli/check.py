"""`rhetorica check`."""

from typing import Unpack

from rhetorica.api import check as api
from rhetorica.cli import options
from rhetorica.cli.console import emit, exit_if_failed, say_error
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source


def check(paths: options.Inputs, **reading: Unpack[options.Reading]) -> None:
    """Read every file, and report each fault and each irregularity."""
    report = api.check(
        map(source, paths), on_progress=progress_in_lines(), on_error=say_error, **reading
    )
    emit(report.to_table())
    exit_if_failed(report)
