"""Arrays in the cache. One that is damaged or cannot be written costs time, and nothing else."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhetorica._support.disk import atomic_file, cache_folder
from rhetorica.errors import RhetoricaError, warn

Arrays = dict[str, NDArray[Any]]

_ONLY = "matrix"


def kept_arrays(path: Path) -> Arrays | None:
    if not path.exists():
        return None
    try:
        with np.load(path) as archive:
            return dict(archive)
    except Exception:  # zipfile and NumPy have an error for each kind of damage.
        warn(f"the cache in {path.parent} is damaged, so it is being computed again.")
        return None


def keep_arrays(path: Path, arrays: Arrays) -> None:
    try:
        with atomic_file(path) as stream:
            # An archive, since that has a checksum.
            np.savez(stream, **arrays)  # type: ignore[arg-type]
    except RhetoricaError:
        warn(f"{cache_folder()} cannot be written, so nothing is kept there. Set RHETORICA_CACHE.")


def kept_array(path: Path) -> NDArray[Any] | None:
    return (kept_arrays(path) or {}).get(_ONLY)


def keep_array(path: Path, array: NDArray[Any]) -> None:
    keep_arrays(path, {_ONLY: array})
