"""Scoring predictions, from files or from memory."""

from dataclasses import replace
from itertools import chain
from typing import Any, Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath
from rhetorica.analysis.scoring import scorer
from rhetorica.analysis.scoring.leaves import common_leaves
from rhetorica.analysis.scoring.parseval import Variant
from rhetorica.analysis.scoring.result import Average, Score
from rhetorica.analysis.scoring.scorer import Labels
from rhetorica.api.runs.call import Call, CallArguments
from rhetorica.api.runs.inputs import Sources
from rhetorica.api.runs.sides import Sides, read_sides
from rhetorica.tree.document import Leaves


@spelt_out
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
    leaves: Leaves = "edus",
    **arguments: Unpack[CallArguments],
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
        leaves: With "sentences", both sides' trees are folded into trees over sentences first. So
            they are whenever a tree has such leaves.
        **arguments: How to read paths, and whom to tell of progress and errors.

    Returns:
        The `Score`.

    Raises:
        InputError: A file is bad, since a score of the others would mislead. Or the documents do
            not pair, differ in their texts or lack EDUs, or an argument is unknown.
    """
    call = Call.of(**arguments)
    sides = read_sides(gold, [predicted], call)
    method = variant, labels, relations, root, average, signals, dependencies
    return scores_of(sides, leaves, *method)[0]


def scores_of(sides: Sides, leaves: Leaves, *method: Any) -> list[Score]:
    """One for each system. `method` is as for `scorer.score`."""
    unused = tuple(each.to_dict() for each in sides.unused)
    leaves = common_leaves(chain(sides.gold, *sides.systems), leaves)
    scores = (scorer.score(sides.gold, system, *method, leaves=leaves) for system in sides.systems)
    return [replace(each, _unused=unused) for each in scores]
