"""The default network's heads as graphs. Looking up spans is left to `runtime.tree_heads`."""

from pathlib import Path

import numpy as np
import safetensors.numpy

from rhetorica.models.folder import Weights
from rhetorica.runtime import layout
from rhetorica.runtime.graph import Graph, Value
from rhetorica.runtime.pretrained import Array

Heads = dict[str, Array]

# torch orders an LSTM's gates input, forget, cell, output; ONNX puts the output gate second.
_GATE_ORDER = (0, 3, 1, 2)


def write_heads(folder: Path, weights: Weights, prefixes: list[str]) -> None:
    heads = {k: v.astype(np.float32) for k, v in weights.items() if not k.startswith("encoder.")}
    _write_boundaries(Graph(folder / layout.BOUNDARIES), heads)
    for prefix in prefixes:
        own = {k.removeprefix(prefix): v for k, v in heads.items() if k.startswith(prefix)}
        _write_tree_heads(folder, prefix, own)


def _write_tree_heads(folder: Path, prefix: str, heads: Heads) -> None:
    _write_edus(Graph(folder / (prefix + layout.EDUS)), heads)
    _write_context(Graph(folder / (prefix + layout.CONTEXT)), heads)
    buckets: Heads = {}
    for name in layout.SPAN_HEADS:
        graph = Graph(folder / (prefix + layout.span_graph(name)))
        hidden = graph("Gelu", graph.input("hidden", np.float32))
        graph.save(_linear(graph, hidden, heads, f"{name}.output"))
        buckets |= {f"{name}.{t}": heads[f"{name}.{t}.weight"] for t in ("lengths", "paragraphs")}
    (folder / (prefix + layout.BUCKETS)).write_bytes(safetensors.numpy.save(buckets))


def _write_boundaries(graph: Graph, heads: Heads) -> None:
    """From pairs of subword vectors, a piece's first and the one before, to a score."""
    pairs = graph(
        "LayerNormalization", graph.input("pairs", np.float32), *_pair(heads, "boundary_norm")
    )
    graph.save(_linear(graph, graph("Flatten", pairs), heads, "boundary"))


def _write_edus(graph: Graph, heads: Heads) -> None:
    """From each EDU's pooled subwords to its vector."""
    pooled = graph.input("pooled", np.float32)
    normalized = graph("LayerNormalization", pooled, *_pair(heads, "edu_norm"))
    places = graph("Gather", heads["paragraph_place.weight"], graph.input("places", np.int64))
    graph.save(graph("Add", _linear(graph, normalized, heads, "edu_projection"), places))


def _write_context(graph: Graph, heads: Heads) -> None:
    """From all of a document's EDU vectors to each span head's projections of them."""
    vectors = graph.input("vectors", np.float32)
    vectors = graph("Add", vectors, _lstm(graph, vectors, heads))
    graph.save(*(_linear(graph, vectors, heads, f"{name}.project") for name in layout.SPAN_HEADS))


def _lstm(graph: Graph, vectors: Value, heads: Heads) -> Value:
    def both_directions(name: str) -> Array:
        gates = (np.split(heads[f"context.{name}_l0{end}"], 4) for end in ("", "_reverse"))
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


def _linear(graph: Graph, rows: Value, heads: Heads, name: str) -> Value:
    return graph("Gemm", rows, *_pair(heads, name), transB=1)


def _pair(heads: Heads, name: str) -> tuple[Array, Array]:
    return heads[f"{name}.weight"], heads[f"{name}.bias"]
