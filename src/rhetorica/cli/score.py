"""`rhetorica score`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from rhetorica.analysis.scoring.parseval import Variant
from rhetorica.analysis.scoring.result import Average
from rhetorica.api.runs.call import Call
from rhetorica.api.runs.sides import read_sides
from rhetorica.api.score import scores_of
from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_json, say_error
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source


def score(
    gold: options.Gold,
    predicted: options.Predicted,
    json: options.Json = False,
    variant: Annotated[Variant, typer.Option(help="Which Parseval.")] = "original",
    labels: options.RelationLabels = "classes",
    relations: options.Relations = None,
    root: Annotated[bool, typer.Option("--root", help="Count the root in UAS and LAS.")] = False,
    average: Annotated[
        Average, typer.Option(help="Pool all counts, or average the documents' scores.")
    ] = "micro",
    signals: Annotated[
        bool, typer.Option("--signals", help="Score signals and secondary edges too.")
    ] = False,
    dependencies: Annotated[
        bool, typer.Option("--dependencies", help="Score only heads and labels, not Parseval.")
    ] = False,
    leaves: options.Folding = "edus",
    by: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY",
            help=f"Add a table by relation, level, subtype, document, {options.FIELDS}. "
            "May be repeated.",
        ),
    ] = None,
    intervals: Annotated[
        bool, typer.Option("--intervals", help="Add 95% bootstrap intervals.")
    ] = False,
    against: Annotated[
        Path | None,
        options.path_option("OTHER", "A second system, for a paired significance test."),
    ] = None,
    **reading: Unpack[options.Reading],
) -> None:
    """Score predictions against gold trees."""
    paths = [source(path) for path in (predicted, against) if path]
    sides = read_sides(source(gold), paths, Call.of(progress_in_lines(), say_error, **reading))
    method = variant, labels, relations, root, average, signals, dependencies
    result, *others = scores_of(sides, leaves, *method)
    other = others[0] if others else None
    if json:
        emit_json(result.to_dict(by=by or (), intervals=intervals, against=other))
    else:
        emit(result.to_table(by=by or (), intervals=intervals, against=other))
