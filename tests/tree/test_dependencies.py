import pytest
from hypothesis import given
from samples import heads, tree, trees

from rhetorica.tree.binary import binarize
from rhetorica.tree.dependencies import Arc, arcs_of, arcs_problem, chained, tree_of_arcs

LIST_AS_SATELLITE = tree("(N 1 S:cause (S:result 2 N (N:list 3 N:list 4 N:list 5)))")


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [("li", [0, 3, 1, 3, 3]), ("chain", [0, 3, 1, 3, 4]), ("hirao", [0, 3, 1, 1, 1])],
)
def test_schemes(scheme, expected):
    assert heads(LIST_AS_SATELLITE, scheme) == expected


def test_hirao_gives_later_nuclei_the_first_ones_label_and_may_give_several_roots():
    assert {arc.relation for arc in arcs_of(LIST_AS_SATELLITE, "hirao")[2:]} == {"cause"}
    assert heads(tree("(N:list 1 N:list 2)"), "hirao") == [0, 0]


def test_attachment_order_counts_outwards_and_co_nuclei_share_it():
    assert [arc.order for arc in arcs_of(LIST_AS_SATELLITE)] == [0, 1, 0, 0, 0]


@given(trees())
def test_li_arcs_give_the_tree_back(root):
    assert tree_of_arcs(arcs_of(root)) == root


@given(trees())
def test_chain_arcs_are_those_of_the_binary_tree(root):
    assert heads(root, "chain") == heads(binarize(root))
    assert [arc.head for arc in chained(arcs_of(root))] == [a.head for a in arcs_of(root, "chain")]
    assert binarize(tree_of_arcs(arcs_of(root, "chain"))) == binarize(root)


def test_crossing_arcs_have_no_tree():
    assert tree_of_arcs((Arc(), Arc(0, "a"), Arc(0, "a"), Arc(1, "a"))) is None


def test_several_roots_make_a_forest():
    assert tree_of_arcs((Arc(), Arc(), Arc(1, "a"))) == tree("(R 1 R (N 2 S:a 3))")


@pytest.mark.parametrize(
    ("arcs", "message"),
    [
        ((Arc(), Arc(2, "a"), Arc(1, "a")), "cycle"),
        ((Arc(0, "a"),), "cycle"),
        ((Arc(), Arc(7, "a")), "head 8, which does not exist"),
        ((Arc(), Arc(0)), "no relation"),
    ],
)
def test_problems(arcs, message):
    assert message in arcs_problem(arcs)[1]
