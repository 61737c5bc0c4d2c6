"""What the compiled decoders share."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
"""(attending EDU, attended EDU)."""
Reals = NDArray[np.float64]
Integers = NDArray[np.int64]

NO_HEAD = -1
# Finite, since the kernels are compiled on the promise that every number is.
LOWEST = -1e300

_Function = TypeVar("_Function", bound=Callable[..., Any])


def compiled(function: _Function) -> _Function:
    """Without the interpreter's lock, so that threads decode several heads at once.

    The flags let a maximum be vectorised. They do not let sums be reordered, which would move ties.
    """
    options = {"fastmath": {"nnan", "ninf", "nsz"}, "error_model": "numpy"}
    dispatcher = cast(Any, numba.njit)(nogil=True, **options)(function)
    # Numba raises this where it can write to no folder. Each run then compiles anew.
    with suppress(RuntimeError):
        dispatcher.enable_caching()
    return cast(_Function, dispatcher)


def attention_received(matrix: Matrix) -> Reals:
    received: Reals = matrix.sum(axis=0, dtype=np.float64)
    return received
