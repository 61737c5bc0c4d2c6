"""Tiny models of each format, with what they parsed. The release f608952 wrote format 1."""

import json
import shutil
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import numpy as np
import pytest
import safetensors.numpy
from places import STORED
from samples import confidences, every_score

import rhetorica
from rhetorica.models.neural.engines.on_onnx import OnnxEngine
from rhetorica.models.storage.folder import digest_of

MODELS = STORED / "models-1"

needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="this model runs on torch")


def parses_of(name, models=MODELS):
    return list(rhetorica.read_many(models / "parses" / f"{name}.jsonl"))


@pytest.fixture(autouse=True)
def beside_their_encoder(monkeypatch):
    monkeypatch.chdir(MODELS)


@pytest.mark.parametrize("models", sorted(MODELS.parent.glob("models-*")), ids=lambda p: p.name)
def test_the_default_architecture_with_second_heads_and_calibration(models):
    """Those of formats 2 and 3 hold their encoders, in 8 bits. The latter marks words' shapes."""
    parser = rhetorica.load(models / "splitter", precision="float32")
    for then in parses_of("splitter", models):
        now = parser.parse(then.text)
        assert (now.edus, now.tree) == (then.edus, then.tree)
        assert confidences(now) == pytest.approx(confidences(then), abs=0.005)
        assert now.expected_full == pytest.approx(then.expected_full, abs=0.5)
        assert rhetorica.load(models / "splitter").parse(then.text).tree == then.tree


@needs_torch
@pytest.mark.parametrize("tuning", ["frozen", "full"])
def test_format_1_without_adapters_scores_as_it_did_on_torch(tmp_path, tuning):
    from tiny import load_on_torch

    model = shutil.copytree(MODELS / "splitter", tmp_path / "model")
    manifest = model / "model.json"
    manifest.write_text(manifest.read_text().replace('"adapters"', f'"{tuning}"'))
    stored = safetensors.numpy.load_file(model / "weights.safetensors")
    weights = {name: v for name, v in stored.items() if not name.startswith("encoder.")}
    if tuning == "full":
        encoder = safetensors.numpy.load_file(MODELS / "encoder" / "model.safetensors")
        tuned = {name: (1.1 * v).astype(np.float16) for name, v in encoder.items()}
        weights |= {f"encoder.transformer.{n}": v for n, v in tuned.items() if "pooler" not in n}
    safetensors.numpy.save_file(weights, model / "weights.safetensors")
    parser, text = rhetorica.load(model), parses_of("splitter")[0]
    assert isinstance(parser._engine, OnnxEngine)
    np.testing.assert_allclose(
        every_score(parser, text), every_score(load_on_torch(model), text), atol=3e-3
    )


@pytest.mark.parametrize(
    "name",
    [
        "two-stage",
        *(
            pytest.param(name, marks=needs_torch)
            for name in ("bottom-up", "top-down", "summariser")
        ),
    ],
)
def test_the_other_architectures(name):
    stored = parses_of(name)
    parsed = rhetorica.load(name).parse_many(replace(doc, tree=None) for doc in stored)
    assert [(d.edus, d.tree) for d in parsed] == [(d.edus, d.tree) for d in stored]


@needs_torch
@pytest.mark.parametrize(
    "path", sorted(MODELS.glob("*/training.json")), ids=lambda p: p.parent.name
)
def test_training_histories(path):
    from rhetorica.models.training.history import History, read_history

    history, stored = read_history(path.parent, History[Any]), json.loads(path.read_text("utf-8"))
    assert (history.run, history.step) == (stored["run"], stored["total_steps"])
    assert history.epochs == stored["epochs"] != []


@pytest.mark.parametrize(("format", "released"), [(1, "ad77d21e2aaf04cb"), (3, "1ef60f48cbee11bf")])
def test_a_model_keeps_the_digest_that_its_study_results_are_stored_under(format, released):
    assert digest_of(STORED / f"models-{format}" / "splitter").startswith(released)
