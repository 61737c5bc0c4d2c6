"""The tables that we write: how they open in Excel, their groups, and that they are no input."""

import codecs
import csv
import json
from pathlib import Path

import pytest
from samples import document, written

import rhetorica
from rhetorica.files.corpora.choosing import is_own_output
from rhetorica.tree.document import Document
from rhetorica.tree.fields import fields_of, first_spellings

TREE = written(document("(N 1 S:cause 2)"), "rs3")


def test_a_csv_file_tells_excel_its_encoding_and_a_pipe_does_not(run, save):
    save("in/Müller.rs3", TREE)
    run("measure", "in", "-o", "out.csv")
    content = Path("out.csv").read_bytes()
    piped = run("measure", "in", "--to", "csv").out
    assert content == codecs.BOM_UTF8 + piped.encode()
    assert next(csv.DictReader(piped.splitlines()))["document"] == "Müller"


@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet", "txt"])
@pytest.mark.parametrize(
    "command",
    ["measure", "query", "query --count-by relation", "summarize --ranks", "agree in"],
)
def test_our_tables_are_known_again(run, save, command, extension):
    save("in/a.rs3", TREE)
    assert run(*command.split(), "in", "-o", f"in/out.{extension}").status == 0
    assert [doc.id for doc in rhetorica.read_many("in")] == ["a"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "document,group,measure,text\n"),
        ("a.jsonl", '{"text": "edus,words,edu_length"}\n'),
        ("a.jsonl", written(document("(N 1 S:cause 2)"), "jsonl")),
        ("a.parquet", "PAR1"),
    ],
    ids=range(4),
)
def test_other_tables_are_not_ours(save, name, content):
    assert not is_own_output(save(name, content))


def test_numbers_are_one_group_and_na_is_none(run, save):
    groups = ["1", "1.0", "01", "NA", "n/a", "2"]
    save("a.csv", "group,text\n" + "".join(f"{g},Text {n}.\n" for n, g in enumerate(groups)))
    counts = json.loads(run("stats", "a.csv", "--by", "group", "--json").out)["by_group"]
    assert {name: c["documents"] for name, c in counts.items()} == {"1": 3, "2": 1, "unknown": 2}


def test_a_number_is_one_group_however_it_was_saved():
    assert set(
        map(first_spellings(), ["100000", "1e+05", "1.00E+05", "１０００００", "100000,0"])
    ) == {"100000"}


def test_codes_that_look_like_numbers_stay_apart():
    values = ["1", "1.1", "1.10", "1.000", "10", "-1", "1e0", "0", "0.5"]
    assert list(map(first_spellings(), values)) == values


@pytest.mark.parametrize(
    ("name", "value", "is_real"),
    [
        *(
            ("group", value, False)
            for value in ("NA", "N/A", "#N/A", " n/a", "NaN", "#DIV/0!", ".")
        ),
        *(("group", value, True) for value in ("none", "null", "-", "nan", "Na", "0")),
        ("Country code", "NA", True),
        ("country", "n/a", False),
        ("genre", "NA", False),
    ],
)
def test_which_values_are_missing(name, value, is_real):
    fields = fields_of(Document("a", "Hi.", metadata={name: value}))
    assert fields == ({name: value} if is_real else {})
