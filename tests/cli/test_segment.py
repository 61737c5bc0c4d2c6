"""What `segment` writes for other tools: DISRPT's scorer, and rstWeb."""

import json
from pathlib import Path

import pytest
from samples import rs3, written

import rhetorica
from rhetorica import Document

RAIN = Document.from_edus(["Although it rained,", "we went out."], id="rain")
MASKED = Document.from_edus(["__ ___", "_ ____"], id="masked")


def declared(path):
    return {(kind.name, kind.multinuclear) for kind in rhetorica.read(path).relation_types}


def token_rows(path):
    return [line.split("\t") for line in Path(path).read_text().splitlines() if "\t" in line]


def test_masked_documents_pass_through_without_their_gold_edus(run, save, fitted):
    save("gold.tok", written(MASKED, "tok") + written(RAIN, "tok"))
    outcome = run("segment", "gold.tok", "--model", fitted, "-o", "ours.tok")
    assert (outcome.status, "passed on with no EDUs" in outcome.err) == (0, True)
    gold, ours = token_rows("gold.tok"), token_rows("ours.tok")
    assert [row[:2] for row in ours] == [row[:2] for row in gold]
    assert [row[9] for row in ours] == ["Seg=O"] * 4 + [row[9] for row in gold[4:]]
    assert "left out 1 document" in run("parse", "ours.tok", "--model", fitted).err
    scored = run("score", "gold.tok", "ours.tok", "--json")
    assert (json.loads(scored.out)["segmentation"], "left out 1" in scored.err) == (100, True)


def test_rs3_declares_the_models_relations_or_those_chosen(run, save, fitted):
    segment = "segment", save("a.txt", RAIN.text), "--model", fitted, "-o", "a.rs3"
    assert run(*segment).status == 0
    assert {("concession", False), ("list", True)} < declared("a.rs3")
    assert run(*segment, "--inventory", "gum").status == 0
    assert len(declared("a.rs3")) == 32
    assert run(*segment, "--inventory", save("own.rs3", rs3("s 1", "Grund:rst"))).status == 0
    assert declared("a.rs3") == {("Grund", False)}


def test_any_rs3_without_relations_offers_some(run, save):
    assert run("convert", save("a.edus", written(RAIN, "edus")), "-o", "a.rs3").status == 0
    assert ("joint-list", True) in declared("a.rs3")
    rhetorica.write(RAIN, "b.rs3", inventory="gum7")
    assert ("joint", True) in declared("b.rs3")
    with pytest.raises(rhetorica.InputError, match="is no inventory"):
        rhetorica.write(RAIN, "b.rs3", inventory="a.edus")
