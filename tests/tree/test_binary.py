import pytest
from hypothesis import given
from samples import tree, trees

from rhetorica.tree.binary import binarize, flatten, splits_of, tree_of


@pytest.mark.parametrize(
    ("flat", "binary"),
    [
        ("(N:l 1 N:l 2 N:l 3 N:l 4)", "(N:l 1 N:l (N:l 2 N:l (N:l 3 N:l 4)))"),
        ("(S:a 1 N 2 S:b 3)", "(S:a 1 N (N 2 S:b 3))"),
        ("(N 1 S:a 2 S:b 3)", "(N (N 1 S:a 2) S:b 3)"),
        ("(S:a 1 S:b 2 N 3)", "(S:a 1 N (S:b 2 N 3))"),
        ("(R 1 R (N 2 S:a 3))", "(N:virtual-root 1 N:virtual-root (N 2 S:a 3))"),
        ("1", "1"),
    ],
)
def test_binarize(flat, binary):
    assert binarize(tree(flat)) == tree(binary)


def test_flatten_undoes_right_chains_of_one_relation():
    assert flatten(tree("(N:l 1 N:l (N:l 2 N:l (N:l 3 N:l 4)))")) == tree(
        "(N:l 1 N:l 2 N:l 3 N:l 4)"
    )


@pytest.mark.parametrize("kept", ["(N:l (N:l 1 N:l 2) N:l 3)", "(N:l 1 N:l (N:j 2 N:j 3))"])
def test_flatten_keeps_groupings_that_binarising_never_makes(kept):
    assert flatten(tree(kept)) == tree(kept)


@given(trees())
def test_flattening_never_changes_the_binary_tree(root):
    binary = binarize(root)
    assert all(len(node.children) in (0, 2) for node in binary.walk())
    assert binarize(flatten(binary)) == binary == binarize(binary)


@given(trees())
def test_splits_rebuild_the_binary_tree(root):
    splits = splits_of(root)
    assert len(splits) == root.last
    assert tree_of(splits) == binarize(root)
