"""From a study's file to its report."""

from collections.abc import Mapping
from pathlib import Path

from rhetorica.errors import RhetoricaError
from rhetorica.files import locked_folder
from rhetorica.networks.hardware import choose_device
from rhetorica.studies.attention.definition import AttentionStudy
from rhetorica.studies.attention.study import run_attention_study
from rhetorica.studies.report import Report, earlier_files, plain_text_figures, write_report
from rhetorica.studies.runner import Progress, Runner
from rhetorica.training.config import read_toml

_KINDS = {"attention": AttentionStudy}


def read_study(path: Path) -> AttentionStudy:
    """The definition, with its folders and files taken as relative to `path`."""
    return read_toml(path, "kind", _KINDS, "docs/studies.md").beside(path)


def run_study(
    study: AttentionStudy,
    folder: Path,
    data: Mapping[str, Path],
    device: str | None = None,
    progress: Progress = lambda text, share: None,
) -> Report:
    """`data` gives folders in place of the study's corpora of those names."""
    chosen_device = str(choose_device(device))
    with locked_folder(folder, "writing a study"), plain_text_figures():
        earlier_files(folder)  # Refuses now what it would refuse after the work.
        report = run_attention_study(study, Runner(folder, progress), data, chosen_device)
        if not report.sections:
            raise RhetoricaError("nothing in the study could be run. The warnings above say why.")
        write_report(report, folder)
    return report
