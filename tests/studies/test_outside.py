"""Anyone's parser in a study, and what keeps a study's results apart."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from studies.test_generalisation import COMMON, CURVE, HELD_OUT, project, study, tables, trained_on

import rhetorica

__all__ = ["project", "study"]

SCRIPT = Path(__file__).with_name("their_parser.py")
GENRES = 'kind = "held-out-genres"\n[corpora.mine]\ncorpus = "trees"\n'
BY_HAND = GENRES + '[parsers.theirs]\narchitecture = "outside"\n'
COMMAND = json.dumps([sys.executable, "theirs.py", "{train}", "{test}", "{predictions}"])
BY_COMMAND = f"{BY_HAND}command = {COMMAND}\n"
TWO_STAGE = '[corpora.mine]\ncorpus = "trees"\n[parsers.svm]\narchitecture = "two-stage"\n'
FINISHED = f"""kind = "transfer"
{COMMON}
[parsers.theirs]
architecture = "outside"
predictions = "theirs"

[sets]
train = {{ splits = ["train"] }}
test = {{ splits = ["test"] }}

[[systems]]
name = "ours"
train = "train"
tests = ["test"]

[[systems]]
name = "theirs"
parser = "theirs"
tests = ["test"]
"""


def test_by_hand_and_by_command_give_the_same_tables(study, project, save):
    save("theirs.py", SCRIPT.read_bytes())
    assert study(BY_COMMAND, output="command").status == 0
    first = study(BY_HAND, output="hand")
    assert first.status == 1 and "your parser has 4 jobs to do" in first.err
    for job in (project / "hand/outside").iterdir():
        own = {part: {p.stem for p in (job / part).iterdir()} for part in ("train", "dev", "test")}
        # Dev documents are tested on here, so the parser must not be given their trees.
        assert own["train"].isdisjoint(own["test"]) and not own["dev"]
        assert {path.suffix for path in (job / "test").iterdir()} == {".edus"}
        if job.name.startswith("without-news"):
            assert not any("news" in name for name in own["train"])
        folders = (job / name for name in ("train", "test", "predictions"))
        subprocess.run([sys.executable, "-I", SCRIPT, *folders], check=True)
    assert study(BY_HAND, output="hand").status == 0
    by_hand, by_command = tables(project / "hand"), tables(project / "command")
    del by_hand["Training"], by_command["Training"]
    assert by_hand == by_command and 0 < by_hand["Scores"][0]["S"] < 100


def test_a_command_runs_again_only_if_its_script_changes(study, project, save):
    script = save("theirs.py", SCRIPT.read_text() + 'open("runs", "a").write("x")')
    assert study(BY_COMMAND).status == study(BY_COMMAND).status == 0
    assert (project / "runs").read_text() == "x" * 4
    assert "4 jobs, 0 to do" in study(BY_COMMAND, "--dry-run").out
    script.write_text('print("no memory"); raise SystemExit(3)')
    outcome = study(BY_COMMAND)
    assert outcome.status == 1 and "ended with status 3" in outcome.err
    assert "no memory\n" in [log.read_text() for log in project.glob("out/outside/*/log.txt")]
    script.write_text("")
    assert "wrote no trees" in study(BY_COMMAND).err


def test_predictions_of_another_inventory_get_no_relation_score(study, project):
    for doc in rhetorica.read_many(project / "trees", split="test"):
        rhetorica.write(
            rhetorica.load("left-branching").parse(doc), project / f"theirs/{doc.id}.json"
        )
    only_theirs = FINISHED.replace(
        'name = "ours"\ntrain = "train"\ntests = ["test"]\n\n[[systems]]', ""
    )
    assert "has no R or Full" in study(only_theirs).err
    (row,) = tables(project / "out")["Scores"]
    assert (row["S"] > 0, row.get("Full")) == (True, None)


def test_a_study_takes_only_peoples_trees_unless_told(study, project, save):
    save("trees/train/notes.txt", "These were collected in the spring.")
    parsed = rhetorica.load("left-branching").parse(rhetorica.Document.from_edus(["Up,", "down."]))
    rhetorica.write(parsed, project / "trees/train/GUM_bio_parsed.json")
    assert "left out 2 texts with no tree" in study(BY_HAND, "--dry-run").err
    on_purpose = BY_HAND.replace('"trees"', '"trees"\nonly_decided = false')
    assert "left out 1 text with no tree" in study(on_purpose, "--dry-run").err


def test_a_shipped_model_is_not_tested_on_what_it_learnt(study):
    outcome = study(CURVE.replace('"start"', '"en-small"'), "--dry-run")
    assert (outcome.status, "en-small, which has learnt from" in outcome.err) == (1, True)


def test_an_annotators_work_among_the_predictions_is_safe(study, save):
    save("out/predictions/.made-by-rhetorica", "")
    mark = save("out/predictions/01-a-on-b/seed-1/rs3/annotations/.rhetorica", "")
    assert "would delete the work" in study(BY_HAND).err and mark.exists()


def test_finished_predictions_stand_beside_our_parsers(study, project):
    gold = list(rhetorica.read_many(project / "trees", split="test"))
    for doc in gold[1:]:
        rhetorica.write(doc, project / "theirs" / f"{doc.id}.json")
    assert f"has no prediction for {gold[0].id}" in study(FINISHED).err
    whole = rhetorica.Document.from_edus([gold[0].text], id=gold[0].id)
    rhetorica.write(rhetorica.load("left-branching").parse(whole), project / "theirs/x.jsonl")
    assert "has other EDUs than the gold tree" in study(FINISHED).err
    rhetorica.write(gold[0], project / "theirs/x.jsonl")
    assert study(FINISHED).status == 0
    found = tables(project / "out")
    assert found["Scores"][1]["Full"] == 100 and found["One system less another"]

    baselines = '[[baselines]]\nname = "theirs"\npredictions = "theirs"\n'
    baselines += '[[baselines]]\nname = "chain"\nparser = "right-branching"\n'
    assert study('[corpora.mine]\ncorpus = "trees"\n' + baselines, output="heads").status == 0
    assert tables(project / "heads")["Overlap on mine, Span"][0]["Gold"] == 100
    assert "cannot stand for it" in study(BY_HAND + 'predictions = "theirs"').err


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_two_stage_takes_part_and_cohorts_can_be_drawn_again(study, project):
    assert study('kind = "held-out-genres"\ngenres = ["news"]\n' + TWO_STAGE).status == 0
    assert tables(project / "out")["Scores"][0]["Full"] > 50
    cohorts = 'kind = "genre-cohorts"\nseeds = 4\ndraws = 4\nedus = 6\ncohorts.a = ["bio"]\n'
    assert study(cohorts + TWO_STAGE, output="cohorts").status == 0
    assert len(set(map(tuple, trained_on(project / "cohorts").values()))) > 1


@pytest.mark.parametrize("takes_all", [False, True])
def test_a_cohort_that_takes_every_document_cannot_be_drawn_twice(study, project, takes_all):
    bios = [rhetorica.read(path) for path in project.glob("trees/*/GUM_bio_*")]
    edus = sum(len(doc.edus) for doc in bios) if takes_all else 6
    cohorts = f'kind = "genre-cohorts"\nseeds = 4\ndraws = 4\nedus = {edus}\ncohorts.a = ["bio"]\n'
    result = study(cohorts + TWO_STAGE, "--dry-run")
    assert result.status == 0
    assert ("4 draws of the cohort a give only 1 set" in result.err) == takes_all


def test_a_new_decoder_gives_new_predictions_from_the_same_models(study, project, monkeypatch):
    def files(kind):
        return len(list(project.glob(f"out/*-{kind}-*.json")))

    one = HELD_OUT.replace("seeds = 2", 'genres = ["bio"]')
    study(one)
    before = files("training"), files("on")
    monkeypatch.setattr("rhetorica.parsing.decoding.VERSION", 2)
    study(one)
    assert (files("training"), files("on")) == (before[0], 2 * before[1])
