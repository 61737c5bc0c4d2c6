"""Which device and number type to compute with."""

import ctypes
import platform

import torch

from rhetorica.errors import InputError

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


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


def keep_freed_memory() -> None:
    """Stop glibc from returning big buffers to the system, only to fault them in again.

    That can take more time than the arithmetic. It holds for the whole process.
    """
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        libc.mallopt(_M_MMAP_THRESHOLD, 1 << 28)
        libc.mallopt(_M_TRIM_THRESHOLD, 1 << 30)


def release_freed_memory() -> None:
    """Hand back what `keep_freed_memory` kept. Buffers of many sizes leave ever more gaps."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
