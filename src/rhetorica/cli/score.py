"""`rhetorica score`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rhetorica.cli import options
from rhetorica.cli.inputs import read_options
from rhetorica.cli.score_report import Report
from rhetorica.cli.sides import read_sides
from rhetorica.errors import warn
from rhetorica.scoring import scorer
from rhetorica.scoring.parseval import Variant
from rhetorica.scoring.result import Average
from rhetorica.tree.document import Document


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
    paths = [path for path in (predicted, against) if path]
    gold_documents, systems = read_sides(gold, paths, read_options(from_, encoding), split)
    result, *other = (
        scorer.score(
            gold_documents,
            system,
            variant=variant,
            labels=labels,
            relations=relations,
            root=root,
            average=average,
        )
        for system in systems
    )
    groupings = [grouping.value for grouping in dict.fromkeys(by or [])]
    if Grouping.LEVEL in groupings:
        _warn_of_unknown_levels(gold_documents)
    report = Report(result, other[0] if other else None, intervals, groupings)
    if json:
        report.emit_json()
    else:
        report.emit_tables()


def _warn_of_unknown_levels(gold: list[Document]) -> None:
    if not all(document.sentence_starts for document in gold):
        warn("some gold files mark no sentences, so these were guessed from punctuation.")
    if not all(document.paragraph_starts for document in gold):
        warn("some gold files mark no paragraphs, so each of them counts as one paragraph.")
