"""What a run may write over, and under which names."""

import json
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock

import pytest
from samples import contents, document, written

import rhetorica
from rhetorica import Document, InputError, RhetoricaWarning
from rhetorica.api import convert
from rhetorica.api.runs.call import Call
from rhetorica.api.runs.destination import Destination
from rhetorica.api.runs.inputs import Inputs, Item
from rhetorica.errors import PersonsWorkError, UsageError
from rhetorica.files.replacing import refuse_persons_work
from rhetorica.tree.binary import splits_of
from rhetorica.tree.dependencies import Arc
from rhetorica.tree.document import Estimate, SecondaryEdge, Signal, unanalysed
from rhetorica.tree.estimates import checksum

pytestmark = pytest.mark.filterwarnings("ignore:.*(cannot hold|were guessed|DISRPT|DMRST)")

GOLD = document("(N (N 1 S:cause 2) S:result 3)", id="a")
OTHER = document("(N 1 S:result (N 2 S:cause 3))", id="a")
PARSED = replace(OTHER, model="en-small")
CORRECTED = replace(PARSED, decided={(1, 2): "relation"})
SAY_WHO = ["json", "jsonl", "rs3", "rs4", "rsd"]


@pytest.fixture(autouse=True)
def in_a_folder(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)


def parse(result, output, to=None, **options):
    """As a run does whose parser gives this result."""
    Path("a.txt").write_text(result.text)
    inputs = Inputs("a.txt", Call.of())
    with Destination(inputs, output, to, **options) as destination:
        destination.write(Item(inputs.entries[0], result))


@pytest.mark.parametrize("format", SAY_WHO)
@pytest.mark.parametrize("work", [OTHER, CORRECTED])
def test_a_persons_file_is_refused_before_any_work(format, work):
    rhetorica.write(work, path := Path(f"out.{format}"))
    Path("a.txt").write_text(work.text)
    with pytest.raises(PersonsWorkError, match="holds a person's decisions") as refusal:
        Destination(Inputs("a.txt", Call.of()), path, None)
    assert refusal.value.remedy.options == {"overwrite": True}
    parse(PARSED, path, overwrite=True)
    assert rhetorica.read(path).decided is None


@pytest.mark.parametrize("format", [*SAY_WHO, "dis", "dmrst", "rels", "edus", "tok", "conllu"])
def test_a_parse_can_be_run_again(format):
    for output in f"one.{format}", "folder":
        parse(PARSED, output, format)
        before = contents(".")
        parse(PARSED, output, format)
        assert contents(".") == before


@pytest.mark.parametrize("format", [*SAY_WHO, "tok", "conllu"])
def test_a_parse_gives_way_to_another(format):
    parse(PARSED, f"out.{format}")
    parse(replace(document("(N 1 S:cause 2)"), model="en-large"), f"out.{format}")
    assert rhetorica.read(f"out.{format}").model == "en-large"


@pytest.mark.parametrize(
    ("format", "result"),
    [("dis", GOLD), ("rels", GOLD), ("edus", Document.from_edus(["unit 1 unit 2", "unit 3"]))],
)
def test_a_file_that_cannot_say_who_made_it_is_kept_if_it_differs(format, result):
    parse(PARSED, path := Path(f"out.{format}"))
    before = path.read_bytes()
    with pytest.raises(PersonsWorkError, match=f"{format} does not say who made it"):
        parse(replace(result, model="en-large"), path)
    assert path.read_bytes() == before and len(contents(".")) == 2


def test_a_parse_that_keeps_a_persons_edus_may_replace_them():
    rhetorica.write(unanalysed(GOLD), "out.rs3")
    with pytest.raises(PersonsWorkError):
        parse(replace(document("1", [GOLD.text]), model="en-small"), "out.rs3")
    parse(PARSED, "out.rs3")
    assert rhetorica.read("out.rs3").tree == PARSED.tree


def test_a_parse_that_was_corrected_in_a_text_editor_is_kept():
    estimate = Estimate("en-small", checksum(splits_of(PARSED.tree)), {})
    stored = written(replace(PARSED, _estimate=estimate), "json")
    Path("out.json").write_text(stored)
    parse(PARSED, "out.json")
    Path("out.json").write_text(stored.replace('"result"', '"cause"'))
    with pytest.raises(PersonsWorkError):
        parse(PARSED, "out.json")


@pytest.mark.parametrize("format", ["json", "rs3", "dis"])
def test_a_damaged_annotation_is_kept_and_other_matter_is_not(format):
    (path := Path(f"out.{format}")).write_text(written(GOLD, format)[:-20])
    with pytest.raises(PersonsWorkError, match="cannot be read"):
        parse(PARSED, path)
    path.write_text("nothing of note")
    parse(PARSED, path)
    assert rhetorica.read(path).tree == PARSED.tree


def test_convert_keeps_a_corrected_tree_and_goes_on(run):
    for name in "ab":
        rhetorica.write(replace(GOLD, id=name), f"gold/{name}.rs3")
    rhetorica.write(CORRECTED, "ann/a.json")
    outcome = run("convert", "gold/a.rs3", "gold/b.rs3", "--to", "json", "-o", "ann")
    assert outcome.status == 1 and "a.json holds a person's" in outcome.err
    assert "--overwrite" in outcome.err
    assert [rhetorica.read(f"ann/{name}.json").tree for name in "ab"] == [OTHER.tree, GOLD.tree]
    assert run("convert", "gold/a.rs3", "--to", "json", "-o", "ann", "--overwrite").status == 0
    assert rhetorica.read("ann/a.json").tree == GOLD.tree


@pytest.mark.parametrize("format", [*SAY_WHO, "dis", "rels", "edus", "conllu"])
def test_a_conversion_can_be_run_again_and_with_other_options(format):
    rhetorica.write(document("(N:list 1 N:list 2 N:list 3)"), "gold/a.rs3")
    for output in f"one.{format}", "folder":
        for binary in False, False, True:
            assert rhetorica.convert("gold", output, to=format, binary=binary).error_count == 0


@pytest.mark.parametrize(
    "addition",
    [
        {"signals": (Signal((1, 1), "dm", "dm", ((7, 11),)),)},
        {"secondary_edges": (SecondaryEdge((0, 0), (2, 2), "cause"),)},
    ],
)
def test_signals_and_edges_are_decisions_too(addition):
    rhetorica.write(GOLD, "a.rs3")
    rhetorica.write(replace(GOLD, **addition), "out.rs4")
    with pytest.raises(PersonsWorkError):
        rhetorica.convert("a.rs3", "out.rs4")


def test_one_corrected_record_keeps_a_whole_file():
    second = replace(document("(N 1 S:cause 2)", id="b"), model="en-small")
    rhetorica.write([second, CORRECTED], "all.jsonl")
    rhetorica.write([second, PARSED], "fresh.jsonl")
    rhetorica.write([CORRECTED], "fewer.jsonl")
    before = contents(".")
    with pytest.raises(PersonsWorkError):
        rhetorica.convert("fresh.jsonl", "all.jsonl")
    assert contents(".") == before
    assert rhetorica.convert("fewer.jsonl", "all.jsonl").documents == 1


@pytest.mark.parametrize("format", [*SAY_WHO, "dis"])
def test_a_program_may_change_a_persons_tree_but_not_drop_it(format):
    rhetorica.write(GOLD, path := f"a.{format}")
    rhetorica.write(replace(rhetorica.read(path), tree=OTHER.tree), path)
    unrelated = document("(N 1 S:cause 2)", id="b")
    for successor in replace(GOLD, model="en-small"), unrelated:
        with pytest.raises(PersonsWorkError, match="overwrite=True"):
            rhetorica.write(successor, path)
    assert rhetorica.read(path).tree == OTHER.tree
    rhetorica.write(unrelated, path, overwrite=True)
    assert len(rhetorica.read(path).edus) == 2


def test_other_writers_can_ask():
    rhetorica.write(GOLD, "gold.jsonl")
    rhetorica.write(PARSED, "parsed.jsonl")
    Path("table.jsonl").write_text('{"document": "a", "edus": 3}\n')
    for path in "parsed.jsonl", "table.jsonl", "new.csv":
        refuse_persons_work(Path(path))
    with pytest.raises(PersonsWorkError, match=r"Choose another output\.$"):
        refuse_persons_work(Path("gold.jsonl"))


def namesakes(*ids):
    return [document("(N 1 S:cause 2)", [f"Text {n}", "ends"], id) for n, id in enumerate(ids)]


@pytest.mark.parametrize("output", ["all.jsonl", "all.rels", "all.conllu", "folder"])
def test_documents_of_one_id_stay_distinct(output):
    documents = namesakes("a", "a~2", "a", "a")
    Path("in.jsonl").write_text("".join(written(doc, "jsonl") for doc in documents))
    with pytest.warns(RhetoricaWarning, match="numbered, as in a~3") as caught:
        rhetorica.convert("in.jsonl", output, to=None if "." in output else "json")
    assert sum("numbered" in str(warning.message) for warning in caught) == 1
    found = {doc.id: doc.text for doc in rhetorica.read_many(output)}
    assert found == {id: f"Text {n} ends" for n, id in enumerate(["a", "a~2", "a~3", "a~4"])}


def test_write_keeps_them_distinct_too():
    with pytest.warns(RhetoricaWarning, match="numbered"):
        rhetorica.write(namesakes("a", "a"), "all.rels")
    assert [doc.id for doc in rhetorica.read_many("all.rels")] == ["a", "a~2"]


def test_several_cores_number_them_as_one_does(monkeypatch):
    for number, doc in enumerate(namesakes("a", "A", "b", "b")):
        rhetorica.write(doc, f"in/{number}.jsonl")
    monkeypatch.setattr(convert, "_FILES_PER_WORKER", 1)
    monkeypatch.setattr(convert, "usable_cores", lambda: 2)
    monkeypatch.setattr(convert, "map_in_processes", pools := Mock(wraps=convert.map_in_processes))
    with pytest.warns(RhetoricaWarning, match="numbered"):
        rhetorica.convert("in", "out", to="json")
    ids = {path.stem: json.loads(content)["id"] for path, content in contents("out").items()}
    assert ids == {"a": "a", "A~2": "A~2", "b": "b", "b~2": "b~2"}
    assert pools.call_count == 1


@pytest.mark.parametrize(
    ("name", "format"),
    [("x.rs3", "dis"), ("x.json", "jsonl"), ("x.txt", "rs3"), ("x.docx", "txt"), ("x.png", "svg")],
)
def test_an_extension_that_contradicts_the_format_is_refused(name, format):
    rhetorica.write(GOLD, "a.json")
    with pytest.raises(UsageError, match=f"contradicts. Name it x.{format}"):
        rhetorica.convert("a.json", name, to=format)
    with pytest.raises(UsageError, match="contradicts"):
        rhetorica.write(GOLD, name, format=format)
    assert not Path(name).exists()


@pytest.mark.parametrize(("name", "format"), [("x.xml", "rs3"), ("x.txt", "edus")])
def test_a_general_extension_is_taken(name, format):
    rhetorica.write(GOLD, name, format=format)
    assert rhetorica.read(name, format=format).edus[0] == GOLD.edus[0]


def test_a_scheme_that_cannot_apply_is_an_error():
    arcs = (Arc(), Arc(0, "cause"), Arc(0, "cause"))
    with pytest.raises(InputError, match=r"only dependencies.*Leave out scheme='chain'"):
        rhetorica.write(replace(GOLD, tree=None, dependencies=arcs), "a.rsd", scheme="chain")
    with pytest.raises(UsageError, match="rsd and rels only"):
        rhetorica.write(GOLD, "a.rs3", scheme="chain")
    assert contents(".") == {}
