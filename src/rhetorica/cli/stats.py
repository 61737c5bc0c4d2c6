"""`rhetorica stats`."""

from rhetorica.batch import statistics
from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_json, exit_if_failed, say_error
from rhetorica.cli.streams import source


def stats(
    paths: options.Inputs,
    json: options.Json = False,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
) -> None:
    """Count documents, tokens, EDUs and relations."""
    report = statistics.stats(
        map(source, paths), split=split, format=from_, encoding=encoding, on_error=say_error
    )
    if json:
        emit_json(report.to_dict())
    else:
        emit(report.to_table())
    exit_if_failed(report)
