"""ONNX Runtime, set up to be quiet, offline and the same on any number of cores."""

import errno
import os
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rhetorica._support.progress import stop_if_asked
from rhetorica.errors import first_line
from rhetorica.models.neural.runtime.libraries import explaining_dll_failures

# By default the library reports its use to Microsoft. This setting keeps it from starting to, but
# is read only at the first import. The call stops the reports if that import was not ours.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
with explaining_dll_failures():
    import onnxruntime
onnxruntime.disable_telemetry_events()

Array = NDArray[np.float32]

_ONLY_ERRORS = 3
_CPU = ["CPUExecutionProvider"]


class Session:
    """One graph. A call uses one core, and several threads may call at once."""

    def __init__(self, path: Path, *, keep_buffers: bool = False) -> None:
        """`keep_buffers` saves allocating memory for each call. It suits inputs of bounded size."""
        # Graphs are written in their fastest form, which the optimiser would undo.
        options = _options(onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL)
        # It would keep a plan for every size of input that has been seen.
        options.enable_mem_pattern = False
        options.enable_cpu_mem_arena = keep_buffers
        self._session = onnxruntime.InferenceSession(path, options, _CPU)
        # An input's name ends in its position. torch leaves out one that is never used.
        self._places = {v.name: int(v.name.partition(":")[2]) for v in self._session.get_inputs()}

    def __call__(self, *inputs: NDArray[Any]) -> list[Array]:
        stop_if_asked()
        named = {name: inputs[place] for name, place in self._places.items()}
        outputs: list[Array] = self._session.run(None, named)
        return outputs


def write_folded(graph: bytes, target: Path) -> None:
    """Work out now all that depends on the weights alone, or every start would pay for it."""
    options = _options(onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC)
    options.optimized_model_filepath = str(target)
    beside = "session.optimized_model_external_initializers_file_name"
    options.add_session_config_entry(beside, target.with_suffix(".data").name)
    try:
        onnxruntime.InferenceSession(graph, options, _CPU)
    except Exception as error:  # The library has no OSError for a full disk.
        raise OSError(errno.EIO, first_line(error).rpartition(" : ")[2]) from error


def _options(level: Any) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _ONLY_ERRORS
    options.graph_optimization_level = level
    return options
