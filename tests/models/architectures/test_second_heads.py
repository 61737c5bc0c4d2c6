"""A second set of tree heads, added to a trained model."""

import shutil

import numpy as np
import pytest
import torch
from samples import document, every_score
from tiny import (
    DOCUMENTS,
    load_on_torch,
    on_torch,
    train_project,
    write_encoder,
    write_project,
    write_splits,
)

import rhetorica
from rhetorica import InputError, ModelError
from rhetorica.models.registry import read_manifest
from rhetorica.models.running import network_of
from rhetorica.models.storage.weights import read_weights
from rhetorica.tree.relations import RelationMap, relabel

CONFIG = """
start_from = "{start}"
data.corpus = "trees"
training.epochs = {epochs}
training.score_every = {epochs}
training.head_learning_rate = 1e-2
training.warmup_steps = 1
"""
SECOND = "second_heads = { layers = [1, 2], edu_size = 16, split_size = 16, label_size = 32 }"
RENAMED = [relabel(doc, RelationMap("own", {"concession": "Obwohl"})) for doc in DOCUMENTS[:1]]


def train_from(start, folder, documents=DOCUMENTS, more=SECOND, epochs=1):
    write_splits(documents, folder / "trees")
    (folder / "run.toml").write_text(CONFIG.format(start=start.as_posix(), epochs=epochs) + more)
    return train_project(folder / "run.toml")


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """A model that has learnt next to nothing."""
    folder = tmp_path_factory.mktemp("first")
    config = write_project(folder, epochs=1)
    shutil.rmtree(folder / "encoder")
    write_encoder(folder / "encoder", layers=3, initializer_range=0.3)
    return train_project(config)


@pytest.fixture(scope="module")
def both(first, tmp_path_factory):
    one_edu = document("1", ["Thanks."])
    return train_from(first, tmp_path_factory.mktemp("both"), [*DOCUMENTS, one_edu], epochs=40)


def full(model):
    return rhetorica.score(DOCUMENTS, rhetorica.load(model).parse_many(DOCUMENTS)).full


def test_they_learn_and_nothing_else_moves(first, both):
    before, after = read_weights(first), read_weights(both)
    assert all(np.array_equal(before[name], after[name]) for name in before)
    assert full(first) < 80 and full(both) == 100


def test_they_read_the_layers_that_are_named(both):
    encoder = network_of(on_torch(both)).encoder
    marks = encoder.tokenizer.opening_id, encoder.tokenizer.closing_id
    row = torch.tensor([[marks[0], 7, 8, 9, marks[1]]])
    layers = encoder.transformer(input_ids=row, output_hidden_states=True).hidden_states
    wanted = torch.cat([layers[3], (layers[1] + layers[2]) / 2], dim=-1)[0, 1:-1]
    torch.testing.assert_close(encoder(np.array([7, 8, 9])), wanted)


def test_both_engines_give_the_same_scores(both):
    on_onnx, exact = rhetorica.load(both, precision="float32"), load_on_torch(both)
    for doc in DOCUMENTS:
        np.testing.assert_allclose(every_score(on_onnx, doc), every_score(exact, doc), atol=1e-3)


def test_they_are_adapted_with_the_rest(both, tmp_path):
    model = train_from(both, tmp_path, RENAMED, more="", epochs=8)
    assert read_manifest(model).second_heads == read_manifest(both).second_heads
    name = "second.edu_projection.weight"
    assert 0 < np.abs(read_weights(model)[name] - read_weights(both)[name]).max() < 0.1
    assert rhetorica.load(model).parse(RENAMED[0]).tree == RENAMED[0].tree


def test_new_ones_replace_a_models_own(both, tmp_path):
    model = train_from(both, tmp_path, more="second_heads = { layers = [3], edu_size = 8 }")
    assert len(read_weights(model)["second.edu_projection.bias"]) == 8
    assert rhetorica.load(model).parse(DOCUMENTS[0]).tree


def test_replacing_them_does_not_pass_for_adapting_them(both, tmp_path):
    train_from(both, tmp_path, more="")
    with pytest.raises(InputError, match="other settings or data"):
        train_from(both, tmp_path, more=SECOND)


def test_labels_that_the_model_lacks_are_refused(first, tmp_path):
    with pytest.raises(InputError, match=r"lacks SN Obwohl.*First adapt"):
        train_from(first, tmp_path, RENAMED)


def test_a_layer_that_the_encoder_lacks_is_refused(first, tmp_path):
    with pytest.raises(ModelError, match=r"no layer 6.*from 1 to 3"):
        train_from(first, tmp_path, more="[second_heads]")


@pytest.mark.slow
def test_without_a_model_to_start_from_they_learn_beside_the_first(tmp_path):
    config = write_project(tmp_path, epochs=40)
    config.write_text(SECOND.replace("[1, 2]", "[1]") + "\n" + config.read_text())
    model = train_project(config)
    assert any(name.startswith("second.") for name in read_weights(model))
    parsed = rhetorica.load(model).parse_many(DOCUMENTS)
    assert rhetorica.score(DOCUMENTS, parsed).full == 100
