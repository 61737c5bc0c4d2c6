"""`rhetorica score`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from rhetorica.batch.inputs import InputOptions, read_options
from rhetorica.batch.scoring import Method, score_systems
from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_json, say_error
from rhetorica.cli.streams import source
from rhetorica.scoring.parseval import Variant
from rhetorica.scoring.result import Average


class Grouping(StrEnum):
    GENRE = "genre"
    RELATION = "relation"
    LEVEL = "level"
    DOCUMENT = "document"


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
    by: Annotated[
        list[Grouping] | None, typer.Option(help="Add a table for each group. May be repeated.")
    ] = None,
    intervals: Annotated[
        bool, typer.Option("--intervals", help="Add 95% bootstrap intervals.")
    ] = False,
    against: Annotated[
        Path | None,
        options.path_option("OTHER", "A second system, for a paired significance test."),
    ] = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
) -> None:
    """Score predictions, or agreement between annotators."""
    paths = [source(path) for path in (predicted, against) if path]
    reading = InputOptions(read_options(from_, encoding), split, None, say_error)
    method = Method(variant, labels, relations, root, average)
    result, *others = score_systems(source(gold), paths, reading, method)
    groupings: list[Any] = [grouping.value for grouping in by or []]
    other = others[0] if others else None
    if json:
        emit_json(result.to_dict(by=groupings, intervals=intervals, against=other))
    else:
        emit(result.to_table(by=groupings, intervals=intervals, against=other))
