"""Agreement between annotators, from files or from memory."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from typing import Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, given_path
from rhetorica.analysis.query import Columns
from rhetorica.analysis.scoring.agreement import AgreementReport, AnnotatorPair
from rhetorica.analysis.scoring.decided import tell_of_left_out
from rhetorica.analysis.scoring.leaves import with_like_leaves
from rhetorica.analysis.scoring.pairing import pair, partners
from rhetorica.analysis.scoring.two_analyses import MATCH_COLUMNS, has_own_edus
from rhetorica.api.runs.call import Call, CallArguments
from rhetorica.api.runs.inputs import Inputs, Sources, sorted_out
from rhetorica.api.runs.rows import RowWriter
from rhetorica.api.runs.streams import StandardInput
from rhetorica.errors import InputError, UsageError, counted, listed, some_of, warn
from rhetorica.files.corpora.annotations import ANNOTATIONS, MARK
from rhetorica.files.corpora.corpus import Unused
from rhetorica.tree.document import UNNAMED, Document, filing_of, renamed, with_constituents
from rhetorica.tree.pins import is_persons
from rhetorica.tree.text import bare

_Work = tuple[str | None, Sources]
"""An annotator's name, if the editor has recorded it, and what they made."""


@spelt_out
def agree(
    first: Sources,
    second: Sources | None = None,
    *more: Sources,
    output: StrPath | None = None,
    **arguments: Unpack[CallArguments],
) -> AgreementReport:
    """Measure how far annotators agree, as `rhetorica agree` does.

    Each pair of annotators is compared on the texts that both have, in the nodes that both have
    decided. Texts pair by their wording, or else by name.

    Args:
        first, second, more: Each annotator's work: one document or several, or else one path or
            several. A folder alone stands for all who have worked on it in the editor.
        output: A file for the table of matched relations: CSV, JSON Lines or Parquet.
        **arguments: How to read paths, and whom to tell of progress and errors.

    Returns:
        A report. Its `mean` has a `ratio` and a `kappa` for "segmentation", "nuclearity",
        "relation", "constituent" and "attachment", and `matches()` gives the table's rows. It has
        `to_dict()` and `to_table()`.

    Raises:
        InputError: A file cannot be read, two annotators have decided nothing in the same place,
            or two texts of one name differ by more than spelling.
    """
    call = Call.of(**arguments)
    works = _annotators_in(first) if second is None else [(None, s) for s in (first, second, *more)]
    sides: list[list[Document]] = []
    unused: list[Unused] = []
    names, writer = [], None
    for number, (name, source) in enumerate(works, 1):
        paths, documents = sorted_out(source, call.options.split)
        if paths:
            inputs = Inputs(paths, call)
            # Each side's own files must be safe from the output.
            writer = output and RowWriter(output, None, inputs)
            documents = iter([renamed(d, inputs.names.of(e, d)) for e, d in inputs.items()])
            inputs.raise_if_failed()
            unused += inputs.unused
        place = Path(str(paths[0])).as_posix() if len(paths) == 1 else f"annotator {number}"
        names.append(name or place)
        filed = [with_constituents(renamed(d, filing_of(d).paired_as)) for d in documents]
        sides.append(_worked_on(names[-1], filed))
    pairs = [
        AnnotatorPair.of((names[a], names[b]), with_like_leaves(shared))
        for a, b in combinations(range(len(sides)), 2)
        if (shared := _shared_texts(sides[a], sides[b]))
    ]
    if not any(text.has_figures for each in pairs for text in each.texts):
        raise InputError(
            f"{listed(names, 'and')} have decided nothing in the same place of one text, so there "
            "is no agreement to measure. Have them correct or confirm the same nodes."
        )
    report = AgreementReport(pairs, [each.to_dict() for each in dict.fromkeys(unused)])
    if output:
        columns: Columns = {
            name: bool if name.startswith("same_") else str for name in MATCH_COLUMNS
        }
        (writer or RowWriter(output, None)).write(report.matches(), columns)
    return report


def _annotators_in(source: Sources) -> list[_Work]:
    paths, _ = sorted_out(source)
    folders: dict[str, list[Path]] = defaultdict(list)
    for path in (given_path(path) for path in paths if not isinstance(path, StandardInput)):
        for mark in sorted([*path.glob(MARK), *path.glob(f"**/{ANNOTATIONS}/{MARK}")]):
            for own in sorted(mark.parent.glob("[!.]*/")):
                folders[own.name] += [own] if any(own.rglob("[!.]*.json")) else []
    if len(works := [(name, own) for name, own in sorted(folders.items()) if own]) < 2:
        raise UsageError(
            f"agreement needs two annotators, and this has the work of {len(works)}. Give a "
            "folder that several have opened in `rhetorica annotate`, or each one's files."
        )
    return list(works)


def _worked_on(name: str, documents: Sequence[Document]) -> list[Document]:
    own = [document for document in documents if is_persons(document) or has_own_edus(document)]
    if not own:
        raise InputError(
            f"{name} has nothing that a person decided, so there is no agreement to measure. "
            "Correct or confirm trees in `rhetorica annotate`, or compare parses with "
            "`rhetorica score`."
        )
    kept = set(map(id, own))
    tell_of_left_out(name, (document for document in documents if id(document) not in kept))
    return own


def _shared_texts(ours: list[Document], theirs: list[Document]) -> list[tuple[Document, Document]]:
    def is_other_text(one: Document, other: Document) -> bool:
        # The editor names its files after their sources, which may have changed in between.
        are_saved = one.decided is not None and other.decided is not None
        return are_saved and bare(one.text) != bare(other.text)

    pairs = [(ours[a], theirs[b]) for a, b in partners(ours, theirs).items()]
    is_unnamed = any(all(d.id == UNNAMED for d in side) for side in (ours, theirs))
    if len(pairs) < len(ours) == len(theirs) and (is_unnamed or len(ours) == 1):
        pairs = pair(ours, theirs)
    pairs = [sides for sides in pairs if not is_other_text(*sides)]
    paired = {id(document) for sides in pairs for document in sides}
    if pairs and (alone := [d.id for d in (*ours, *theirs) if id(d) not in paired]):
        warn(f"left out {counted(len(alone), 'text')} that only one of two has: {some_of(alone)}.")
    return pairs
