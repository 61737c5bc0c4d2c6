from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from samples import document, heads, tree, trees

import rhetorica
from rhetorica import Document
from rhetorica.parsing.decoding import choices, forest
from rhetorica.parsing.decoding.choices import TEMPERATURE
from rhetorica.parsing.decoding.forest import decode_forest
from rhetorica.tree.binary import binarize, splits_of, tree_of


def no_preference(rows):
    return np.zeros((len(rows), 1), dtype=np.float32)


@given(trees())
def test_an_oracles_scores_give_its_tree(root):
    gold = {split[:3]: split[3:] for split in splits_of(root)}
    labels = sorted(set(gold.values()))

    def score_splits(rows):
        return 30 * np.array([tuple(row) in gold for row in rows.tolist()], dtype=np.float32)

    def score_labels(rows):
        wanted = [labels.index(gold[tuple(row)]) for row in rows.tolist()]
        return 9 * np.eye(len(labels), dtype=np.float32)[wanted]

    decisions = decode_forest(root.last + 1, score_splits, score_labels, labels)
    assert tree_of(decisions.splits()) == binarize(root)


def all_trees(first, last, odds):
    """Each tree's rows, with its probability."""
    if first == last:
        yield [], 1.0
    for middle in range(first, last):
        share = odds[first, middle, last] / odds[first, first:last, last].sum()
        for left, of_left in all_trees(first, middle, odds):
            for right, of_right in all_trees(middle + 1, last, odds):
                yield [(first, middle, last), *left, *right], share * of_left * of_right


@pytest.mark.parametrize("seed", range(10))
def test_no_tree_can_expect_more_right_nodes(seed, monkeypatch):
    for module in forest, choices:
        monkeypatch.setattr(module, "LEAST_PROBABILITY", 0)
    monkeypatch.setattr(forest, "_TIE_WEIGHT", 0)
    chance, labels = np.random.default_rng(seed), [("NS", "a"), ("SN", "a"), ("NN", "b")]
    odds, of_labels = chance.lognormal(size=(6, 6, 6)), chance.dirichlet([1, 1, 1], (6, 6, 6))
    candidates, nodes = list(all_trees(0, 5, odds)), Counter()
    for rows, share in candidates:
        for row in rows:
            nodes[row[0], row[2]] += share * of_labels[row]
    decisions = decode_forest(
        6,
        lambda rows: TEMPERATURE * np.log(odds[*rows.T]),
        lambda rows: np.log(of_labels[*rows.T]),
        labels,
    )
    most = max(sum(nodes[a, b].max() for a, _, b in rows) for rows, _ in candidates)
    assert decisions.node_shares.sum() == pytest.approx(most)
    chosen = [nodes[first, last] for first, _, last in decisions.rows.tolist()]
    assert decisions.labels == [labels[shares.argmax()] for shares in chosen]
    assert decisions.span_shares == pytest.approx(np.sum(chosen, axis=1))


def test_a_class_wins_on_the_sum_of_its_relations():
    labels = [("NS", "mode-means"), ("NN", "joint-list"), ("NN", "joint-other")]
    decisions = decode_forest(
        2, lambda rows: np.zeros(len(rows)), lambda rows: np.log([[0.4, 0.25, 0.35]]), labels
    )
    assert tree_of(decisions.splits()) == tree("(N:joint-other 1 N:joint-other 2)")


def test_work_stays_near_linear_when_the_scores_ask_for_a_chain():
    def rows_scored(edu_count):
        sizes = []

        def prefer_first(rows):
            sizes.append(len(rows))
            return -rows[:, 1].astype(np.float32)

        decode_forest(edu_count, prefer_first, no_preference, [("NS", "a")])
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
