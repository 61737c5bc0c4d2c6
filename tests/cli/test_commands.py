import json
import shutil
from pathlib import Path
from unittest import mock

import pytest
from samples import document, read_text, rs3, tree

import rhetorica
from rhetorica.api import convert

LIST = document("(N (N:joint-list 1 N:joint-list 2 N:joint-list 3) S:own 4)")


@pytest.fixture(autouse=True)
def saved_list(run):
    rhetorica.write(LIST, "list.rs3")


@pytest.mark.parametrize(
    ("options", "heads"),
    [
        ((), "0111"),
        (("--scheme", "chain"), "0121"),
        (("--scheme", "hirao"), "0001"),
        (("--binary",), "0121"),
    ],
)
def test_convert_to_dependencies(run, options, heads):
    rows = run("convert", "list.rs3", "--to", "rsd", *options).out.splitlines()
    assert "".join(row.split("\t")[6] for row in rows) == heads


def test_convert_renames_relations_and_names_those_it_cannot(run):
    outcome = run("convert", "list.rs3", "--to", "dis", "--relations", "gum-classes")
    assert read_text("dis", outcome.out).tree == tree("(N (N:joint 1 N:joint 2 N:joint 3) S:own 4)")
    assert outcome.err == "warning: gum-classes has no entry for 'own', which keeps its name.\n"


def test_a_loss_is_named_once_for_all_documents(run):
    rhetorica.write(LIST, "other.dis")
    outcome = run("convert", "list.rs3", "other.dis", "--to", "edus", "-o", "out")
    (line,) = outcome.err.splitlines()
    assert "edus cannot hold relations" in line


def test_several_cores_give_what_one_gives(run, save, monkeypatch):
    for number in range(70):
        rhetorica.write(LIST, f"in/our_news_{number}.rs3")
    save("in/our_news_5.dis", "( Root (leaf 1) (text _!same stem_!) )")
    save("in/our_blog_bad.rs3", "<rst>")
    results, pools = [], mock.Mock(wraps=convert.map_in_processes)
    monkeypatch.setattr(convert, "map_in_processes", pools)
    for cores in 1, 2:
        monkeypatch.setattr(convert, "usable_cores", lambda cores=cores: cores)
        outcome = run(
            "convert", "in", "--to", "json", "--binary", "--relations", "gum-classes", "-o", "out"
        )
        results.append((outcome, {path.name: path.read_text() for path in Path("out").iterdir()}))
        shutil.rmtree("out")
        assert pools.call_count == cores - 1
    assert results[0] == results[1]
    outcome, files = results[0]
    assert (outcome.status, outcome.err.count("error:"), len(files)) == (1, 1, 71)


def test_rels_has_one_header_for_all_documents(run):
    rhetorica.write(LIST, "other.dis")
    run("convert", "list.rs3", "other.dis", "-o", "all.rels")
    assert [doc.id for doc in rhetorica.read_many("all.rels")] == ["list", "other"]


def test_check(run, save):
    assert (run("check", "list.rs3").status, run("check", "list.rs3").err) == (0, "")
    save("forest.rs3", rs3("s 1, s 2, s 3 2 cause"))
    save("broken.rs3", rs3("s 1 9 cause"))
    outcome = run("check", ".")
    assert outcome.status == 1
    assert outcome.out == "2 documents read (1 without one whole tree), 1 error\n"
    assert "broken.rs3, line 2" in outcome.err and "forest of 2" in outcome.err


def test_stats(run):
    counts = json.loads(run("stats", "list.rs3", "--json").out)
    assert [counts[key] for key in ("documents", "tokens", "edus", "relations")] == [1, 8, 4, 3]
    assert counts["nuclearity"] == {"NS": 1, "SN": 0, "NN": 2}
    assert run("stats", "list.rs3").out.splitlines()[1].split() == ["All", *"1843102"]


def test_score_pairs_by_name_across_formats(run):
    other = document("(N 1 S:own 2)", id="an id that the file's name overrides")
    for doc, name in (
        (LIST, "gold/a.rs3"),
        (other, "gold/b.dis"),
        (LIST, "out/a.rsd"),
        (other, "out/b.json"),
    ):
        rhetorica.write(doc, name)
    result = json.loads(run("score", "gold", "out", "--json").out)
    keys = ("span", "nuclearity", "relation", "full", "segmentation", "uas", "las")
    assert [result[key] for key in keys] == [100] * 7
    assert [doc["id"] for doc in result["per_document"]] == ["a", "b"]
    rhetorica.write(LIST, "gold/c.rs3")
    outcome = run("score", "gold", "out")
    assert (outcome.status, outcome.out, "no prediction for c" in outcome.err) == (1, "", True)


def test_score_gives_no_figure_when_a_file_is_unreadable(run, save):
    outcome = run("score", save("bad.rs3", "<rst>").parent, "list.rs3")
    assert (outcome.status, outcome.out) == (1, "")


def test_score_with_every_table(run):
    run("parse", "list.rs3", "--model", "right-branching", "-o", "right.json")
    options = ["--intervals", "--against", "list.rs3"]
    options += [f"--by={name}" for name in ("genre", "relation", "level", "document")]
    lines = run("score", "list.rs3", "right.json", *options).out.splitlines()
    assert lines[1].split() == ["Span", "33.3", "33.3-33.3", "100.0", "1.0000"]
    assert lines[-1].startswith("1 document, parseval:original|")
    result = json.loads(run("score", "list.rs3", "right.json", "--json", *options).out)
    assert (result["against"]["full"], result["p_values"]["full"]) == (100, 1)
    assert result["by_relation"]["own"]["counts"]["span"] == {
        "correct": 0,
        "gold": 1,
        "predicted": 0,
    }
