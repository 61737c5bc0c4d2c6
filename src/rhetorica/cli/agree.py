"""`rhetorica agree`."""

from pathlib import Path
from typing import Annotated, Unpack

from rhetorica.api import agree as api
from rhetorica.cli import options
from rhetorica.cli.console import emit_report, say_error
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source


def agree(
    first: Annotated[
        Path, options.path_argument("An annotated folder, or one annotator's file or folder.")
    ],
    others: Annotated[
        list[Path] | None, options.path_argument("The same texts by the others.", "[OTHERS]")
    ] = None,
    json: options.Json = False,
    output: Annotated[
        Path | None, options.output_option("FILE", "Write the table of matched relations.")
    ] = None,
    **reading: Unpack[options.Reading],
) -> None:
    """Measure how far annotators agree on EDUs, nuclearity, relations and attachment."""
    sides = map(source, [first, *(others or ())])
    report = api.agree(
        *sides, output=output, on_progress=progress_in_lines(), on_error=say_error, **reading
    )
    emit_report(report, json)
