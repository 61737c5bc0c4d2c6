"""Long runs: streaming, bad documents, and going on after a kill."""

import json
import shutil
import subprocess
import sys
import tracemalloc
from pathlib import Path

import pytest
from samples import contents

import rhetorica
from rhetorica.models.architectures.splitter.parser import SplitterParser
from rhetorica.parsing.task import Task

TEXTS = ["Although it rained, we went out.", "The bus was late because a tree fell."]
KILLED_AT_THE_TENTH = """
import os
from rhetorica.api.runs import destination
from rhetorica.cli import main

write = destination.Destination.write

def write_or_die(self, item):
    if item.document.id == "10":
        os.kill(os.getpid(), 9)
    write(self, item)

destination.Destination.write = write_or_die
main()
"""


def records(numbers):
    return "".join(json.dumps({"id": n, "text": TEXTS[n % 2], "n": n}) + "\n" for n in numbers)


@pytest.fixture
def parse(run, save, fitted):
    save("in.jsonl", records(range(1, 31)))
    return lambda *arguments: run("parse", "in.jsonl", "--model", fitted, *arguments)


@pytest.fixture
def parsed_ids(monkeypatch):
    """The ids of the documents that reach the network."""
    ids, streamed = [], SplitterParser._streamed

    def noted(self, doc, *rest):
        ids.append(doc.id)
        return streamed(self, doc, *rest)

    monkeypatch.setattr(SplitterParser, "_streamed", noted)
    return ids


def kill_midway(model, *arguments, folder=None):
    command = [sys.executable, "-c", KILLED_AT_THE_TENTH, "parse", "in.jsonl", "--model", model]
    done = subprocess.run([*command, *arguments], cwd=folder, capture_output=True)
    assert done.returncode not in (0, 1)


@pytest.fixture(scope="module")
def left_by_a_kill(fitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("killed")
    (folder / "in.jsonl").write_text(records(range(1, 31)))
    kill_midway(fitted, "-o", "out.jsonl", folder=folder)
    return folder


@pytest.fixture
def killed(left_by_a_kill, tmp_path):
    """A run to out.jsonl has been killed at its tenth document."""
    shutil.copytree(left_by_a_kill, tmp_path, dirs_exist_ok=True)


@pytest.mark.parametrize(("name", "format"), [("all.jsonl", "jsonl"), ("", "json"), ("", "rs3")])
def test_a_killed_run_goes_on_to_what_an_unbroken_one_gives(
    parse, fitted, parsed_ids, name, format
):
    kill_midway(fitted, "--to", format, "-o", f"resumed/{name}")
    finished = {path: path.stat().st_mtime_ns for path in Path("resumed").glob("[!.]*")}
    assert len(finished) == (0 if name else 9)
    outcome = parse("--to", format, "-o", f"resumed/{name}")
    assert (outcome.status, "going on" in outcome.err) == (0, True)
    assert parsed_ids == [str(number) for number in range(11, 31)]
    assert finished == {path: path.stat().st_mtime_ns for path in finished}
    parse("--to", format, "-o", f"unbroken/{name}")
    assert contents("resumed") == contents("unbroken")


def test_ctrl_c_says_how_to_go_on(parse, parsed_ids, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr("rhetorica.api.runs.destination.Destination.write", interrupt)
        outcome = parse("-o", "out.jsonl")
    assert (outcome.status, "Run the same command" in outcome.err) == (130, True)
    parsed_ids.clear()
    assert (parse("-o", "out.jsonl").status, len(parsed_ids)) == (0, 29)


def test_only_what_has_changed_is_parsed_again(parse, save, killed, parsed_ids):
    save("in.jsonl", records([40, 9, 8]) + records([2]).replace("out.", "home.") + records([1]))
    parse("-o", "out.jsonl")
    assert parsed_ids == ["40", "2"]
    assert [doc.id for doc in rhetorica.read_many("out.jsonl")] == ["40", "9", "8", "2", "1"]


def test_a_mistyped_second_run_costs_no_results(parse, killed, parsed_ids):
    assert "is kept" in parse("-o", "out.jsonl", "--text-field", "boddy").err
    assert (parse("-o", "out.jsonl").status, len(parsed_ids)) == (0, 20)
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize(("characters", "starts"), [(2_000_000, 1), (100, 3)])
def test_new_documents_among_kept_ones_do_not_each_start_workers(
    parse, save, killed, monkeypatch, characters, starts
):
    numbers = [number for kept in range(1, 10) for number in (100 + kept, kept)]
    save("in.jsonl", records(numbers))
    calls, run_task = [], Task.run
    monkeypatch.setattr(Task, "run", lambda *given: calls.append(given) or run_task(*given))
    monkeypatch.setattr("rhetorica.api.runs.corpus_run._KEPT_IN_MEMORY", characters)
    parse("-o", "out.jsonl")
    assert len(calls) == starts
    parse("-o", "unbroken.jsonl")
    assert Path("out.jsonl").read_bytes() == Path("unbroken.jsonl").read_bytes()


def test_a_run_into_its_own_input_folder_goes_on(run, save, fitted, parsed_ids):
    for number in range(1, 13):
        save(f"texts/{number}.txt", TEXTS[number % 2])
    save("texts/0.txt", TEXTS[0])
    arguments = "parse", "texts", "--model", fitted, "-o", "texts"
    subprocess.run([sys.executable, "-c", KILLED_AT_THE_TENTH, *arguments], capture_output=True)
    assert len(list(Path("texts").glob("*.json"))) == 2
    assert (run(*arguments).status, len(parsed_ids)) == (0, 10)
    assert len(list(Path("texts").glob("*.json"))) == 13


def test_a_file_redirected_to_standard_input_is_not_overwritten(save, fitted):
    path = save("in.jsonl", records([1]))
    arguments = "parse", "-", "--from", "jsonl", "--model", fitted, "-o", path
    with path.open("rb") as file:
        command = [sys.executable, "-m", "rhetorica", *arguments]
        assert b"is an input" in subprocess.run(command, stdin=file, capture_output=True).stderr
    assert path.read_text() == records([1])


@pytest.mark.parametrize("name", ["out.parquet", "out.jsonl.gz", "out.CSV"])
def test_a_type_of_file_that_is_not_written_does_not_become_a_folder(parse, name):
    outcome = parse("--to", "jsonl", "-o", name)
    assert (outcome.status, "writes no" in outcome.err, Path(name).exists()) == (2, True, False)


def test_records_that_would_share_a_file_are_numbered(parse, save):
    save("in.jsonl", '{"id": "a/b", "text": "One."}\n{"id": "a?b", "text": "Two."}')
    assert parse("-o", "out").status == 0 and rhetorica.read("out/a_b~2.json").id == "a?b~2"
    assert rhetorica.read("out/a_b.json").text == "One."


@pytest.mark.parametrize("setting", [("--binary",), ("--precision", "float32")])
def test_results_of_other_settings_are_not_used(parse, killed, parsed_ids, setting):
    parse("-o", "out.jsonl", *setting)
    assert len(parsed_ids) == 30


def test_a_second_run_to_one_output_is_refused(parse):
    from rhetorica.api.runs.journal import open_journal

    with open_journal(Path("out/.progress"), ""):
        outcome = parse("-o", "out")
    assert (outcome.status, "another run is writing" in outcome.err) == (1, True)


def test_a_damaged_record_of_progress(parse, save):
    save("out/.progress", "no database " * 100)
    assert "is damaged" in parse("-o", "out").err


@pytest.mark.parametrize("command", ["parse", "segment"])
def test_a_document_that_the_parser_refuses_stops_no_other(run, save, fitted, monkeypatch, command):
    monkeypatch.setattr("rhetorica.models.neural.segmenting.MAX_SUBWORDS", 50)
    long = json.dumps({"id": "long", "text": "word " * 99}) + "\n"
    save("in.jsonl", records([1, 2]) + long + "{\n" + long + records([3]))
    outcome = run(command, "in.jsonl", "--model", fitted, "-o", "out.jsonl")
    assert (outcome.status, outcome.err.count("error: ")) == (1, 3)
    written = [(doc.id, doc.text, doc.metadata) for doc in rhetorica.read_many("out.jsonl")]
    assert written == [(str(n), TEXTS[n % 2], {"n": n}) for n in (1, 2, 3)]


def test_records_from_standard_input_with_chosen_fields(run, fitted):
    line = b'{"key": "a", "body": "Although it rained, we went out.", "year": 2020}'
    fields = "--text-field", "body", "--id-field", "key"
    out = run(
        "parse", "-", "--from", "jsonl", "--to", "jsonl", "--model", fitted, *fields, stdin=line
    ).out
    stored = json.loads(out)
    assert (stored["id"], len(stored["edus"]), stored["metadata"]) == ("a", 2, {"year": 2020})


@pytest.mark.parametrize("output", ["out.jsonl", "out"])
@pytest.mark.slow
def test_memory_does_not_grow_with_the_records(run, save, output):
    def peak(count):
        stored = {"format_version": 1, "text": "a" * 500, "edus": [{"start": 0, "end": 500}]}
        lines = (json.dumps(stored | {"id": f"{n:0200}", "nodes": []}) for n in range(count))
        save("in.jsonl", "\n".join(lines))
        tracemalloc.start()
        assert run("parse", "in.jsonl", "--model", "left-branching", "-o", output).status == 0
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(1)
    assert peak(2000) < peak(200) + 100_000


def test_progress_counts_documents(parse, monkeypatch):
    monkeypatch.setattr("rhetorica.cli.progress._SECONDS_BETWEEN_LINES", 0)
    assert parse("-o", "out").err.splitlines()[-1] == "document 30 of 30, about 0 s left"
