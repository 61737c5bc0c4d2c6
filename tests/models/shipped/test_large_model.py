"""The shipped model en-large. Its encoder is a download of 1.4 GB."""

import pytest
from samples import texts

import rhetorica


@pytest.mark.slow
def test_it_parses_with_confidence_and_signals(shared_cache):
    doc = rhetorica.load("en-large").parse("We stayed because it rained.", signals=True)
    assert (texts(doc), doc.tree.nuclearity) == (["We stayed", "because it rained."], "NS")
    assert doc.tree.children[1].relation == "causal-cause"
    assert 0.5 < doc.tree.confidence <= 1
    (marker,) = (signal for signal in doc.signals if signal.type == "dm")
    assert [doc.text[start:end] for start, end in marker.anchors] == ["because"]


@pytest.mark.slow
@pytest.mark.parametrize("before", ["", "It was Sunday.\n\n", "It was Sunday. "])
@pytest.mark.parametrize(
    ("clause", "rest", "relation"),
    [
        ("Because the oven broke,", "we ate out.", "causal-cause"),
        ("Although it rained,", "we went out.", "adversative-concession"),
    ],
)
def test_a_marker_means_the_same_in_any_place(shared_cache, before, clause, rest, relation):
    doc = rhetorica.load("en-large").parse(f"{before}{clause} {rest}")
    (node,) = (node for node in doc.tree.walk() if doc.text_of(node) == clause)
    assert node.relation == relation
