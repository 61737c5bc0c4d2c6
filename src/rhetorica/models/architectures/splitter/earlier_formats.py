"""The heads of a model of format 1 or 2, made from their weights.

Format 1 stores no graphs, and those of format 2 take other inputs. These take and give what the
exported ones now do. They gain no layers: new heads belong to `network` alone.
"""

import numpy as np
import onnx

from rhetorica.models.architectures.splitter.settings import FIRST_HEADS, SECOND_HEADS, TABLES
from rhetorica.models.neural.encoders.arrays import Array
from rhetorica.models.neural.engines.preparing import NewHead
from rhetorica.models.neural.runtime.graph import Graph, Value
from rhetorica.models.storage.weights import ENCODER_PREFIX, Weights, under

Layers = dict[str, Array]

# torch orders an LSTM's gates input, forget, cell, output; ONNX puts the output gate second.
_GATE_ORDER = (0, 3, 1, 2)
_SPAN_HEADS = {"splits": "split_head", "labels": "label_head"}
_ONE = np.int64(1)


def build_heads(new_head: NewHead, weights: Weights) -> None:
    heads = {name: value for name, value in weights.items() if not name.startswith(ENCODER_PREFIX)}
    for prefix in FIRST_HEADS, SECOND_HEADS:
        if layers := {name: v.astype(np.float32) for name, v in under(prefix, heads).items()}:
            if prefix == FIRST_HEADS:
                _boundaries(new_head("boundaries"), layers)
            _edus(new_head(f"{prefix}edus"), layers)
            _context(new_head(f"{prefix}context"), layers)
            for head, name in _SPAN_HEADS.items():
                _tables(new_head(prefix + head + TABLES), layers, name)
                _spans(new_head(prefix + head), layers, name)


def _boundaries(graph: Graph, layers: Layers) -> None:
    pairs = graph("LayerNormalization", graph.input(np.float32), *_pair(layers, "boundary_norm"))
    scores = graph("Gemm", graph("Flatten", pairs), *_pair(layers, "boundary"), transB=1)
    graph.save(graph("Squeeze", scores, np.array([1])))


def _edus(graph: Graph, layers: Layers) -> None:
    states = graph.input(np.float32)
    first, last, in_paragraph = map(graph.input, [np.int64] * 3)
    centre, sums = _running_sums(graph, states)
    mean = graph("Add", centre, _mean(graph, sums, first, graph("Add", last, _ONE)))
    pooled = graph(
        "Concat", graph("Gather", states, first), graph("Gather", states, last), mean, axis=1
    )
    normalized = graph("LayerNormalization", pooled, *_pair(layers, "edu_norm"))
    vectors = graph("Gemm", normalized, *_pair(layers, "edu_projection"), transB=1)
    graph.save(
        graph("Add", vectors, graph("Gather", layers["paragraph_place.weight"], in_paragraph))
    )


def _context(graph: Graph, layers: Layers) -> None:
    vectors = graph.input(np.float32)
    graph.save(graph("Add", vectors, _lstm(graph, vectors, layers)))


def _tables(graph: Graph, layers: Layers, name: str) -> None:
    vectors = graph.input(np.float32)
    parts = zip(*(np.split(each, 6) for each in _pair(layers, f"{name}.project")), strict=True)
    starts, before, after, ends, *means = (graph("Gemm", vectors, *p, transB=1) for p in parts)
    centres, sums = zip(*(_running_sums(graph, mean) for mean in means), strict=True)
    before = graph("Slice", before, np.array([0]), np.array([-1]))
    after = graph("Slice", after, np.array([1]), np.array([np.iinfo(np.int64).max]))
    gaps = graph("Add", graph("Add", before, after), graph("Add", *centres))
    graph.save(starts, gaps, ends, *sums)


def _spans(graph: Graph, layers: Layers, name: str) -> None:
    first, middle, last, left_kind, right_kind = map(graph.input, [np.int64] * 5)
    starts, gaps, ends, left_sums, right_sums = map(graph.input, [np.float32] * 5)
    kinds = layers[f"{name}.lengths.weight"][:, None] + layers[f"{name}.paragraphs.weight"]
    kinds, after = kinds.reshape(-1, kinds.shape[2]), graph("Add", middle, _ONE)
    hidden = graph("Add", graph("Gather", starts, first), graph("Gather", gaps, middle))
    hidden = graph("Add", hidden, graph("Gather", ends, last))
    for sums, start, end, kind in (
        (left_sums, first, after, left_kind),
        (right_sums, after, graph("Add", last, _ONE), right_kind),
    ):
        hidden = graph("Add", hidden, _mean(graph, sums, start, end))
        hidden = graph("Add", hidden, graph("Gather", kinds, kind))
    graph.save(graph("Gemm", graph("Gelu", hidden), *_pair(layers, f"{name}.output"), transB=1))


def _running_sums(graph: Graph, vectors: Value) -> tuple[Value, Value]:
    centre = graph("ReduceMean", vectors, axes=[0], keepdims=0)
    sums = graph("CumSum", graph("Sub", vectors, centre), np.int64(0))
    return centre, graph("Pad", sums, np.array([1, 0, 0, 0], dtype=np.int64))


def _mean(graph: Graph, sums: Value, start: Value, end: Value) -> Value:
    total = graph("Sub", graph("Gather", sums, end), graph("Gather", sums, start))
    length = graph("Cast", graph("Sub", end, start), to=onnx.TensorProto.FLOAT)
    return graph("Div", total, graph("Flatten", length))


def _lstm(graph: Graph, vectors: Value, layers: Layers) -> Value:
    def both_directions(name: str) -> Array:
        gates = (np.split(layers[f"context.{name}_l0{end}"], 4) for end in ("", "_reverse"))
        return np.stack([np.concatenate([parts[i] for i in _GATE_ORDER]) for parts in gates])

    recurrent = both_directions("weight_hh")
    states = graph(
        "LSTM",
        graph("Unsqueeze", vectors, np.array([1])),
        both_directions("weight_ih"),
        recurrent,
        np.concatenate([both_directions("bias_ih"), both_directions("bias_hh")], axis=1),
        direction="bidirectional",
        hidden_size=recurrent.shape[2],
    )
    return graph("Flatten", states)


def _pair(layers: Layers, name: str) -> tuple[Array, Array]:
    return layers[f"{name}.weight"], layers[f"{name}.bias"]
