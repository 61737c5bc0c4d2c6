"""`rhetorica agree`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from rhetorica.batch import agreeing
from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_json, say_error
from rhetorica.cli.streams import source


def agree(
    first: Annotated[Path, options.path_argument("One annotator's file or folder.")],
    others: Annotated[
        list[Path], options.path_argument("The same texts by the others.", "SECOND [MORE]")
    ],
    json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    output: Annotated[
        Path | None,
        options.path_option("FILE", "Write the table of matched relations.", "-o", "--output"),
    ] = None,
    **reading: Unpack[options.ReadingFiles],
) -> None:
    """Measure how far annotators agree on EDUs, nuclearity, relations and attachment."""
    second, *more = map(source, others)
    report = agreeing.agree(
        source(first), second, *more, output=output, on_error=say_error, **reading
    )
    if json:
        emit_json(report.to_dict())
    else:
        emit(report.to_table())
