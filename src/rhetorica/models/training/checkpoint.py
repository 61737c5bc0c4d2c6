"""The state of a run, in one file that is always whole, so that a killed run can go on."""

from pathlib import Path
from typing import Any

import msgspec
import safetensors.torch
import torch
from torch import nn

from rhetorica._support.disk import write_atomically
from rhetorica.errors import InputError, ModelError, first_line
from rhetorica.migrations import HISTORY_FORMAT
from rhetorica.models.training.history import History, Read

CHECKPOINT = "checkpoint.safetensors"
_DAMAGE = OSError, KeyError, TypeError, safetensors.SafetensorError, msgspec.DecodeError


def save_checkpoint(
    folder: Path,
    history: History[Any],
    parameters: dict[str, nn.Parameter],
    optimizer: torch.optim.Optimizer,
) -> None:
    tensors = {f"weights/{name}": value.detach().cpu() for name, value in parameters.items()}
    for index, state in optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer/{index}/{key}": value.cpu() for key, value in state.items()}
    metadata = {"history": msgspec.json.encode(history).decode()}
    write_atomically(folder / CHECKPOINT, safetensors.torch.save(tensors, metadata))


def read_checkpoint_history(folder: Path, kind: type[Read]) -> Read:
    path = folder / CHECKPOINT
    try:
        with safetensors.safe_open(path, "pt") as file:
            return HISTORY_FORMAT.decode(file.metadata()["history"], kind, path, ModelError)
    except _DAMAGE as error:
        raise InputError(
            f"{path} is damaged ({first_line(error)}). Delete it to start again."
        ) from error


def restore_checkpoint(
    folder: Path, parameters: dict[str, nn.Parameter], optimizer: torch.optim.Optimizer
) -> None:
    states: dict[int, dict[str, torch.Tensor]] = {}
    for key, tensor in safetensors.torch.load_file(folder / CHECKPOINT).items():
        kind, _, name = key.partition("/")
        if kind == "weights":
            parameters[name].data.copy_(tensor)
        else:
            index, field = name.split("/")
            states.setdefault(int(index), {})[field] = tensor.clone()
    optimizer.load_state_dict(optimizer.state_dict() | {"state": states})
