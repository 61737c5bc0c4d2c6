"""The training loop. It knows a network only by its loss and its trained parameters."""

import random
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

import torch
from torch import Tensor, nn

from rhetorica._support.disk import patiently
from rhetorica._support.memory import release_freed_memory
from rhetorica.errors import RhetoricaError
from rhetorica.models.neural.networks.trained import Trained
from rhetorica.models.storage.configs import ScheduleSettings
from rhetorica.models.training.checkpoint import CHECKPOINT, restore_checkpoint, save_checkpoint
from rhetorica.models.training.history import History, Scores, write_history

_SECONDS_BETWEEN_CHECKPOINTS = 60
_STEPS_BETWEEN_TRIMS = 20

Example = TypeVar("Example")


@dataclass(frozen=True)
class Run(Generic[Example, Scores]):
    """`evaluate` takes an epoch's number and mean loss; `save_model` stores the network."""

    schedule: ScheduleSettings
    examples: Sequence[Example]
    network: Trained
    loss: Callable[[Example, random.Random], Tensor]
    evaluate: Callable[[int, float], Scores]
    save_model: Callable[[Scores], None]
    folder: Path
    score_every: int = 1


def run_steps(run: Run[Any, Scores], history: History[Scores]) -> Iterator[History[Scores]]:
    """Train from where `history` stands to the end, yielding it first and after every step.

    A step's randomness depends only on the seed and its number, so a resumed run equals an
    unbroken one.
    """
    schedule, examples = run.schedule, run.examples
    parameters = run.network.trained_parameters()
    optimizer = _optimizer(parameters, schedule)
    peak_rates = [group["lr"] for group in optimizer.param_groups]
    if history.step:
        restore_checkpoint(run.folder, parameters, optimizer)
    yield history
    last_saved = history.seconds
    while history.step < history.total_steps:
        started = time.monotonic()
        epochs_done, position = divmod(history.step, len(examples))
        order = random.Random(f"{schedule.seed} epoch {epochs_done}").sample(
            examples, len(examples)
        )
        chance = random.Random(f"{schedule.seed} step {history.step}")
        torch.manual_seed(chance.getrandbits(63))
        for group, peak in zip(optimizer.param_groups, peak_rates, strict=True):
            group["lr"] = peak * _rate_factor(history, schedule.warmup_steps)
        history.epoch_loss += _step(run, order[position], chance, optimizer)
        history.step += 1
        if history.step % _STEPS_BETWEEN_TRIMS == 0:
            release_freed_memory()
        epoch_ended = position + 1 == len(examples)
        if epoch_ended:
            _end_epoch(run, history)
        history.seconds += time.monotonic() - started
        if epoch_ended or history.seconds - last_saved > _SECONDS_BETWEEN_CHECKPOINTS:
            save_checkpoint(run.folder, history, parameters, optimizer)
            last_saved = history.seconds
        yield history
    write_history(run.folder, history)
    patiently((run.folder / CHECKPOINT).unlink, missing_ok=True)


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


def _rate_factor(history: History[Any], warmup_steps: int) -> float:
    rising = (history.step + 1) / max(1, warmup_steps)
    falling = (history.total_steps - history.step) / max(1, history.total_steps - warmup_steps)
    return min(1.0, rising, falling)


def _step(
    run: Run[Example, Any],
    example: Example,
    chance: random.Random,
    optimizer: torch.optim.Optimizer,
) -> float:
    run.network.train(True)
    loss = run.loss(example, chance)
    if not loss.isfinite():
        raise RhetoricaError("training diverged. Lower the learning rates.")
    optimizer.zero_grad()
    loss.backward()
    parameters = run.network.trained_parameters().values()
    nn.utils.clip_grad_norm_(parameters, run.schedule.max_gradient_norm)
    optimizer.step()
    return loss.item()


def _end_epoch(run: Run[Any, Scores], history: History[Scores]) -> None:
    run.network.train(False)
    mean_loss, history.epoch_loss = history.epoch_loss / len(run.examples), 0.0
    number = history.step // len(run.examples)
    if number % run.score_every and history.step < history.total_steps:
        return
    epoch = run.evaluate(number, mean_loss)
    history.epochs.append(epoch)
    if history.kept is epoch:
        run.save_model(epoch)
