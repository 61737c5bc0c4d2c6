"""Arrays in the cache. One that is damaged or cannot be written costs time, and nothing else."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhetorica.errors import RhetoricaError, warn
from rhetorica.files import atomic_file, cache_folder


def kept_array(path: Path) -> NDArray[Any] | None:
    if not path.exists():
        return None
    try:
        with np.load(path) as archive:
            array: NDArray[Any] = archive["matrix"]
    except Exception:  # zipfile and NumPy have an error for each kind of damage.
        warn(f"the cache in {path.parent} is damaged, so it is being computed again.")
        return None
    return array


def keep_array(path: Path, array: NDArray[Any]) -> None:
    try:
        with atomic_file(path) as stream:
            # An archive, since that has a checksum.
            np.savez(stream, matrix=array)
    except RhetoricaError:
        warn(f"{cache_folder()} cannot be written, so nothing is kept there. Set RHETORICA_CACHE.")
