"""What a model of format 1 or 2 lacks: graphs of its heads that the parser can run.

Format 1 stores none, and those of format 2 take other inputs. A graph names its weights and holds
none, so one set serves every such model. That in `heads/` was exported in format 3 from a splitter
with an `edu_size` of 200, and the shapes of its inputs and outputs were then cleared.
"""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import numpy_helper

Weights = dict[str, NDArray[np.float16]]

_HEADS = Path(__file__).with_name("heads")
_EXPORTED_LSTM_SIZE = 100


def head_graphs(weights: Weights) -> Iterator[tuple[str, onnx.ModelProto, Weights]]:
    """Each head's name and graph, with the weights under the names that the graph gives them."""
    yield "boundaries", onnx.load(_HEADS / "boundaries.onnx"), weights
    has_second_heads = any(name.startswith("second.") for name in weights)
    for prefix in ("", "second.") if has_second_heads else ("",):
        own = {n.removeprefix(prefix): v for n, v in weights.items() if n.startswith(prefix)}
        yield f"{prefix}context", _context(own["context.weight_hh_l0"].shape[1]), own
        for name in "edus", "splits", "splits-tables", "labels", "labels-tables":
            yield prefix + name, onnx.load(_HEADS / f"{name}.onnx"), own


def needs_float32(format_version: int, tuning: str) -> bool:
    """Format 1 ran in int8 only with adapters, and int8 would change the other models' trees."""
    return format_version == 1 and tuning != "adapters"


def _context(lstm_size: int) -> onnx.ModelProto:
    """The only graph with a width in it: its LSTM's, whose multiples also bound the gates."""
    model = onnx.load(_HEADS / "context.onnx")
    for attribute in (each for node in model.graph.node for each in node.attribute):
        if attribute.name == "hidden_size":
            attribute.i = lstm_size
        elif attribute.HasField("t"):
            value = numpy_helper.to_array(attribute.t).copy()
            if (value >= _EXPORTED_LSTM_SIZE).all():
                value //= _EXPORTED_LSTM_SIZE
                value *= lstm_size
                attribute.t.CopyFrom(numpy_helper.from_array(value))
    return model
