"""Comparing groups of documents or files."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from rhetorica._support.display import table
from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, given_path
from rhetorica._support.progress import Progress
from rhetorica.analysis.evenness import by_group, check_makers, check_schemes, uneven
from rhetorica.analysis.examples import Examples
from rhetorica.analysis.measures import (
    Counting,
    Measured,
    Tally,
    check_counting,
    origin_columns,
    tally_of,
)
from rhetorica.analysis.query import Row
from rhetorica.analysis.selection import LeftOut, Selection, check_groups, is_origin
from rhetorica.api.runs.arguments import ParseArguments, call_and_model
from rhetorica.api.runs.inputs import Item, Sources, sorted_out
from rhetorica.api.runs.recurring import Screening
from rhetorica.api.runs.reports import Report
from rhetorica.api.runs.trees import Trees, from_memory
from rhetorica.errors import some_of, warn
from rhetorica.files.corpora.corpus import is_masked
from rhetorica.models.loading import ParserChoice
from rhetorica.parsing.languages import with_language
from rhetorica.tree.document import Document
from rhetorica.tree.fields import fields_of, first_spellings, value_in
from rhetorica.views.typesetting import is_right_to_left

if TYPE_CHECKING:
    from rhetorica.analysis.groups import Comparison
    from rhetorica.analysis.reliability import Reliability

# So many are read before any is parsed, so that a mistyped field is refused at once.
_READ_AHEAD = 1000


@dataclass(frozen=True, kw_only=True)
class CompareReport(Report):
    """What `compare` found, with `documents`, `errors`, `error_count` and `unused`.

    Attributes:
        groups: For each group, its `name`, `documents`, `edus`, `words` and `median_edus`.
        differences: A row for each test, as in differences.csv.
        cautions: What to bear in mind, such as groups that differ in length.
        notes: How the trees were made and counted, where that is not the same for all.
        left_out: Each `document` that is out of some `tests` or of "all", and the `reason`.
        shared: For each text that counts in several groups, its documents.
        recurring: Each `text` that was left out because it recurs, as a prompt does, and the
            `documents` that had it.
        not_prose: For each kind of matter that reading left out, such as name blocks, the number
            of documents that had some.
        output: The report's folder, if one was written.
    """

    groups: list[Row] = field(repr=False)
    differences: list[Row] = field(repr=False)
    cautions: tuple[str, ...] = field(repr=False)
    notes: tuple[str, ...] = field(repr=False)
    left_out: list[Row] = field(repr=False)
    shared: list[list[str]] = field(repr=False)
    recurring: list[Row] = field(repr=False)
    not_prose: dict[str, int] = field(repr=False)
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
            "notes": list(self.notes),
            "left_out": self.left_out,
            "shared": self.shared,
            "recurring": self.recurring,
            "not_prose": self.not_prose,
            "output": self.output and str(self.output),
            **self._faults(),
        }

    def to_table(self) -> str:
        """Returns what the command prints: the groups, and the significant differences."""
        from rhetorica.views.group_report.tables import difference_rows

        comparison = self._comparison
        rows = difference_rows(comparison, comparison.findings)
        lines = (table([[line]]) for line in (comparison.summary(), *self.notes))
        return "".join(lines) + (f"\n{table(rows)}" if rows[1:] else "")


@spelt_out
def compare(
    documents: Sources,
    by: str,
    output: StrPath | None = None,
    *,
    counts: Counting | None = None,
    signals: bool = False,
    **arguments: Unpack[ParseArguments],
) -> CompareReport:
    """Test how groups of documents differ in their trees, as `rhetorica compare` does.

    Identical texts count once. A bad file or record does not stop the rest, and is in the report.
    So is matter that recurs across the texts, such as a prompt, which only `whole` keeps.

    Args:
        documents: Documents with trees, or else one path or several. Files of raw text are parsed
            first. With no `model`, all get "multilingual" if any is not English.
        by: What makes a group: "folder", "subfolder", "genre", a field of the records, a column
            of a sheet beside the files, or else "language" or "model".
        output: A folder for report.html, its figures and its tables. Without it, nothing is
            written.
        counts: How relations are counted, as for `measure`.
        signals: Whether to find signals for files of raw text, and for files of trees with none.
        **arguments: The model, how to read paths, and whom to tell of progress and errors.

    Returns:
        A report with the `groups`, a row for each test in `differences`, any `cautions` and
        `notes`, the number of `documents`, those `left_out`, what is `recurring` or `not_prose`,
        the `unused` files, and the `errors` and their `error_count`. It has `to_dict()` and
        `to_table()`.

    Raises:
        InputError: No document has the field, it makes fewer than two groups or more than 100, the
            groups' trees were not made alike, a document has no tree, or `output` holds other work.
        ModelError: Raw text needs a model that cannot be found or loaded.
        RhetoricaError: The report cannot be written.
    """
    # Imported late, so that the other commands need no NumPy.
    from rhetorica.views.group_report.account import Account
    from rhetorica.views.group_report.folder import check_folder, write_comparison

    check_counting(counts)
    folder = None if output is None else given_path(output)
    call, choice = call_and_model(arguments)
    paths, in_memory = sorted_out(documents, call.options.split)
    unparsed: list[LeftOut] = []
    screening = Screening(call.options.whole)
    if paths:
        trees = Trees(paths, call, choice, signals, one_model=True)
        inputs, parsed = trees.inputs, _parsed(trees, by, screening, unparsed)
    else:
        found = screening.documents(from_memory(in_memory, signals))
        inputs, parsed = None, map(with_language, found)
    if folder:
        check_folder(folder, [entry.path for entry in inputs.entries] if inputs else [])
    tallies, examples, not_prose = _tallied(parsed, by, signals)
    selection = Selection(by, tallies)
    comparison, notes = _compared(by, tallies, selection, examples, counts, choice)
    left_out = [*selection.left_out, *comparison.untested()]
    cautions = [*comparison.cautions(), *_summed_up(left_out)]
    if shared := selection.shared:
        named = some_of([" = ".join(names) for names in shared])
        cautions.append(f"some texts are in several groups, and count once in each: {named}.")
    for caution in cautions:
        warn(caution)
    recurring = screening.recurring
    # Parsing has warned of these already.
    if unfamiliar := [tally.name for tally in comparison.measured.tallies if tally.caution]:
        cautions.append(f"the parser may do poorly on texts unlike its own: {some_of(unfamiliar)}.")
    left_out += unparsed
    faults = inputs.faults() if inputs else {}
    if folder:
        account = Account(cautions, notes, left_out, shared, recurring, not_prose, **faults)
        write_comparison(comparison, account, folder)
    return CompareReport(
        documents=len(comparison.members),
        groups=[group._asdict() for group in comparison.groups],
        differences=[difference.to_row() for difference in comparison.differences],
        cautions=tuple(cautions),
        notes=tuple(notes),
        left_out=[each._asdict() for each in left_out],
        shared=shared,
        recurring=[each._asdict() for each in recurring],
        not_prose=not_prose,
        output=folder,
        _comparison=comparison,
        **faults,
    )


def _parsed(
    trees: Trees, by: str, screening: Screening, unparsed: list[LeftOut]
) -> Iterator[Document]:
    """Masked texts with no tree are added to `unparsed`."""
    inputs = trees.inputs

    def noted(item: Item) -> Item:
        if is_masked(found := item.document) and not (found.tree or found.dependencies):
            unparsed.append(LeftOut(inputs.names.placed(*item).id, "has masked text, and no tree"))
        return item

    items = map(noted, inputs.items(quietly=True))
    ahead = list(islice(items, _READ_AHEAD))
    fields = [fields_of(item.document) for item in ahead]
    if not ahead:
        inputs.raise_if_failed()
    if len(ahead) < _READ_AHEAD:
        check_groups(by, fields)
    elif not (is_origin(by) or any(value_in(each, by) for each in fields)):
        warn(f"so far, no document has the field {by!r}. The work goes on.")
    total = len(ahead) if len(ahead) < _READ_AHEAD else inputs.expected_documents()
    for done, document in enumerate(trees.to_be_measured(screening, chain(ahead, items)), 1):
        of_all = f" of {total:,}" if total else ""
        inputs.on_progress(Progress(f"document {done:,}{of_all}", done / total if total else None))
        yield document


def _tallied(
    documents: Iterable[Document], by: str, signals: bool
) -> tuple[list[Tally], Examples, dict[str, int]]:
    """With the number of documents that had each kind of matter other than prose."""
    not_prose = Counter[str]()
    tallies, examples, spelling, seen = [], Examples(), first_spellings(), set()
    for number, document in enumerate(documents):
        tallies.append(tally := tally_of(document, signals))
        not_prose.update(sorted({str(omission.kind) for omission in document.left_out}))
        group = value_in(tally.fields, by)
        kind = group and spelling(group), tally.language, tally.maker
        # Copies of one text would crowd out the others' examples.
        copy = kind, tally.text, tally.decided
        if tally.has_rates and copy not in seen:
            examples.add(document, tally, number, kind, is_right_to_left(document.text))
        seen.add(copy)
    return tallies, examples, dict(not_prose.most_common())


def _compared(
    by: str,
    tallies: Sequence[Tally],
    selection: Selection,
    examples: Examples,
    counts: Counting | None,
    choice: ParserChoice,
) -> tuple["Comparison", list[str]]:
    """With its notes."""
    from rhetorica.analysis.groups import Comparison

    tested, members = [tallies[n] for n in selection.groups], list(selection.groups.values())
    groups = by_group(tested, members)
    if not selection.compares_makers:
        check_makers(groups, "model" if "model" in origin_columns(tallies) else "parser_model")
    check_schemes(groups)
    notes = []
    # A best tree has more of the common relations than its model expects.
    if not counts and uneven(groups, lambda tally: bool(tally.estimate)):
        counts = "tree"
        notes.append(
            "Every tree is counted as it stands, since some groups have many more without "
            "expected counts than others."
        )
    rated = [tally for group in groups.values() for tally in group]
    if not counts and sum(bool(tally.estimate) for tally in rated) < len(rated) / 2:
        counts = "tree"
    measured = Measured(tested, counts)
    is_parsed = sum(bool(tally.maker.model) for tally in rated) >= len(rated) / 2
    comparison = Comparison(
        by,
        measured,
        members,
        examples.grouped(selection.groups),
        _reliability(measured.models, choice) if is_parsed else None,
        selection.compares_makers,
        selection.is_paired,
    )
    return comparison, [*comparison.notes(), *notes]


def _summed_up(left_out: Iterable[LeftOut]) -> Iterator[str]:
    by_tests = defaultdict(list)
    for document, reason, tests in left_out:
        by_tests[tests].append(f"{document} ({reason})")
    for tests, named in by_tests.items():
        scope = "" if tests == "all" else f" of {tests}"
        yield f"left out of the tests{scope}: {some_of(named)}."


def _reliability(models: list[str], choice: ParserChoice) -> "Reliability | None":
    """That of the one model which made the trees, if it is a shipped one or the chosen one."""
    from rhetorica.models.storage.folder import name_of, shipped_folder, shipped_models
    from rhetorica.models.storage.reliability import read_reliability

    if len(models) != 1:
        return None
    if models[0] in shipped_models():
        return read_reliability(shipped_folder(models[0]))
    folder = choice.model_folder()
    return read_reliability(folder) if folder and name_of(folder) == models[0] else None
