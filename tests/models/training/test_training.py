import json
import tomllib
from itertools import islice
from pathlib import Path
from unittest.mock import Mock

import pytest
import torch
from miniatures import gum_files
from tiny import DOCUMENTS, steps, write_encoder, write_project

import rhetorica
from rhetorica import InputError, ModelError
from rhetorica.models.neural.encoders import windowed


def finish(config_path, folder, device="cpu"):
    return list(steps(config_path, folder, device))[-1]


def weights(folder):
    return (folder / "weights.safetensors").read_bytes()


def test_a_tiny_model_fits_a_few_trees(fitted):
    parser = rhetorica.load(fitted)
    for gold in DOCUMENTS:
        parsed = parser.parse(gold.text)
        assert (parsed.edus, parsed.tree) == (gold.edus, gold.tree)


def test_a_finished_folder_holds_the_model_and_its_history(fitted):
    names = {path.name for path in fitted.glob("[!.]*")}
    assert names == {
        "model.json",
        "weights.safetensors",
        "checksums.json",
        "heads",
        "README.md",
        "training.json",
    }
    assert json.loads((fitted / "training.json").read_text())["epochs"][-1]["number"] == 40


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    config = write_project(tmp_path, epochs=4)
    finish(config, tmp_path / "unbroken")
    for stop in 2, 6:
        interrupted = steps(config, tmp_path / "resumed")
        list(islice(interrupted, stop))
        interrupted.close()
    resumed = steps(config, tmp_path / "resumed")
    assert next(resumed).step == 3
    list(resumed)
    assert weights(tmp_path / "resumed") == weights(tmp_path / "unbroken")


def test_the_seed_matters(tmp_path):
    config = write_project(tmp_path, epochs=1)
    finish(config, tmp_path / "one")
    config.write_text(config.read_text() + "seed = 2\n")
    finish(config, tmp_path / "two")
    assert weights(tmp_path / "one") != weights(tmp_path / "two")


def test_the_best_epoch_is_kept_and_not_the_last(tmp_path, monkeypatch):
    merit = property(lambda epoch: -abs(epoch.number - 2))
    monkeypatch.setattr("rhetorica.models.training.history.Epoch.merit", merit)
    saved = {}
    for history in steps(write_project(tmp_path, epochs=3), tmp_path / "model"):
        if history.epochs:
            saved[len(history.epochs)] = weights(tmp_path / "model")
    assert saved[1] != saved[2] == saved[3]


def test_recomputing_activations_changes_nothing(tmp_path, monkeypatch):
    config = write_project(tmp_path, epochs=1)
    finish(config, tmp_path / "kept")
    monkeypatch.setattr(windowed, "_LONGEST_KEPT_IN_MEMORY", 0)
    monkeypatch.setattr(windowed, "checkpoint", recomputing := Mock(wraps=windowed.checkpoint))
    finish(config, tmp_path / "recomputed")
    assert recomputing.called
    assert weights(tmp_path / "kept") == weights(tmp_path / "recomputed")


def test_a_folder_is_never_taken_over(tmp_path, save):
    config = write_project(tmp_path, epochs=1)
    running = steps(config, tmp_path / "model")
    next(running)
    with pytest.raises(InputError, match="another run is training"):
        finish(config, tmp_path / "model")
    list(running)
    with pytest.raises(InputError, match="would overwrite"):
        finish(config, save("notes/README.md", "mine").parent)
    config.write_text(config.read_text() + "seed = 2\n")
    with pytest.raises(InputError, match="other settings or data"):
        finish(config, tmp_path / "model")


def test_the_command_reports_progress_and_dev_scores(run, tmp_path):
    config = write_project(tmp_path, epochs=2)
    first = run("train", config, "-o", "model", "--data", "trees/train")
    assert first.status == 0
    assert "no dev split, so 1 of its documents" in first.err
    assert "left\n" in first.err and "epoch 2: loss" in first.err
    again = run("train", config, "-o", "model", "--data", "trees/train")
    assert "4 of 4 steps done" in again.err
    assert again.out == first.out


def test_python_and_the_command_train_the_same_model(run, tmp_path):
    config, told = write_project(tmp_path, epochs=2), []
    outcome = run("train", config, "-o", "command", "--device", "cpu")
    settings = tomllib.loads(config.read_text()) | {"data": {"corpus": Path("trees")}}
    report = rhetorica.train(settings, "python", device="cpu", on_progress=told.append)
    for name in "weights.safetensors", "model.json", "checksums.json":
        assert Path("python", name).read_bytes() == Path("command", name).read_bytes()
    assert (
        report.to_table().split("\n")[:2]
        == outcome.out.replace("command", "python").split("\n")[:2]
    )
    assert [step.share for step in told if not step.lasting] == [n / 6 for n in range(1, 7)]
    assert [str(step) in outcome.err for step in told if step.lasting] == [True, True]
    assert (
        report.kept
        in report.epochs
        == json.loads(Path("python/training.json").read_text())["epochs"]
    )
    assert json.loads(json.dumps(report.to_dict()))["folder"] == "python"


def test_training_from_python_leaves_the_process_as_it_was(tmp_path, monkeypatch, capsys):
    config, threads = write_project(tmp_path, epochs=1), torch.get_num_threads()
    monkeypatch.delattr("rhetorica._support.memory._M_MMAP_THRESHOLD")
    state, seen = torch.random.get_rng_state(), set()
    capsys.readouterr()
    rhetorica.train(
        config,
        tmp_path / "model",
        threads=threads + 1,
        on_progress=lambda _: seen.add(torch.get_num_threads()),
    )
    assert seen == {threads + 1} and torch.get_num_threads() == threads
    assert torch.equal(state, torch.random.get_rng_state()) and capsys.readouterr() == ("", "")


@pytest.mark.parametrize("mode", [torch.no_grad, torch.inference_mode])
def test_it_trains_where_the_caller_has_turned_gradients_off(tmp_path, mode):
    config = write_project(tmp_path, epochs=1)
    with mode():
        assert rhetorica.train(config, tmp_path / "model").epochs
        assert not torch.is_grad_enabled()


def test_a_callback_that_raises_stops_a_run_that_can_go_on_at_once(tmp_path):
    def stop(progress):
        if progress.lasting:
            raise KeyboardInterrupt

    config, told = write_project(tmp_path, epochs=2), []
    with pytest.raises(KeyboardInterrupt) as kept_as_a_notebook_would:
        rhetorica.train(config, tmp_path / "model", on_progress=stop)
    rhetorica.train(config, tmp_path / "model", on_progress=told.append)
    assert "3 of 6 steps done" in told[0].message and kept_as_a_notebook_would.tb


def test_a_bad_file_stops_training_unless_there_is_a_callback_for_it(tmp_path, save):
    config, errors = write_project(tmp_path, epochs=1), []
    save("trees/train/bad.json", "{")
    with pytest.raises(InputError, match=r"bad\.json"):
        rhetorica.train(config, tmp_path / "model")
    assert rhetorica.train(config, tmp_path / "model", on_error=errors.append).epochs
    assert ["bad.json" in str(error) for error in errors] == [True]


def test_training_on_gum_from_the_cache(run, save, tmp_path, cache):
    config = write_project(tmp_path, epochs=1)
    config.write_text(config.read_text().replace('"trees"', '"gum"'))
    assert "rhetorica data get gum" in run("train", config, "-o", "model").err
    for name, content in gum_files().items():
        save(f"cache/gum/V11.1.0/{name}", content.replace("## test", "## dev"))
    outcome = run("train", config, "-o", "model")
    assert (outcome.status, "masked by underscores" in outcome.err) == (0, True)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs", "epoks", "unknown field `epoks`"),
        ("epochs = 1", "epochs = 0", "`training.epochs`"),
        ("epochs = 1", "epochs 1", "line"),
        ("overlap = 4", "overlap = 12", "at most half"),
        ("window = 16", "window = 17", "reads 16 subwords at once"),
        ('"trees"', '"nowhere"', "does not exist"),
    ],
)
def test_faulty_settings_give_one_line(run, tmp_path, old, new, message):
    config = write_project(tmp_path, epochs=1)
    config.write_text(config.read_text().replace(old, new))
    outcome = run("train", config, "-o", "model")
    assert outcome.status == 1
    assert outcome.err.splitlines()[-1].startswith("error: ") and message in outcome.err


@pytest.mark.parametrize("name", ["model.json", "weights.safetensors"])
def test_a_damaged_model(model_copy, name):
    (model_copy / name).write_bytes((model_copy / name).read_bytes()[:100])
    with pytest.raises(ModelError, match=f"{name} is damaged"):
        rhetorica.load(model_copy)


def test_the_encoder_may_come_from_a_folder_but_must_be_the_same(fitted, tmp_path):
    parser = rhetorica.load(fitted, encoder=write_encoder(tmp_path / "same"))
    assert parser.parse(DOCUMENTS[0]).tree == DOCUMENTS[0].tree
    with pytest.raises(ModelError, match="not the encoder that this model was trained on"):
        rhetorica.load(fitted, encoder=write_encoder(tmp_path / "other", seed=1))
    with pytest.raises(ModelError, match=r"has no config\.json"):
        rhetorica.load(fitted, encoder=tmp_path)


def test_an_absent_device(fitted):
    with pytest.raises(InputError, match="no device 'cuda:99'"):
        rhetorica.load(fitted, device="cuda:99")
