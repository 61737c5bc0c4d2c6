"""A BERT-like encoder as a graph from one window's ids to its vectors."""

from collections.abc import Callable

import numpy as np
import onnx

from rhetorica.models.neural.encoders.arrays import Affine, Pretrained
from rhetorica.models.neural.encoders.subwords import SHAPE_STEP
from rhetorica.models.neural.runtime.graph import Graph, Value
from rhetorica.models.storage.settings import mixed_layers

Linear = Callable[[Value, Affine], Value]
"""Adds a linear layer to the graph, in some precision."""


def add_encoder(
    graph: Graph, encoder: Pretrained, linear: Linear, appended: tuple[int, ...], *, compact: bool
) -> Value:
    """Each vector is followed by its mean in the `appended` layers, if there are any.

    `compact` has the word embeddings and the result in float16.
    """
    config = encoder.config

    # Measured on a CPU, Add and LayerNormalization take a seventh of the fused operator's time.
    def normalized_sum(left: Value, right: Value, name: str) -> Value:
        total = graph("Add", left, right)
        norm = encoder.norm(f"{name}.LayerNorm")
        return graph("LayerNormalization", total, *norm, epsilon=config.layer_norm_eps)

    ids = graph.input(np.int64)
    places = encoder.embeddings("position")[config.first_position :]
    places += encoder.embeddings("token_type")[0]
    states = normalized_sum(
        _word_vectors(graph, encoder, ids, compact),
        graph("Slice", places, np.array([0]), graph("Shape", ids, start=1)),
        "embeddings",
    )
    layers = [states]
    for index in range(encoder.layers):
        layer = f"encoder.layer.{index}"
        parts = [encoder.linear(f"{layer}.attention.self.{p}") for p in ("query", "key", "value")]
        projected = linear(states, Affine(*map(np.concatenate, zip(*parts, strict=True))))
        attended = graph(
            "MultiHeadAttention",
            *graph.several(3, "Split", projected, axis=-1),
            num_heads=config.num_attention_heads,
        )
        update = linear(attended, encoder.linear(f"{layer}.attention.output.dense"))
        states = normalized_sum(states, update, f"{layer}.attention.output")
        hidden = graph("Gelu", linear(states, encoder.linear(f"{layer}.intermediate.dense")))
        update = linear(hidden, encoder.linear(f"{layer}.output.dense"))
        states = normalized_sum(states, update, f"{layer}.output")
        layers.append(states)
    if encoder.settings.tuning == "frozen":
        states = graph("Mean", *(layers[number] for number in mixed_layers(encoder.layers)))
    if appended:
        mean = graph("Mean", *(layers[number] for number in appended))
        states = graph("Concat", states, mean, axis=-1)
    return graph("Cast", states, to=onnx.TensorProto.FLOAT16) if compact else states


def _word_vectors(graph: Graph, encoder: Pretrained, ids: Value, compact: bool) -> Value:
    words = encoder.compact_word_embeddings() if compact else encoder.embeddings("word")
    step = np.int64(SHAPE_STEP)
    plain = graph("Mod", ids, step) if encoder.settings.word_shapes else ids
    stored = graph("Gather", words, plain)
    vectors = graph("Cast", stored, to=onnx.TensorProto.FLOAT)
    if not encoder.settings.word_shapes:
        return vectors
    shapes = graph("Gather", encoder.shape_embeddings(), graph("Div", ids, step))
    return graph("Add", vectors, shapes)
