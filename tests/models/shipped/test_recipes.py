"""Each English model in the package is the one that its configurations describe."""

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
    "en-large": ["first"],
}


def configs_of(model):
    names = [model, *(f"{model}-{stage}" for stage in STAGES[model][1:])]
    return [read_config(ROOT / "configs" / f"{name}.toml") for name in names]


@pytest.mark.parametrize("model", STAGES)
def test_the_network(model):
    manifest, configs = read_manifest(find_model(model)), configs_of(model)
    first, last = configs[0], configs[-1]
    assert replace(manifest.encoder, bare_openings=None, joins_punctuation=None) == first.encoder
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
    ("model", "most"), [("gum-en", 25_000_000), ("en-small", 30_000_000), ("en-large", 20_000_000)]
)
def test_its_size(model, most):
    assert sum(path.stat().st_size for path in find_model(model).rglob("*")) < most
