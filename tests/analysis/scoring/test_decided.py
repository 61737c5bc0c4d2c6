"""Only what people decided counts, and only what can be compared is scored."""

import json
from dataclasses import replace

import pytest
from samples import document, with_confidence

import rhetorica
from rhetorica import Document, InputError, RhetoricaWarning
from rhetorica.tree.dependencies import Arc
from rhetorica.tree.document import RelationType

EDUS = ["The ferry was late", "because fog lay on the sound.", "We drank tea", "and played cards."]
PARSE = "(N (N 1 S:causal-cause 2) S:causal-result (N:joint-list 3 N:joint-list 4))"
MENDED = "(N (N 1 S:causal-cause 2) S:causal-result (N 3 S:mode-manner 4))"


def parsed(notation=PARSE, edus=EDUS, id="ferry", splits=()):
    """As a parser gives it. The EDUs in `splits` were started by a person."""
    doc = document(notation, edus, id)
    doc = with_confidence(doc, {(n.first, n.last): 0.6 for n in doc.tree.walk() if n.children})
    rated = (replace(e, confidence=None if n in splits else 0.9) for n, e in enumerate(doc.edus))
    return replace(doc, edus=tuple(rated), model="gum-en")


def corrected(notation, *nodes, **settings):
    return replace(parsed(notation, **settings), decided=dict.fromkeys(nodes, "relation"))


def ratios(*sides):
    return {name: figures["ratio"] for name, figures in rhetorica.agree(*sides).mean.items()}


@pytest.mark.parametrize("other", [parsed(), corrected(PARSE), document(PARSE, EDUS, "ferry")])
def test_an_untouched_parse_agrees_with_nobody(run, other):
    rhetorica.write(parsed(), "ann/ferry.json")
    rhetorica.write(other, "bo/ferry.json")
    outcome = run("agree", "ann", "bo")
    assert (outcome.status, outcome.out) == (1, "")
    assert "ann has nothing that a person decided" in outcome.err and "annotate" in outcome.err


def test_a_models_nodes_are_no_agreement():
    report = rhetorica.agree(corrected(PARSE, (2, 3)), corrected(MENDED, (2, 3)))
    assert report.mean["relation"]["ratio"] == 0
    assert report.to_dict()["parseval"] == {"span": 100, "nuclearity": 0, "relation": 0, "full": 0}


def test_what_only_one_has_reached_is_no_disagreement():
    report = rhetorica.agree(document(MENDED, EDUS), corrected(PARSE, (0, 1)))
    assert (len(list(report.matches())), report.mean["relation"]["ratio"]) == (1, 1)
    assert report.to_dict()["parseval"]["full"] == 100
    with pytest.raises(InputError, match="decided nothing in the same place"):
        rhetorica.agree(corrected(PARSE, (0, 1)), corrected(PARSE, (2, 3)))


def test_unlike_nodes_that_both_decided_are_a_disagreement():
    other = "(N (N 1 S:causal-cause (N 2 S:causal-result 3)) S:mode-manner 4)"
    report = rhetorica.agree(corrected(PARSE, (0, 1), (2, 3)), corrected(other, (0, 2), (0, 3)))
    assert (report.mean["constituent"]["ratio"], report.to_dict()["parseval"]["span"]) == (0, 0)


def test_a_parsers_edus_are_no_agreement():
    blind = corrected(PARSE, (0, 1), (2, 3), (0, 3))
    for other in blind, document(PARSE, EDUS):
        assert (ratios(blind, other)["segmentation"], ratios(blind, other)["relation"]) == (None, 1)


def test_the_boundaries_that_people_changed_are_compared():
    both_split = corrected(PARSE, (0, 1), splits=[1, 3])
    three = "(N (N 1 S:causal-cause 2) S:causal-result 3)"
    one_split = corrected(three, edus=[*EDUS[:2], " ".join(EDUS[2:])], splits=[1])
    one_split = replace(one_split, decided={(0, 0): "span", (1, 1): "span"})
    assert ratios(both_split, one_split)["segmentation"] == 2 / 3
    merged = replace(one_split, decided={(2, 2): "span"})
    assert ratios(corrected(PARSE, (0, 1), splits=[1]), merged)["segmentation"] == 2 / 3


@pytest.fixture
def essays(run, save):
    """Three texts, all parsed. ann has worked on two, and bo has one under another name."""
    texts = {name: [f"{name.title()}: {EDUS[0]}", *EDUS[1:]] for name in ("one", "two", "three")}
    for name, edus in texts.items():
        save(f"essays/{name}.txt", " ".join(edus))
        rhetorica.write(parsed(edus=edus, id=name), f"essays/parsed/{name}.json")
    save("essays/annotations/.rhetorica", "")
    for place, doc in {
        "ann/one": corrected(MENDED, (0, 1), (2, 3), edus=texts["one"], id="one"),
        "ann/two": corrected(MENDED, (2, 3), edus=texts["two"], id="two"),
        "bo/two": corrected(PARSE, (0, 1), (2, 3), edus=texts["one"], id="two"),
    }.items():
        rhetorica.write(doc, f"essays/annotations/{place}.json")


def test_agree_finds_a_folders_annotators_and_pairs_by_text(run, essays):
    outcome = run("agree", "essays", "--json")
    (pair,) = json.loads(outcome.out)["pairs"]
    assert (pair["annotators"], pair["mean"]["relation"]["ratio"]) == (["ann", "bo"], 0.5)
    assert outcome.err == "warning: left out 1 text that only one of two has: two.\n"
    with pytest.warns(RhetoricaWarning, match="only one of two"):
        assert rhetorica.agree("essays/annotations").to_dict() == json.loads(outcome.out)
    assert "needs two annotators" in run("agree", "essays/parsed").err


def test_unfinished_gold_is_scored_on_its_decided_nodes(run, essays):
    outcome = run("score", "essays/annotations/ann", "essays/parsed", "--json", "--by", "relation")
    found = json.loads(outcome.out)
    assert found["counts"]["full"] == {"correct": 1, "gold": 3, "predicted": 3}
    assert found["counts"]["las"] == {"correct": 1, "gold": 3, "predicted": 3}
    assert (found["segmentation"], found["central_unit"]) == (None, None)
    assert {name: own["full"] for name, own in found["by_relation"].items()} == {
        "causal": 100,
        "mode": 0,
    }
    assert "|nodes:decided|" in found["signature"]
    assert outcome.err == "warning: left out 1 prediction with no gold tree: three.\n"


def test_gold_texts_with_no_tree_are_told_of_in_a_line():
    gold = [document(MENDED, EDUS, "ferry"), Document("raw", "Nobody read this."), parsed(id="p")]
    with pytest.warns(RhetoricaWarning, match=r"left out 2 texts with no tree.*: raw, p\.") as told:
        result = rhetorica.score(gold, [parsed(), parsed(id="p")])
    assert (len(told), result.counts("full").correct, len(result.documents)) == (1, 2, 1)


def test_an_analysis_has_only_the_decided_heads(essays):
    pytest.importorskip("matplotlib")
    with pytest.warns(RhetoricaWarning, match="no gold tree"):
        report = rhetorica.analyse("essays/annotations/ann", "essays/parsed")
    assert sorted(row[2] for row in report.examples.rows) == [2, 4, 4]


def declaring(doc, *names):
    return replace(doc, relation_types=tuple(RelationType(name, False) for name in names))


GERMAN = document("(N (N 1 S:grund 2) S:folge (N 3 S:elaboration 4))", EDUS)


@pytest.mark.parametrize(
    "gold",
    [
        GERMAN,
        declaring(
            document("(N (N 1 S:elaboration 2) S:purpose (N:joint 3 N:joint 4))", EDUS),
            *("antithesis", "background", "cause", "e-elaboration", "means", "preparation"),
        ),
    ],
)
def test_unlike_inventories_have_no_relation_or_full(run, gold):
    rhetorica.write(gold, "gold.json")
    rhetorica.write(parsed(), "parsed.json")
    outcome = run("score", "gold.json", "parsed.json", "--json", "--by", "relation")
    found = json.loads(outcome.out)
    assert [found[name] for name in ("span", "relation", "full", "las")] == [100, None, None, None]
    assert outcome.err.count("\n") == 1 and "--relations" in outcome.err
    table = run("score", "gold.json", "parsed.json", "--by", "level", "--intervals").out
    assert "Span" in table and "Full" not in table and "Relation" not in table


def test_a_map_makes_them_comparable(save):
    rows = {"grund": "x", "causal-cause": "x", "folge": "y", "causal-result": "y"}
    rows |= {"elaboration": "z", "joint-list": "w"}
    table = save("map.tsv", "".join(f"{old}\t{new}\n" for old, new in rows.items()))
    assert rhetorica.score(GERMAN, parsed(), relations=table).counts("relation").correct == 2


def test_unlike_inventories_have_no_agreement_on_relations_and_no_analysis():
    pytest.importorskip("matplotlib")
    with pytest.warns(RhetoricaWarning, match="name their relations differently"):
        found = ratios(GERMAN, document(MENDED, EDUS))
    assert (found["relation"], found["nuclearity"]) == (None, 1)
    with pytest.raises(InputError, match=r"name their relations differently.*relations="):
        rhetorica.analyse(GERMAN, parsed())


def test_one_document_of_dependencies_among_trees_is_an_error():
    a, b = document(PARSE, EDUS, "a"), document(PARSE, id="b")
    arcs = (Arc(), Arc(0, "causal-cause"), Arc(0, "causal-result"), Arc(1, "joint-list"))
    predicted = [a, replace(b, tree=None, dependencies=arcs)]
    with pytest.raises(InputError, match=r"only dependencies for b.*dependencies=True"):
        rhetorica.score([a, b], predicted)
    result = rhetorica.score([a, b], predicted, dependencies=True)
    assert (result.span, result.counts("las").correct, result.counts("las").gold) == (None, 5, 6)


def test_there_is_no_score_on_nothing(run):
    word = document("1", ["Yes."], "word")
    assert rhetorica.score(word, word).values() == {}
    rhetorica.write(word, "word.json")
    assert "nothing to score" in run("score", "word.json", "word.json").out
    gold, predicted = (
        [word, document(MENDED, EDUS)],
        [word, document("(S:a 1 N 2 S:b 3 S:c 4)", EDUS)],
    )
    with pytest.warns(RhetoricaWarning, match="differently"):
        result = rhetorica.score(gold, predicted)
    assert (result.central_unit, result.by("document")["word"].span) == (0, None)
    assert result.interval("span")[1] == pytest.approx(result.span)


def test_unknown_paragraphs_are_not_taken_for_one():
    gold = document(PARSE, EDUS)
    assert list(rhetorica.score(gold, gold).by("level")) == ["within sentences", "above sentences"]


def test_respelt_texts_get_one_warning():
    gold = [document(PARSE, [f"{n} {EDUS[0]}", *EDUS[1:]], n) for n in "abc"]
    other = [document(PARSE, [f"{n} The fery was late", *EDUS[1:]], n) for n in "abc"]
    with pytest.warns(RhetoricaWarning, match="So are 2 other pairs") as told:
        assert rhetorica.score(gold, other).full == 100
    assert len(told) == 1
