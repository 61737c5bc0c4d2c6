"""`rhetorica analyse`."""

from pathlib import Path
from typing import Annotated, Unpack

from rhetorica._support.paths import given_path
from rhetorica.api import analyse as api
from rhetorica.cli import options
from rhetorica.cli.console import say_error
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source
from rhetorica.cli.study import emit_with_page


def analyse(
    gold: options.Gold,
    predicted: options.Predicted,
    output: Annotated[Path, options.output_option("FOLDER", "Where the report goes.")],
    labels: options.RelationLabels = "classes",
    relations: options.Relations = None,
    **reading: Unpack[options.Reading],
) -> None:
    """Show where predictions go wrong: by relation class, by genre, and with examples."""
    report = api.analyse(
        source(gold),
        source(predicted),
        output,
        labels=labels,
        relations=relations,
        on_progress=progress_in_lines(),
        on_error=say_error,
        **reading,
    )
    emit_with_page(report, given_path(output))
