"""Which relations of two analyses differ, and where a drawing says so."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from samples import document, documents, signalled

from rhetorica import RhetoricaWarning, view
from rhetorica.analysis.comparison import Counterparts, compare
from rhetorica.views.diagram import draw_diagram
from rhetorica.views.relations import Analysis


def marked(side):
    """By the first EDU of each relation's satellite, counted from 1."""
    return {link.satellite.first + 1: found.kinds for link, found in side.of_links.items()}


def test_relations_differ_in_span_nuclearity_or_name():
    first = document("(N (N 1 S:cause 2) S:result (N (N 3 S:means 4) S:means 5))")
    second = document("(N (S:CAUSE 1 N 2) S:purpose (N 3 S:means (N 4 S:means 5)))")
    (one, other), relations, arcs = compare(first, second)
    shared = {3: ("relation",), 4: ("span",), 5: ("span",)}
    assert marked(one) == shared | {2: ("nuclearity",)}
    assert marked(other) == shared | {1: ("nuclearity",)}
    assert relations == (4, 4, {"span": 2, "nuclearity": 1, "relation": 1})
    assert (one.of_arcs[4].kinds, 3 in one.of_arcs, arcs[:2]) == (("head",), False, (5, 4))


def test_analyses_compare_across_spacing_segmentation_and_binarisation():
    first = document("(N:list 1 N:list 2 N:list 3)", ["a, b", "c", "d"])
    second = document("(N:list (N 1 S:cause 2) N:list (N:list 3 N:list 4))", ["a ,", "b", "c", "d"])
    assert list(map(marked, compare(first, second).sides)) == [{}, {2: ("boundary",)}]


@pytest.mark.parametrize(
    ("other", "expected"),
    [
        ("(N (N:list 1 N:list 2 N:list 3) S:cause 4)", {4: ("span",)}),
        ("(N 1 S:cause (N:list 2 N:list 3 N:list 4))", {2: ("nuclearity", "relation")}),
    ],
)
def test_one_item_that_leaves_a_list_is_one_difference(other, expected):
    items = document("(N:list 1 N:list 2 N:list 3 N:list 4)")
    assert marked(compare(items, document(other)).sides[0]) == expected


def test_a_forest_gains_no_relation_by_being_compared():
    forest, tree = document("(R (N 1 S:cause 2) R 3)"), document("(N (N 1 S:cause 2) S:means 3)")
    assert compare(forest, forest).relations == (1, 0, {})
    assert list(map(marked, compare(forest, tree).sides)) == [{}, {3: ("span",)}]


def test_secondary_edges_are_compared_too():
    tree, marker = document("(N 1 S:cause (N 2 S:means 3))"), ("orphan/orphan", "unit")
    first = signalled(tree, *(((n, 0, "result"), *marker) for n in (1, 2)), ((0, 2, "a"), *marker))
    second = signalled(tree, ((1, 0, "result"), *marker), ((2, 0, "purpose"), *marker))
    comparison = compare(first, second)
    assert list(map(marked, comparison.sides)) == [
        {1: ("edge",), 3: ("relation",)},
        {3: ("relation",)},
    ]
    assert (comparison.relations[:2], comparison.arcs[:2]) == ((5, 2), (6, 2))


@given(documents())
def test_a_tree_agrees_with_its_binary_form(doc):
    comparison = compare(doc, doc.binarized())
    assert comparison.relations == (len(doc.edus) - 1, 0, {})
    assert comparison.arcs == (len(doc.edus), 0, {})


def test_words_are_found_in_a_text_that_is_spaced_and_spelt_otherwise():
    first = document("(N 1 S:cause 2)", ["The colour of the hall faded,", "so we didn't stay."])
    edus = ["The color of the hall faded ,", "so we did n't stay ."]
    second = document("(N 1 S:cause 2)", edus)
    with pytest.warns(RhetoricaWarning, match="spelt differently"):
        counterparts = Counterparts(compare(first, second))
    for words, expected in ("so", "so"), ("did n't", "didn't"), ("color", "colour"):
        start = second.text.index(words)
        ((start, end),) = counterparts.of((start, start + len(words)))
        assert first.text[start:end] == expected


def test_a_mark_stands_with_the_label_that_differs_and_no_other():
    notation = "(N 1 S:{} (N:list 2 N:list (N:{} 3 N:{} 4) N:list 5))"
    first, second = (document(notation.format(*names)) for names in ("abb", "cdd"))
    svg = ElementTree.fromstring(draw_diagram(Analysis(first, compare(first, second).sides[0])))
    groups = [group for group in svg if "≠" in "".join(group.itertext())]
    assert [" ".join("".join(group.itertext()).split()) for group in groups] == [
        "a ≠ relation",
        "b ≠ relation",
    ]
    for group in groups:
        label, mark = (line for line in group if line.tag.endswith("text"))
        assert label.get("x") == mark.get("x")
        assert float(mark.get("y")) - float(label.get("y")) == pytest.approx(14)


def test_each_analysis_says_how_far_to_trust_it():
    parsed = replace(document("(N (N 1 S:cause 2) S:result 3)"), expected_full=100.0, decided={})
    corrected = replace(parsed, decided={(0, 1): "relation"})
    assert re.findall(r"<h2>.*?<small>(.*?)</small>", view(parsed, corrected)) == [
        "The parser expects 100% of its nodes to be fully right.",
        "A person has decided 50% of its relations.",
    ]
