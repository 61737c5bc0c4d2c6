"""Which device and number type to compute with."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field

import torch

from rhetorica._support.workers import check_threads
from rhetorica.errors import InputError


@dataclass(frozen=True)
class Compute:
    """How a network runs. With `cached`, a frozen encoder's output is kept on disk."""

    device: torch.device = field(default_factory=lambda: torch.device("cpu"))
    dtype: torch.dtype = torch.float32
    cached: bool = False

    @classmethod
    def for_training(cls, device: torch.device, precision: str) -> "Compute":
        return cls(device, dtype_named(precision, device), cached=True)


def own_randomness() -> AbstractContextManager[None]:
    """Building modules and training draw random numbers, which must not disturb the caller's."""
    forked: AbstractContextManager[None] = torch.random.fork_rng(devices=[])
    return forked


def choose_device(name: str | None = None) -> torch.device:
    """The device named, or else CUDA, MPS or the CPU, whichever comes first of those present."""
    present = [f"cuda:{index}" for index in range(torch.cuda.device_count())]
    present += ["mps"] if torch.backends.mps.is_available() else []
    present += ["cpu"]
    if name in (None, "auto"):
        return torch.device(present[0])
    if name not in present and f"{name}:0" not in present:
        raise InputError(f"there is no device {name!r} here. Use one of: {', '.join(present)}.")
    return torch.device(str(name))


def use_threads(threads: int | None) -> None:
    """It holds for the whole process. With None, torch goes on as it was."""
    if threads:
        torch.set_num_threads(threads)


@contextmanager
def borrowed_torch(threads: int | None) -> Iterator[None]:
    """For long work, which leaves the caller's threads and random numbers as they were.

    It has gradients even where the caller has turned them off.
    """
    check_threads(threads)
    before = torch.get_num_threads()
    use_threads(threads)
    try:
        with own_randomness(), torch.inference_mode(False):
            yield
    finally:
        use_threads(before if threads else None)


def dtype_named(name: str, device: torch.device) -> torch.dtype:
    """For "auto", bfloat16 where the hardware has it. Emulated, it is slower than float32."""
    if name != "auto":
        return {"float32": torch.float32, "bfloat16": torch.bfloat16}[name]
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def cast_weights(module: torch.nn.Module, dtype: torch.dtype) -> None:
    """Not its buffers too, as `to` would: in bfloat16, rotary positions drift by whole radians."""
    for weights in module.parameters():
        weights.data = weights.data.to(dtype)
