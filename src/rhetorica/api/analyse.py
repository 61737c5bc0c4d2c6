"""Finding where predictions go wrong, from files or from memory."""

from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from rhetorica._support.disk import locked_folder
from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, given_path
from rhetorica.analysis.scoring.decisions import decisions_of
from rhetorica.analysis.scoring.leaves import with_like_leaves
from rhetorica.analysis.scoring.pairing import pair
from rhetorica.analysis.scoring.scorer import GIVE_A_MAP, Labels, unlike_inventories
from rhetorica.api.runs.call import Call, CallArguments
from rhetorica.api.runs.inputs import Sources
from rhetorica.api.runs.sides import read_sides
from rhetorica.api.runs.streams import StandardInput
from rhetorica.errors import InputError, check_choice, require_extra

if TYPE_CHECKING:
    from rhetorica.analysis.report import Report


@spelt_out
def analyse(
    gold: Sources,
    predicted: Sources,
    output: StrPath | None = None,
    *,
    labels: Labels = "classes",
    relations: StrPath | None = None,
    **arguments: Unpack[CallArguments],
) -> "Report":
    """Show where predictions go wrong, by relation class and genre, as `rhetorica analyse` does.

    It needs matplotlib, which comes with the extra `studies`.

    Args:
        gold, predicted: Documents with trees, or their paths. They pair as in `score`.
        output: A folder for report.html, results.json, the tables and figures, and examples.csv
            with every EDU. Without it, nothing is written.
        labels, relations: What relations are compared as, as for `score`.
        **arguments: How to read paths, and whom to tell of progress and errors.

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
    call = Call.of(**arguments)
    documents, (system,), unused = read_sides(gold, [predicted], call)
    pairs = with_like_leaves(pair(documents, system))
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
