"""Training that starts from a trained model."""

import shutil

import numpy as np
import pytest
from tiny import DOCUMENTS, train_project, write_splits

import rhetorica
from rhetorica import InputError
from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.weights import read_weights
from rhetorica.tree.relations import RelationMap, relabel

CONFIG = """
start_from = "start"

[data]
corpus = "trees"

[training]
epochs = {epochs}
adapter_learning_rate = {rate}
head_learning_rate = {rate}
warmup_steps = 1
"""


@pytest.fixture
def adapt(fitted, tmp_path, save):
    def train(documents, epochs=1, rate=0, more=""):
        shutil.copytree(fitted, tmp_path / "start")
        write_splits(documents, tmp_path / "trees")
        return train_project(save("run.toml", CONFIG.format(epochs=epochs, rate=rate) + more))

    return train


def test_one_tree_in_its_own_scheme_leaves_the_model_all_it_knew(adapt, fitted):
    model = adapt(DOCUMENTS[:1])
    assert read_manifest(model).labels == read_manifest(fitted).labels
    before, after = read_weights(fitted), read_weights(model)
    assert all(np.array_equal(before[name], after[name]) for name in before)
    assert "adapted from `start`" in (model / "README.md").read_text()


def test_it_takes_up_another_label_set(adapt):
    names = RelationMap("own", {"concession": "Obwohl", "list": "Und", "purpose": "Damit"})
    wanted = [relabel(doc, names) for doc in DOCUMENTS[:2]]
    model = adapt(wanted, epochs=6, rate=1e-2)
    assert {name for _, name in read_manifest(model).labels} == {"Obwohl", "Und", "Damit"}
    assert [d.tree for d in rhetorica.load(model).parse_many(wanted)] == [d.tree for d in wanted]


@pytest.mark.parametrize("more", ["[encoder]\nwindow = 128", "[network]\nedu_size = 8"])
def test_another_shape_is_refused(adapt, more):
    with pytest.raises(InputError, match="are that model's"):
        adapt(DOCUMENTS, more=more)
