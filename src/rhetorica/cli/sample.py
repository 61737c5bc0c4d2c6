"""`rhetorica sample`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from rhetorica.api import sample as api
from rhetorica.cli import options
from rhetorica.cli.console import emit, exit_if_failed, say_error
from rhetorica.cli.progress import showing_progress
from rhetorica.cli.streams import source


def sample(
    paths: options.Inputs,
    output: Annotated[Path, options.output_option("SHEET", "The sheet, as .xlsx or .csv.")],
    relation: Annotated[
        str | None, typer.Option(metavar="NAME", help="The relation to count, such as concession.")
    ] = None,
    relation_class: Annotated[
        str | None, typer.Option("--class", metavar="NAME", help="Or a class of GUM or RST-DT.")
    ] = None,
    by: Annotated[
        str | None, typer.Option(metavar="FIELD", help="What makes a group, as for compare.")
    ] = None,
    as_groups: options.AsGroups = False,
    size: Annotated[
        int, typer.Option(metavar="N", help="How many sentences. A larger sample starts alike.")
    ] = api.DEFAULT_SIZE,
    seed: Annotated[int, typer.Option(metavar="N", help="Another gives another sample.")] = 0,
    **shared: Unpack[options.Parsing],
) -> None:
    """Draw sentences in which you count a relation, so that estimate can correct the parser."""
    with showing_progress() as on_progress:
        report = api.sample(
            map(source, paths),
            relation,
            output,
            relation_class=relation_class,
            by=by,
            as_groups=as_groups,
            size=size,
            seed=seed,
            on_progress=on_progress,
            on_error=say_error,
            **shared,
        )
    emit(report.to_table())
    exit_if_failed(report)
