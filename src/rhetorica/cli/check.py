"""`rhetorica check`."""

from rhetorica.batch import checking
from rhetorica.cli import options
from rhetorica.cli.console import emit, exit_if_failed, say_error
from rhetorica.cli.streams import source


def check(
    paths: options.Inputs,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
) -> None:
    """Read every file, and report each fault and each irregularity."""
    report = checking.check(
        map(source, paths), split=split, format=from_, encoding=encoding, on_error=say_error
    )
    emit(report.to_table())
    exit_if_failed(report)
