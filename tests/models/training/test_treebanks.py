"""One model that learns from several treebanks, in several languages and sets of relations."""

import json
import warnings

import pytest
import torch
from msgspec import structs
from samples import document, texts
from tiny import DOCUMENTS, load_on_torch, train_project, write_project, write_splits

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.models.registry import read_manifest
from rhetorica.models.saved import SavedModel
from rhetorica.models.storage.calibration import read_calibration
from rhetorica.models.storage.weights import read_weights
from rhetorica.parsing.trust.judgement import Trust
from rhetorica.tree.relations import relations_of
from rhetorica.tree.spacing import closed_up

CHINESE = [
    document("(S:cause 1 N 2)", ["因为 下雨", "我们 没 去 。"], "yu"),
    document("(N 1 S:purpose 2)", ["他 买 了 面粉", "好 做 蛋糕 。"], "mian"),
]
GERMAN = [
    document("(N 1 S:grund 2)", ["Wir blieben zu Hause ,", "weil es regnete ."], "regen"),
    document("(S:wenn 1 N 2)", ["Wenn der Bus nicht kommt ,", "gehe ich zu Fuß ."], "bus"),
]
OTHERS = """
[[treebanks]]
corpus = "chinese"

[[treebanks]]
corpus = "german"
inventory = "de"
repeats = 2
"""


def write_all(folder, epochs, others=OTHERS):
    config = write_project(folder, epochs)
    for name, documents in ("chinese", CHINESE), ("german", GERMAN):
        write_splits(documents, folder / name)
    settings = config.read_text().replace("[encoder]", "detokenized_share = 0.7\n[encoder]")
    config.write_text(f"{settings}full_weight_edus = 2\n{others}")
    return config


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rhetorica.models.training.calibration.FEWEST_DEV_EDUS", 4)
        return train_project(write_all(tmp_path_factory.mktemp("several"), epochs=25))


def quietly(parser, source):
    with warnings.catch_warnings(action="ignore", category=RhetoricaWarning):
        return parser.parse(source)


@pytest.mark.slow
def test_each_inventory_gives_its_own_trees_from_text_as_people_write_it(model):
    for inventory, documents in (None, DOCUMENTS + CHINESE), ("de", GERMAN):
        parser = rhetorica.load(model, inventory=inventory)
        for gold in map(closed_up, documents):
            parsed = quietly(parser, gold.text)
            assert (texts(parsed), parsed.tree) == (texts(gold), gold.tree)
    assert {kind.name for kind in parsed.relation_types} == {"grund", "wenn"}
    assert not {"grund", "wenn"} & relations_of(quietly(load_on_torch(model), GERMAN[0]))


def test_the_run_tells_of_every_treebank(model):
    history = json.loads((model / "training.json").read_text())
    assert history["total_steps"] == 25 * (3 + 2 + 2 * 2)
    (epoch,) = history["epochs"]
    assert list(epoch["treebanks"]) == ["trees", "chinese", "german"]
    assert epoch["full"] == pytest.approx(sum(t["full"] for t in epoch["treebanks"].values()) / 3)
    card = (model / "README.md").read_text()
    assert "From german: 2 training documents" in card and "`--inventory de`: grund, wenn." in card


def test_each_language_has_its_calibration(model):
    calibration = read_calibration(model)
    fits = [calibration, *calibration.others]
    assert [(f.language, f.inventory) for f in fits] == [("en", None), ("zh", None), ("de", "de")]
    assert rhetorica.load(model).parse("因为下雨我们没去。").caution is None
    assert SavedModel(model).trust.judge("因为下雨我们没去。", 1)[0] == fits[1]


@pytest.mark.parametrize(
    ("inventory", "text", "warning"),
    [
        (None, "Nos quedamos en casa porque llovía.", "Spanish, which the model was not trained"),
        (None, "Wir blieben zu Hause, weil es regnete.", r"German.*the inventory de,"),
        ("de", DOCUMENTS[1].text, r"English.*the inventory default"),
    ],
)
def test_another_language_is_named(model, inventory, text, warning):
    with pytest.warns(RhetoricaWarning, match=warning):
        rhetorica.load(model, inventory=inventory).parse(text)


def test_a_measured_loss_is_told_for_a_new_language(model):
    trust, spanish = SavedModel(model).trust, "Nos quedamos en casa porque llovía."
    assert trust.judge(spanish, 1)[1].endswith("not trained on")
    measured = Trust(structs.replace(trust.calibration, loss_in_new_language=0.25))
    assert measured.judge(spanish, 1)[1].endswith("(expect up to 25% fewer right nodes)")


def test_the_commands_choose_an_inventory(model, run, save):
    save("a.txt", closed_up(GERMAN[0]).text)
    chosen = "--model", str(model), "--inventory"
    assert "grund" in run("parse", "a.txt", *chosen, "de").out
    assert run("segment", "a.txt", *chosen, "de", "-o", "a.rs3").status == 0
    assert {kind.name for kind in rhetorica.read("a.rs3").relation_types} == {"grund", "wenn"}
    assert run("segment", "a.txt", *chosen, "default").status == 0
    refused = run("parse", "a.txt", *chosen, "pcc")
    assert (refused.status, "Use default or de" in " ".join(refused.err.split())) == (2, True)
    with pytest.raises(InputError, match="no inventories"):
        rhetorica.load("right-branching", inventory="de")


def test_adapting_starts_from_the_nearest_inventory(model, tmp_path):
    write_splits(GERMAN[:1], tmp_path / "trees")
    (config := tmp_path / "run.toml").write_text(
        f'start_from = "{model.as_posix()}"\ndata = {{ corpus = "trees" }}\n'
        "training = { epochs = 1, adapter_learning_rate = 0, head_learning_rate = 0 }"
    )
    adapted, source = train_project(config), read_manifest(model).output("de")
    assert [output.labels for output in read_manifest(adapted).outputs] == [source.labels]
    old, new = ({n: torch.tensor(w) for n, w in read_weights(f).items()} for f in (model, adapted))
    assert torch.equal(new["boundary.weight"], old["boundary.weight"][1:])
    assert torch.equal(new["label_head.output.bias"], old["label_head.output.bias"][source.rows])


def test_mixing_two_schemes_is_refused(tmp_path):
    config = write_all(tmp_path, 1, '[[treebanks]]\ncorpus = "german"')
    with pytest.raises(InputError, match=r"most relations of german.*`inventory` of its own"):
        train_project(config)


def test_other_architectures_say_that_they_take_one_treebank(tmp_path):
    write_project(tmp_path, 1)
    data = {"corpus": tmp_path / "trees"}
    with pytest.raises(InputError, match="only the default architecture"):
        rhetorica.train(
            {"architecture": "top-down", "data": data, "treebanks": [data]}, tmp_path / "m"
        )
