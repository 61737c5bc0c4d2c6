"""The table of sentences, and trees over sentences in the other commands."""

import csv
import json
from dataclasses import replace

import pytest
from samples import document, with_confidence, written

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.api.runs.output_formats import OUTPUT_FORMATS
from rhetorica.tree.document import UNNAMED
from rhetorica.tree.sentence_trees import folded

RAIN = document(
    "(S:context-background (N 1 S:causal-cause 2) N (N:joint-list 3 N:joint-list 4))",
    ["We stayed", "because it rained.", "", "Ann read.", "Bob slept."],
    id="rain",
)


def test_the_rows():
    rows = list(rhetorica.sentences(with_confidence(RAIN, {(0, 3): 0.4, (0, 1): 0.9})))
    assert rows[0] == {
        **{"document": "rain", "sentence": 1, "text": "We stayed because it rained."},
        **{"start": 0, "end": 28, "paragraph": 1, "head": 2, "relation": "context-background"},
        **{"class": "context", "nuclearity": "SN", "depth": 1, "salience": 2, "confidence": 0.4},
        **{"page": None, "speaker": None},
    }
    others = [(r["paragraph"], r["head"], r["nuclearity"], r["salience"]) for r in rows[1:]]
    assert others == [(2, None, None, 1), (2, 2, "NN", 3)]


def test_documents_of_one_name_are_kept_apart():
    names = UNNAMED, UNNAMED, "text~2", UNNAMED
    rows = rhetorica.sentences(replace(RAIN, id=name) for name in names)
    found = [row["document"] for row in rows if row["sentence"] == 1]
    assert found == ["text", "text~2", "text~2~2", "text~3"]


def test_the_command_on_texts_and_trees(run, save):
    save("texts/rain.json", written(RAIN, "json"))
    save("texts/empty.txt", "")
    table = save("texts/sun.txt", "We left because it cleared. It was warm.").with_name("all.csv")
    for _ in range(2):
        outcome = run("sentences", "texts", "--model", "en-small", "-o", table)
        assert "empty.txt" in outcome.err
        with table.open(encoding="utf-8-sig") as file:
            found = [row["text"] for row in csv.DictReader(file)]
        assert found[2:] == ["Bob slept.", "We left because it cleared.", "It was warm."]
    lines = run("sentences", "texts/rain.json", "--to", "jsonl").out.splitlines()
    assert list(map(json.loads, lines)) == list(rhetorica.sentences(RAIN))


def test_every_format_and_command_takes_a_tree_over_sentences(run, save):
    save("rain.txt", RAIN.text)
    arguments = "rain.txt", "--leaves", "sentences", "--model", "en-small"
    assert run("parse", *arguments, "-o", "a.json").status == 0
    for to in OUTPUT_FORMATS:
        outcome = run("convert", "a.json", "--to", to)
        assert outcome.status == 0 and "sentence breaks" not in outcome.err
    assert "We stayed because it rained." in run("query", "a.json").out
    assert json.loads(run("measure", "a.json", "--to", "jsonl").out)["edus"] == 3
    assert (
        "compared over sentences"
        in run("view", "a.json", "--against", "rain.txt", "-o", "a.html", "--model", "en-small").err
    )
    assert "are to count" in run("sample", "a.json", "--class", "causal", "-o", "a.csv").err
    assert "For EDUs, give its text" in run("summarize", "a.json", "--leaves", "edus").err
    assert "its leaves are sentences" in run("convert", "a.json", "--to", "dis").err
    assert "no tree to fold" in run("convert", *arguments[:3], "--to", "json").err


def test_a_parse_over_sentences_does_not_stand_for_its_text(run, save, shipped):
    save("texts/rain.txt", RAIN.text)
    run("parse", "texts", "--leaves", "sentences", "--model", "en-small", "-o", "texts")
    assert "because it rained." in run("query", "texts", "--class", "causal").out


def test_scoring_over_sentences(run, save):
    other = replace(RAIN, tree=document("(S:context-background (S:attribution-positive 1 N 2) "
        "N (N:joint-list 3 N:joint-list 4))").tree)  # fmt: skip
    assert rhetorica.score(RAIN, other).full < 100
    score = rhetorica.score(RAIN, other, leaves="sentences")
    assert (score.full, score.counts("full").gold) == (100, 2)
    assert "|leaves:sentences|" in score.signature
    with pytest.warns(RhetoricaWarning, match="compared over sentences"):
        assert rhetorica.score(RAIN, folded(other)) == score
    save("gold.json", written(RAIN, "json"))
    assert run("convert", "gold.json", "--leaves", "sentences", "-o", "a.rs3").status == 0
    assert json.loads(run("score", "gold.json", "a.rs3", "--json").out)["full"] == 100


def test_a_file_that_lacks_golds_sentences_loses_nothing():
    gold = replace(RAIN, sentence_starts=tuple(edu.start for edu in RAIN.edus))
    assert rhetorica.score(gold, RAIN, leaves="sentences").full == 100


def test_sentences_are_not_taken_for_edus(run, save):
    for count in rhetorica.measure, rhetorica.stats, rhetorica.query:
        with pytest.raises(InputError, match="such as rain, and other documents do not, such as b"):
            list(count([folded(RAIN), replace(RAIN, id="b")]))
    pytest.importorskip("torch")
    for name in "abc":
        doc = document("(N 1 S:causal-cause 2)", [f"We saw {name * 3}.", "It rained."], name)
        save(f"trees/{name}.json", written(folded(doc), "json"))
    assert "needs EDUs" in run("adapt", "trees", "--model", "en-small", "-o", "mine").err
