"""`rhetorica stats`."""

from typing import Unpack

from rhetorica.batch import statistics
from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_json, exit_if_failed, say_error
from rhetorica.cli.streams import source


def stats(
    paths: options.Inputs, json: options.Json = False, **reading: Unpack[options.Reading]
) -> None:
    """Count documents, tokens, EDUs and relations."""
    report = statistics.stats(map(source, paths), on_error=say_error, **reading)
    if json:
        emit_json(report.to_dict())
    else:
        emit(report.to_table())
    exit_if_failed(report)
