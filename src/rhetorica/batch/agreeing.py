"""Agreement between annotators, from files or from memory."""

from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from rhetorica.analysis.query import Columns
from rhetorica.batch.inputs import Inputs, Sources, sorted_out
from rhetorica.batch.rows import RowWriter
from rhetorica.corpora.folder import ReadOptions
from rhetorica.errors import InputError, OnError, counted, some_of, warn
from rhetorica.paths import StrPath
from rhetorica.progress import OnProgress
from rhetorica.scoring import scorer
from rhetorica.scoring.agreement import (
    MATCH_COLUMNS,
    AgreementReport,
    AnnotatorPair,
    TwoAnalyses,
    warn_of_different_edus,
)
from rhetorica.scoring.pairing import pair, trees_alone
from rhetorica.tree.document import Document, filing_of, renamed, with_constituents
from rhetorica.tree.pins import decided_share


def agree(
    first: Sources,
    second: Sources,
    *more: Sources,
    output: StrPath | None = None,
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    metadata: StrPath | None = None,
    on_progress: OnProgress | None = None,
    on_error: OnError | None = None,
) -> AgreementReport:
    """Measure how far annotators agree, as `rhetorica agree` does.

    Each pair of annotators is compared on the texts that both have. These pair as in `score`.

    Args:
        first, second, more: Each annotator's work: one document or several, or else one path or
            several.
        output: A file for the table of matched relations: CSV, JSON Lines or Parquet.
        split, format, encoding: What to read from paths and how, as for `read_many`.
        metadata: The sheet that describes the files, as for `read_many`.
        on_progress: Called with a `Progress` as files are read.
        on_error: Called with each bad file's or record's `InputError`, in its turn.

    Returns:
        A report. Its `mean` has a `ratio` and a `kappa` for "segmentation", "nuclearity",
        "relation", "constituent" and "attachment", and `matches()` gives the table's rows. It has
        `to_dict()` and `to_table()`.

    Raises:
        InputError: A file cannot be read, two annotators share no text, or two texts of one name
            differ by more than spelling.
    """
    options = ReadOptions(format, encoding, split, metadata=metadata)
    sides, names, writer = [], [], None
    for number, source in enumerate((first, second, *more), 1):
        paths, documents = sorted_out(source, split)
        if paths:
            inputs = Inputs(paths, options, on_progress, on_error)
            # Each side's own files must be safe from the output.
            writer = output and RowWriter(output, None, inputs)
            documents = iter([renamed(d, inputs.names.of(e, d)) for e, d in inputs.items()])
            inputs.raise_if_failed()
        sides.append([with_constituents(renamed(d, filing_of(d).paired_as)) for d in documents])
        names.append(Path(str(paths[0])).as_posix() if len(paths) == 1 else f"annotator {number}")
        _warn_of_unfinished(names[-1], sides[-1])
    report = AgreementReport(
        [
            _pair_of((names[a], names[b]), sides[a], sides[b])
            for a, b in combinations(range(len(sides)), 2)
        ]
    )
    if output:
        columns: Columns = {
            name: bool if name.startswith("same_") else str for name in MATCH_COLUMNS
        }
        (writer or RowWriter(output, None)).write(report.matches(), columns)
    return report


def _warn_of_unfinished(name: str, documents: Sequence[Document]) -> None:
    if unfinished := [d.id for d in documents if d.tree and decided_share(d) < 1]:
        warn(
            f"{name}: a person has not decided every node of {some_of(unfinished)}. A model's "
            "nodes count too, as do undecided ones in Parseval, which raises agreement."
        )


def _pair_of(names: tuple[str, str], ours: list[Document], theirs: list[Document]) -> AnnotatorPair:
    shared = {document.id for document in ours} & {document.id for document in theirs}
    if shared and (alone := [d.id for d in (*ours, *theirs) if d.id not in shared]):
        warn(f"left out {counted(len(alone), 'text')} that only one of two has: {some_of(alone)}.")
        ours, theirs = ([d for d in side if d.id in shared] for side in (ours, theirs))
    if not shared and len(ours) != len(theirs):
        raise InputError(f"{names[0]} and {names[1]} have no text of the same name. Rename them.")
    ours, theirs = map(list, zip(*pair(ours, theirs), strict=True))
    texts = [TwoAnalyses(*documents) for documents in zip(ours, theirs, strict=True)]
    warn_of_different_edus(text for text in texts if text.items)
    return AnnotatorPair(
        names, texts, scorer.score(trees_alone(ours), trees_alone(theirs), labels="fine")
    )
