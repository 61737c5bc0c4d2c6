"""`rhetorica analyse`."""

from pathlib import Path
from typing import Annotated

from rhetorica.batch import scoring
from rhetorica.cli import options
from rhetorica.cli.console import say_error
from rhetorica.cli.streams import source
from rhetorica.cli.study import emit_report
from rhetorica.paths import given_path


def analyse(
    gold: options.Gold,
    predicted: options.Predicted,
    output: Annotated[
        Path, options.path_option("FOLDER", "Where the report goes.", "-o", "--output")
    ],
    labels: options.RelationLabels = "classes",
    relations: options.Relations = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
) -> None:
    """Show where predictions go wrong: by relation class, by genre, and with examples."""
    report = scoring.analyse(
        source(gold),
        source(predicted),
        output,
        labels=labels,
        relations=relations,
        split=split,
        format=from_,
        encoding=encoding,
        on_error=say_error,
    )
    emit_report(report, given_path(output))
