"""Comparing groups of documents or files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rhetorica.analysis.examples import Examples
from rhetorica.analysis.measures import Counting, Measured, check_counting, tally_of
from rhetorica.analysis.query import Row
from rhetorica.batch.inputs import Inputs, Sources, sorted_out
from rhetorica.batch.reports import Report
from rhetorica.batch.trees import Trees, as_listed, check_for_files
from rhetorica.corpora.corpus import is_masked
from rhetorica.corpora.folder import ReadOptions
from rhetorica.display import table
from rhetorica.errors import OnError, counted, some_of, warn
from rhetorica.parsers.loading import ParserChoice
from rhetorica.paths import StrPath, given_path
from rhetorica.progress import OnProgress, Progress
from rhetorica.tree.document import Document
from rhetorica.tree.fields import fields_of, first_spellings, value_in
from rhetorica.tree.text import ParagraphRule

if TYPE_CHECKING:
    from rhetorica.analysis.groups import Comparison
    from rhetorica.analysis.reliability import Reliability

# So many are read before any is parsed, so that a mistyped field is refused at once.
_READ_AHEAD = 1000


@dataclass(frozen=True, kw_only=True)
class CompareReport(Report):
    """What `compare` found, with `documents`, `errors` and `error_count`.

    Attributes:
        groups: For each group, its `name`, `documents`, `edus`, `words` and `median_edus`.
        differences: A row for each test, as in differences.csv.
        cautions: What may mislead, such as groups that differ in length. Each was also a warning.
        output: The report's folder, if one was written.
    """

    groups: list[Row]
    differences: list[Row] = field(repr=False)
    cautions: tuple[str, ...]
    output: Path | None
    _comparison: "Comparison" = field(repr=False, compare=False)

    def to_dict(self) -> dict[str, Any]:
        """Returns the attributes as `rhetorica compare --json` prints them, with the `counts`."""
        comparison = self._comparison
        return {
            "by": comparison.field,
            "counts": comparison.measured.counts,
            "models": comparison.measured.models,
            "documents": self.documents,
            "groups": self.groups,
            "differences": self.differences,
            "cautions": list(self.cautions),
            "output": self.output and str(self.output),
            "errors": list(map(str, self.errors)),
            "error_count": self.error_count,
        }

    def to_table(self) -> str:
        """Returns what the command prints: the groups, and the significant differences."""
        from rhetorica.views.group_report import difference_rows

        comparison = self._comparison
        rows = difference_rows(comparison, comparison.findings)
        return table([[comparison.summary()]]) + (f"\n{table(rows)}" if rows[1:] else "")


def compare(
    documents: Sources,
    by: str,
    output: StrPath | None = None,
    *,
    counts: Counting | None = None,
    signals: bool = False,
    model: StrPath | None = None,
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    paragraphs: ParagraphRule | None = None,
    text_field: str | None = None,
    id_field: str | None = None,
    metadata: StrPath | None = None,
    annotator: str | None = None,
    encoder: StrPath | None = None,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
    on_error: OnError | None = None,
) -> CompareReport:
    """Test how groups of documents differ in their trees, as `rhetorica compare` does.

    A bad file or record does not stop the rest, and the report says how many there were.

    Args:
        documents: Documents with trees, or else one path or several. Files of raw text are parsed
            first.
        by: What makes a group: "folder", "subfolder", "genre", a field of the records, or a column
            of a sheet beside the files.
        output: A folder for report.html, its figures and its tables. Without it, nothing is
            written.
        counts: How relations are counted, as for `measure`.
        signals: Whether to find signals for files of raw text, and for files of trees with none.
        model, encoder, threads: The model for files of raw text, as for `load`.
        split, format, encoding, paragraphs, text_field, id_field: What to read from paths and how,
            as for `read_many`.
        metadata, annotator: The sheet that describes the files, and whose trees to read, as for
            `read_many`.
        on_progress: Called with a `Progress` as the work goes on.
        on_error: Called with each bad file's or record's `InputError`, in its turn.

    Returns:
        A report with the `groups`, a row for each test in `differences`, any `cautions`, the
        number of `documents`, and the `errors` and their `error_count`. It has `to_dict()` and
        `to_table()`.

    Raises:
        InputError: No document has the field, it makes fewer than two groups or more than 100, a
            document has no tree, or `output` holds other work.
        ModelError: Raw text needs a model that cannot be found or loaded.
        RhetoricaError: The report cannot be written.
    """
    # Imported late, so that the other commands need no NumPy.
    from rhetorica.batch.group_files import check_folder, write_comparison

    check_counting(counts)
    folder = None if output is None else given_path(output)
    choice = ParserChoice(model, encoder, threads=threads)
    paths, in_memory = sorted_out(documents, split)
    inputs, parsed = None, map(as_listed, in_memory)
    if paths:
        options = ReadOptions(
            format, encoding, split, paragraphs, text_field, id_field, metadata, annotator
        )
        inputs = Inputs(paths, options, on_progress, on_error, choice.files())
    else:
        check_for_files(signals)
    if folder:
        check_folder(folder, inputs)
    comparison, cautions = _compared(
        _parsed(Trees(inputs, choice, signals), by) if inputs else parsed, by, counts, choice
    )
    for caution in cautions:
        warn(caution)
    faults = inputs.faults() if inputs else {}
    if folder:
        unread = [f"left out, since it cannot be read: {e}" for e in faults.get("errors", ())[:1]]
        if (others := faults.get("error_count", 0) - 1) > 0:
            unread[0] += f" Also: {counted(others, 'other error')}."
        write_comparison(comparison, [*cautions, *unread], folder)
    return CompareReport(
        documents=len(comparison.members),
        groups=[group._asdict() for group in comparison.groups],
        differences=[difference.to_row() for difference in comparison.differences],
        cautions=tuple(cautions),
        output=folder,
        _comparison=comparison,
        **faults,
    )


def _parsed(trees: Trees, by: str) -> Iterator[Document]:
    from rhetorica.analysis.groups import groups_of

    inputs = trees.inputs
    items = inputs.items(quietly=True)
    ahead = list(islice(items, _READ_AHEAD))
    fields = [fields_of(item.document) for item in ahead]
    if not ahead:
        inputs.raise_if_failed()
    if len(ahead) < _READ_AHEAD:
        groups_of(by, fields)
    elif not any(value_in(each, by) for each in fields):
        warn(f"so far, no document has the field {by!r}. The work goes on.")
    total = len(ahead) if len(ahead) < _READ_AHEAD else inputs.expected_documents()
    for done, item in enumerate(trees.of(inputs, chain(ahead, items)), 1):
        of_all = f" of {total:,}" if total else ""
        inputs.on_progress(Progress(f"document {done:,}{of_all}", done / total if total else None))
        yield inputs.names.placed(*item)


def _compared(
    documents: Iterable[Document], by: str, counts: Counting | None, choice: ParserChoice
) -> tuple["Comparison", list[str]]:
    from rhetorica.analysis.groups import Comparison, groups_of

    tallies, examples, spelling, unfamiliar = [], Examples(), first_spellings(), []
    for document in documents:
        tallies.append(tally_of(document))
        if (group := value_in(tallies[-1].fields, by)) and not is_masked(document):
            examples.add(document, spelling(group))
        unfamiliar += [document.id] if document.caution else []
    groups = groups_of(by, [tally.fields for tally in tallies])
    pairs = list(zip(tallies, groups, strict=True))
    measured = Measured([tally for tally, group in pairs if group], counts)
    reliability = _reliability(measured.models, choice)
    comparison = Comparison(by, measured, list(filter(None, groups)), examples, reliability)
    cautions = comparison.cautions()
    if left_out := [tally.name for tally, group in pairs if not group]:
        cautions.append(f"left out, for having no {by} or one of its own: {some_of(left_out)}.")
    if unfamiliar:
        cautions.append(f"the parser may do poorly on texts unlike its own: {some_of(unfamiliar)}.")
    return comparison, cautions


def _reliability(models: list[str], choice: ParserChoice) -> "Reliability | None":
    """That of the one model which made the trees, if it is a shipped one or the chosen one."""
    from rhetorica.models.folder import find_model, name_of, shipped_models
    from rhetorica.models.reliability import read_reliability

    if len(models) != 1:
        return None
    if models[0] in shipped_models():
        return read_reliability(find_model(models[0]))
    folder = choice.model_folder()
    return read_reliability(folder) if folder and name_of(folder) == models[0] else None
