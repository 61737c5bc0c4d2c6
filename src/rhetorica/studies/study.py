"""From a study's file to its report."""

from collections.abc import Mapping
from pathlib import Path

from rhetorica._support.disk import locked_folder
from rhetorica.analysis.report import (
    Report,
    Section,
    earlier_files,
    plain_text_figures,
    write_report,
)
from rhetorica.errors import InputError, Remedy, RhetoricaError
from rhetorica.models.neural.networks.hardware import choose_device
from rhetorica.models.training.config import Definition, read_definition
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
from rhetorica.studies.runner import Runner

Study = AttentionStudy | Experiment
_KINDS: dict[str, type[Study]] = {
    "attention": AttentionStudy,
    "transfer": Transfer,
    "held-out-genres": HeldOutGenres,
    "genre-cohorts": GenreCohorts,
    "joint-training": JointTraining,
    "learning-curve": LearningCurve,
}


def read_study(source: Definition) -> Study:
    """The definition, with its folders and files taken as relative to its file."""
    study, path = read_definition(source, "kind", _KINDS, "docs/reference/studies.md")
    return study.beside(path)


def list_study(study: Study, runner: Runner, data: Mapping[str, Path]) -> Report:
    if isinstance(study, AttentionStudy):
        raise InputError("an attention study has no dry run: its later jobs depend on the earlier.")
    return Report(
        study.title, study.description, [Section("Jobs", "", [list_jobs(study, runner, data)])]
    )


def carry_out_study(
    study: Study, runner: Runner, data: Mapping[str, Path], device: str | None, ray: str | None
) -> Report:
    """`data` gives folders in place of the study's corpora of those names."""
    if ray and isinstance(study, AttentionStudy):
        raise InputError(
            "an attention study does not run on Ray.", Remedy("Leave out {ray}.", ray=None)
        )
    chosen_device, folder = str(choose_device(device)), runner.folder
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
