"""Files of one name in two groups' folders, and the genres and splits that tables give them."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from samples import document, written

import rhetorica
from rhetorica.analysis.scoring.decisions import decisions_of
from rhetorica.files.corpora.reading import open_corpus

CAUSE, LIST = document("(N 1 S:cause 2)", id="essay"), document("(N:list 1 N:list 2)", id="essay")


@pytest.fixture
def groups(save):
    save("groups/L1/essay.rs3", written(CAUSE, "rs3"))
    save("groups/L2/essay.rs3", written(LIST, "rs3"))


def rows(outcome, *columns):
    return [tuple(json.loads(line)[c] for c in columns) for line in outcome.out.splitlines()]


@pytest.mark.parametrize(
    "name", ["{}/essay", "{}/essay.rs3", "{}\\essay.txt", "./{}/essay", "C:\\Me\\groups\\{}\\essay"]
)
def test_each_file_has_its_own_genre_and_split(run, save, groups, name):
    save("groups/genres.tsv", f"{name.format('L1')}\tfirst\n{name.format('L2')}\tsecond\n")
    save("groups/splits/train.txt", name.format("L1"))
    save("groups/splits/test.txt", name.format("L2"))
    assert run("parse", "groups", "--model", "left-branching", "-o", "out").status == 0
    found = run("query", "out", "--count-by", "document,genre", "--to", "jsonl")
    assert rows(found, "document", "genre") == [("L1/essay", "first"), ("L2/essay", "second")]
    assert [doc.tree for doc in rhetorica.read_many("groups", split="test")] == [LIST.tree]


def test_a_row_for_one_subfolder_is_not_lent_to_another(save, groups, tmp_path):
    save("groups/genres.tsv", "L1/essay\tfirst\n")
    assert [doc.genre for doc in rhetorica.read_many(tmp_path / "groups")] == ["first", None]


def test_a_row_that_could_mean_either_file_is_refused(run, save, groups):
    save("groups/genres.tsv", "essay\tfirst\n")
    assert "several files are named essay. Give the subfolder too" in run("stats", "groups").err


@pytest.mark.parametrize(
    "inputs", ["groups", "groups/L1 groups/L2", "groups/L1/essay.rs3 groups/L2"]
)
def test_they_stay_apart_in_one_file(run, groups, inputs):
    assert run("convert", *inputs.split(), "-o", "all.jsonl").err == ""
    assert [doc.id for doc in rhetorica.read_many("all.jsonl")] == ["L1/essay", "L2/essay"]
    found = run("query", *inputs.split(), "--to", "jsonl")
    assert rows(found, "document", "relation") == [("L1/essay", "cause"), ("L2/essay", "list")]
    assert run("view", "all.jsonl", "--against", "groups", "-o", "pages").status == 0
    assert len(list(Path("pages").iterdir())) == 2
    assert run("convert", "all.jsonl", "--to", "rs3", "-o", "flat").status == 0
    for copy in "all.jsonl", "flat":
        assert json.loads(run("score", "groups", copy, "--json").out)["full"] == 100


def test_a_name_that_no_other_file_has_stays_bare(run, save, groups):
    save("groups/L1/letter.rs3", written(CAUSE, "rs3"))
    run("convert", "groups", "-o", "all.jsonl")
    ids = [doc.id for doc in rhetorica.read_many("all.jsonl")]
    assert ids == ["L1/essay", "letter", "L2/essay"]


def test_two_annotators_files_are_both_compared_with_the_one_of_their_stem(run, save, groups):
    save("gold/essay.rs3", written(CAUSE, "rs3"))
    assert run("view", "groups", "--against", "gold", "-o", "pages").status == 0
    assert len(list(Path("pages").rglob("essay.html"))) == 2


@pytest.mark.parametrize("row", ["L1/letter.txt", "elsewhere/letter", "letter.2"])
def test_a_row_for_another_file_is_not_lent_to_a_namesake(save, groups, tmp_path, row):
    save("groups/L2/letter.rs3", written(CAUSE, "rs3"))
    save("groups/genres.tsv", f"{row}\tmail\n"), save("groups/splits/test.txt", row)
    with pytest.warns(rhetorica.RhetoricaWarning, match=row) as warnings:
        corpus = open_corpus(tmp_path / "groups")
    assert len(warnings) == 2
    assert [(entry.split, entry.genres) for entry in corpus.entries] == [(None, {})] * 3


def test_a_records_genre_counts_everywhere(run, save):
    genres = {"a": "Blog", "b": "blog", "c": "news"}
    records = [replace(CAUSE, id=id, metadata={"genre": genre}) for id, genre in genres.items()]
    rhetorica.write(records, path := save("in.jsonl", ""))
    for command in ("stats", path), ("score", path, path, "--by", "genre"):
        by_genre = json.loads(run(*command, "--json").out)["by_genre"]
        assert {name: part["documents"] for name, part in by_genre.items()} == {
            "Blog": 2,
            "news": 1,
        }
    assert {decision.genre for decision in decisions_of(records, records, "fine", None)} == {
        "Blog",
        "news",
    }
    assert list(rhetorica.score(records, records).by("genre")) == ["Blog", "news"]
