"""From a saved model and its encoder to the files that `OnnxEngine` runs."""

import shutil
from collections.abc import Iterator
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
from rhetorica.models.neural.runtime.graph import Graph, with_weights
from rhetorica.models.neural.runtime.session import write_folded
from rhetorica.models.storage.folder import WEIGHTS, head_graphs
from rhetorica.models.storage.json_files import damaged
from rhetorica.models.storage.manifest import NetworkManifest
from rhetorica.models.storage.settings import Precision
from rhetorica.models.storage.weights import ENCODER_PREFIX, Weights, under

HeadGraph = tuple[str, onnx.ModelProto, Weights]
"""A head's name and graph, and the weights that the graph names."""

_FIRST_FORMAT_WITH_HEADS = 3


def prepare(
    model: Path,
    manifest: NetworkManifest,
    weights: Weights,
    files: EncoderFiles,
    precision: Precision,
    report: Report,
    target: Path,
) -> None:
    settings, heads = manifest.encoder, _stored_heads(model, weights)
    if manifest.format_version < _FIRST_FORMAT_WITH_HEADS:
        from rhetorica.migrations import models as earlier

        heads = earlier.head_graphs(weights)
        if earlier.needs_float32(manifest.format_version, settings.tuning):
            precision = "float32"
    if not manifest.own_encoder:
        untuned = Pretrained(files, settings, {})
        check_fingerprint(fingerprint(untuned.embeddings("word")), files.folder, manifest)
    encoder = Pretrained(files, settings, under(ENCODER_PREFIX, weights))
    tokenizer = SubwordTokenizer.from_file(files.folder / TOKENIZER, settings)
    shutil.copyfile(files.folder / TOKENIZER, target / TOKENIZER)
    report("joining the model and its encoder")
    with _naming_missing_weights(model):
        _write_heads(heads, target)
        appended = manifest.appended_layers
        write_encoder(target / ENCODER, encoder, tokenizer, appended, precision, report)


def prepare_heads(model: Path, weights: Weights, target: Path) -> None:
    """For a model that has no encoder."""
    with _naming_missing_weights(model):
        _write_heads(_stored_heads(model, weights), target)


def _stored_heads(model: Path, weights: Weights) -> Iterator[HeadGraph]:
    return ((path.stem, _read_graph(path), weights) for path in head_graphs(model))


def _write_heads(heads: Iterator[HeadGraph], target: Path) -> None:
    widen = Graph(target / WIDEN)
    widen.save(widen("Cast", widen.input(np.float16), to=onnx.TensorProto.FLOAT))
    for name, graph, weights in heads:
        write_folded(with_weights(graph, weights), target / f"{name}{HEAD}")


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
