"""From a tuned encoder to the graph that ONNX Runtime runs, in int8 or float32."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from rhetorica.errors import warn
from rhetorica.models.neural.encoders.arrays import Affine, Array, Pretrained
from rhetorica.models.neural.encoders.graph import add_encoder
from rhetorica.models.neural.encoders.int8 import channel_peaks, int8_linear
from rhetorica.models.neural.encoders.subwords import Indexes, SubwordTokenizer
from rhetorica.models.neural.encoders.windows import cut_windows
from rhetorica.models.neural.runtime.graph import Graph, Value
from rhetorica.models.neural.runtime.session import Session
from rhetorica.models.storage.settings import Precision
from rhetorica.tree.text import raw_document

_SAMPLE = Path(__file__).with_name("sample.txt")
# The default model's error is under half of this, and that of naive int8 is twice as much.
_LARGEST_INT8_ERROR = 0.2


def write_encoder(
    path: Path,
    encoder: Pretrained,
    tokenizer: SubwordTokenizer,
    appended: tuple[int, ...],
    precision: Precision,
    report: Callable[[str], None],
) -> None:
    if precision == "int8":
        sample = tokenizer.encode(raw_document(_SAMPLE.read_text("utf-8"), "sample")).ids
        _, rows = cut_windows(sample, encoder.settings, tokenizer)
        if _write_int8(path, encoder, appended, rows, report):
            return
        warn("int8 distorts this encoder on this CPU, so it runs in float32, which is slower.")
    graph = Graph(path)
    graph.save(
        add_encoder(graph, encoder, lambda x, w: graph.linear(x, *w), appended, compact=False)
    )


def _write_int8(
    path: Path,
    encoder: Pretrained,
    appended: tuple[int, ...],
    rows: Indexes,
    report: Callable[[str], None],
) -> bool:
    """Write the encoder, and say whether it stays close to float32 on the sample's `rows`."""
    exact, peaks = _read_in_float32(path, encoder, rows)
    report("converting to int8")
    graph, each_peaks = Graph(path), iter(peaks)

    def linear(inputs: Value, layer: Affine) -> Value:
        # Outlying tokens do their harm after the GELU, in the one layer that narrows.
        narrows = layer.weight.shape[0] < layer.weight.shape[1]
        return int8_linear(graph, inputs, layer, next(each_peaks), by_token=narrows)

    graph.save(add_encoder(graph, encoder, linear, appended, compact=True))
    report("checking int8 against float32")
    session = Session(path)
    rounded = np.concatenate([session(row[None])[0][0, :, : exact.shape[1]] for row in rows])
    # Centred, because all of an encoder's vectors share a large constant part.
    error = np.linalg.norm(rounded - exact) / np.linalg.norm(exact - exact.mean(axis=0))
    return bool(error <= _LARGEST_INT8_ERROR)


def _read_in_float32(path: Path, encoder: Pretrained, rows: Indexes) -> tuple[Array, list[Array]]:
    """The rows' last vectors, and the peak of each channel that enters each linear layer."""
    graph, probes = Graph(path), []

    def linear(inputs: Value, layer: Affine) -> Value:
        probes.append(channel_peaks(graph, inputs))
        return graph.linear(inputs, *layer)

    states = add_encoder(graph, encoder, linear, (), compact=True)
    graph.save(states, *probes)
    session = Session(path)
    vectors, *peaks = zip(*(session(row[None]) for row in rows), strict=True)
    exact = np.concatenate(vectors, axis=1, dtype=np.float32)[0]
    return exact, [np.max(layer, axis=0) for layer in peaks]
