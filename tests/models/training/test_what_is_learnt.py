"""Which trees a model learns from and is scored on, and what it tells of their texts."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
from msgspec import structs
from samples import contents, document, signalled
from tiny import (
    DOCUMENTS,
    other_config,
    retold,
    train_project,
    write_project,
    write_signaller_project,
    write_splits,
)
from tokenizers import Tokenizer

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.errors import PersonsWorkError
from rhetorica.models.storage.calibration import public_words, read_calibration, write_calibration
from rhetorica.models.storage.configs import CorpusSettings
from rhetorica.models.storage.folder import shipped_folder
from rhetorica.models.storage.weights import read_weights
from rhetorica.models.training.config import open_configured_corpus
from rhetorica.models.training.data import load_training_data
from rhetorica.parsing.trust.familiarity import profile_of
from rhetorica.parsing.trust.judgement import Trust
from rhetorica.parsing.trust.privacy import originals_of
from rhetorica.tree.relations import relations_of

RAIN, SHOP, BUS = DOCUMENTS
OTHER = document("(N 1 S:cause 2)", ["The lake froze", "since nights grew cold."], "lake")


@pytest.fixture
def load(tmp_path):
    def load_files(files, **settings):
        for name, doc in files.items():
            rhetorica.write(replace(doc, id=Path(name).stem), tmp_path / "trees" / name)
        own = CorpusSettings(str(tmp_path / "trees"), **settings)
        return load_training_data(open_configured_corpus(own), own, 1, partial_trees=True)

    return load_files


def ids(documents):
    return [doc.id for doc in documents]


def parsed(doc):
    return rhetorica.load("right-branching").parse(doc)


@pytest.mark.parametrize("format", ["json", "rs3"])
def test_a_parsers_files_teach_only_on_purpose(load, format):
    files = {f"train/a.{format}": parsed(SHOP), f"dev/b.{format}": parsed(RAIN)}
    with pytest.raises(InputError, match=r"no tree that a person.*only_decided = false"):
        load(files)
    data = load({}, only_decided=False)
    assert {relation for _, relation in data.labels()} == relations_of(parsed(SHOP))


def test_a_partly_annotated_corpus_teaches_its_decisions(load, save):
    save("trees/SOURCE.txt", "Collected on the ferry in the spring.")
    save("trees/train/raw.txt", "Nobody has opened this one.")
    half = replace(BUS, decided={(0, 1): "relation"}, model="gum-en")
    with pytest.warns(RhetoricaWarning, match="left out 3 texts with no tree") as told:
        data = load({"train/a.json": half, "train/b.json": parsed(SHOP), "dev/c.json": RAIN})
    assert (len(told), ids(data.train), data.labels()) == (1, ["a"], (("NS", "cause"),))


def test_a_dev_text_is_left_out_of_training(load):
    tokenised = document("(S:concession 1 N 2)", ["although it rained ,", "we went out ."])
    with pytest.warns(RhetoricaWarning, match="left out 1 text that dev has too: copy"):
        data = load({"train/copy.rs3": tokenised, "train/a.json": SHOP, "dev/b.json": RAIN})
    assert (ids(data.train), ids(data.dev)) == (["a"], ["b"])


def test_dev_cannot_be_all_of_train(load):
    with pytest.raises(InputError, match="none is left to learn from"):
        load({"train/a.json": RAIN, "dev/b.json": RAIN})


def test_a_tree_in_no_split_is_an_error(load):
    second = replace(RAIN, tree=OTHER.tree)
    assert ids(load({"train/a.json": SHOP, "dev/b.json": RAIN, "double/b.json": second}).dev) == [
        "b"
    ]
    with pytest.raises(InputError, match="stray would go unused"):
        load({"stray.json": BUS})


def test_mixed_inventories_in_one_folder_are_an_error(load):
    gum = replace(OTHER, tree=document("(N 1 S:causal-cause 2)").tree)
    with pytest.raises(InputError, match="different inventories"):
        load({"train/a.json": SHOP, "train/gum.json": gum, "dev/b.json": RAIN})


@pytest.fixture
def two_annotators(save, tmp_path):
    """ann has decided every node of four texts, and bo differs on one. A fifth is untouched."""
    save("essays/annotations/.rhetorica", "")
    save("essays/unread.txt", "This essay came too late.")
    save("essays/README.txt", "Essays of the evening class.")
    for doc in *DOCUMENTS, OTHER:
        save(f"essays/{doc.id}.txt", doc.text)
        rhetorica.write(doc, tmp_path / f"essays/annotations/ann/{doc.id}.json")
    other = replace(OTHER, tree=document("(N 1 S:reason 2)").tree)
    rhetorica.write(other, tmp_path / "essays/annotations/bo/lake.json")


def test_train_names_its_setting_for_an_annotator(two_annotators, tmp_path):
    with pytest.raises(InputError, match='`annotator = "ann"` beside `corpus`'):
        open_configured_corpus(CorpusSettings(str(tmp_path / "essays")))
    corpus = open_configured_corpus(CorpusSettings(str(tmp_path / "essays"), annotator="bo"))
    assert set().union(*map(relations_of, corpus.documents())) == {"reason"}


def test_adapt_takes_a_partly_annotated_folder(run, two_annotators, fitted):
    command = "adapt", "essays", "-o", "mine", "--model", fitted, "--epochs", 1, "--json"
    assert "--annotator ann" in run(*command).err
    outcome = run(*command, "--annotator", "ann")
    found = json.loads(outcome.out)
    assert sorted(found["trained_on"] + found["held_out"]) == ["bus", "lake", "rain", "shop"]
    assert (
        outcome.err.count("left out 1 text with no tree that a person has worked on: unread") == 1
    )
    assert "README.txt" in [Path(each["file"]).name for each in found["unused"]]


def test_adapt_scores_only_the_decided_nodes_of_unfinished_trees(fitted, tmp_path):
    doc = replace(BUS, decided={(0, 1): "relation"}, model="gum-en")
    for number in range(3):
        rhetorica.write(doc := retold(doc), tmp_path / f"trees/{number}.json")
    report = rhetorica.adapt(tmp_path / "trees", tmp_path / "mine", model=fitted, epochs=1)
    assert (report.nodes, len(report.held_out)) == (1, 1)


@pytest.mark.parametrize(
    ("edus", "model"),
    [
        (
            ["Wir blieben den ganzen Tag zu Hause,", "weil es nicht aufhörte zu regnen."],
            "multilingual",
        ),
        (["We stayed at home for the whole day", "because it would not stop raining."], "gum-en"),
    ],
)
def test_adapt_starts_from_the_model_for_the_language(tmp_path, edus, model):
    def stop(progress):
        raise KeyboardInterrupt(progress.message)

    for number in range(3):
        doc = document("(N 1 S:grund 2)", [f"{number}. {edus[0]}", edus[1]])
        rhetorica.write(doc, tmp_path / f"trees/{number}.json")
    with pytest.raises(KeyboardInterrupt, match=f"adapting {model} to 2 trees"):
        rhetorica.adapt(tmp_path / "trees", tmp_path / "mine", on_progress=stop)


def test_a_model_is_not_written_among_a_persons_trees(tmp_path):
    config, own = write_project(tmp_path, 1), tmp_path / "trees/train"
    before = contents(own)
    with pytest.raises(PersonsWorkError, match="a folder of its own"):
        rhetorica.train(config, own)
    assert {path: b for path, b in contents(own).items() if path.name != ".lock"} == before


SECRET = ["Zorblat left the clinic on Monday", "because the tests were clear", "and went home."]
PRIVATE = [
    document("(N (N 1 S:cause 2) S:result 3)", SECRET, "quillfeather"),
    document("(N (N 1 S:cause 2) S:result 3)", ["Note: " + SECRET[0], *SECRET[1:]], "copy"),
    document("(N 1 S:cause 2)", SECRET[:2], "excerpt"),
    document("(N 1 S:cause 2)", ["Vexmoor hid", "because the bell rang."], "one"),
    document("(S:purpose 1 N 2)", ["Vexmoor wanted a seat", "because the hall filled."], "two"),
]


def test_copies_and_excerpts_are_one_text():
    texts = [*(doc.text for doc in PRIVATE), "Zorblat left"]
    assert originals_of(texts) == [0, 0, 0, 3, 4, 0]


@pytest.mark.parametrize("architecture", ["splitter", "two-stage", "signaller"])
def test_a_model_names_no_word_of_one_or_two_texts(tmp_path, fitted, monkeypatch, architecture):
    monkeypatch.setattr("rhetorica.models.training.calibration.FEWEST_DEV_EDUS", 4)
    config = write_project(tmp_path, 1)
    if architecture == "two-stage":
        config.write_text('architecture = "two-stage"\ndata.corpus = "trees"\ntraining.cost = 1000')
    elif architecture == "signaller":
        config = write_signaller_project(tmp_path, fitted, 1)
    write_splits([signalled(doc, (1, "dm/dm", "because")) for doc in PRIVATE], tmp_path / "private")
    model = rhetorica.train(config, tmp_path / "model", data=tmp_path / "private").folder
    stored = b"".join(contents(model).values()).lower()
    assert b"because" in stored
    assert [w for w in (b"zorblat", b"clinic", b"vexmoor", b"quillfeather") if w in stored] == []
    assert str(tmp_path) not in (model / "README.md").read_text()


def test_the_vectors_of_rare_words_stay_as_they_were(tmp_path):
    config = write_project(tmp_path, 1)
    config.write_text(other_config("splitter", "full", 1) + "weight_decay = 0.0")
    for path in (tmp_path / "trees").rglob("*.json"):
        path.unlink()
    write_splits(PRIVATE, tmp_path / "trees")
    name, tokenizer = "embeddings.word_embeddings.weight", tmp_path / "encoder/tokenizer.json"
    before = safetensors.numpy.load_file(tmp_path / "encoder/model.safetensors")[name]
    after = read_weights(train_project(config))[f"encoder.transformer.{name}"]
    moved = set(np.flatnonzero((before.astype(np.float16) != after).any(axis=1)))
    encoded = Tokenizer.from_file(str(tokenizer))
    assert moved > set(encoded.encode(" because", add_special_tokens=False).ids)
    assert moved.isdisjoint(map(encoded.token_to_id, "ZV"))


@pytest.mark.parametrize(
    ("text", "caution"),
    [
        ("The committee met twice in March, and it could not agree on a new budget. " * 3, None),
        ("Der Ausschuss tagte zweimal, und er konnte sich auf keinen Haushalt einigen.", "German"),
        ("x1 = foo(bar); y2 = baz[qux] + zed; ret = tmp.val; " * 8, "does not read as prose"),
    ],
)
def test_a_model_of_few_texts_still_knows_an_unfamiliar_one(tmp_path, text, caution):
    profile = profile_of([doc.text for doc in (*PRIVATE, *DOCUMENTS)], public_words("en"))
    assert set(profile.common_words) == {"a", "because", "the"}
    shipped = read_calibration(shipped_folder("gum-en"))
    write_calibration(tmp_path, structs.replace(shipped, profile=profile, language="en"))
    found = Trust(read_calibration(tmp_path)).judge(text, 1)[1]
    assert caution in found if caution else found is None
