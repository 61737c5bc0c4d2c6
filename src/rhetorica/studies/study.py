"""From a study's file to its report."""

from collections.abc import Mapping
from pathlib import Path

from rhetorica.errors import InputError, RhetoricaError
from rhetorica.files import locked_folder
from rhetorica.networks.hardware import choose_device
from rhetorica.studies.attention.definition import AttentionStudy
from rhetorica.studies.attention.study import run_attention_study
from rhetorica.studies.generalisation.definition import (
    Experiment,
    GenreCohorts,
    HeldOutGenres,
    JointTraining,
    LearningCurve,
    Transfer,
)
from rhetorica.studies.generalisation.study import list_jobs, run_experiment
from rhetorica.studies.report import Report, Table, earlier_files, plain_text_figures, write_report
from rhetorica.studies.runner import Progress, Runner
from rhetorica.training.config import read_toml

Study = AttentionStudy | Experiment
_KINDS: dict[str, type[Study]] = {
    "attention": AttentionStudy,
    "transfer": Transfer,
    "held-out-genres": HeldOutGenres,
    "genre-cohorts": GenreCohorts,
    "joint-training": JointTraining,
    "learning-curve": LearningCurve,
}


def read_study(path: Path) -> Study:
    """The definition, with its folders and files taken as relative to `path`."""
    return read_toml(path, "kind", _KINDS, "docs/studies.md").beside(path)


def dry_run(study: Study, folder: Path, data: Mapping[str, Path]) -> Table:
    if isinstance(study, AttentionStudy):
        raise InputError("an attention study has no dry run: its later jobs depend on the earlier.")
    return list_jobs(study, Runner(folder, lambda text, share: None), data)


def run_study(
    study: Study,
    folder: Path,
    data: Mapping[str, Path],
    device: str | None = None,
    progress: Progress = lambda text, share: None,
    ray: str | None = None,
) -> Report:
    """`data` gives folders in place of the study's corpora of those names."""
    if ray and isinstance(study, AttentionStudy):
        raise InputError("an attention study does not run on Ray. Leave out --ray.")
    chosen_device, runner = str(choose_device(device)), Runner(folder, progress)
    with locked_folder(folder, "writing a study"), plain_text_figures():
        earlier_files(folder)  # Refuses now what it would refuse after the work.
        if isinstance(study, AttentionStudy):
            report = run_attention_study(study, runner, data, chosen_device)
        else:
            report = run_experiment(study, runner, data, chosen_device, ray)
        if not report.sections:
            raise RhetoricaError("nothing in the study could be run. The warnings above say why.")
        write_report(report, folder)
    return report
