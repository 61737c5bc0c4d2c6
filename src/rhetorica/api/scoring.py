"""Scoring predictions and analysing their errors, from files or from memory."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhetorica._support.disk import locked_folder
from rhetorica._support.paths import StrPath, given_path
from rhetorica._support.progress import OnProgress
from rhetorica.analysis.scoring import scorer
from rhetorica.analysis.scoring.decisions import decisions_of
from rhetorica.analysis.scoring.pairing import pair
from rhetorica.analysis.scoring.parseval import Variant
from rhetorica.analysis.scoring.result import Average, Score
from rhetorica.analysis.scoring.scorer import GIVE_A_MAP, Labels, unlike_inventories
from rhetorica.api.runs.inputs import Sources
from rhetorica.api.runs.sides import Sides, read_sides
from rhetorica.api.runs.streams import StandardInput
from rhetorica.errors import InputError, OnError, check_choice, require_extra
from rhetorica.files.corpora.folder import ReadOptions

if TYPE_CHECKING:
    from rhetorica.analysis.report import Report


def score(
    gold: Sources,
    predicted: Sources,
    *,
    variant: Variant = "original",
    labels: Labels = "classes",
    relations: StrPath | None = None,
    root: bool = False,
    average: Average = "micro",
    signals: bool = False,
    dependencies: bool = False,
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    metadata: StrPath | None = None,
    annotator: str | None = None,
    on_progress: OnProgress | None = None,
    on_error: OnError | None = None,
) -> Score:
    """Score predicted documents against gold ones of the same texts, as `rhetorica score` does.

    Documents pair by their texts, or else by name, or in order if one side's have none. One
    document a side pairs under any name. Masked documents count only if both sides have them.
    Where gold has people's trees, only the nodes that they decided are scored.

    Args:
        gold: One document or several, or else one path or several.
        predicted: The same texts as a parser or another annotator has analysed them.
        variant: Which Parseval: "original" or "rst-parseval".
        labels: Whether relations are compared by "classes" or by their own "fine" names.
        relations: A map to compare relations through, as for `relabel`.
        root: Whether UAS and LAS count the root's attachment.
        average: "micro" pools all counts, and "macro" averages the documents' scores.
        signals: Whether to score signals and secondary edges too.
        dependencies: Whether to leave Parseval out, as where some documents have no constituents.
        split, format, encoding: What to read from paths and how, as for `read_many`.
        metadata, annotator: The sheet that describes the files, and whose trees to read, as for
            `read_many`.
        on_progress: Called with a `Progress` as files are read.
        on_error: Called with each bad file's or record's `InputError`, in its turn.

    Returns:
        The `Score`.

    Raises:
        InputError: A file is bad, since a score of the others would mislead. Or the documents do
            not pair, differ in their texts or lack EDUs, or an argument is unknown.
    """
    options = ReadOptions(format, encoding, split, metadata=metadata, annotator=annotator)
    sides = read_sides(gold, [predicted], options, on_progress, on_error)
    return scores_of(sides, variant, labels, relations, root, average, signals, dependencies)[0]


def scores_of(sides: Sides, *method: Any) -> list[Score]:
    """One for each system. `method` is as for `scorer.score`."""
    unused = tuple(each.to_dict() for each in sides.unused)
    scores = (scorer.score(sides.gold, system, *method) for system in sides.systems)
    return [replace(each, _unused=unused) for each in scores]


def analyse(
    gold: Sources,
    predicted: Sources,
    output: StrPath | None = None,
    *,
    labels: Labels = "classes",
    relations: StrPath | None = None,
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    metadata: StrPath | None = None,
    annotator: str | None = None,
    on_progress: OnProgress | None = None,
    on_error: OnError | None = None,
) -> "Report":
    """Show where predictions go wrong, by relation class and genre, as `rhetorica analyse` does.

    It needs matplotlib, which comes with the extra `studies`.

    Args:
        gold, predicted: Documents with trees, or their paths. They pair as in `score`.
        output: A folder for report.html, results.json, the tables and figures, and examples.csv
            with every EDU. Without it, nothing is written.
        labels, relations: What relations are compared as, as for `score`.
        split, format, encoding: What to read from paths and how, as for `read_many`.
        metadata, annotator: The sheet that describes the files, and whose trees to read, as for
            `read_many`.
        on_progress: Called with a `Progress` as files are read.
        on_error: Called with each bad file's or record's `InputError`, in its turn.

    Returns:
        A report. Its `to_dict()` has every table, as results.json does, and its `to_table()` is
        the accuracy by relation class.

    Raises:
        InputError: As for `score`, or a document has no tree, or the two sides have unlike
            inventories, or `output` holds other work.
        RhetoricaError: matplotlib is not installed, or the report cannot be written.
    """
    require_extra("studies", "an error analysis", ("matplotlib",))
    from rhetorica.analysis.error_analysis import error_report
    from rhetorica.analysis.report import plain_text_figures, write_report

    check_choice("kind of labels", labels, Labels)
    folder = None if output is None else given_path(output)
    options = ReadOptions(format, encoding, split, metadata=metadata, annotator=annotator)
    documents, (system,), unused = read_sides(gold, [predicted], options, on_progress, on_error)
    pairs = pair(documents, system)
    if unlike := unlike_inventories(pairs, labels, relations):
        raise InputError(f"{unlike}, so errors cannot be told by relation.", GIVE_A_MAP)
    wanted, found = zip(*pairs, strict=True)
    decisions = decisions_of(wanted, found, labels, relations)
    if not decisions:
        raise InputError(
            "no gold EDU has a head that a person has settled. Finish a tree, or a part of one."
        )
    is_path = isinstance(predicted, str | Path | StandardInput)
    name = Path(str(predicted)).resolve().name if is_path else "the predictions"
    with plain_text_figures():
        report = error_report(f"Errors in {name}", decisions)
        report.give_account(unused)
        if folder:
            with locked_folder(folder, "writing a report"):
                write_report(report, folder)
    return report
