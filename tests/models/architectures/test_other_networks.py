"""Liu & Zeldes's two parsers, stacking, and the three ways to treat an encoder."""

import json
import shutil
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
import torch
from samples import document
from tiny import DOCUMENTS, on_torch, other_config, steps, train_project, trees, write_project

import rhetorica
from rhetorica import Document, ModelError
from rhetorica.models.architectures.bottom_up.stacking import attachments, load_hints
from rhetorica.models.neural.encoders.files import encoder_in
from rhetorica.models.neural.encoders.windowed import WindowedEncoder
from rhetorica.models.neural.engines.storing import export_encoder, load_tuned_encoder
from rhetorica.models.running import network_of
from rhetorica.models.storage.settings import EncoderSettings, mixed_layers
from rhetorica.models.storage.weights import read_weights
from rhetorica.tree.tags import tags_of


def trained(folder, architecture, tuning="frozen", epochs=40, more=""):
    path = write_project(folder, epochs)
    path.write_text(other_config(architecture, tuning, epochs) + more)
    return train_project(path)


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    return trained(tmp_path_factory.mktemp("tagger"), "tagger")


@pytest.mark.slow
@pytest.mark.parametrize("tuning", ["frozen", "adapters", "full"])
@pytest.mark.parametrize("architecture", ["bottom-up", "top-down", "splitter"])
def test_it_learns_the_trees_and_saves_what_it_tuned(tmp_path, architecture, tuning):
    model = trained(tmp_path, architecture, tuning)
    assert trees(model) == [doc.tree for doc in DOCUMENTS]
    endings = {name.split(".")[-1] for name in read_weights(model) if name.startswith("encoder.")}
    assert (
        endings == {"frozen": set(), "adapters": {"up", "down"}, "full": {"weight", "bias"}}[tuning]
    )
    assert rhetorica.load(model).parse(Document.from_edus(["Rain."])).tree.children == ()


def test_the_top_down_parser_segments(tmp_path):
    parser = rhetorica.load(trained(tmp_path, "top-down", "adapters", epochs=60))
    assert [parser.parse(doc.text).edus for doc in DOCUMENTS] == [doc.edus for doc in DOCUMENTS]


@pytest.mark.parametrize("architecture", ["bottom-up", "top-down"])
def test_a_barely_trained_parser_still_builds_trees_of_seen_labels(tmp_path, architecture):
    model = trained(tmp_path, architecture, epochs=1)
    parsed = rhetorica.load(model).parse(Document.from_edus(["we went,", "a tin"] * 300))
    multinuclear = {c.relation for n in parsed.tree.walk() if n.is_multinuclear for c in n.children}
    satellites = {node.relation for node in parsed.tree.walk() if node.role == "satellite"}
    assert parsed.tree.last == 599 and multinuclear <= {"list"} and "list" not in satellites


def test_a_second_frozen_run_encodes_nothing_and_gives_the_same(tmp_path, cache, monkeypatch):
    first = trained(tmp_path / "first", "bottom-up", epochs=3)
    monkeypatch.setattr(WindowedEncoder, "_encode", None)
    second = trained(tmp_path / "second", "bottom-up", epochs=3)
    np.testing.assert_equal(read_weights(first), read_weights(second))


def test_cached_states_belong_to_their_weights_and_window(tmp_path, cache):
    from tiny import write_encoder

    ids = np.arange(3, 40)
    for seed, window in (0, 16), (1, 16), (1, 12):
        folder = encoder_in(write_encoder(tmp_path / str(seed), seed))
        settings = EncoderSettings(window=window, overlap=4, tuning="frozen")
        cached, plain = (WindowedEncoder(folder, settings, torch.float32, c) for c in (True, False))
        assert torch.equal(cached(ids), plain(ids)) and torch.equal(cached(ids), plain(ids))
    assert len(list(cache.glob("states/*/*.npz"))) == 3


def test_of_twelve_frozen_layers_the_seventh_to_eleventh_are_mixed():
    assert list(mixed_layers(12)) == [7, 8, 9, 10, 11]


def test_parsing_keeps_nothing_of_a_users_text(tmp_path, cache):
    model = trained(tmp_path, "bottom-up", epochs=1)
    shutil.rmtree(cache)
    assert trees(model) and not cache.exists()


@pytest.mark.parametrize("tuning", ["adapters", "full"])
def test_an_exported_encoder_reads_as_the_tuned_one(tmp_path, tuning):
    model = trained(tmp_path, "bottom-up", tuning, epochs=5)
    export_encoder(model, tmp_path / "plain")
    ids, tuned = np.arange(3, 40), load_tuned_encoder(model)
    exported, original = (
        WindowedEncoder(encoder_in(tmp_path / name), tuned.settings, torch.float32)(ids)
        for name in ("plain", "encoder")
    )
    torch.testing.assert_close(exported, tuned(ids), atol=1e-4, rtol=0)
    assert not torch.allclose(exported, original, atol=1e-2)


def test_a_tagger_sees_three_edus_and_no_more(tagger):
    network = network_of(on_torch(tagger))
    assert [network.tags(doc) for doc in DOCUMENTS] == list(map(tags_of, DOCUMENTS))
    edus = ["we went", "it rained", "a tin", "some eggs", "I will walk"]
    one, other = (
        network._scores(Document.from_edus([*edus[:4], last])) for last in ("bus", "a cake " * 9)
    )
    torch.testing.assert_close(one[:3], other[:3])
    assert not torch.allclose(one[3], other[3])
    with pytest.raises(ModelError, match="tagger builds no trees"):
        rhetorica.load(tagger)


def test_graph_hints_by_hand():
    gold = document("(S:a 1 N (N:list 2 N:list 3) S:b (N 4 S:c 5))", list("vwxyz"))

    class Knowing:
        def _parse_each(self, documents):
            yield gold.binarized()

    assert attachments(Knowing(), gold).tolist() == [[2, 1], [0, 0], [3, 1], [1, 2], [1, 1]]


def test_hints_come_from_predictions_and_never_from_the_gold_tree(tagger, fitted):
    shop = DOCUMENTS[1]
    misleading = replace(shop, tree=DOCUMENTS[2].tree)
    for model, kind in (tagger, "labels"), (fitted, "labels"), (fitted, "graph"):
        hints = load_hints(on_torch(model), kind)
        assert hints.predict(misleading).tolist() == hints.predict(shop).tolist()
        assert (hints.predict(shop) < hints.sizes).all()


@pytest.mark.parametrize("hints", ["labels", "graph"])
def test_a_stacked_model_holds_its_source(tmp_path, model_copy, hints):
    stacking = f'[stacking]\nmodel = "{model_copy.as_posix()}"\nhints = "{hints}"\n'
    model = trained(tmp_path / "stacked", "bottom-up", more=stacking)
    shutil.rmtree(model_copy)
    assert trees(model) == [doc.tree for doc in DOCUMENTS]
    assert any(name.startswith("hint_tables") for name in read_weights(model))


@pytest.mark.parametrize("architecture", ["bottom-up", "top-down"])
def test_a_resumed_run_equals_an_unbroken_one(tmp_path, architecture):
    whole = trained(tmp_path, architecture, epochs=3, more='keep = "last"\n')
    broken = steps(tmp_path / "run.toml", tmp_path / "broken")
    list(islice(broken, 5))
    broken.close()
    *_, history = steps(tmp_path / "run.toml", tmp_path / "broken")
    np.testing.assert_equal(read_weights(whole), read_weights(tmp_path / "broken"))
    assert history.kept.number == 3 and "epoch 3" in (whole / "README.md").read_text()
    assert json.loads((whole / "training.json").read_text())["keeps_last"]
