"""No command writes over what it reads, under any name, or over a read-only file.

A hard link stands in for a name in another case on macOS or Windows: two paths, and one file.
"""

import os
from pathlib import Path

import pytest
from miniatures import gum_files
from samples import rs3

import rhetorica

TREE = rs3("s 1, s 2 1 cause")


@pytest.mark.parametrize(
    "command",
    [
        "convert Essay.rs3 --relations gum-classes -o other.rs3",
        "convert Essay.rs3 --to rs3 -o out",
        "parse Essay.rs3 --model left-branching -o other.rs3",
        "segment Essay.rs3 -o other.rs3",
        "view Essay.rs3 -o other.html",
        "view b.rs3 --against Essay.rs3 -o other.html",
        "view b.rs3 --against Essay.rs3 -o out",
        "query Essay.rs3 -o other.csv",
        "measure Essay.rs3 -o other.csv",
        "summarize Essay.rs3 -o other.csv",
        "convert b.rs3 --inventory Essay.rs3 -o other.rs3",
    ],
)
def test_an_input_under_another_name(run, save, command):
    essay = save("Essay.rs3", TREE)
    save("b.rs3", TREE)
    Path("out").mkdir()
    for name in "other.rs3", "other.html", "other.csv", "out/Essay.rs3", "out/b.html":
        Path(name).hardlink_to(essay)
    outcome = run(*command.split())
    assert (outcome.status, "is an input" in outcome.err) == (1, True)
    assert (essay.read_text(), essay.stat().st_nlink) == (TREE, 6)


@pytest.mark.parametrize(
    ("command", "victim"),
    [
        ("convert in --relations map.txt --to conllu", "map.txt"),
        ("query in --to csv", "in/genres.csv"),
        ("query in", "in/splits/dev.txt"),
        ("convert gum", "gum/dep/GUM_bio_baker.conllu"),
        ("parse in --model models/splitter --encoder models/encoder", "models/splitter/model.json"),
        ("parse in --model models/splitter --encoder models/encoder", "models/encoder/config.json"),
    ],
)
def test_tables_maps_and_models_are_inputs_too(run, save, stored_models, command, victim):
    files = {"in/a.rs3": TREE, "in/genres.csv": "a,news", "in/splits/dev.txt": "a"}
    files |= {f"gum/{name}": content for name, content in gum_files().items()}
    for name, content in (files | {"map.txt": "cause reason"}).items():
        save(name, content)
    before = Path(victim).read_bytes()
    outcome = run(*command.split(), "-o", victim)
    assert (outcome.status, "is an input" in outcome.err) == (1, True)
    assert Path(victim).read_bytes() == before


def test_a_drive_that_numbers_no_files(run, save, monkeypatch):
    def without_number(*arguments, **options):
        mode, _, *rest = real(*arguments, **options)
        return os.stat_result((mode, 0, *rest))

    save("a.rs3", TREE)
    save("b.rs3", "an earlier output")
    real = os.stat
    monkeypatch.setattr(os, "stat", without_number)
    assert [run("convert", "a.rs3", "-o", name).status for name in ("b.rs3", "a.rs3")] == [0, 1]


@pytest.mark.parametrize("command", ["convert a.rs3 -o kept.jsonl", "query a.rs3 -o kept.jsonl"])
def test_a_read_only_file(run, save, command):
    document = rhetorica.read(save("a.rs3", TREE))
    (kept := save("kept.jsonl", "precious")).chmod(0o444)
    outcome = run(*command.split())
    assert (outcome.status, "is read-only" in outcome.err) == (1, True)
    with pytest.raises(rhetorica.InputError, match="is read-only"):
        rhetorica.write(document, kept)
    assert kept.read_text() == "precious"


def test_a_file_that_cannot_be_written_stops_no_other(run, save):
    for name in "abc":
        save(f"in/{name}.rs3", TREE)
    save("out/a.rsd", "precious").chmod(0o444)
    Path("out/b.rsd").mkdir()
    outcome = run("convert", "in", "--to", "rsd", "-o", "out")
    assert (outcome.status, outcome.err.count("error: ")) == (1, 2)
    assert (Path("out/a.rsd").read_text(), Path("out/c.rsd").is_file()) == ("precious", True)
