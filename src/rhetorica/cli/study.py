"""`rhetorica study`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rhetorica._support.memory import keep_freed_memory
from rhetorica._support.paths import given_path
from rhetorica.api.run_study import run_study
from rhetorica.cli import options
from rhetorica.cli.console import emit
from rhetorica.cli.progress import showing_progress
from rhetorica.errors import require_extra

if TYPE_CHECKING:
    from rhetorica.analysis.report import Report


def study(
    config: Annotated[Path, options.path_argument("The study's definition.", "CONFIG.toml")],
    output: Annotated[Path, options.output_option("FOLDER", "Where the results go.")],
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
    output = given_path(output)
    require_extra("studies", "a study")
    from rhetorica.studies.study import read_study

    names = list(read_study(config).corpora)
    folders = dict(_named_folder(value, names) for value in data or [])
    if dry_run:
        emit(run_study(config, output, data=folders, dry_run=True).to_table())
        return
    keep_freed_memory()
    # Ray prints its news to standard output.
    with showing_progress(at_once=True) as show, redirect_stdout(sys.stderr):
        report = run_study(
            config, output, data=folders, device=device, threads=threads, ray=ray, on_progress=show
        )
    emit_with_page(report, output)


def emit_with_page(report: "Report", folder: Path) -> None:
    from rhetorica.analysis.report import PAGE

    emit(f"{report.to_table()}The report is {folder / PAGE}.\n")


def _named_folder(value: str, names: Sequence[str]) -> tuple[str, Path]:
    name, equals, folder = value.partition("=")
    if equals and name in names:
        return name, given_path(folder)
    if equals and not given_path(value).exists():
        raise typer.BadParameter(f"the study has no corpus {name!r}, only {', '.join(names)}.")
    return names[0], given_path(value)
