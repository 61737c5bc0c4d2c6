"""Training runs and studies that the release 6ae054b stored, with most of their models left out."""

import json
import shutil

import pytest
from places import STORED
from tiny import DOCUMENTS, steps

from rhetorica import InputError, run_study
from rhetorica.studies.runner import Job, Runner

SAMPLE = STORED / "runs-1"
TRAINED = sorted(path.parent.name for path in SAMPLE.glob("out/*/training.json"))

pytestmark = pytest.mark.filterwarnings("ignore:.*has no dev split")


@pytest.fixture
def project(tmp_path, monkeypatch):
    shutil.copytree(SAMPLE, tmp_path, dirs_exist_ok=True)
    shutil.copytree(STORED / "models-1/encoder", tmp_path / "encoder")
    shutil.copytree(STORED / "models-1/splitter", tmp_path / "start")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("rhetorica.analysis.report._png", lambda figure: b"")
    return tmp_path


def study(name, **options):
    return run_study(f"study-{name}.toml", f"out/study-{name}", device="cpu", **options)


def kept_in(folder):
    paths = [*folder.glob("*-*.json"), *folder.glob("models/*/[!.]*"), *folder.glob("outside/**/*")]
    return {path: path.is_file() and path.read_bytes() for path in paths}


def tables_in(folder):
    results = json.loads((folder / "results.json").read_text("utf-8"))
    return results["not_run"], [table["rows"] for table in results["tables"]]


@pytest.mark.parametrize("name", TRAINED)
def test_a_finished_run_is_not_trained_again(project, name):
    """A failure may mean that a default has changed, which changes what every key stands for."""
    (history,) = steps(project / f"{name}.toml", project / "out" / name)
    assert history.step == history.total_steps


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("splitter.toml", '"trees"', '"trees", list_share = 0.5'),
        ("splitter.toml", "epochs = 3", "epochs = 10"),
        ("trees/train/an.json", "concession", "cause"),
    ],
)
def test_it_does_not_pass_for_a_run_with_other_settings_or_data(project, file, old, new):
    (project / file).write_text((project / file).read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(InputError, match="other settings or data"):
        next(steps(project / "splitter.toml", project / "out/splitter"))


@pytest.mark.parametrize("name", ["attention", "joint", "transfer"])
def test_a_study_gives_its_tables_from_what_it_kept(project, name):
    folder = project / f"out/study-{name}"
    before = kept_in(folder), tables_in(folder)
    study(name)
    assert (kept_in(folder), tables_in(folder)) == before


def test_a_dry_run_finds_the_results_and_writes_nothing(project):
    before = sorted(project.rglob("*"))
    assert study("joint", dry_run=True).to_dict()["tables"][0]["title"] == "9 jobs, 0 to do"
    assert sorted(project.rglob("*")) == before


def test_a_lost_result_is_made_by_the_kept_model(project):
    folder = project / "out/study-attention"
    next(folder.glob("two-stage-*.json")).unlink()
    tables = tables_in(folder)
    study("attention")
    assert [path.name for path in folder.glob("models/*")] == ["8e8a418e0351061d"]
    assert tables_in(folder) == tables


def test_an_interrupted_training_goes_on_in_its_folder(project):
    def stop(progress):
        raise KeyboardInterrupt(progress.message)

    with pytest.raises(KeyboardInterrupt, match="fold 1: step 1 of 2"):
        study("curve", on_progress=stop)
    assert len(list(project.glob("out/study-curve/models/*"))) == 1


def test_an_interrupted_job_goes_on_under_its_new_key(tmp_path):
    (stored,) = (STORED / "studies").iterdir()
    partial = stored.read_text("utf-8").replace(',\n["bus",4]', "")
    (tmp_path / stored.name).write_text(partial, "utf-8")
    job = Job("count", {"size": 1, "decoder_version": 1}, DOCUMENTS, lambda doc: doc.id, object)
    runner = Runner(tmp_path, lambda text, share: None)
    assert runner.run(job) == [2, 4, "bus"]
    assert (tmp_path / stored.name).read_text("utf-8") == partial
    (tmp_path / stored.name).unlink()
    assert runner.is_done(job)
