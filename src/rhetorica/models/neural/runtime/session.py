"""ONNX Runtime, set up to be quiet, offline and the same on any number of cores."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhetorica._support.progress import stop_if_asked
from rhetorica.models.neural.runtime.libraries import explaining_dll_failures

# By default the library reports its use to Microsoft. This setting keeps it from starting to, but
# is read only at the first import. The call stops the reports if that import was not ours.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
with explaining_dll_failures():
    import onnxruntime
onnxruntime.disable_telemetry_events()

Array = NDArray[np.float32]

_ONLY_ERRORS = 3


class Session:
    """One graph. A call uses one core, and several threads may call at once."""

    def __init__(self, path: Path, *, keep_buffers: bool = False, fold: bool = False) -> None:
        """`keep_buffers` saves allocating memory for each call. It suits inputs of bounded size.

        `fold` works out now whatever depends on the weights alone, for a graph from torch.
        """
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = _ONLY_ERRORS
        # Our own graphs are written in their fastest form, which the optimiser would undo.
        levels = onnxruntime.GraphOptimizationLevel
        options.graph_optimization_level = (
            levels.ORT_ENABLE_BASIC if fold else levels.ORT_DISABLE_ALL
        )
        # It would keep a plan for every size of input that has been seen.
        options.enable_mem_pattern = False
        options.enable_cpu_mem_arena = keep_buffers
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
        # An input's name ends in its position. torch leaves out one that is never used.
        self._places = {v.name: int(v.name.partition(":")[2]) for v in self._session.get_inputs()}

    def __call__(self, *inputs: NDArray[Any]) -> list[Array]:
        stop_if_asked()
        named = {name: inputs[place] for name, place in self._places.items()}
        outputs: list[Array] = self._session.run(None, named)
        return outputs
