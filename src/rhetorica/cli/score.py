"""`rhetorica score`."""

from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from rhetorica.cli import options
from rhetorica.cli.inputs import Inputs, read_options
from rhetorica.cli.score_report import Report
from rhetorica.corpora.corpus import is_masked, warn_of_masked
from rhetorica.corpora.folder import ReadOptions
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
    gold: Annotated[Path, typer.Argument(help="A file, a folder, or a treebank's release.")],
    predicted: Annotated[Path, typer.Argument(help="The same documents, in any format.")],
    json: options.Json = False,
    variant: Annotated[Variant, typer.Option(help="Which Parseval.")] = "original",
    labels: Annotated[
        scorer.Labels, typer.Option(help="Compare relations by class, or by their own names.")
    ] = "classes",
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
        typer.Option(metavar="OTHER", help="A second system, for a paired significance test."),
    ] = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
) -> None:
    """Score predictions, or agreement between annotators."""
    reading = read_options(from_, encoding)
    gold_documents = _read(Inputs([gold], reading, split))
    systems = [_read_system(path, reading, split) for path in (predicted, against) if path]
    gold_documents = _without_unparsed_masked(gold_documents, systems)
    result, *other = (
        scorer.score(
            gold_documents,
            _without_unparsed_masked(system, [gold_documents]),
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


def _read(inputs: Inputs) -> list[Document]:
    documents = [replace(item.document, id=item.entry.name_of(item.document)) for item in inputs]
    # A score over whichever files happened to be readable would mislead.
    inputs.exit_if_failed()
    return documents


def _read_system(path: Path, reading: ReadOptions, split: str | None) -> list[Document]:
    inputs = Inputs([path], reading)
    if split and any(entry.split == split for entry in inputs.entries):
        inputs.entries = [entry for entry in inputs.entries if entry.split == split]
    return _read(inputs)


def _without_unparsed_masked(
    documents: list[Document], others: list[list[Document]]
) -> list[Document]:
    """Masked documents count only where every side has them, since a model cannot read them."""
    everywhere = set.intersection(*({document.id for document in side} for side in others))
    left_out = [d for d in documents if d.id not in everywhere and is_masked(d)]
    if len(left_out) == len(documents):
        return documents
    warn_of_masked([document.genre or document.id for document in left_out])
    names = {document.id for document in left_out}
    return [document for document in documents if document.id not in names]


def _warn_of_unknown_levels(gold: list[Document]) -> None:
    if not all(document.sentence_starts for document in gold):
        warn("some gold files mark no sentences, so these were guessed from punctuation.")
    if not all(document.paragraph_starts for document in gold):
        warn("some gold files mark no paragraphs, so each of them counts as one paragraph.")
