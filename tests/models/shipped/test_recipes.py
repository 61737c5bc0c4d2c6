"""Each model in the package is the one that its configurations describe."""

import json

import pytest
from msgspec.structs import replace
from places import ROOT

from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.folder import HISTORY, find_model
from rhetorica.models.training.config import read_config
from rhetorica.tree.relations import inventory

STAGES = {
    "gum-en": ["first", "second"],
    "en-small": ["first", "second", "third", "fourth"],
    "en-large": ["first", "second", "third"],
    "multilingual": ["first", "second"],
}
CHOSEN_BY_TRAINING = dict.fromkeys(["unspaced_scripts", "bare_openings", "joins_punctuation"])


def configs_of(model):
    names = [model, *(f"{model}-{stage}" for stage in STAGES[model][1:])]
    return [read_config(ROOT / "configs" / f"{name}.toml") for name in names]


@pytest.mark.parametrize("model", STAGES)
def test_the_network(model):
    manifest, configs = read_manifest(find_model(model)), configs_of(model)
    first, last = configs[0], configs[-1]
    assert replace(manifest.encoder, **CHOSEN_BY_TRAINING) == first.encoder
    assert manifest.network == replace(first.network, dropout=last.network.dropout)
    assert manifest.second_heads == first.second_heads
    assert {name for _, name in manifest.labels} == {row["relation"] for row in inventory("gum")}


@pytest.mark.parametrize("model", STAGES)
def test_each_stage_ran_to_its_end(model):
    names = [*(f"training-{stage}.json" for stage in STAGES[model][:-1]), HISTORY]
    for name, config in zip(names, configs_of(model), strict=True):
        history = json.loads((find_model(model) / name).read_bytes())
        assert history["epochs"][-1]["number"] == config.training.epochs


@pytest.mark.parametrize(
    ("model", "megabytes"),
    [("gum-en", 25), ("en-small", 30), ("en-large", 20), ("multilingual", 20)],
)
def test_its_size(model, megabytes):
    assert sum(path.stat().st_size for path in find_model(model).rglob("*")) < megabytes * 10**6
