import numpy as np
import pytest
from hypothesis import given
from samples import document, heads, tree, trees

import rhetorica
from rhetorica import Document
from rhetorica.decoding.top_down import decode_top_down
from rhetorica.tree.binary import binarize, splits_of


def no_preference(rows):
    return np.zeros((len(rows), 1), dtype=np.float32)


@given(trees())
def test_an_oracles_scores_give_its_tree(root):
    gold = {split[:3]: split[3:] for split in splits_of(root)}
    labels = sorted(set(gold.values()))

    def score_splits(rows):
        return np.array([tuple(row) in gold for row in rows.tolist()], dtype=np.float32)

    def score_labels(rows):
        wanted = [labels.index(gold[tuple(row)]) for row in rows.tolist()]
        return 9 * np.eye(len(labels), dtype=np.float32)[wanted]

    assert decode_top_down(root.last + 1, score_splits, score_labels, labels).tree() == binarize(
        root
    )


def test_a_class_wins_on_the_sum_of_its_relations():
    labels = [("NS", "mode-means"), ("NN", "joint-list"), ("NN", "joint-other")]
    root = decode_top_down(
        2, lambda rows: np.zeros(len(rows)), lambda rows: np.log([[0.4, 0.25, 0.35]]), labels
    ).tree()
    assert root == tree("(N:joint-other 1 N:joint-other 2)")


def test_work_stays_near_linear_when_the_scores_ask_for_a_chain():
    def rows_scored(edu_count):
        sizes = []

        def prefer_first(rows):
            sizes.append(len(rows))
            return -rows[:, 1].astype(np.float32)

        decode_top_down(edu_count, prefer_first, no_preference, [("NS", "a")])
        return sum(sizes)

    assert rows_scored(10_000) < 13 * rows_scored(1_000)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("right-branching", [0, 1, 2, 3, 4, 5]),
        ("left-branching", [2, 3, 4, 5, 6, 0]),
        ("right-branching-nested", [0, 1, 1, 3, 1, 5]),
    ],
)
def test_baselines(name, expected):
    edus = ["We left", "as it rained.", "Shops shut", "and so did we.", "", "It ended.", "We sang."]
    parser = rhetorica.load(name)
    assert heads(parser.parse(Document.from_edus(edus)).tree) == expected
    assert parser.parse(document("1")).tree == tree("1")
