"""Comparing, measuring and counting folders as people keep them."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import rhetorica
from rhetorica.tree.pins import inner_nodes

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")

GERMAN = "Wir blieben zu Hause, weil es den ganzen Tag regnete. Danach gingen wir {} Stunden weg."
# No sentence is the same in two texts, or it would be left out as a prompt.
ENGLISH = "We stayed in for {0} days, because it rained. Then we went out for {0} hours."
SMALL = "--model", "en-small"


@pytest.fixture
def texts(run, save):
    for number in range(2, 8):
        save(f"in/{'ab'[number % 2]}/t{number}.txt", ENGLISH.format(number))


def test_all_that_was_not_used_is_in_the_report_and_the_json(run, save, texts):
    unused = [f"in/a/scan{number}.png" for number in range(5)] + ["in/b/README.md"]
    broken = [f"in/b/broken{number}.docx" for number in range(5)]
    for name in unused + broken:
        save(name, b"PK\x03\x04")
    copies = [save(f"in/a/{name}.txt", ENGLISH.format(2)).stem for name in "uvwxyz"]
    inputs = "in/a", "in/b"
    outcome = run("compare", *inputs, "--by", "folder", "-o", "report", "--json", *SMALL)
    compared, counted = json.loads(outcome.out), run("stats", *inputs, "--json")
    from_python = rhetorica.compare(inputs, "folder", model="en-small").to_dict()
    for found in compared, json.loads(counted.out), from_python:
        assert sorted(Path(each["file"]) for each in found["unused"]) == list(map(Path, unused))
        assert [Path(error.partition(".docx")[0]).name for error in found["errors"]] == [
            Path(name).stem for name in broken
        ]
    assert [each["document"] for each in compared["left_out"]] == copies
    page = Path("report/report.html").read_text("utf-8")
    assert all(Path(name).name in page for name in unused + broken)
    assert all(f"<td>{name}</td>" in page for name in copies)


def test_stats_counts_trees_and_raw_texts_side_by_side(run, save, texts):
    run("parse", "in/a/t2.txt", "-o", "in/a/t2.json", *SMALL)
    outcome = run("stats", "in", "--json", "--by", "folder")
    counts, edus = json.loads(outcome.out), len(rhetorica.read("in/a/t2.json").edus)
    assert counts["documents"] == len(rhetorica.measure("in", model="en-small")) == 6
    assert (counts["documents_without_trees"], counts["edus"]) == (5, edus)
    assert counts["by_folder"]["a"]["documents_without_trees"] == 2
    assert "passed over 1 file" in outcome.err
    assert run("stats", "in").out.splitlines()[1].split()[:3] == ["All", "6", "1"]


def test_an_annotated_group_is_compared_with_one_that_is_not(run, texts):
    parser = rhetorica.load("en-small")
    for path in Path("in/a").iterdir():
        doc = parser.parse(rhetorica.read(path))
        top = inner_nodes(doc)[-1]
        saved = replace(doc, decided={(top.first, top.last): "relation"}, _estimate=None)
        rhetorica.write(saved, f"in/a/annotations/ann/{path.stem}.json")
    found = json.loads(run("compare", "in", "--by", "folder", "--json", *SMALL).out)
    assert [group["documents"] for group in found["groups"]] == [3, 3]
    assert "In a, a person has corrected 3 trees" in found["notes"][0]
    assert found["counts"] == "tree"


def test_a_named_model_parses_the_sources_that_another_has_parsed(run, texts):
    run("parse", "in/a", "-o", "in/a/parsed", *SMALL)
    rows = rhetorica.measure("in", model="left-branching")
    assert [row["model"] for row in rows] == ["left-branching"] * 6


def test_a_comparison_across_languages_asks_for_one_model(run, save, texts, monkeypatch):
    asked = []

    def load(choice, report):
        asked.append(Path(choice.model).name)
        return rhetorica.load("en-small")

    monkeypatch.setattr("rhetorica.api.runs.trees.load_parser", load)
    for number in 2, 3:
        save(f"in/c/de{number}.txt", GERMAN.format(number))
    found = json.loads(run("compare", "in", "--by", "language", "--json").out)
    assert {group["name"]: group["documents"] for group in found["groups"]} == {"de": 2, "en": 6}
    assert asked == ["multilingual"]


def test_texts_that_could_get_no_signals_have_none_to_test(run, save, texts, shipped):
    save("in/a/de.txt", GERMAN.format(2))
    options = {"signals": True, "model": "gum-en"}
    german, english, *_ = rhetorica.measure("in", **options)
    assert (german["language"], german["marked_all"]) == ("de", None)
    assert "only in English" in german["caution"] and english["marked_all"] > 0
    assert rhetorica.compare("in", "folder", **options).left_out == [
        {"document": "a/de", "reason": "has no signals", "tests": "marked relations"}
    ]
    counts = rhetorica.query("in", marker="because", count_by="document", model="gum-en")
    assert [row["count"] for row in counts] == [None, *[1] * 6]
