"""Setting up a training run in a folder, or taking up the one that is there."""

import hashlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Protocol

import msgspec
import torch

from rhetorica.corpora.corpus import Corpus
from rhetorica.errors import InputError
from rhetorica.files import locked_folder
from rhetorica.models import folder as model_folder
from rhetorica.models.encoders import identity_of
from rhetorica.models.folder import CALIBRATION, HISTORY
from rhetorica.networks.hardware import choose_device, keep_freed_memory
from rhetorica.training import history as histories
from rhetorica.training.checkpoint import CHECKPOINT, read_checkpoint_history
from rhetorica.training.config import Config, SummariserConfig, TwoStageConfig
from rhetorica.training.data import load_training_data
from rhetorica.training.history import History
from rhetorica.training.network import NetworkPlan
from rhetorica.training.summariser import SummariserPlan
from rhetorica.training.two_stage import TwoStagePlan

_FINISHED = model_folder.MANIFEST, model_folder.CARD, model_folder.CHECKSUMS, CALIBRATION


class Plan(Protocol):
    """An architecture's part in a run. `fingerprint` is a hash of the data."""

    fingerprint: str
    total_steps: int

    @property
    def config(self) -> Config: ...

    @property
    def history_type(self) -> type[History[Any]]: ...

    def steps(
        self, folder: Path, history: History[Any], device: torch.device
    ) -> Iterator[History[Any]]: ...


def plan_for(config: Config, corpus: Corpus) -> Plan:
    if isinstance(config, TwoStageConfig):
        return TwoStagePlan(config, corpus)
    if isinstance(config, SummariserConfig):
        return SummariserPlan(config, corpus)
    return NetworkPlan(config, load_training_data(corpus, config.data, config.training.seed))


def run_hash(plan: Plan) -> str:
    # The data and the encoder count by their content, so a run can go on at other paths.
    settings = msgspec.to_builtins(plan.config)
    for key in "corpus", "version", "text_field":
        settings["data"][key] = None
    if "encoder" in settings:
        settings["encoder"]["name"] = identity_of(settings["encoder"]["name"])
    if "start_from" in settings:
        settings["start_from"] = identity_of(settings["start_from"])
    if stacking := settings.get("stacking"):
        stacking["model"] = identity_of(stacking["model"])
    return hashlib.sha256(msgspec.json.encode([settings, plan.fingerprint])).hexdigest()[:16]


def train(
    config: Config, corpus: Corpus, folder: Path, *, device: str | None = None
) -> Iterator[History[Any]]:
    """Train into `folder`, yielding the history at the start and after every step."""
    chosen_device, plan = choose_device(device), plan_for(config, corpus)
    yield from carry_out(plan, folder, chosen_device)
    if isinstance(plan, NetworkPlan) and not (folder / CALIBRATION).exists():
        plan.calibrate(folder, chosen_device)


def carry_out(plan: Plan, folder: Path, device: torch.device) -> Iterator[History[Any]]:
    with locked_folder(folder, "training"):
        history = _history_to_continue(folder, plan)
        if history.step == history.total_steps and not (folder / CHECKPOINT).exists():
            yield history
            return
        keep_freed_memory()
        yield from plan.steps(folder, history, device)


def _history_to_continue(folder: Path, plan: Plan) -> History[Any]:
    run, earlier = run_hash(plan), None
    read = read_checkpoint_history if (folder / CHECKPOINT).exists() else histories.read_history
    if (folder / CHECKPOINT).exists() or (folder / HISTORY).exists():
        # With epochs of any form, since the run may be of another architecture.
        earlier = read(folder, History[Any])
    elif taken := [n for n in _FINISHED if (folder / n).exists()]:
        raise InputError(f"training would overwrite {folder / taken[0]}. Choose another folder.")
    if earlier and earlier.step:
        if earlier.run != run:
            raise InputError(
                f"{folder} holds a run with other settings or data. "
                "Choose another folder, or delete this one."
            )
        return read(folder, plan.history_type)
    history: History[Any] = History(histories.FORMAT_VERSION, run, plan.total_steps)
    # Claims the folder, so that a run killed before its first checkpoint can start again.
    histories.write_history(folder, history)
    return history
