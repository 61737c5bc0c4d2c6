import copy
import pickle
from dataclasses import FrozenInstanceError, replace

import pytest
from samples import chain, document, tree

from rhetorica import Document, Edu, InputError, Node
from rhetorica.tree.node import attached, branch, leaf


def test_walk_gives_parents_first_and_left_to_right():
    root = tree("(S:cause 1 N (N:list 2 N:list 3))")
    assert [(n.first, n.last) for n in root.walk()] == [(0, 2), (0, 0), (1, 2), (1, 1), (2, 2)]
    assert [n.nuclearity for n in root.walk() if n.children] == ["SN", "NN"]


@pytest.mark.parametrize(
    "notation",
    [
        "(N 1 N 2)",
        "(S:cause 1 S:cause 2)",
        "(N 1 S:cause 3)",
        "(N:list 1 S:cause 2)",
        "(N 1 S:span 2)",
        "(N 1)",
        "(R 1 N 2)",
        "(N (R 1 R 2) S:cause 3)",
    ],
)
def test_ill_formed_nodes_are_refused(notation):
    with pytest.raises(InputError, match="the node over EDUs"):
        tree(notation)


def test_equality_sees_relations_and_shape():
    assert tree("(N 1 S:cause 2)") == tree("(N 1 S:cause 2)")
    assert tree("(N 1 S:cause 2)") != tree("(N 1 S:result 2)")
    assert tree("(N:a 1 N:a 2 N:a 3)") != tree("(N:a 1 N:a (N:a 2 N:a 3))")


def test_nothing_recurses_over_a_deep_tree():
    deep = chain(5000)
    for clone in pickle.loads(pickle.dumps(deep)), copy.deepcopy(deep):
        assert clone == deep
        assert hash(clone) == hash(deep)
    assert len(repr(deep) + repr(deep.tree)) < 200


def test_documents_are_immutable():
    with pytest.raises(FrozenInstanceError):
        document("1").text = "other"


def test_from_edus_takes_an_empty_string_as_a_paragraph_break():
    doc = Document.from_edus([" We left ", "early.", "", "", "Nobody minded."])
    assert doc.text == "We left early.\n\nNobody minded."
    assert doc.paragraph_starts == (0, 16)
    assert [(edu.start, edu.end) for edu in doc.edus] == [(0, 7), (8, 14), (16, 30)]


def test_a_document_gives_its_arcs_and_its_binary_form():
    doc = document("(N:list 1 N:list 2 N:list 3)")
    assert [arc.head for arc in doc.arcs()] == [None, 0, 0]
    assert [arc.head for arc in doc.arcs("chain")] == [None, 0, 1]
    assert doc.binarized().tree == tree("(N:list 1 N:list (N:list 2 N:list 3))")
    with pytest.raises(InputError, match="unknown scheme"):
        doc.arcs("star")


def test_text_of_a_node():
    doc = document("(S:cause 1 N (N:list 2 N:list 3))", ["a", "b", "c"])
    assert doc.text_of(doc.tree.children[1]) == "b c"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"edus": (Edu(0, 1, "x"), Edu(2, 3, "b"))}, "not the text at its offsets"),
        ({"edus": (Edu(0, 2, "a "), Edu(2, 3, "b"))}, "white space"),
        ({"edus": (Edu(2, 3, "b"), Edu(0, 1, "a"))}, "out of order"),
        ({"tree": Node(0, 0)}, "covers EDUs 1-1, but there are 2"),
        ({"paragraph_starts": (0, 9)}, "within the text"),
        ({"tokens": ((0, 3),)}, "inside a token"),
    ],
)
def test_inconsistent_documents_are_refused(changes, message):
    with pytest.raises(InputError, match=message):
        replace(document("(N 1 S:cause 2)", ["a", "b"]), **changes)


def test_branch_spans_its_children():
    node = branch([attached(leaf(3), "nucleus", "span"), attached(leaf(4), "satellite", "cause")])
    assert (node.first, node.last, node.role) == (3, 4, "root")
