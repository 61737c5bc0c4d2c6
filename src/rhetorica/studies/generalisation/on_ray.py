"""Filling a study's folder from Ray's workers, with the same jobs that would run locally."""

from collections.abc import Sequence
from pathlib import Path

import torch

from rhetorica._support.cluster.connection import connected
from rhetorica._support.memory import keep_freed_memory
from rhetorica.errors import ModelError, RhetoricaError
from rhetorica.studies.generalisation.jobs import Model
from rhetorica.studies.generalisation.trials import Trial
from rhetorica.studies.runner import Runner


def run_on_ray(trials: Sequence[Trial], runner: Runner, device: str, address: str) -> None:
    # Rounding depends on the number of threads, so workers take as many as a local run would.
    threads, folder = torch.get_num_threads(), runner.folder.resolve()
    sources = [Trial("", trial.recipe.source) for trial in trials if trial.recipe.source]
    with connected(address):
        from rhetorica._support.cluster.tasks import device_for_workers, run_tasks

        device = device_for_workers(device) or device
        for stage, members in ("sources", sources), ("models", trials):
            # Trials of one model go to one worker, or two would train into one folder.
            groups: dict[str, list[Trial]] = {}
            for trial in members:
                groups.setdefault(trial.recipe.key, []).append(trial)
            tasks = [(group, folder, device, threads) for group in groups.values()]
            for done in run_tasks(_work, tasks, threads, device):
                runner.progress(f"on Ray: {done:,} of {len(tasks):,} {stage}", done / len(tasks))


def _work(trials: Sequence[Trial], folder: Path, device: str, threads: int) -> None:
    if not (folder / ".lock").exists():
        raise RhetoricaError(
            f"a machine of the cluster does not see {folder}. Write to a folder that all share."
        )
    torch.set_num_threads(threads)
    keep_freed_memory()
    model = Model(trials[0].recipe, Runner(folder, lambda text, share: None), device)
    try:
        for trial in trials:
            if not trial.tests:
                model.train()
            model.run(trial)
    except ModelError:
        # The driver meets the same error when it comes to this model, and reports it as not run.
        return
