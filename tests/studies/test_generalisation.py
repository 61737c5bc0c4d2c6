"""A miniature of each kind of experiment, from its file to its report."""

import csv
import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from statistics import fmean, stdev

import pytest
import torch
from miniatures import rstdt_files
from places import ROOT
from samples import document
from tiny import TREES, load_on_torch, write_encoder

import rhetorica
from rhetorica.studies.generalisation import jobs
from rhetorica.studies.generalisation.definition import Experiment
from rhetorica.studies.runner import Runner
from rhetorica.studies.study import carry_out_study, read_study

STUDIES = ROOT / "studies"
GENRES = "bio", "news", "vlog"
SPLITS = "train", "train", "train", "dev", "test"
SMALL = {
    "bottom-up": {"hidden_size": 16},
    "top-down": {"edu_size": 8, "label_size": 8},
    "splitter": {"edu_size": 8, "split_size": 8, "label_size": 8},
    "tagger": {"hidden_size": 8},
}


def parser(name, architecture="bottom-up", tuning="frozen"):
    network = ", ".join(f"{key} = {value}" for key, value in SMALL[architecture].items())
    return f"""
[parsers.{name}]
architecture = "{architecture}"
encoder = {{ name = "encoder", window = 16, overlap = 4, tuning = "{tuning}" }}
network = {{ {network} }}
training = {{ epochs = 2, head_learning_rate = 1e-2, warmup_steps = 2 }}
"""


COMMON = '[corpora.mine]\ncorpus = "trees"\n' + parser("quick")
HELD_OUT = 'kind = "held-out-genres"\nseeds = 2\ntogether = ["vlog"]\n' + COMMON
TRANSFER = f"""kind = "transfer"
seeds = 2
{COMMON}{parser("pointer", "top-down")}
[sets]
news = {{ splits = ["train"], genres = ["news"] }}
mix = {{ splits = ["train"], except_genres = ["news"], size_of = "news" }}
dev = {{ splits = ["dev"] }}
home = {{ splits = ["test"], genres = ["news"] }}
away = {{ splits = ["test"], except_genres = ["news"] }}

[[systems]]
name = "news <b>"
train = "news"
dev = "dev"
tests = ["home", "away"]

[[systems]]
name = "=mix"
parser = "pointer"
train = "mix"
tests = ["away"]

[[systems]]
name = "cutter"
parser = "pointer"
task = "segmentation"
seeds = 1
train = "news"
tests = ["home"]
"""
ONE_SYSTEM = TRANSFER[: TRANSFER.index('[[systems]]\nname = "=mix"')]
JOINT = f"""kind = "joint-training"
folds = 3
source_to_target = "map.tsv"
{COMMON}{parser("tagger", "tagger")}{parser("pretraining", tuning="adapters")}
[sets]
source = {{ splits = ["train"], except_genres = ["news"] }}
source-dev = {{ splits = ["dev"], except_genres = ["news"] }}
target = {{ genres = ["news"], relations = "map.tsv" }}
"""


CURVE = f"""kind = "learning-curve"
folds = 2
sizes = [1, 3]
{COMMON}
[parsers.adapted]
start_from = "start"
training.epochs = 1
training.head_learning_rate = 0
training.adapter_learning_rate = 0
training.precision = "float32"
"""


def made_up(name, number):
    notation, edus = list(TREES.values())[number % 3]
    return document(notation, [f"{name} {edus[0]}", *edus[1:]], name)


@pytest.fixture
def project(tmp_path, save):
    write_encoder(tmp_path / "encoder")
    for genre in GENRES:
        for number, split in enumerate(SPLITS):
            doc = made_up(f"GUM_{genre}_{split}{number}", number)
            rhetorica.write(doc, tmp_path / "trees" / split / f"{doc.id}.json")
    relations = "concession", "list", "purpose", "cause", "result", "condition"
    save("map.tsv", "".join(f"{name}\tnew-{name}\n" for name in relations))
    return tmp_path


@pytest.fixture
def study(run, save, project):
    def run_text(text, *options, output="out"):
        return run("study", save("study.toml", text), "-o", output, *options)

    return run_text


def tables(folder):
    stored = json.loads((folder / "results.json").read_text())["tables"]
    return {
        t["title"]: [dict(zip(t["columns"], r, strict=True)) for r in t["rows"]] for t in stored
    }


def trained_on(folder):
    saved = (json.loads(path.read_text()) for path in folder.glob("*-training-*.json"))
    return {
        job["job"].removesuffix(", training"): job["results"][0][1]["documents"] for job in saved
    }


def predictions(folder):
    return {p.name: p.read_text() for p in folder.glob("*-seed-*-on-*.json")}


def test_held_out_genres(study, project):
    outcome = study(HELD_OUT)
    assert outcome.status == 0 and "warning" not in outcome.err
    out, found = project / "out", tables(project / "out")
    for genre in GENRES:
        names = trained_on(out)[f"without {genre}, seed 2"]
        assert len(names) == 6 and not any(genre in name for name in names)
    assert len(trained_on(out)["all genres, seed 1"]) == 9

    gold = [d for s in ("dev", "test") for d in rhetorica.read_many(project / "trees", split=s)]
    news = [d for d in gold if d.genre == "news"]
    seeds = sorted(out.glob("predictions/*-without-news-*/seed-*"))
    spans = [rhetorica.score(news, rhetorica.read_many(seed / "rs3")).span for seed in seeds]
    assert spans == [rhetorica.score(news, rhetorica.read_many(s / "rsd")).span for s in seeds]
    scores = {(row["Genre"], row["It is"]): row for row in found["Scores"]}
    held_out = scores["news", "held out"]
    assert (held_out["S"], held_out["S sd"]) == pytest.approx(
        (fmean(spans), stdev(spans)), abs=0.01
    )
    for row in found["Degradation"]:
        with_it, without = (scores[row["Genre"], it]["R"] for it in ("in training", "held out"))
        assert row["R"] == pytest.approx(with_it - without, abs=0.02)
    macro = fmean(scores[genre, "held out"]["N"] for genre in GENRES)
    assert scores["macro average", "held out"]["N"] == pytest.approx(macro, abs=0.02)
    assert found["Accuracy by relation class"][-1]["EDUs"] == sum(len(d.edus) for d in gold)
    assert not any("Although" in path.read_text() for path in out.glob("*.json"))


def test_a_held_out_genre_is_not_in_dev_either(study):
    lines = study(HELD_OUT, "--dry-run").out.splitlines()
    start = next(n for n, line in enumerate(lines) if line.startswith("without news, seed 1"))
    train, dev, test = lines[start : start + 3]
    assert train.endswith("bio, vlog") and dev.endswith("bio, vlog") and test.endswith(" news")
    assert lines[0] == "8 jobs, 8 to do"


def test_a_dry_run_writes_nothing_and_knows_what_is_done(study, project):
    study(HELD_OUT, "--dry-run")
    assert not (project / "out").exists()
    study(HELD_OUT.replace("seeds = 2", 'seeds = 1\ngenres = ["bio"]'))
    assert study(HELD_OUT, "--dry-run").out.startswith("8 jobs, 6 to do")


@pytest.mark.slow
def test_a_killed_study_resumes_and_a_finished_one_needs_no_model(study, project, monkeypatch):
    study(HELD_OUT, output="whole")
    seen = []

    def die(progress):
        if progress.message == "without bio, seed 2: step 8 of 12":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        rhetorica.run_study(project / "study.toml", project / "out", device="cpu", on_progress=die)
    report = rhetorica.run_study(
        project / "study.toml", project / "out", device="cpu", on_progress=seen.append
    )
    assert (
        report.to_dict()["tables"][0]
        == json.loads((project / "whole/results.json").read_text("utf-8"))["tables"][0]
    )
    assert seen[0].message == "without bio, seed 2: step 6 of 12"
    assert predictions(project / "out") == predictions(project / "whole")

    before = tables(project / "out")
    shutil.rmtree(project / "out" / "models")
    monkeypatch.setattr(jobs, "carry_out", None)
    assert study(HELD_OUT).status == 0 and tables(project / "out") == before


def test_transfer(study, project):
    assert study(TRANSFER).status == 0
    found = tables(project / "out")
    rows = [(row["System"], row["Test set"], row["Documents"]) for row in found["Scores"]]
    assert rows == [("news <b>", "home", 1), ("news <b>", "away", 2), ("=mix", "away", 2)]
    home, away, mix = (row["N"] for row in found["Scores"])
    assert found["Change from the first test set"][0]["N"] == pytest.approx(away - home, abs=0.02)
    assert found["One system less another"][0]["N"] == pytest.approx(away - mix, abs=0.02)
    assert [row["EDUs"] for row in found["Training"]] == [10, 10, 10]
    assert not any("news" in name for name in trained_on(project / "out")["=mix, seed 1"])

    (cut,) = (project / "out").glob("predictions/*-cutter-*/seed-1/edus/*")
    gold = rhetorica.read(project / "trees" / "test" / "GUM_news_test4.json")
    expected = rhetorica.score([gold], [rhetorica.read(cut)]).segmentation
    assert found["Segmentation"][0]["F1"] == pytest.approx(expected, abs=0.01)
    assert "<b>" not in (project / "out" / "report.html").read_text()
    assert len(list((project / "out").glob("predictions/*/examples.csv"))) == 3


def test_another_corpus_gets_no_relation_score_and_a_missing_one_is_not_run(study, project):
    text = ONE_SYSTEM.replace('"away"]', '"far"]').replace(
        "[sets]", '[corpora.far]\ncorpus = "far"\n[sets]\nfar = { corpus = "far" }'
    )
    assert "Not run: the corpus far." in study(text).out
    rhetorica.write(made_up("afar", 1), project / "far" / "afar.json")
    assert study(text).status == 0
    row = tables(project / "out")["Scores"][-1]
    assert row["Test set"] == "far" and row["N"] is not None and row["R"] is None


def test_cohorts(study, project):
    text = f'kind = "genre-cohorts"\nedus = 16\n{COMMON}[cohorts]\nA = ["bio"]\n'
    assert study(text + "B = { bio = 2, news = 3 }").status == 0
    found = tables(project / "out")
    sizes = {(r["Cohort"], r["Genre"]): (r["Documents"], r["EDUs"]) for r in found["Cohorts"]}
    assert sizes["A", "total"] == sizes["B", "total"] == (5, 16) and sizes["B", "news"][0] == 3
    assert [(row["Genre"], row["Documents"]) for row in found["Scores"]] == [("vlog", 2)] * 2
    assert [row["Epoch kept"] for row in found["Training"]] == [2, 2]


@pytest.mark.slow
def test_learning_curve(study, project, fitted):
    shutil.copytree(fitted, project / "start")
    assert study(CURVE).status == 0
    used = trained_on(project / "out")
    few, more = (used[f"adapted on {n}, seed 1, fold 1"] for n in ("1 document", "3 documents"))
    assert few == more[:1] and more == used["quick on 3 documents, seed 1, fold 1"]
    assert set(more).isdisjoint(used["quick on 3 documents, seed 1, fold 2"])
    found = tables(project / "out")
    rows = {(row["Parser"], row["Trained on"]): row for row in found["Learning curve"]}
    assert len(rows) == 4 and len(found["One parser less another"]) == 2
    # At a rate of zero, it is still the model that it started from.
    gold = list(rhetorica.read_many(project / "trees"))
    start = rhetorica.score(gold, load_on_torch(fitted).parse_many(gold), labels="fine")
    assert rows["adapted", 1]["Documents"] == len(gold)
    assert rows["adapted", 1]["Full"] == pytest.approx(start.full, abs=0.01)


@pytest.mark.slow
def test_joint_training(study, project):
    outcome = study(JOINT)
    assert outcome.status == 0 and "warning" not in outcome.err
    out = project / "out"
    methods = ["target alone", "CONCAT", "FLAIR-LABEL", "SR-LABEL", "SR-GRAPH", "SR-FT"]
    assert [(r["Method"], r["Documents"]) for r in tables(out)["Scores on the target"]] == [
        (method, 5) for method in methods
    ]
    alone, joined = (trained_on(out)[f"{method}, seed 1, fold 1"] for method in methods[:2])
    assert len(joined) == len(alone) + 6
    manifests = [json.loads(path.read_text()) for path in out.glob("models/*/model.json")]
    assert len(manifests) == 6 * 3 + 3
    assert sorted(m["hints"] for m in manifests if m.get("hints")) == ["graph"] * 3 + ["labels"] * 6
    assert sum("models" in Path(m["encoder"]["name"]).parts for m in manifests) == 3
    mapped = [all(name.startswith("new-") for _, name in m["labels"]) for m in manifests]
    assert mapped.count(False) == 3


@pytest.mark.parametrize(
    ("text", "old", "new", "message"),
    [
        (TRANSFER, 'home = { splits = ["test"],', "home = {", "trained or chosen on: GUM_news"),
        (TRANSFER, 'dev = "dev"', 'dev = "away"', "trained or chosen on: GUM_bio"),
        (JOINT, '["dev"], except_genres = ["news"]', '["dev"]', "trained or chosen on: GUM_news"),
        (TRANSFER, 'train = "mix"', 'train = "mux"', "there is no set 'mux', only: news,"),
        (TRANSFER, '"pointer"\ntask', '"quick"\ntask', "must segment"),
        (HELD_OUT, '"vlog"', '"vlogs"', "genre 'vlogs'. Use one of: bio, news, vlog."),
        (HELD_OUT, "hidden_size", "hiden_size", "`parsers.quick`"),
        (HELD_OUT, "epochs = 2", "seed = 3", "may not set"),
        (HELD_OUT, '["vlog"]', '["vlog", "news", "bio"]', "nothing is left"),
        (JOINT, 'architecture = "tagger"', 'architecture = "bottom-up"', "These can: tagger"),
        (HELD_OUT, "[corpora.mine]", "sets.all = {}\n[corpora.mine]", "no `sets`"),
        (JOINT, "folds = 3", "folds = 6", "too few documents"),
        (CURVE, "[1, 3]", "[1, 8]", "leaves only 7 documents"),
        (HELD_OUT, parser("quick"), '[parsers.quick]\nstart_from = "a"', "only in a learning"),
        (JOINT, "[parsers.tagger]", "[parsers.other]", "there is no parser 'tagger'"),
    ],
)
def test_mistakes_are_refused_before_any_training(study, project, text, old, new, message):
    assert old in text
    outcome = study(text.replace(old, new))
    assert outcome.status == 1 and message in outcome.err
    assert not (project / "out" / "models").exists()


def test_results_of_a_model_that_came_out_otherwise_are_not_mixed(study, project, monkeypatch):
    first = ONE_SYSTEM.replace('["home", "away"]', '["home"]')
    study(first)
    shutil.rmtree(project / "out" / "models")
    monkeypatch.setattr(
        "torch.manual_seed", lambda seed: torch.default_generator.manual_seed(seed + 1)
    )
    study(ONE_SYSTEM)
    weights = [
        {json.loads(path.read_text())["settings"]["weights"] for path in project.glob(pattern)}
        for pattern in ("out/news-b-seed-1-on-home-*", "out/news-b-seed-1-on-away-*")
    ]
    assert len(weights[0]) == 2 and weights[1] < weights[0]


def test_a_moved_project_goes_on(study, project, run):
    study(ONE_SYSTEM.replace('["home", "away"]', '["home"]'))
    (project / "encoder").rename(project / "moved")
    outcome = study(ONE_SYSTEM.replace('name = "encoder"', 'name = "moved"'))
    assert outcome.status == 0 and "Not run" not in outcome.out
    assert "would overwrite" in run("analyse", "trees", "trees", "-o", "out").err


def test_splits_that_share_no_genre(study, project):
    for path in project.glob("trees/train/*"):
        path.rename(path.with_name(path.name.replace("GUM_", "GUM_old")))
    assert "none can be held out" in study('kind = "held-out-genres"\n' + COMMON).err


def test_a_copy_under_another_name_is_an_overlap(study, project):
    trained = rhetorica.read(project / "trees" / "train" / "GUM_news_train0.json")
    rhetorica.write(replace(trained, id="GUM_news_copy"), project / "trees/test/GUM_news_copy.json")
    assert "chosen on: GUM_news_copy" in study(HELD_OUT).err


def test_a_users_own_predictions_folder_is_safe(study, save):
    mine = save("out/predictions/01-mine-on-this/keep.txt", "mine")
    assert "would overwrite" in study(HELD_OUT).err and mine.exists()


@pytest.mark.slow
def test_ray_gives_the_same_results(project, save, monkeypatch):
    monkeypatch.setenv("RAY_AUTH_TOKEN", "a" * 64)
    path = save("study.toml", 'methods = ["SR-GRAPH", "SR-FT"]\n' + JOINT)
    for output, options in ("here", []), ("there", ["--ray"]):
        command = "study", path, "-o", output, "--threads", "1", "--device", "cpu", *options
        done = subprocess.run(
            [sys.executable, "-m", "rhetorica", *command],
            cwd=project,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        assert ("on Ray" in done.stderr) == bool(options) != (": step " in done.stderr)
    assert len(predictions(project / "here")) == 9
    assert predictions(project / "here") == predictions(project / "there")


def shrunk(study, encoder):
    parsers = {
        name: {
            "architecture": (architecture := fields.get("architecture", "splitter")),
            "encoder": {"name": str(encoder), "window": 16, "overlap": 4}
            | {"tuning": study.config(name).encoder.tuning},
            "network": SMALL[architecture],
            "training": {"epochs": 1},
        }
        for name, fields in study.parsers.items()
    }
    return type(study)(
        **{f: getattr(study, f) for f in study.__struct_fields__} | {"parsers": parsers, "seeds": 1}
    )


@pytest.mark.filterwarnings("ignore:.*has no entry for")
@pytest.mark.parametrize("name", ["cross-corpus", "joint-training"])
@pytest.mark.slow
def test_the_papers_own_definitions_on_a_miniature_of_rst_dt(project, save, name):
    for path, content in rstdt_files().items():
        own = Path(path).name.split(".")[0]
        save(f"rstdt/{path}", content.replace("Shares", f"Shares-{own}"))
    study = shrunk(read_study(STUDIES / f"liu-zeldes-2023-{name}.toml"), project / "encoder")
    data = {"rstdt": project / "rstdt", "gum": project / "trees"}
    assert not carry_out_study(
        study, Runner(project / "out", lambda *_: None), data, "cpu", None
    ).not_run
    first = next(iter(tables(project / "out").values()))
    assert len(first) == {"cross-corpus": 12, "joint-training": 6}[name]


def test_every_shipped_definition_reads():
    studies = [read_study(path) for path in STUDIES.glob("*.toml")]
    assert sum(isinstance(study, Experiment) for study in studies) == 8


def test_analyse(run, project):
    gold = [
        document(
            "(N (N 1 S:cause 2) S:result (S:condition 3 N 4))", ["=a", "b", "c", "d"], "GUM_x_1"
        ),
        document("(N 1 S:cause 2)", ["e", "f"], "GUM_y_2"),
    ]
    predicted = [
        document("(N (N 1 S:result 2) S:result (N 3 S:cause 4))", ["=a", "b", "c", "d"], "GUM_x_1"),
        document("(S:cause 1 N 2)", ["e", "f"], "GUM_y_2"),
    ]
    for side, documents in ("gold", gold), ("predicted", predicted):
        for doc in documents:
            rhetorica.write(doc, project / side / f"{doc.id}.rs3")
    assert run("analyse", "gold", "predicted", "-o", "out", "--labels", "fine").status == 0
    found = tables(project / "out")
    accuracy = {
        r["Gold class"]: (r["Head and class"], r["Head"])
        for r in found["Accuracy by relation class"]
    }
    assert accuracy["ROOT"] == (50, 50) and accuracy["cause"] == (0, 50)
    assert [row["Accuracy"] for row in found["Central units"]] == [100, 0, 50]
    cause = [
        next(row for row in found[title] if row["Gold"] == "cause")
        for title in ("Confusion where the head is right", "Confusion of all EDUs")
    ]
    assert [(row["result"], row["ROOT"]) for row in cause] == [(1, 0), (1, 1)]
    # y has 2 of the 5 errors, and the only one on a central unit.
    assert found["All residuals"][1]["ROOT"] == pytest.approx((1 - 0.4) / 0.4**0.5, abs=0.01)
    examples = list(csv.DictReader((project / "out" / "examples.csv").read_text().splitlines()))
    (example,) = (e for e in examples if (e["Gold"], e["Predicted"]) == ("cause", "result"))
    assert (example["Text"], example["Gold head"], len(examples)) == ("b", "'=a", 6)
