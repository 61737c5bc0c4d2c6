import pytest
from samples import document, tree

from rhetorica.tree.relations import built_in_map, classes_for, inventory, relabel


def test_inventory_sizes():
    assert len({row["relation"] for row in inventory("gum")}) == 32
    assert len({row["class"] for row in inventory("gum")}) == 15
    assert len({row["class"] for row in inventory("rstdt")}) == 18
    assert len(inventory("gum7")) == 25


def test_the_two_corpus_maps_lead_to_each_others_classes():
    gum, rstdt = inventory("gum"), inventory("rstdt")
    assert {row["rstdt_class"] for row in gum} <= {row["class"] for row in rstdt}
    assert {row["gum_class"] for row in rstdt} == {row["class"] for row in gum}


@pytest.mark.parametrize(
    ("name", "relation", "expected"),
    [
        ("gum-classes", "same-unit", "same-unit"),
        ("gum-classes", "Joint-List", "joint"),
        ("rstdt-classes", "Consequence-s-e", "cause"),
        ("rstdt-classes", "comment-topic", "topic-comment"),
        ("rstdt-classes", "comment-e", "evaluation"),
        ("gum-to-rstdt", "joint-sequence", "temporal"),
        ("gum-to-rstdt", "purpose-attribute", "elaboration"),
        ("gum-to-rstdt", "causal", "cause"),
        ("gum-to-rstdt", "joint", None),
        ("rstdt-to-gum", "TextualOrganization", "organization"),
        ("rstdt-to-gum", "temporal", "joint"),
    ],
)
def test_maps(name, relation, expected):
    assert built_in_map(name).find(relation) == expected


@pytest.mark.parametrize(
    ("relations", "expected"),
    [
        (["joint-list", "elaboration-additional"], "gum-classes"),
        (["List", "elaboration-additional-e"], "rstdt-classes"),
        (["circumstance", "background", "joint"], None),
        (["e-elaboration", "list", "reason"], None),
        (["joint-list", "causal-cause", "mode-means", "my-own"], "gum-classes"),
    ],
)
def test_the_inventory_is_recognised(relations, expected):
    assert getattr(classes_for(relations), "name", None) == expected


def test_relabel_leaves_span_and_unknown_names():
    doc = document("(N (N:joint-list 1 N:joint-list 2) S:own 3)")
    assert relabel(doc, built_in_map("gum-classes")).tree == tree(
        "(N (N:joint 1 N:joint 2) S:own 3)"
    )
