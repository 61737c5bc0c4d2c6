import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import chain, document, documents, written

from rhetorica import Document, InputError, RhetoricaWarning, central_unit, salience, summarize
from rhetorica.analysis.salience import extract
from rhetorica.tree.dependencies import head_places
from rhetorica.tree.words import count_words

BRIDGE = document(
    "(S:background 1 N (N (N:same-unit (N 2 S:elaboration 3) N:same-unit 4) "
    "S:cause (N 5 S:purpose 6)))",
    [
        "It is May.",
        "The bridge,",
        "which is old,",
        "will open",
        "as the town has paid for it",
        "to help.",
    ],
)


def test_ranks_go_by_depth_and_fragments_share_one():
    assert salience(BRIDGE) == [2, 1, 3, 1, 4, 5]
    assert salience(BRIDGE, (2, 5)) == [2, 1, 3, 4]
    assert central_unit(BRIDGE).text == "The bridge,"
    assert central_unit(BRIDGE, BRIDGE.tree.children[1].children[1]).text.startswith("as the")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (4, "The bridge, will open"),
        (7, "It is May. The bridge, will open"),
        # There is room for "to help", but not for the clause that it depends on.
        (13, "It is May. The bridge, which is old, will open"),
        (19, BRIDGE.text),
    ],
)
def test_extracts(words, expected):
    assert summarize(BRIDGE, words, leaves="edus") == expected


def test_a_central_unit_is_never_cut():
    with pytest.warns(RhetoricaWarning, match="central unit has 4 words"):
        assert summarize(BRIDGE, 3, leaves="edus") == ""


def test_words_are_counted_without_punctuation_and_chinese_by_character():
    assert [count_words(text) for text in ("Well , it's (so) — ok", "下雨了。OK")] == [4, 4]


@pytest.mark.filterwarnings("ignore:.*extract is empty")
@given(documents(), st.integers(1, 30))
def test_an_extract_fits_and_keeps_heads_and_fragments(doc, words):
    taken = set(extract(doc, words))
    assert count_words(summarize(doc, words, leaves="edus")) <= words
    for edu, arc in enumerate(doc.arcs()):
        if arc.relation == "same-unit" or (arc.relation and edu in taken):
            assert (edu in taken) == (arc.head in taken)


@given(documents())
def test_a_nodes_central_unit_is_its_head(doc):
    for span, (head, _) in head_places(doc.tree).items():
        assert central_unit(doc, span) is doc.edus[head]


@given(documents())
def test_a_binary_tree_has_the_same_ranks(doc):
    assert salience(doc.binarized()) == salience(doc)


def test_deep_trees_and_bad_arguments():
    assert salience(chain(3000)) == list(range(1, 3001))
    with pytest.raises(InputError, match="6 EDUs, and EDUs 5-10 are no span"):
        salience(BRIDGE, (4, 9))
    with pytest.raises(InputError, match="has no tree"):
        summarize(Document.from_edus(["Rain."]))


def test_the_command(run, save):
    save("a.json", written(BRIDGE, "json"))
    extracted = run("summarize", "a.json", "--words", 4, "--leaves", "edus")
    assert extracted.out == "The bridge, will open\n"
    assert run("summarize", "a.json", "--central", "--span", "5-6").out.startswith("as the town")
    lines = run("summarize", "a.json", "--ranks", "--to", "jsonl").out.splitlines()
    assert [json.loads(line)["rank"] for line in lines] == salience(BRIDGE)
    save("b.json", written(replace(BRIDGE, id="other"), "json"))
    assert "== other ==\nThe bridge" in run("summarize", "a.json", "b.json", "--central").out
    assert run("summarize", "a.json", "--span", "3-9").status == 1
    assert run("summarize", "a.json", "--span", "x").status == 2
    assert run("summarize", "a.json", "--central", "--ranks").status == 2
