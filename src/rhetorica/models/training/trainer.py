"""Setting up a training run in a folder, or taking up the one that is there."""

from collections.abc import Generator
from pathlib import Path
from typing import Any

import torch
from msgspec.structs import replace

from rhetorica._support.disk import locked_folder
from rhetorica._support.progress import OnProgress, unwatched
from rhetorica.errors import InputError, OnError, PersonsWorkError
from rhetorica.files.corpora.corpus import Corpus
from rhetorica.files.format import CONSTITUENTS
from rhetorica.files.registry import format_of
from rhetorica.migrations import HISTORY_FORMAT
from rhetorica.migrations.training_runs import run_keys
from rhetorica.models.registry import architecture_for
from rhetorica.models.storage.configs import Config
from rhetorica.models.storage.folder import HISTORY, model_files
from rhetorica.models.training.checkpoint import CHECKPOINT, read_checkpoint_history
from rhetorica.models.training.history import History, read_history, write_history
from rhetorica.models.training.plan import Plan


def plan_for(config: Config, corpus: Corpus, on_error: OnError | None = None) -> Plan:
    """With `on_error`, bad files go to it and are left out."""
    corpus = corpus.reporting_to(on_error) if on_error else corpus
    plan: Plan = architecture_for(config).part("plan").for_corpus(config, corpus, on_error)
    return plan


def carry_out(
    plan: Plan, folder: Path, device: torch.device, tell: OnProgress = unwatched
) -> Generator[History[Any]]:
    """Train into `folder`, yielding the history at the start and after every step.

    `tell` hears of any long work before the first step.
    """
    with locked_folder(folder, "training"):
        history = _history_to_continue(folder, plan)
        if history.step == history.total_steps and not (folder / CHECKPOINT).exists():
            yield history
        else:
            steps = plan.steps(folder, history, device)
            # The network is built first, so that a mistake in its settings costs no teaching.
            yield next(steps)
            plan.prepare(device, tell)
            yield from steps


def _refuse_other_work(folder: Path) -> None:
    if taken := [path for path in model_files(folder) if path.exists() and path.name != HISTORY]:
        raise InputError(f"training would overwrite {taken[0]}. Choose another folder.")
    for path in sorted(folder.glob("[!.]*")):
        if path.name != HISTORY and (format := format_of(path)) and CONSTITUENTS in format.holds:
            raise PersonsWorkError(
                f"{folder} holds {path.name}, and the trees in a model's folder are not found "
                "with the others. Choose a folder of its own for the model."
            )


def _history_to_continue(folder: Path, plan: Plan) -> History[Any]:
    read = read_checkpoint_history if (folder / CHECKPOINT).exists() else read_history
    is_begun = (folder / CHECKPOINT).exists() or (folder / HISTORY).exists()
    # With epochs of any form, since the run may be of another architecture.
    found = read(folder, History[Any]) if is_begun else None
    is_same = found and found.run in (run_keys(plan) if found.format_version == 1 else [plan.key])
    if found and found.step:
        if not is_same:
            raise InputError(
                f"{folder} holds a run with other settings or data. "
                "Choose another folder, or delete this one."
            )
        history = read(folder, plan.history_type)
        return replace(history, format_version=HISTORY_FORMAT.version, run=plan.key)
    if not is_same:
        _refuse_other_work(folder)
    history = History(HISTORY_FORMAT.version, plan.key, plan.total_steps)
    # Claims the folder, so that a run killed before its first checkpoint can start again.
    write_history(folder, history)
    return history
