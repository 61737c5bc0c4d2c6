"""A frozen encoder's output, kept on disk, so that training on it takes minutes."""

import hashlib
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from rhetorica._support.disk import cache_folder
from rhetorica.models.neural.encoders.subwords import Indexes
from rhetorica.models.neural.networks.array_cache import keep_array, kept_array

# Raise this with any change to the values of the states.
_VERSION = 1


class StateCache:
    """`reader` is text that differs wherever the encoder's output for the same subwords could."""

    def __init__(self, reader: str) -> None:
        self._folder = cache_folder() / "states" / _hash(repr((_VERSION, reader)).encode())

    def states(self, ids: Indexes, compute: Callable[[Indexes], Tensor]) -> Tensor:
        path = self._folder / f"{_hash(ids.tobytes())}.npz"
        if (states := kept_array(path)) is None:
            states = compute(ids).cpu().numpy().astype(np.float16)
            keep_array(path, states)
        return torch.from_numpy(states).float()


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]
