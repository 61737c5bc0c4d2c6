"""Running a study. Nothing heavy is imported until it is called."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from rhetorica._support.paths import StrPath, given_path
from rhetorica._support.progress import OnProgress, Progress, unwatched
from rhetorica.errors import InputError, require_extra

if TYPE_CHECKING:
    from rhetorica.analysis.report import Report
    from rhetorica.models.training.config import Definition


def run_study(
    config: "Definition",
    output: StrPath,
    *,
    data: StrPath | Mapping[str, StrPath] | None = None,
    device: str | None = None,
    threads: int | None = None,
    ray: str | None = None,
    dry_run: bool = False,
    on_progress: OnProgress | None = None,
) -> "Report":
    """Run an experiment and write its report, as `rhetorica study` does.

    It needs the extra `studies`. Results are kept in `output`, so a second call does only what is
    missing. A model or corpus that cannot be had is left out, with a warning.

    Args:
        config: The study's TOML file, or a dictionary of the same settings. In a dictionary,
            folders are relative to the current one. docs/reference/studies.md lists them all.
        output: The folder for the results and the report.
        data: A folder in place of the study's first corpus, or a folder for each of some names.
        device: "cpu", "cuda" or "mps". By default a GPU, if there is one.
        threads: How many cores to use; with `ray`, those of each worker.
        ray: The address of a Ray cluster, "auto" for a running one, or "local" for a new one.
        dry_run: Run and write nothing, and report the jobs with their data.
        on_progress: Is given a `Progress` for every step of every job.

    Returns:
        The report. Its `to_dict()` has every table, and its `not_run` says what was left out.

    Raises:
        InputError: If the settings or a corpus cannot be used, or `output` holds something else.
        RhetoricaError: If the extra is not installed, or nothing in the study could be run.
    """
    folder, tell = given_path(output), on_progress or unwatched
    require_extra("studies", "a study")
    from rhetorica.models.neural.networks.hardware import borrowed_torch
    from rhetorica.studies.runner import Runner
    from rhetorica.studies.study import carry_out_study, list_study, read_study

    study = read_study(config)
    named = data if isinstance(data, Mapping) else {next(iter(study.corpora)): data} if data else {}
    for name in named.keys() - study.corpora.keys():
        raise InputError(f"the study has no corpus {name!r}, only {', '.join(study.corpora)}.")
    folders = {name: given_path(path) for name, path in named.items()}
    runner = Runner(folder, lambda message, share: tell(Progress(message, share)))
    if dry_run:
        return list_study(study, runner, folders)
    with borrowed_torch(threads):
        return carry_out_study(study, runner, folders, device, ray)
