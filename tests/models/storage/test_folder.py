"""What a model's folder may hold, and how a damaged or later one is told apart."""

import json
import shutil
import sys

import numpy as np
import onnx
import pytest
import safetensors.numpy
from samples import every_score
from tiny import (
    DOCUMENTS,
    load_on_torch,
    other_config,
    train_project,
    trees,
    write_attending_encoder,
    write_encoder,
    write_project,
)

import rhetorica
from rhetorica import Document, ModelError
from rhetorica.models.neural.engines.on_onnx import OnnxEngine
from rhetorica.models.storage.weights import packed, read_weights

TREES = [doc.tree for doc in DOCUMENTS]
LONG = Document.from_edus([edu.text for doc in DOCUMENTS * 3 for edu in doc.edus])
OWN = "[storage]\nown_encoder = true\n"


def trained(folder, tuning="adapters", epochs=2, encoder="", more="", architecture="splitter"):
    config = write_project(folder, epochs)
    write_encoder(folder / "encoder", layers=3)
    settings = other_config(architecture, tuning, epochs)
    config.write_text(settings.replace("[encoder]", f"[encoder]\n{encoder}") + more)
    return train_project(config)


def assert_engines_agree(model):
    parser = rhetorica.load(model, precision="float32")
    assert isinstance(parser._engine, OnnxEngine)
    np.testing.assert_allclose(
        every_score(parser, LONG), every_score(load_on_torch(model), LONG), atol=3e-3
    )


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """A model in 8 bits that holds two of its encoder's three layers. The original is gone."""
    folder = tmp_path_factory.mktemp("whole")
    model = trained(folder, epochs=40, encoder="layers = 2", more=f"{OWN}bits = 8")
    shutil.rmtree(folder / "encoder")
    return model


# Any two of the three settings meet in every way.
@pytest.mark.parametrize(
    ("tuning", "encoder", "more"),
    [
        ("adapters", "", ""),
        ("adapters", "layers = 2", OWN),
        ("frozen", "", OWN),
        ("frozen", "layers = 2", ""),
        ("full", "", OWN),
        ("full", "layers = 2", ""),
    ],
)
def test_every_kind_of_splitter_runs_alike_on_both_engines(tmp_path, tuning, encoder, more):
    model = trained(tmp_path, tuning, encoder=encoder, more=more)
    if more or tuning == "full":
        shutil.rmtree(tmp_path / "encoder")
    assert_engines_agree(model)
    assert len(load_on_torch(model)._engine._network.encoder.transformer.encoder.layer) == (
        2 if encoder else 3
    )


@pytest.mark.slow
def test_a_whole_model_can_be_moved_and_needs_no_torch(whole, tmp_path, cache, monkeypatch):
    moved = shutil.copytree(whole, tmp_path / "moved")
    monkeypatch.setitem(sys.modules, "torch", None)
    assert trees(moved) == trees(moved, precision="float32") == TREES
    assert not [name for name in read_weights(moved) if ".layer.2." in name]


@pytest.mark.slow
def test_a_whole_model_can_be_adapted_stacked_on_and_looked_into(whole, tmp_path):
    config = write_project(tmp_path, 1)
    stacked = other_config("bottom-up", "frozen", 1) + f'[stacking]\nmodel = "{whole.as_posix()}"'
    config.write_text(stacked)
    assert all(trees(train_project(config)))
    shutil.rmtree(tmp_path / "model")
    schedule = "[training]\nepochs = 1\nadapter_learning_rate = 0\nhead_learning_rate = 0"
    config.write_text(f'start_from = "{whole.as_posix()}"\ndata.corpus = "trees"\n{schedule}')
    np.testing.assert_equal(read_weights(train_project(config)), read_weights(whole))
    assert rhetorica.load_attention(whole, "2.1", stride=4).parse(DOCUMENTS[1]).tree


@pytest.mark.parametrize("kind", ["modernbert", "distilbert"])
def test_encoders_that_run_on_torch_can_be_cut_and_held_too(tmp_path, kind):
    config = write_project(tmp_path, 1)
    write_attending_encoder(tmp_path / "encoder", kind)
    config.write_text(config.read_text().replace("[encoder]", "[encoder]\nlayers = 1") + OWN)
    model = train_project(config)
    shutil.rmtree(tmp_path / "encoder")
    assert rhetorica.load(model)._engine._network.encoder.transformer.config.num_hidden_layers == 1


@pytest.mark.slow
def test_what_would_not_be_whole_or_used_is_told(whole, fitted, tmp_path):
    with pytest.raises(rhetorica.InputError, match="holds its own encoder"):
        rhetorica.load(whole, encoder=tmp_path)
    stacking = f'{OWN}[stacking]\nmodel = "{fitted.as_posix()}"'
    with pytest.raises(rhetorica.InputError, match="does not hold its encoder"):
        trained(tmp_path, "frozen", 1, more=stacking, architecture="bottom-up")


def test_more_layers_than_the_encoder_has(tmp_path):
    with pytest.raises(ModelError, match=r"no layer 4.*from 1 to 3"):
        trained(tmp_path, encoder="layers = 4")


def test_eight_bits_halve_the_size_and_stay_within_half_a_step(tmp_path):
    chance = np.random.default_rng(0)
    matrix = (chance.standard_normal((64, 256)) * chance.lognormal(size=(64, 1))).astype(np.float16)
    matrix[3] = 0
    weights = {"matrix": matrix, "bias": matrix[0]}
    (tmp_path / "weights.safetensors").write_bytes(content := packed(weights, 8))
    assert len(content) < 0.53 * len(packed(weights))
    back = read_weights(tmp_path)
    assert back.keys() == weights.keys() and np.array_equal(back["bias"], weights["bias"])
    peaks = np.abs(matrix).max(axis=1, keepdims=True).astype(float)
    assert (np.abs(back["matrix"].astype(float) - matrix) <= 0.57 * peaks / 127).all()


def test_the_heads_name_their_weights_and_hold_none(whole):
    stored = safetensors.numpy.load_file(whole / "weights.safetensors")
    assert stored["edu_projection.weight"].dtype == np.int8
    graphs = [onnx.load(path).graph for path in whole.glob("heads/*.onnx")]
    named = {value.name for graph in graphs for value in graph.input if ":" not in value.name}
    assert named == {name for name in read_weights(whole) if not name.startswith("encoder.")}
    assert not any(graph.initializer for graph in graphs)


CHECKED = "model.json", "weights.safetensors", "heads/labels.onnx", "own-encoder/tokenizer.json"


@pytest.mark.parametrize("name", CHECKED)
@pytest.mark.parametrize("load", [rhetorica.load, load_on_torch])
def test_any_changed_or_missing_file_is_named(whole, tmp_path, name, load):
    load(copy := shutil.copytree(whole, tmp_path / "copy"))
    content = (copy / name).read_bytes()
    old = b"cause" if name == "model.json" else b"ain" if name.endswith("json") else b"weight"
    (copy / name).write_bytes(content.replace(old, old.upper(), 1))
    with pytest.raises(ModelError, match=f"{name.split('/')[-1]} is damaged"):
        load(copy)
    (copy / name).unlink()
    with pytest.raises(ModelError, match=name.split("/")[-1]):
        load(copy)


def test_other_line_ends_are_no_damage(whole, tmp_path):
    copy = shutil.copytree(whole, tmp_path / "copy")
    for path in copy.rglob("*.json"):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert trees(copy) == TREES


def test_a_model_may_be_told_where_its_encoder_has_moved(fitted, model_copy, tmp_path):
    moved = shutil.copytree(fitted.with_name("encoder"), tmp_path / "moved")
    manifest = json.loads((model_copy / "model.json").read_text())
    manifest["encoder"]["name"] = str(moved)
    (model_copy / "model.json").write_text(json.dumps(manifest))
    assert trees(model_copy) == TREES


def test_without_checksums_a_lost_or_broken_head_is_still_named(whole, tmp_path):
    copy = shutil.copytree(whole, tmp_path / "copy")
    (copy / "checksums.json").unlink()
    for content in b"no graph", b"":
        (copy / "heads/labels.onnx").write_bytes(content)
        with pytest.raises(ModelError, match=r"labels\.onnx is damaged"):
            rhetorica.load(copy)
    (copy / "heads/labels.onnx").unlink()
    with pytest.raises(ModelError, match=r"lacks heads/labels\.onnx"):
        trees(copy)


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("model.json", lambda stored: {"format_version": 4, "future": []}),
        ("model.json", lambda stored: stored | {"architecture": "chart"}),
        ("model.json", lambda stored: stored | {"signal_heads": {}}),
        ("model.json", lambda s: s | {"encoder": s["encoder"] | {"tuning": "prefixes"}}),
        ("checksums.json", lambda stored: stored | {"format_version": 4}),
    ],
    ids=["format", "architecture", "setting", "choice", "checksums"],
)
def test_a_model_from_a_later_release_says_upgrade(model_copy, name, change):
    path = model_copy / name
    path.write_text(json.dumps(change(json.loads(path.read_text()))))
    with pytest.raises(ModelError, match="Upgrade Rhetorica") as refusal:
        rhetorica.load(model_copy)
    assert "damaged" not in str(refusal.value)


def test_a_run_from_a_later_release_says_upgrade(tmp_path):
    history = train_project(config := write_project(tmp_path, 1)) / "training.json"
    history.write_text('{"format_version": 99}')
    with pytest.raises(ModelError, match="Upgrade Rhetorica"):
        train_project(config)
