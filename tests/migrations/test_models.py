"""Tiny models of each format, with what they parsed. The release f608952 wrote format 1."""

import json
from dataclasses import replace
from importlib.util import find_spec
from typing import Any

import pytest
from places import STORED
from samples import confidences

import rhetorica
from rhetorica.models.storage.folder import DEFAULT_MODEL, digest_of, find_model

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
    assert list(parsed) == stored


@needs_torch
@pytest.mark.parametrize(
    "path", sorted(MODELS.glob("*/training.json")), ids=lambda p: p.parent.name
)
def test_training_histories(path):
    from rhetorica.models.training.history import History, read_history

    history, stored = read_history(path.parent, History[Any]), json.loads(path.read_text("utf-8"))
    assert (history.run, history.step) == (stored["run"], stored["total_steps"])
    assert history.epochs == stored["epochs"] != []


def test_the_default_model_is_the_released_one():
    released = "047aac2c8a2960e760c4496486706f1fe470eb422ba684e89c6442a986ee89ec"
    assert digest_of(find_model(DEFAULT_MODEL)) == released
