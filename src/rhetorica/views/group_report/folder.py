"""The folder that a comparison is written to."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from rhetorica._support.disk import patiently, refuse_read_only, write_atomically
from rhetorica._support.paths import identity, is_file
from rhetorica.analysis.differences import GROUP_COLUMNS, TREND_COLUMNS
from rhetorica.analysis.groups import Comparison
from rhetorica.analysis.query import Row
from rhetorica.errors import Remedy, UsageError
from rhetorica.files.lines import one_line
from rhetorica.files.tables import csv_file
from rhetorica.tree.pins import numbered
from rhetorica.views.group_report.account import Account
from rhetorica.views.group_report.figures import FOLDER
from rhetorica.views.group_report.page import MARK, report_of

PAGE = "report.html"
_TABLES = "differences.csv", "measures.csv", "examples.csv"
_OWN_FIGURE = re.compile(r"figure-\d+-\w+\.svg")
_EXAMPLE_COLUMNS = (
    *("measure", "group", "document", "relation", "nuclearity", "first", "second", "confidence"),
    *("first_edus", "second_edus", "markers", "third", "third_edus"),
)
_START_SIZE = 500


def check_folder(folder: Path, inputs: Iterable[Path]) -> None:
    """Only an earlier comparison is written over. Anything else is refused before any work."""
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file, and a report is a folder. Choose another name.")
    if not folder.exists() and folder.suffix.lower() in (".html", ".htm", ".csv", ".pdf", ".docx"):
        raise UsageError(
            f"a report is a folder with {PAGE} in it.",
            Remedy("Use {output}.", output=str(folder.with_suffix(""))),
        )
    taken = [folder / name for name in (PAGE, *_TABLES) if (folder / name).exists()]
    if taken and not _is_a_comparison(folder / PAGE):
        raise UsageError(f"the report would overwrite {taken[0]}. Choose another folder.")
    read = set(map(identity, inputs))
    for path in taken:
        refuse_read_only(path)
        if identity(path) in read:
            raise UsageError(f"{path} is an input, and is not overwritten. Choose another folder.")


def write_comparison(comparison: Comparison, account: Account, folder: Path) -> None:
    page, figures = report_of(comparison, account)
    # First, since it is what marks the folder as a comparison's.
    write_atomically(folder / PAGE, page.encode(errors="replace"))
    of_tests = TREND_COLUMNS if comparison.is_trend else GROUP_COLUMNS
    tables = comparison.rows(), comparison.measured.rows(), list(_examples(comparison))
    headers = of_tests, comparison.measured.columns, _EXAMPLE_COLUMNS
    for name, header, rows in zip(_TABLES, headers, tables, strict=True):
        write_atomically(folder / name, csv_file([header, *(row.values() for row in rows)]))
    # An earlier report's figures would pass for this one's.
    for path in (folder / FOLDER).glob("*.svg"):
        if _OWN_FIGURE.fullmatch(path.name):
            patiently(path.unlink, missing_ok=True)
    for figure in figures:
        write_atomically(folder / figure.path, figure.svg.encode(errors="replace"))


def _is_a_comparison(page: Path) -> bool:
    if not is_file(page):
        return False
    with page.open("rb") as file:
        return MARK.encode() in file.read(_START_SIZE)


def _examples(comparison: Comparison) -> Iterator[Row]:
    """Those of relations, which have two passages, and of patterns, which have three."""
    found = dict.fromkeys(
        (difference.measure.column, example)
        for difference in comparison.findings
        if difference.measure.relations or difference.measure.pattern
        for side in comparison.evidence(difference)
        for example in side.examples
        if not example.is_masked
    )
    for measure, example in found:
        (first, second, *third), relation, confidence, markers, remark = example.instance
        roles = None if third else first.role + second.role
        cells = (
            *(measure, example.group, example.document, relation or remark, roles),
            *(first.text, second.text, confidence, numbered(first.edus), numbered(second.edus)),
            one_line("; ".join(markers)),
            *((third[0].text, numbered(third[0].edus)) if third else (None, None)),
        )
        yield dict(zip(_EXAMPLE_COLUMNS, cells, strict=True))
