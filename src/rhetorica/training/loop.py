"""The training loop. It knows a network only by its loss and its trained parameters."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

import torch
from torch import Tensor, nn

from rhetorica.errors import RhetoricaError
from rhetorica.networks.hardware import release_freed_memory
from rhetorica.parsers.base import Parser
from rhetorica.scoring.scorer import score
from rhetorica.training.checkpoint import CHECKPOINT, restore_checkpoint, save_checkpoint
from rhetorica.training.config import ScheduleSettings, TrainingConfig
from rhetorica.training.data import TrainingData, vary
from rhetorica.training.history import Epoch, History, write_history
from rhetorica.tree.document import UNNAMED, Document
from rhetorica.tree.layout import text_only

_SECONDS_BETWEEN_CHECKPOINTS = 60
_STEPS_BETWEEN_TRIMS = 20


class Trainable(Protocol):
    def loss(self, document: Document) -> Tensor: ...

    def trained_parameters(self) -> dict[str, nn.Parameter]:
        """Those of the encoder have names that start with "encoder."."""

    def train(self, mode: bool = True) -> object: ...


@dataclass(frozen=True)
class Run:
    """`parser` wraps `network`; `save_model` stores the network as it is now."""

    config: TrainingConfig
    data: TrainingData
    network: Trainable
    parser: Parser
    folder: Path
    save_model: Callable[[Epoch], None]


def run_steps(run: Run, history: History) -> Iterator[History]:
    """Train from where `history` stands to the end, yielding it first and after every step.

    A step's randomness depends only on the seed and its number, so a resumed run equals an
    unbroken one.
    """
    schedule, documents = run.config.training, run.data.train
    parameters = run.network.trained_parameters()
    optimizer = _optimizer(parameters, schedule)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    if history.step:
        restore_checkpoint(run.folder, parameters, optimizer)
    yield history
    last_saved = history.seconds
    while history.step < history.total_steps:
        started = time.monotonic()
        epochs_done, position = divmod(history.step, len(documents))
        order = random.Random(f"{schedule.seed} epoch {epochs_done}").sample(
            documents, len(documents)
        )
        chance = random.Random(f"{schedule.seed} step {history.step}")
        torch.manual_seed(chance.getrandbits(63))
        for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak * _rate_factor(history, schedule.warmup_steps)
        history.epoch_loss += _step(run, vary(order[position], run.config.data, chance), optimizer)
        history.step += 1
        if history.step % _STEPS_BETWEEN_TRIMS == 0:
            release_freed_memory()
        epoch_ended = position + 1 == len(documents)
        if epoch_ended:
            _end_epoch(run, history)
        history.seconds += time.monotonic() - started
        if epoch_ended or history.seconds - last_saved > _SECONDS_BETWEEN_CHECKPOINTS:
            save_checkpoint(run.folder, history, parameters, optimizer)
            last_saved = history.seconds
        yield history
    write_history(run.folder, history)
    (run.folder / CHECKPOINT).unlink(missing_ok=True)


def _optimizer(
    parameters: dict[str, nn.Parameter], schedule: ScheduleSettings
) -> torch.optim.Optimizer:
    adapters = [value for name, value in parameters.items() if name.startswith("encoder.")]
    heads = [value for name, value in parameters.items() if not name.startswith("encoder.")]
    groups = [
        {"params": adapters, "lr": schedule.adapter_learning_rate},
        {"params": heads, "lr": schedule.head_learning_rate},
    ]
    return torch.optim.AdamW(groups, weight_decay=schedule.weight_decay, fused=True)


def _rate_factor(history: History, warmup_steps: int) -> float:
    rising = (history.step + 1) / max(1, warmup_steps)
    falling = (history.total_steps - history.step) / max(1, history.total_steps - warmup_steps)
    return min(1.0, rising, falling)


def _step(run: Run, document: Document, optimizer: torch.optim.Optimizer) -> float:
    run.network.train(True)
    loss = run.network.loss(document)
    if not loss.isfinite():
        raise RhetoricaError(f"training diverged on {document.id}. Lower the learning rates.")
    optimizer.zero_grad()
    loss.backward()
    parameters = run.network.trained_parameters().values()
    nn.utils.clip_grad_norm_(parameters, run.config.training.max_gradient_norm)
    optimizer.step()
    return loss.item()


def _end_epoch(run: Run, history: History) -> None:
    run.network.train(False)
    # Without names they pair in order, so two of one name do no harm.
    dev = [replace(document, id=UNNAMED) for document in run.data.dev]
    with_edus = score(dev, run.parser.parse_many(dev))
    from_text = score(dev, run.parser.parse_many(map(text_only, dev)))
    epoch = Epoch(
        number=len(history.epochs) + 1,
        loss=history.epoch_loss / len(run.data.train),
        span=with_edus.span or 0.0,
        nuclearity=with_edus.nuclearity or 0.0,
        relation=with_edus.relation or 0.0,
        full=with_edus.full or 0.0,
        full_from_text=from_text.full or 0.0,
        segmentation=from_text.segmentation or 0.0,
    )
    history.epochs.append(epoch)
    history.epoch_loss = 0.0
    if history.best is epoch:
        run.save_model(epoch)
