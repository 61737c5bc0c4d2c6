"""A student that learns from a teacher's reading of unlabelled texts."""

import shutil
from itertools import islice

import numpy as np
import pytest
import torch
from samples import document
from tiny import DOCUMENTS, config_for, other_config, steps, train_project, write_encoder

import rhetorica
from rhetorica import InputError, ModelError, RhetoricaWarning
from rhetorica.models.architectures.splitter.losses import lesson_loss
from rhetorica.models.ensemble import averaged
from rhetorica.models.registry import read_manifest
from rhetorica.models.storage.configs import DistillationSettings
from rhetorica.models.storage.weights import read_weights
from rhetorica.models.training import unlabelled
from rhetorica.models.training.config import read_config
from rhetorica.models.training.teacher import Teacher
from rhetorica.parsing.decoding.choices import in_chunks
from rhetorica.parsing.decoding.top_down import candidate_splits
from rhetorica.tree.layout import text_only
from rhetorica.tree.text import raw_document

TREEBANK = {
    "train": document("(S:concession 1 N 2)", ["Although it snowed,", "we left."], "snow"),
    "dev": document("(N 1 S:cause 2)", ["We ran", "because it rained."], "ran"),
}
TEXTS = [raw_document(doc.text, doc.id) for doc in DOCUMENTS]


def project(folder, teachers, epochs=1, more="", config=None):
    """Its treebank has none of the texts, so whatever is known of those comes from the teachers."""
    write_encoder(folder / "encoder", seed=1)
    for split, doc in TREEBANK.items():
        rhetorica.write(doc, folder / "trees" / split / f"{doc.id}.json")
    (folder / "texts").mkdir()
    for doc in DOCUMENTS:
        (folder / "texts" / f"{doc.id}.txt").write_text(doc.text)
    names = [teacher.as_posix() for teacher in teachers]
    taught = f'keep = "last"\n[distillation]\nteachers = {names}\ntexts = "texts"\n{more}'
    (folder / "run.toml").write_text((config or config_for(epochs)) + taught)
    return folder / "run.toml"


def full_from_text(model):
    return rhetorica.score(DOCUMENTS, rhetorica.load(model).parse_many(TEXTS)).full


@pytest.fixture(scope="module")
def student(fitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    return train_project(project(folder, [fitted], 60, "treebank_repeats = 0"))


def top_down_student(folder, teacher, epochs):
    config = other_config("top-down", "adapters", epochs)
    return train_project(project(folder / "top-down", [teacher], config=config))


def test_a_student_learns_edus_trees_and_labels_from_its_teacher_alone(fitted, student):
    assert full_from_text(student) == 100
    assert read_manifest(student).labels == read_manifest(fitted).labels
    assert "35 words of other text, as labelled by model" in (student / "README.md").read_text()


@pytest.mark.slow
def test_another_network_can_be_the_student_and_then_the_teacher(fitted, tmp_path):
    top_down = top_down_student(tmp_path, fitted, epochs=80)
    assert full_from_text(top_down) == 100
    assert full_from_text(train_project(project(tmp_path, [top_down], 60))) == 100


def test_the_teacher_reads_each_text_once_for_all_runs(fitted, tmp_path, cache, monkeypatch):
    read, original = [], Teacher._read
    monkeypatch.setattr(Teacher, "_read", lambda *given: read.append(given[1]) or original(*given))
    train_project(project(tmp_path / "some", [fitted], 2, "text_share = 0.4"))
    assert len(read) == 1
    moved = shutil.copytree(fitted, tmp_path / "moved")
    told = []
    rhetorica.train(project(tmp_path / "all", [moved], 2), tmp_path / "m", on_progress=told.append)
    assert sorted(text.id for text in read) == ["bus", "rain", "shop"]
    assert "the teacher has 2 of 3 texts to read" in map(str, told)


def test_other_weights_of_an_ensemble_have_other_lessons(fitted, student, cache):
    def scores(*weights):
        teacher = Teacher(DistillationSettings((str(fitted), str(student)), "", weights))
        return teacher.lesson(TEXTS[1])[1].piece_scores

    assert np.array_equal(scores(), scores(3, 3))
    assert not np.array_equal(scores(), scores(1, 3))


def test_an_interrupted_run_ends_as_an_unbroken_one_even_if_lessons_are_lost(
    fitted, tmp_path, cache
):
    config = project(tmp_path, [fitted], 3)
    whole = read_weights(train_project(config))
    run = steps(config, tmp_path / "broken")
    assert list(islice(run, 6))[-1].step == 5
    run.close()
    lost, damaged, _ = cache.glob("lessons/*/*.npz")
    lost.unlink()
    damaged.write_bytes(damaged.read_bytes()[:100])
    with pytest.warns(RhetoricaWarning, match="is damaged, so it is being computed again"):
        resumed = read_weights(rhetorica.train(config, tmp_path / "broken", device="cpu").folder)
    assert all(np.array_equal(whole[name], resumed[name]) for name in whole)


def test_a_run_with_other_texts_is_not_taken_up(fitted, tmp_path):
    config = project(tmp_path, [fitted])
    train_project(config)
    (tmp_path / "texts" / "more.txt").write_text("One more text.")
    with pytest.raises(InputError, match="other settings or data"):
        train_project(config)


def test_an_ensemble_has_the_weighted_mean_of_every_score(fitted, student):
    readings = [rhetorica.load(model).read(TEXTS[1]) for model in (fitted, student)]
    both, rows = averaged(readings, (1, 3)), candidate_splits(np.array([[0, 3]]))[0]
    for score in (
        lambda reading: reading._segmented.piece_scores,
        lambda reading: reading._scorers.splits(rows),
        lambda reading: reading._scorers.labels(rows),
    ):
        first, second = map(score, readings)
        assert not np.allclose(first, second, atol=0.1)
        np.testing.assert_allclose(score(both), (first + 3 * second) / 4, atol=1e-5)


def test_a_lesson_pulls_towards_the_teachers_scores_and_no_further(fitted):
    teacher = Teacher(DistillationSettings((str(fitted),), ""))
    _, lesson = teacher.lesson(TEXTS[2])
    splits, labels, _ = rhetorica.load(fitted).read(TEXTS[2])._scorers

    def slopes(scale):
        """With the student's labels in another order."""
        factors = torch.tensor([scale, scale], requires_grad=True)
        lesson_loss(
            lambda rows: factors[0] * torch.tensor(in_chunks(splits, rows)),
            lambda rows: factors[1] * torch.tensor(in_chunks(labels, rows)).flip(1),
            lesson,
            teacher.labels[::-1],
        ).backward()
        return factors.grad

    assert (slopes(0.5) < -0.01).all() and (slopes(2.0) > 0).all()
    assert slopes(1.0).abs().max() < 0.005


def test_every_form_of_a_text_can_be_taught(fitted, tmp_path):
    shown = "unparagraphed_share = 0.5\ntranscript_share = 0.5\nlist_share = 0.5\nexcerpts = 1"
    config = config_for(6).replace("[data]", f"[data]\n{shown}")
    path = project(tmp_path, [fitted], config=config)
    for name, text in ("word", "Thanks."), ("two", "One.\n\nTwo."), ("marks", "?! \x00 ..."):
        (tmp_path / "texts" / f"{name}.txt").write_text(text)
    losses = [epoch["loss"] for epoch in rhetorica.train(path, tmp_path / "model").epochs]
    assert losses[-1] < losses[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "One two. Three four.\n\nFive. Six seven.",
            ["One two. Three four.\n\n", "Five. Six seven."],
        ),
        ("One two three four. Five six seven.", ["One two three four. ", "Five six seven."]),
        ("one two three four five six seven", ["one two three four five six ", "seven"]),
        ("x" * 40, ["x" * 30, "x" * 10]),
        ("one" + " " * 70 + "two", ["one" + " " * 27, " " * 13 + "two"]),
    ],
)
def test_a_long_text_is_cut_at_the_widest_gap(monkeypatch, text, expected):
    monkeypatch.setattr(unlabelled, "_MOST_CHARACTERS", 30)
    assert [each.text for each in unlabelled.passages(raw_document(text, "book"))] == expected


def test_the_texts_show_no_tree_and_nothing_of_dev(tmp_path):
    rhetorica.write([*DOCUMENTS, TREEBANK["dev"]], tmp_path / "texts.jsonl")
    settings = DistillationSettings(("any",), str(tmp_path / "texts.jsonl"))
    with pytest.warns(RhetoricaWarning, match="left out 1 text that dev has too"):
        found = unlabelled.read_unlabelled(settings, [TREEBANK["dev"]], None)
    assert set(found) == set(map(text_only, DOCUMENTS))


def test_a_bad_text_stops_the_run_unless_it_is_reported(fitted, tmp_path):
    config, errors = project(tmp_path, [fitted]), []
    (tmp_path / "texts" / "bad.jsonl").write_text("{")
    with pytest.raises(InputError, match=r"bad\.jsonl"):
        train_project(config)
    rhetorica.train(config, tmp_path / "model", on_error=errors.append)
    assert len(errors) == 1


def test_refusals(fitted, tmp_path):
    top_down = top_down_student(tmp_path, fitted, epochs=1)
    with pytest.raises(ModelError, match="can only teach alone"):
        train_project(project(tmp_path / "a", [fitted, top_down]))
    with pytest.raises(ModelError, match="have different labels"):
        Teacher(DistillationSettings((str(fitted), "gum-en"), ""))
    with pytest.raises(InputError, match="one number for each"):
        read_config(project(tmp_path / "b", [fitted], more="weights = [1, 2]"))
    config = project(tmp_path / "c", [fitted])
    own = document("(N 1 S:Grund 2)", ["We stayed", "as it rained."], "own")
    rhetorica.write(own, tmp_path / "c/trees/train/own.json")
    with pytest.raises(InputError, match="lacks the treebank's relations Grund"):
        train_project(config)
    shutil.rmtree(tmp_path / "c/texts")
    with pytest.raises(InputError, match="do not exist"):
        train_project(config)
