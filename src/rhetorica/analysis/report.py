"""What a study found: tables and pictures, written as JSON, CSV, PNG and one HTML page."""

import base64
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from html import escape
from pathlib import Path
from typing import Any

import matplotlib
import msgspec
from matplotlib.figure import Figure

from rhetorica._support.disk import patiently, write_atomically
from rhetorica._support.display import table as in_columns
from rhetorica._support.paths import slug
from rhetorica._support.version import __version__
from rhetorica.errors import InputError, RhetoricaError, counted, warn
from rhetorica.files.corpora.corpus import Unused
from rhetorica.files.tables import csv_file
from rhetorica.migrations import REPORT_FORMAT

PAGE = "report.html"
SUMMARY = "results.json"
EXAMPLES = "examples.csv"

_PART = re.compile(r"tables/[a-z0-9-]+\.csv|figures/[a-z0-9-]+\.png|examples\.csv")
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; max-width: 75rem; margin: 2rem auto; padding: 0 1rem }
p, li { max-width: 48rem }
div { overflow-x: auto; margin: 1.5rem 0 }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
caption, figcaption { text-align: left; font-weight: 600; padding-bottom: .3rem }
th, td { padding: .2rem .6rem; border-bottom: 1px solid #ddd; text-align: right }
th { vertical-align: bottom; border-color: #333 }
th:first-child, td:first-child { text-align: left; white-space: nowrap }
.published { color: #555; background: #f3f3f3 }
figure { margin: 1.5rem 0 }
img { max-width: 100% }
"""


class _Earlier(msgspec.Struct):
    rhetorica: str
    files: list[str]


class Precise(float):
    """A number shown to three significant digits, such as a p-value. Others get one decimal."""


Cell = str | int | float | None


@dataclass(frozen=True)
class Table:
    """A column whose name ends in "(paper)" holds published figures."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    def without_empty_columns(self) -> "Table":
        kept = [i for i in range(len(self.columns)) if any(r[i] is not None for r in self.rows)]
        rows = [[row[i] for i in kept] for row in self.rows]
        return Table(self.title, [self.columns[i] for i in kept], rows)

    def to_text(self) -> str:
        texts = {i for row in self.rows for i, cell in enumerate(row) if isinstance(cell, str)}
        rows = ([shown(cell) for cell in row] for row in self.rows)
        return f"{self.title}\n{in_columns([self.columns, *rows], texts)}"


@dataclass(frozen=True)
class Picture:
    title: str
    figure: Figure


@dataclass(frozen=True)
class Section:
    title: str
    text: str
    parts: Sequence[Table | Picture]


@dataclass(repr=False)
class Report:
    """What `analyse` or `run_study` found. `to_dict()` has every table.

    Attributes:
        title: What it is about.
        not_run: The reason for each model or corpus that could not be had.
    """

    title: str
    description: str
    sections: list[Section] = field(default_factory=list)
    not_run: dict[str, str] = field(default_factory=dict)
    # They quote the corpus, so they go to a file of their own, and not into the summary.
    examples: Table | None = None

    def __repr__(self) -> str:
        return f"<Report {self.title!r}: {counted(len(self.sections), 'section')}>"

    def leave_out(self, name: str, reason: RhetoricaError) -> None:
        self.not_run[name] = str(reason)
        warn(f"{name} is not run: {reason.problem}", reason.remedy)

    def give_account(self, unused: Sequence[Unused]) -> None:
        """Lists the files that gave no document, in a last section."""
        if rows := [[str(each.path), each.reason] for each in unused]:
            table = Table("Files not used", ["File", "Reason"], rows)
            self.sections.append(Section("Files not used", "These gave no document.", [table]))

    def parts(self) -> list[Table | Picture]:
        return [part for section in self.sections for part in section.parts]

    def to_dict(self) -> dict[str, Any]:
        """Returns what results.json holds: the title, the report's files and every table."""
        tables = (part for part in self.parts() if isinstance(part, Table))
        return {
            "format_version": REPORT_FORMAT.version,
            "rhetorica": __version__,
            "title": self.title,
            "description": self.description,
            "not_run": dict(self.not_run),
            "files": [*_files(self), *([EXAMPLES] if self.examples else [])],
            "tables": [
                {"title": t.title, "columns": list(t.columns), "rows": _rows(t)} for t in tables
            ],
        }

    def to_table(self) -> str:
        """Returns the first table as the command prints it, and names whatever was not run."""
        first = next(part for part in self.parts() if isinstance(part, Table))
        return first.to_text() + (f"Not run: {'; '.join(self.not_run)}.\n" if self.not_run else "")


def plain_text_figures() -> AbstractContextManager[None]:
    """Figures are made under this, so that a name with $ in it is not read as a formula."""
    return matplotlib.rc_context({"text.parse_math": False, "text.usetex": False, "font.size": 9})


def shown(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.3g}" if isinstance(cell, Precise) else f"{cell:.1f}"
    return "" if cell is None else str(cell)


def earlier_files(folder: Path, has_examples: bool = False) -> list[str]:
    """The tables and pictures of the report that is there. One of another kind is refused."""
    if not (taken := [name for name in (SUMMARY, PAGE, EXAMPLES) if (folder / name).exists()]):
        return []
    try:
        earlier = msgspec.json.decode((folder / SUMMARY).read_bytes(), type=_Earlier)
    except (OSError, msgspec.DecodeError):
        earlier = None
    if not earlier or (EXAMPLES in earlier.files) != has_examples:
        raise InputError(
            f"the report would overwrite {folder / taken[0]}. Choose another folder, or delete it."
        )
    return [name for name in earlier.files if _PART.fullmatch(name)]


def write_report(report: Report, folder: Path) -> None:
    images, files = {}, {}
    for name, part in _files(report).items():
        if isinstance(part, Table):
            files[name] = csv_file([part.columns, *_rows(part)])
        else:
            files[name] = images[part.title] = _png(part.figure)
    if report.examples:
        files[EXAMPLES] = csv_file([report.examples.columns, *report.examples.rows])
    # An earlier form of the study would leave files that pass for this one's.
    for stale in set(earlier_files(folder, bool(report.examples))) - files.keys():
        patiently((folder / stale).unlink, missing_ok=True)
    summary = msgspec.json.format(msgspec.json.encode(report.to_dict()), indent=1)
    write_atomically(folder / SUMMARY, summary + b"\n")
    for name, content in files.items():
        write_atomically(folder / name, content)
    write_atomically(folder / PAGE, "\n".join(_page(report, images)).encode())


def _files(report: Report) -> dict[str, Table | Picture]:
    named = ((f"{n:02}-{slug(part.title)}", part) for n, part in enumerate(report.parts(), 1))
    return {f"tables/{n}.csv" if isinstance(p, Table) else f"figures/{n}.png": p for n, p in named}


def _rows(table: Table) -> list[list[Cell]]:
    return [list(map(_stored, row)) for row in table.rows]


def _stored(cell: Cell) -> Cell:
    if isinstance(cell, float):
        return float(f"{cell:.4g}") if isinstance(cell, Precise) else round(float(cell), 2)
    return cell


def _png(figure: Figure) -> bytes:
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=130)
    return image.getvalue()


def _page(report: Report, images: dict[str, bytes]) -> Iterator[str]:
    yield '<!doctype html><html lang="en"><meta charset="utf-8">'
    yield '<meta name="generator" content="Rhetorica">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{escape(report.title)}</title><style>{_STYLE}</style>"
    yield f"<h1>{escape(report.title)}</h1><p>{escape(report.description)}</p>"
    if report.not_run:
        items = (f"<li>{escape(f'{name}: {why}')}</li>" for name, why in report.not_run.items())
        yield f"<h2>Not run</h2><ul>{''.join(items)}</ul>"
    for section in report.sections:
        yield f"<h2>{escape(section.title)}</h2><p>{escape(section.text)}</p>"
        for part in section.parts:
            if isinstance(part, Table):
                yield from _html_table(part)
            else:
                title, image = escape(part.title), base64.b64encode(images[part.title]).decode()
                yield f"<figure><figcaption>{title}</figcaption>"
                yield f'<img alt="{title}" src="data:image/png;base64,{image}"></figure>'
    yield f"<p>Made by Rhetorica {__version__}.</p></html>\n"


def _html_table(table: Table) -> Iterator[str]:
    marks = [' class="published"' if name.endswith("(paper)") else "" for name in table.columns]
    yield f"<div><table><caption>{escape(table.title)}</caption>"
    for tag, row in ("th", table.columns), *(("td", row) for row in table.rows):
        cells = (f"<{tag}{m}>{escape(shown(c))}</{tag}>" for m, c in zip(marks, row, strict=True))
        yield f"<tr>{''.join(cells)}</tr>"
    yield "</table></div>"
