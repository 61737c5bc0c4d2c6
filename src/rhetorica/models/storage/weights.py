"""A model's weights, stored in 16 bits or in 8. They are read back as float16 either way."""

from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from rhetorica.models.storage.folder import WEIGHTS, check_files
from rhetorica.models.storage.json_files import damaged

Weights = dict[str, NDArray[np.float16]]

ENCODER_PREFIX = "encoder.transformer."
"""The start of the names of an encoder's weights and adapters."""

_STEPS = ":steps"
# A shorter row would gain little, since it needs a step of its own.
_SHORTEST_ROUNDED_ROW = 16


def packed(weights: Weights, bits: int = 16) -> bytes:
    """In 8 bits, each row of a matrix is whole numbers up to 127, times the row's step."""
    stored: dict[str, NDArray[Any]] = dict(weights)
    for name, value in weights.items():
        if bits == 8 and value.ndim == 2 and value.shape[1] >= _SHORTEST_ROUNDED_ROW:
            steps = np.abs(value).max(axis=1, keepdims=True).astype(np.float32) / 127
            stored[name] = np.rint(value / np.where(steps, steps, 1)).astype(np.int8)
            stored[name + _STEPS] = steps
    return safetensors.numpy.save(stored)


def read_weights(folder: Path) -> Weights:
    check_files(folder)
    try:
        stored = safetensors.numpy.load_file(folder / WEIGHTS)
        for name in [name for name, value in stored.items() if value.dtype == np.int8]:
            stored[name] = (stored[name] * stored.pop(name + _STEPS)).astype(np.float16)
    except (OSError, KeyError, ValueError, safetensors.SafetensorError) as error:
        raise damaged(folder / WEIGHTS, error) from error
    return stored


def under(prefix: str, weights: Weights) -> Weights:
    return {n.removeprefix(prefix): value for n, value in weights.items() if n.startswith(prefix)}
