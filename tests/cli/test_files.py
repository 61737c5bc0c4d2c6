"""Inputs and outputs, which all commands share. A baseline stands in for the model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from miniatures import gum_files
from samples import document, rs3

import rhetorica

PARSE = ("parse", "--model", "right-branching")
EDUS = "We left\nas it rained.\n"


def listing(folder):
    return sorted(p.relative_to(folder).as_posix() for p in Path(folder).rglob("*") if p.is_file())


def test_one_document_goes_to_standard_output_as_a_tree(run, save):
    outcome = run(*PARSE, save("a.edus", EDUS))
    assert (outcome.status, outcome.err) == (0, "")
    assert outcome.out == "elaboration-additional\n├─N 1 We left\n└─S 2 as it rained.\n"


def test_the_extension_names_the_format(run, save):
    assert run(*PARSE, save("a.edus", EDUS), "-o", "new/b.RS3").out == ""
    assert rhetorica.read("new/b.RS3").tree.nuclearity == "NS"


def test_a_folder_is_mirrored_and_a_bad_file_stops_nothing(run, save):
    for name, content in {"a.edus": EDUS, "blank.txt": " \n", "x/a.edus": EDUS}.items():
        save(f"in/{name}", content)
    outcome = run(*PARSE, "in", "missing.txt", "-o", "out", "--to", "rsd")
    assert outcome.status == 1
    assert [line.split(": ")[1] for line in outcome.err.splitlines()] == [
        str(Path("in/blank.txt")),
        "missing.txt",
    ]
    assert listing("out") == ["a.rsd", "x/a.rsd"]


def test_several_documents_go_to_one_jsonl(run, save):
    assert run(*PARSE, save("a.edus", EDUS), save("b.edus", EDUS), "-o", "all.jsonl").status == 0
    assert [doc.id for doc in rhetorica.read_many("all.jsonl")] == ["a", "b"]


def test_one_stem_twice_overwrites_nothing(run, save):
    outcome = run(*PARSE, save("x/a.edus", EDUS), save("y/A.edus", "Other."), "-o", "out")
    assert (outcome.status, rhetorica.read("out/A~2.json").text) == (0, "Other.")
    assert len(rhetorica.read("out/a.json").edus) == 2


@pytest.mark.parametrize("output", [("-o", "a.rs3"), ("-o", ".", "--to", "rs3")])
def test_an_input_is_never_overwritten(run, save, output):
    gold = save("a.rs3", rs3("s 1, s 2 1 cause"))
    outcome = run(*PARSE, gold, *output)
    assert (outcome.status, "is an input" in outcome.err) == (1, True)
    assert gold.read_text() == rs3("s 1, s 2 1 cause")


def test_a_source_text_beside_its_tree_is_not_overwritten(run, save):
    save("in/a.rs3", rs3("s 1"))
    source = save("in/a.txt", "unit\n1")
    assert run("convert", "in", "--to", "txt", "-o", "in").status == 1
    assert source.read_text() == "unit\n1"


def test_a_bad_line_costs_no_other_line(run, save):
    rhetorica.write([document("1", id="a"), document("1", id="b")], "good.jsonl")
    first, second = Path("good.jsonl").read_text().splitlines()
    outcome = run("convert", save("in.jsonl", f"{first}\n{{\n{second}\n]"), "-o", "out.jsonl")
    assert (outcome.status, "line 2" in outcome.err, "line 4" in outcome.err) == (1, True, True)
    assert Path("out.jsonl").read_text() == Path("good.jsonl").read_text()


def test_results_inside_the_input_folder_are_not_read_back(run, save):
    save("in/a.edus", EDUS)
    assert [run(*PARSE, "in", "-o", "in/out").status for _ in range(2)] == [0, 0]
    assert listing("in") == ["a.edus", "out/a.json"]


def test_an_id_cannot_steer_the_output(run):
    rhetorica.write([document("1", id="../up"), document("1", id="x" * 300)], "in.jsonl")
    outcome = run("convert", "in.jsonl", "--to", "dis", "-o", "out")
    assert "too long" in outcome.err
    assert listing(".") == ["in.jsonl", "out/_._up.dis"]


def test_a_run_that_yields_nothing_leaves_the_old_output(run, save):
    old = save("out.jsonl", "earlier")
    assert run(*PARSE, save("blank.txt", ""), "-o", old).status == 1
    assert old.read_text() == "earlier"


def test_a_device_is_written_to_and_not_replaced(run, save):
    assert run(*PARSE, save("a.edus", EDUS), "--to", "json", "-o", os.devnull).status == 0
    assert not Path(os.devnull).is_file()


@pytest.mark.parametrize(
    "arguments",
    [
        ("parse",),
        ("parse", "a.edus", "--to", "pdf"),
        ("parse", "a.edus", "--from", "wpd"),
        ("parse", "a.edus", "--encoding", "klingon"),
        ("parse", "a.edus", "--paragraphs", "pages"),
        ("parse", "a.edus", "-o", "out.xyz"),
        ("parse", "a.edus", "b.edus", "--to", "rs3"),
        ("parse", "a.edus", "b.edus", "-o", "out.rs3"),
        ("convert", "a.edus"),
        ("convert", "a.edus", "--to", "rs3", "--scheme", "chain"),
    ],
)
def test_bad_usage_is_status_2(run, arguments):
    outcome = run(*arguments)
    assert (outcome.status, outcome.out) == (2, "")


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.txt", b"%PDF-1.7", (), "a PDF, not text. Use --from pdf"),
        ("a.txt", b"\x89PNG\r\n", (), "an image, not text"),
        ("a.text", b"Hello.", (), "--from txt"),
        ("a.txt", b"caf\xe9", (), "--encoding cp1252"),
        ("a.txt", b"word " * 1_000_001, (), "limit for one document"),
        ("a.txt", b"Hello.", ("--model", "gum"), "unknown model 'gum' (did you mean gum-en?)"),
        ("a.txt", b"Hello.", ("--model", "."), "has no model.json"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_one_line_with_cause_and_remedy(run, save, name, content, options, message):
    outcome = run("parse", save(name, content), *options)
    (line,) = outcome.err.splitlines()
    assert (outcome.status, outcome.out) == (1, "")
    assert message in line


def test_names_stay_text_in_messages(run):
    assert "a\\x1b[2J\\n.txt" in run("parse", "a\x1b[2J\n.txt").err


def test_gum_is_parsed_and_scored_by_split(run, save):
    for name, content in gum_files().items():
        save(f"gum/{name}", content)
    assert run(*PARSE, "gum", "--split", "test", "-o", "out").status == 0
    assert listing("out") == ["GUM_bio_baker.json", "GUM_reddit_hidden.json"]
    Path("out/GUM_reddit_hidden.json").unlink()
    outcome = run("score", "gum", "out", "--split", "test", "--json", "--by", "genre")
    assert "left out 1 document" in outcome.err
    assert list(json.loads(outcome.out)["by_genre"]) == ["bio"]


def test_reading_and_scoring_import_nothing_heavy(save, tmp_path):
    save("a.rs3", rs3("s 1, s 2 1 cause"))
    script = """
import sys
from rhetorica.cli import main
for line in ["convert a.rs3 --to rsd", "check a.rs3", "stats a.rs3", "score a.rs3 a.rs3",
             "parse a.rs3 --model left-branching"]:
    try:
        main(line.split())
    except SystemExit as stop:
        assert not stop.code
assert not {"torch", "transformers", "numpy"} & set(sys.modules)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_ndjson_is_one_file_and_an_odd_name_for_a_folder_is_refused(run, save):
    inputs = save("a.edus", EDUS), save("b.edus", EDUS)
    assert run(*PARSE, *inputs, "-o", "all.ndjson").status == 0
    assert len(Path("all.ndjson").read_text().splitlines()) == 2
    rhetorica.write(rhetorica.read_many("all.ndjson"), "again.ndjson")
    assert Path("again.ndjson").read_bytes() == Path("all.ndjson").read_bytes()
    assert "all.xml would be a folder" in run(*PARSE, *inputs, "-o", "all.xml").err


def test_advice_on_an_encoding_is_for_the_failing_file_alone(run, save):
    save("in/new.edus", "Um pão")
    save("in/old.edus", "Um pão".encode("cp1252"))
    (message,) = run("check", "in").err.splitlines()
    assert "old.edus, line 1" in message and "or give it alone with its encoding" in message
    assert run("convert", "in/old.edus", "--encoding", "cp1252", "--to", "txt").out == "Um pão"


def test_read_many_can_go_on_past_bad_files_and_records(save, tmp_path):
    records = '{"id": "c", "text": "One."}\n{\n{"id": "d", "text": "Two."}'
    for name, content in {"a.rs3": "<", "b.edus": EDUS, "c.jsonl": records}.items():
        save(name, content)
    seen = []
    for doc in rhetorica.read_many(tmp_path, on_error=seen.append):
        seen.append(doc.id)
    places = [str(each).removeprefix(f"{tmp_path}{os.sep}").split(":")[0] for each in seen]
    assert places == ["a.rs3, line 1", "b", "c", "c.jsonl, line 2", "d"]
