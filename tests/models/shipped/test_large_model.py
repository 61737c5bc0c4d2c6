"""The shipped model en-large. Its encoder is a download of 1.4 GB."""

import pytest
from places import ROOT
from samples import texts

import rhetorica
from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.folder import find_model
from rhetorica.models.training.config import read_config
from rhetorica.tree.relations import inventory

FOLDER = find_model("en-large")


def test_the_package_holds_what_the_configuration_describes():
    manifest, config = read_manifest(FOLDER), read_config(ROOT / "configs" / "en-large.toml")
    assert (manifest.encoder, manifest.network) == (config.encoder, config.network)
    assert manifest.second_heads == config.second_heads
    assert {name for _, name in manifest.labels} == {row["relation"] for row in inventory("gum")}
    assert sum(path.stat().st_size for path in FOLDER.rglob("*")) < 20_000_000


@pytest.mark.slow
def test_it_parses_with_confidence_and_signals(shared_cache):
    doc = rhetorica.load("en-large").parse("We stayed because it rained.", signals=True)
    assert (texts(doc), doc.tree.nuclearity) == (["We stayed", "because it rained."], "NS")
    assert doc.tree.children[1].relation == "causal-cause"
    assert 0.5 < doc.tree.confidence <= 1
    (marker,) = (signal for signal in doc.signals if signal.type == "dm")
    assert [doc.text[start:end] for start, end in marker.anchors] == ["because"]
