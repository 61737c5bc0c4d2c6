"""Comparing groups of documents or files."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, given_path
from rhetorica.analysis.design import Design
from rhetorica.analysis.evenness import by_group, check_makers, check_schemes, uneven
from rhetorica.analysis.examples import Examples
from rhetorica.analysis.measures import (
    Counting,
    Measure,
    Measured,
    Tally,
    check_counting,
    origin_columns,
    tally_of,
)
from rhetorica.analysis.names import each_of
from rhetorica.analysis.query import Row
from rhetorica.analysis.selection import MOST_GROUPS, LeftOut, Selection
from rhetorica.api.runs.arguments import ParseArguments, call_and_model
from rhetorica.api.runs.checking import command_on
from rhetorica.api.runs.inputs import Sources, sorted_out
from rhetorica.api.runs.recurring import Screening
from rhetorica.api.runs.reports import Report
from rhetorica.api.runs.studied import studied
from rhetorica.api.runs.trees import Trees, from_memory
from rhetorica.errors import some_of, warn
from rhetorica.files.corpora.corpus import is_masked
from rhetorica.models.loading import ParserChoice
from rhetorica.parsing.languages import with_language
from rhetorica.tree.document import Document
from rhetorica.tree.fields import first_spellings, value_in
from rhetorica.views.typesetting import is_right_to_left

if TYPE_CHECKING:
    from rhetorica.analysis.groups import Comparison
    from rhetorica.analysis.reliability import Reliability

# A field of numbers may have a value for each document, and not all can keep their examples.
_DOCUMENTS_IN_A_RUN = 500


@dataclass(frozen=True, kw_only=True)
class CompareReport(Report):
    """What `compare` found, with `documents`, `errors`, `error_count` and `unused`.

    Attributes:
        groups: For each group, its `name`, `documents`, `edus`, `words` and `median_edus`. Those
            of a trend are bands of its numbers.
        differences: A row for each test, as in differences.csv.
        method: A paragraph that states the design and the tests, for a paper.
        cautions: What to bear in mind, such as a group of few texts.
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
    method: str = field(repr=False)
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
            "by": comparison.design.by,
            "design": {**asdict(comparison.design), "is_trend": comparison.is_trend},
            "counts": comparison.measured.counts,
            "models": comparison.measured.models,
            "documents": self.documents,
            "groups": self.groups,
            "differences": self.differences,
            "method": self.method,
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
        from rhetorica.views.group_report.printed import printed

        return printed(self._comparison, self.notes)


@spelt_out
def compare(
    documents: Sources,
    by: str,
    output: StrPath | None = None,
    *,
    as_groups: bool = False,
    paired_by: str | None = None,
    cluster_by: str | None = None,
    control: str | Iterable[str] = (),
    ignore_length: bool = False,
    patterns: bool = False,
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
            of a sheet beside the files, or else "language" or "model". A field with three or more
            different numbers is tested for a trend.
        output: A folder for report.html, its figures and its tables. Without it, nothing is
            written.
        as_groups: Take the numbers of `by` as the names of groups.
        paired_by: A field that pairs texts across the groups, such as the writer of two drafts.
            "file" pairs files of the same name.
        cluster_by: A field whose texts are not independent, such as a writer or a class.
        control: A field to hold constant, such as the prompt, or several.
        ignore_length: Do not ask that a finding hold between texts of equal length.
        patterns: Also test pairs of relations, one inside the other or one after the other.
        counts: How relations are counted, as for `measure`.
        signals: Whether to find signals for files of raw text, and for files of trees with none.
        **arguments: The model, how to read paths, and whom to tell of progress and errors.

    Returns:
        A report with the `groups`, a row for each test in `differences`, the `method`, any
        `cautions` and `notes`, the number of `documents`, those `left_out`, what is `recurring` or
        `not_prose`, the `unused` files, and the `errors` and their `error_count`. It has
        `to_dict()` and `to_table()`.

    Raises:
        InputError: No document has a field, `by` makes fewer than two groups or more than 100, the
            design leaves nothing to compare, the groups' trees were not made alike, a document has
            no tree, or `output` holds other work.
        ModelError: Raw text needs a model that cannot be found or loaded.
        RhetoricaError: The report cannot be written.
    """
    # Imported late, so that the other commands need no NumPy.
    from rhetorica.views.group_report.account import Account
    from rhetorica.views.group_report.folder import check_folder, write_comparison
    from rhetorica.views.group_report.method import paragraph

    check_counting(counts)
    design = Design(by, paired_by, cluster_by, tuple(each_of(control)), as_groups, ignore_length)
    folder = None if output is None else given_path(output)
    call, choice = call_and_model(arguments)
    paths, in_memory = sorted_out(documents, call.options.split)
    unparsed: list[LeftOut] = []
    screening = Screening(call.options.whole)

    def note_if_masked(document: Document) -> None:
        if is_masked(document) and not (document.tree or document.dependencies):
            unparsed.append(LeftOut(document.id, "has masked text, and no tree"))

    def check_of(measure: Measure) -> str:
        name = {"relation_class" if measure.kind == "class" else "relation": measure.title}
        sheet = f"check-{measure.column.partition('_')[2]}.xlsx"
        return command_on(
            paths, "sample", arguments, **name, by=by, as_groups=as_groups, output=sheet
        )

    if paths:
        trees = Trees(paths, call, choice, signals, one_model=True)
        inputs, parsed = trees.inputs, studied(trees, design, screening, note_if_masked)
    else:
        found = screening.documents(from_memory(in_memory, signals))
        inputs, parsed = None, map(with_language, found)
    if folder:
        check_folder(folder, [entry.path for entry in inputs.entries] if inputs else [])
    tallies, examples, not_prose = _tallied(parsed, by, signals, patterns)
    selection = Selection(design, tallies)
    comparison, notes = _compared(selection, examples, counts, choice, check_of)
    left_out = [*selection.left_out, *comparison.untested()]
    cautions = [*comparison.cautions(), *_summed_up(left_out)]
    if patterns and (lacking := [t.name for t in tallies if t.has_rates and t.patterns is None]):
        cautions.append(f"dependencies alone give no patterns, as in {some_of(lacking)}.")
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
        differences=comparison.rows(),
        method=paragraph(comparison),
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


def _tallied(
    documents: Iterable[Document], by: str, signals: bool, patterns: bool
) -> tuple[list[Tally], Examples, dict[str, int]]:
    """With the number of documents that had each kind of matter other than prose."""
    not_prose, values = Counter[str](), set[str | None]()
    tallies, examples, spelling, seen = [], Examples(), first_spellings(), set()
    for number, document in enumerate(documents):
        tallies.append(tally := tally_of(document, signals, patterns))
        not_prose.update(sorted({str(omission.kind) for omission in document.left_out}))
        group = value_in(tally.fields, by)
        own = group and spelling(group)
        if len(values) <= MOST_GROUPS:
            values.add(own)
        kind = own if own in values else number // _DOCUMENTS_IN_A_RUN, tally.language, tally.maker
        # Copies of one text would crowd out the others' examples.
        copy = kind, tally.text, tally.decided
        if tally.has_rates and copy not in seen:
            examples.add(document, tally, number, kind, is_right_to_left(document.text))
        seen.add(copy)
    return tallies, examples, dict(not_prose.most_common())


def _compared(
    selection: Selection,
    examples: Examples,
    counts: Counting | None,
    choice: ParserChoice,
    check_of: Callable[[Measure], str],
) -> tuple["Comparison", list[str]]:
    """With its notes."""
    from rhetorica.analysis.groups import Comparison

    tallies = selection.tallies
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
    # A model's reliability was measured on trees over EDUs.
    is_known = is_parsed and all(tally.leaves == "edus" for tally in rated)
    reliability = _reliability(measured.models, choice) if is_known else None
    examples = examples.grouped(selection.groups)
    comparison = Comparison(selection, measured, examples, reliability, check_of)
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
