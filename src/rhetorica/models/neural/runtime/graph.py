"""Writing an ONNX graph as a chain of calls, with its weights in a file beside it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from rhetorica._support.progress import stop_if_asked

Value = str
"""The name of a tensor in the graph."""
Operand = Value | NDArray[Any] | np.generic

OPSET = 17
INPUT = "input:"
"""An input's name is this and its position, from 0."""

_RUNTIME_DOMAIN = "com.microsoft"
_RUNTIME_OPERATORS = {"DynamicQuantizeMatMul", "Gelu", "MultiHeadAttention"}
_OPSETS = {"": OPSET, _RUNTIME_DOMAIN: 1}
_IR_VERSION = 8
# ONNX Runtime maps a tensor into memory, without reading it, if it starts on such a boundary.
_ALIGNMENT = 1 << 16


class Graph:
    """Large arrays go to disk as they are added, so that a whole model is never in memory."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._data = path.with_suffix(".data")
        self._data.write_bytes(b"")
        self._graph = onnx.GraphProto(name=path.stem)

    def input(self, dtype: type[np.generic]) -> Value:
        name = f"{INPUT}{len(self._graph.input)}"
        kind = helper.np_dtype_to_tensor_dtype(np.dtype(dtype))
        self._graph.input.append(helper.make_tensor_value_info(name, kind, None))
        return name

    def __call__(self, operator: str, *operands: Operand, **attributes: Any) -> Value:
        return self.several(1, operator, *operands, **attributes)[0]

    def several(
        self, count: int, operator: str, *operands: Operand, **attributes: Any
    ) -> list[Value]:
        inputs = [o if isinstance(o, str) else self._constant(np.asarray(o)) for o in operands]
        outputs = [f"{operator}.{len(self._graph.node)}.{index}" for index in range(count)]
        domain = _RUNTIME_DOMAIN if operator in _RUNTIME_OPERATORS else ""
        node = helper.make_node(operator, inputs, outputs, domain=domain, **attributes)
        self._graph.node.append(node)
        return outputs

    def linear(self, inputs: Value, weight: NDArray[Any], bias: NDArray[Any]) -> Value:
        """`weight` has a row for each output, as in torch."""
        return self("Add", self("MatMul", inputs, weight.T), bias)

    def save(self, *outputs: Value) -> None:
        self._graph.output.extend(map(helper.make_empty_tensor_value_info, outputs))
        opsets = [helper.make_opsetid(*entry) for entry in _OPSETS.items()]
        model = helper.make_model(self._graph, opset_imports=opsets, ir_version=_IR_VERSION)
        self._path.write_bytes(model.SerializeToString())

    def _constant(self, array: NDArray[Any]) -> Value:
        name = f"constant.{len(self._graph.initializer)}"
        if array.nbytes < _ALIGNMENT:
            self._graph.initializer.append(numpy_helper.from_array(array, name))
            return name
        stop_if_asked()
        with self._data.open("ab") as stream:
            stream.write(bytes(-stream.tell() % _ALIGNMENT))
            place = {"location": self._data.name, "offset": stream.tell(), "length": array.nbytes}
            stream.write(np.ascontiguousarray(array).data)
        tensor = self._graph.initializer.add(
            name=name,
            dims=array.shape,
            data_type=helper.np_dtype_to_tensor_dtype(array.dtype),
            data_location=onnx.TensorProto.EXTERNAL,
        )
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
        return name


def with_weights(model: onnx.ModelProto, weights: Mapping[str, NDArray[Any]]) -> bytes:
    """A graph from torch, with `weights` in place of the inputs of their names."""
    for value in [value for value in model.graph.input if not value.name.startswith(INPUT)]:
        array = weights[value.name].astype(np.float32)
        model.graph.initializer.append(numpy_helper.from_array(array, value.name))
        model.graph.input.remove(value)
    return bytes(model.SerializeToString())
