"""ONNX Runtime, set up to be quiet, offline and the same on any number of cores."""

import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# By default the library reports its use to Microsoft. It reads this setting as it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

import onnxruntime

Array = NDArray[np.float32]

_ONLY_ERRORS = 3


class Session:
    """One graph. A call uses one core, and several threads may call at once."""

    def __init__(self, path: Path, *, keep_buffers: bool = False) -> None:
        """`keep_buffers` saves allocating memory for each call. It suits inputs of bounded size."""
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = _ONLY_ERRORS
        # The graphs are written in their fastest form, which the optimiser would undo.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        # It would keep a plan for every size of input that has been seen.
        options.enable_mem_pattern = False
        options.enable_cpu_mem_arena = keep_buffers
        self._session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def __call__(self, **inputs: NDArray[Any]) -> list[Array]:
        outputs: list[Array] = self._session.run(None, inputs)
        return outputs
