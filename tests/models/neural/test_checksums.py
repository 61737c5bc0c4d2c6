"""Weights that are not the ones that were trained, in a model or in its encoder."""

import json
import shutil
from importlib.util import find_spec

import ml_dtypes
import numpy as np
import pytest
import safetensors.numpy

import rhetorica
from rhetorica import ModelError
from rhetorica.models.neural.encoders.files import encoder_of, fingerprint
from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.folder import DEFAULT_MODEL, find_model

RAIN = "Although it rained, we went out."

trains = pytest.mark.skipif(not find_spec("torch"), reason="training needs torch")


def zero_a_part(model):
    content = bytearray((model / "weights.safetensors").read_bytes())
    content[-200:-100] = bytes(100)
    (model / "weights.safetensors").write_bytes(content)


def changed_copy(encoder, folder, change):
    copy = shutil.copytree(encoder, folder)
    weights = safetensors.numpy.load_file(encoder / "model.safetensors")
    safetensors.numpy.save_file(change(weights), copy / "model.safetensors", {"format": "pt"})
    return copy


def tuned(weights):
    name = "encoder.layer.0.output.dense.weight"
    return weights | {name: weights[name] + np.float32(0.01)}


def test_a_damaged_copy_of_the_default_model(tmp_path):
    zero_a_part(copy := shutil.copytree(find_model(DEFAULT_MODEL), tmp_path / "copy"))
    with pytest.raises(ModelError, match=r"weights\.safetensors is damaged"):
        rhetorica.load(copy)


@trains
@pytest.mark.parametrize("architecture", ["splitter", "top-down", "two-stage"])
def test_a_trained_model_knows_its_weights(tmp_path, architecture):
    from tiny import other_config, train_project, write_project

    config = write_project(tmp_path, 1)
    linear = 'architecture = "two-stage"\ndata.corpus = "trees"'
    config.write_text(
        linear if architecture == "two-stage" else other_config(architecture, "adapters", 1)
    )
    rhetorica.load(model := train_project(config))
    zero_a_part(model)
    with pytest.raises(ModelError, match=r"weights\.safetensors is damaged"):
        rhetorica.load(model)


@trains
def test_a_tuned_copy_of_the_encoder_is_refused_on_both_engines(fitted, tmp_path):
    from tiny import load_on_torch

    copy = changed_copy(fitted.with_name("encoder"), tmp_path / "tuned", tuned)
    for load in rhetorica.load, load_on_torch:
        with pytest.raises(ModelError, match="is not the encoder that this model was trained on"):
            load(fitted, encoder=copy)


@trains
def test_a_copy_that_was_saved_again_with_a_head_is_the_same_encoder(fitted, tmp_path):
    def with_a_head(weights):
        own = {f"roberta.{name}": value for name, value in weights.items() if "pooler" not in name}
        positions = {"roberta.embeddings.position_ids": np.arange(18)}
        return own | positions | {"lm_head.bias": np.ones(400, np.float32)}

    copy = changed_copy(fitted.with_name("encoder"), tmp_path / "saved", with_a_head)
    assert rhetorica.load(fitted, encoder=copy).parse(RAIN) == rhetorica.load(fitted).parse(RAIN)


def test_an_encoder_in_bfloat16(stored_models, tmp_path):
    def rounded(weights):
        return {name: value.astype(ml_dtypes.bfloat16) for name, value in weights.items()}

    encoder, model = stored_models / "encoder", stored_models / "splitter"
    weights = rounded(safetensors.numpy.load_file(encoder / "model.safetensors"))
    words = weights["embeddings.word_embeddings.weight"].astype(np.float32)
    manifest = json.loads((model / "model.json").read_text())
    (model / "model.json").write_text(
        json.dumps(manifest | {"encoder_fingerprint": fingerprint(words)})
    )
    parser = rhetorica.load(model, encoder=changed_copy(encoder, tmp_path / "rounded", rounded))
    assert parser.parse(RAIN).tree.children[0].relation == "concession"


def test_a_model_without_checksums_on_the_default_encoder_has_that_checked(stored_models, tmp_path):
    copy = shutil.copytree(find_model(DEFAULT_MODEL), tmp_path / "copy")
    (copy / "checksums.json").unlink()
    with pytest.raises(ModelError, match="is not the encoder"):
        encoder_of(copy, read_manifest(copy), stored_models / "encoder")


@trains
@pytest.mark.parametrize(
    ("name", "old", "new"),
    [("config.json", 'heads": 2', 'heads": 4'), ("tokenizer.json", '"!": ', '"!!!": ')],
)
def test_the_right_weights_with_other_settings_or_subwords(fitted, tmp_path, name, old, new):
    path = shutil.copytree(fitted.with_name("encoder"), tmp_path / "copy") / name
    path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(ModelError, match="is not the encoder"):
        rhetorica.load(fitted, encoder=path.parent)
