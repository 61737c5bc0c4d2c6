"""`rhetorica study`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from rhetorica.cli import options
from rhetorica.cli.console import emit, emit_table
from rhetorica.cli.progress import progress
from rhetorica.errors import require_extra


def study(
    config: Annotated[Path, typer.Argument(metavar="CONFIG.toml", help="The study's definition.")],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="FOLDER", help="Where the results go.")
    ],
    data: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[NAME=]FOLDER",
            help="A folder in place of the study's corpus of that name, or of its first.",
        ),
    ] = None,
    device: options.AnyDevice = None,
) -> None:
    """Run an experiment and write its report. A rerun does only what is missing."""
    require_extra("studies", "a study")
    from rhetorica.studies.report import PAGE, Table, shown
    from rhetorica.studies.study import read_study, run_study

    definition = read_study(config)
    folders = dict(_named_folder(value, list(definition.corpora)) for value in data or [])
    with progress(first_line_at_once=True) as show:
        report = run_study(definition, output, folders, device, show)
    table = next(part for part in report.parts() if isinstance(part, Table))
    emit(f"{table.title}\n")
    emit_table([table.columns, *([shown(cell) for cell in row] for row in table.rows)])
    if report.not_run:
        emit(f"Not run: {'; '.join(report.not_run)}.\n")
    emit(f"The report is {output / PAGE}.\n")


def _named_folder(value: str, names: Sequence[str]) -> tuple[str, Path]:
    name, equals, folder = value.partition("=")
    if equals and name in names:
        return name, Path(folder).expanduser()
    if equals and not Path(value).exists():
        raise typer.BadParameter(f"the study has no corpus {name!r}, only {', '.join(names)}.")
    return names[0], Path(value)
