"""From a saved model and its encoder to the files that `OnnxEngine` runs."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnx

from rhetorica.models.neural.encoders.arrays import Pretrained
from rhetorica.models.neural.encoders.export import write_encoder
from rhetorica.models.neural.encoders.files import (
    TOKENIZER,
    EncoderFiles,
    Report,
    check_fingerprint,
    fingerprint,
)
from rhetorica.models.neural.encoders.subwords import SubwordTokenizer
from rhetorica.models.neural.engines.on_onnx import ENCODER, HEAD, WIDEN
from rhetorica.models.neural.runtime.graph import Graph
from rhetorica.models.storage.folder import WEIGHTS, head_graphs
from rhetorica.models.storage.json_files import damaged
from rhetorica.models.storage.manifest import NetworkManifest
from rhetorica.models.storage.settings import Precision
from rhetorica.models.storage.weights import ENCODER_PREFIX, Weights, under

NewHead = Callable[[str], Graph]
"""Starts the graph of the head of this name."""
BuildHeads = Callable[[NewHead, Weights], None]


def prepare(
    model: Path,
    manifest: NetworkManifest,
    weights: Weights,
    files: EncoderFiles,
    precision: Precision,
    build_heads: BuildHeads | None,
    report: Report,
    target: Path,
) -> None:
    """`build_heads` is for a model whose folder holds no usable graphs of its heads."""
    encoder = Pretrained(files, manifest.encoder, under(ENCODER_PREFIX, weights))
    if not manifest.own_encoder:
        check_fingerprint(fingerprint(encoder.embeddings("word")), files.folder, manifest)
    tokenizer = SubwordTokenizer.from_file(files.folder / TOKENIZER, manifest.encoder)
    shutil.copyfile(files.folder / TOKENIZER, target / TOKENIZER)
    report("joining the model and its encoder")
    prepare_heads(model, weights, build_heads, target)
    with _naming_missing_weights(model):
        appended = manifest.appended_layers
        write_encoder(target / ENCODER, encoder, tokenizer, appended, precision, report)


def prepare_heads(
    model: Path, weights: Weights, build_heads: BuildHeads | None, target: Path
) -> None:
    widen = Graph(target / WIDEN)
    widen.save(widen("Cast", widen.input(np.float16), to=onnx.TensorProto.FLOAT))

    def new_head(name: str) -> Graph:
        return Graph(target / f"{name}{HEAD}")

    with _naming_missing_weights(model):
        if build_heads:
            build_heads(new_head, weights)
        for path in () if build_heads else head_graphs(model):
            new_head(path.stem).save_with_weights(_read_graph(path), weights)


@contextmanager
def _naming_missing_weights(model: Path) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise damaged(model / WEIGHTS, ValueError(f"it lacks the weights {error}")) from error


def _read_graph(path: Path) -> onnx.ModelProto:
    try:
        model = onnx.load_from_string(path.read_bytes())
        if not model.graph.node:
            raise ValueError("it is empty")
        return model
    except Exception as error:  # The error for a broken graph belongs to onnx's own dependency.
        raise damaged(path, error) from error
