"""`rhetorica study`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_table
from rhetorica.cli.progress import progress
from rhetorica.errors import require_extra
from rhetorica.paths import given_path

if TYPE_CHECKING:
    from rhetorica.studies.report import Report, Table


def study(
    config: Annotated[Path, options.path_argument("The study's definition.", "CONFIG.toml")],
    output: Annotated[
        Path, options.path_option("FOLDER", "Where the results go.", "-o", "--output")
    ],
    data: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]FOLDER",
            help="A folder in place of the study's corpus of that name, or of its first.",
        ),
    ] = None,
    device: options.AnyDevice = None,
    threads: options.Threads = None,
    ray: options.Ray = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the jobs and their data, and run none.")
    ] = False,
) -> None:
    """Run an experiment and write its report. A rerun does only what is missing."""
    config, output = given_path(config), given_path(output)
    require_extra("studies", "a study")
    from rhetorica.networks.hardware import use_threads
    from rhetorica.studies import study as studies

    definition = studies.read_study(config)
    folders = dict(_named_folder(value, list(definition.corpora)) for value in data or [])
    if dry_run:
        _emit_table(studies.dry_run(definition, output, folders))
        return
    use_threads(threads)
    # Ray prints its news to standard output.
    with progress(first_line_at_once=True) as show, redirect_stdout(sys.stderr):
        report = studies.run_study(definition, output, folders, device, show, ray)
    emit_report(report, output)


def emit_report(report: "Report", folder: Path) -> None:
    from rhetorica.studies.report import PAGE, Table

    _emit_table(next(part for part in report.parts() if isinstance(part, Table)))
    if report.not_run:
        emit(f"Not run: {'; '.join(report.not_run)}.\n")
    emit(f"The report is {folder / PAGE}.\n")


def _emit_table(table: "Table") -> None:
    from rhetorica.studies.report import shown

    emit(f"{table.title}\n")
    texts = {i for row in table.rows for i, cell in enumerate(row) if isinstance(cell, str)}
    emit_table([table.columns, *([shown(cell) for cell in row] for row in table.rows)], texts)


def _named_folder(value: str, names: Sequence[str]) -> tuple[str, Path]:
    name, equals, folder = value.partition("=")
    if equals and name in names:
        return name, given_path(folder)
    if equals and not given_path(value).exists():
        raise typer.BadParameter(f"the study has no corpus {name!r}, only {', '.join(names)}.")
    return names[0], given_path(value)
