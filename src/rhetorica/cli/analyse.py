"""`rhetorica analyse`."""

from pathlib import Path
from typing import Annotated

from rhetorica.cli import options
from rhetorica.cli.inputs import read_options
from rhetorica.cli.sides import read_sides
from rhetorica.cli.study import emit_report
from rhetorica.errors import require_extra
from rhetorica.files import locked_folder
from rhetorica.paths import given_path
from rhetorica.scoring.decisions import decisions_of
from rhetorica.scoring.pairing import pair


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
    require_extra("studies", "an error analysis", ("matplotlib",))
    from rhetorica.studies.analysis import error_report
    from rhetorica.studies.report import plain_text_figures, write_report

    output = given_path(output)
    gold_documents, (system,) = read_sides(gold, [predicted], read_options(from_, encoding), split)
    pairs = pair(gold_documents, system)
    decisions = decisions_of(
        [one for one, _ in pairs], [one for _, one in pairs], labels, relations
    )
    with locked_folder(output, "writing a report"), plain_text_figures():
        report = error_report(f"Errors in {predicted.resolve().name}", decisions)
        write_report(report, output)
    emit_report(report, output)
