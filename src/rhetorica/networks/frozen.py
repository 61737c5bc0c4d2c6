"""A frozen encoder's output, kept on disk, so that training on it takes minutes."""

import hashlib
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from rhetorica.encoding.subwords import Indexes
from rhetorica.files import cache_folder
from rhetorica.networks.array_cache import keep_array, kept_array

# Raise this with any change to the values of the states.
_VERSION = 1


def mixed_layers(layers: tuple[Tensor, ...]) -> Tensor:
    """The mean of the upper half of the layers but the last, which serves the pretraining task.

    `layers` starts with the embeddings. The mean is rounded as the cache would round it.
    """
    count = len(layers) - 1
    first = count // 2 + 1
    return torch.stack(layers[first : max(first + 1, count)]).float().mean(0).half().float()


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
