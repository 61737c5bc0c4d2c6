"""Decoding under constraints, with scores that know nothing of them."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import tree, trees

from rhetorica import Constraint, Document, InputError
from rhetorica.parsing.reading import Reading, SpanScorers
from rhetorica.tree.binary import Split, binarize, splits_of, tree_of

LABELS = [
    ("NN", "joint-list"),
    ("NN", "joint-other"),
    ("NS", "causal-cause"),
    ("SN", "causal-cause"),
    ("NS", "causal-result"),
    ("SN", "topic-question"),
]


def reading_of(count, seed=0, splits=None, labels=None):
    """Its scores are as good as random, and so far apart that the tree seldom has a choice."""

    def noise(rows, width):
        angles = (rows @ [12.9898, 78.233, 37.719])[:, None] + seed + 4.1 * np.arange(width)
        return (60 * (np.sin(angles) * 43758.5453 % 1)).astype(np.float32)

    scorers = SpanScorers(
        splits or (lambda rows: noise(rows, 1)[:, 0]),
        labels or (lambda rows: noise(rows, len(LABELS))),
        None,
    )
    document = Document.from_edus(["unit"] * count)
    return Reading(document, np.full(count, np.inf), lambda edus: scorers, LABELS, None)


def random_splits(count, shape, chance):
    splits, spans = [], [(0, count - 1)]
    for first, last in spans:
        if first < last:
            choices = {"any": (first, last), "left": (last - 1, last), "right": (first, first + 1)}
            middle = int(chance.integers(*choices[shape]))
            splits.append(Split(first, middle, last, *LABELS[chance.integers(len(LABELS))]))
            spans += [(first, middle), (middle + 1, last)]
    return splits


def some_part_of(split, chance):
    values = {"split_after": split.middle, "nuclearity": split.nuclearity}
    values["relation"] = chance.choice([split.relation, split.relation.split("-")[0]]).item()
    return Constraint(
        split.first, split.last, **{k: v for k, v in values.items() if chance.random() < 0.5}
    )


def check_a_consistent_set(count, shape, share, seed):
    chance = np.random.default_rng(seed)
    splits = random_splits(count, shape, chance)
    wanted = [some_part_of(split, chance) for split in 2 * splits if chance.random() < share]
    reading = reading_of(count, seed)
    binary, flat = (reading.parse(wanted, binary=binary).tree for binary in (True, False))
    assert binarize(flat) == binary and binary.last == count - 1
    found, nodes = (
        {(s.first, s.last): s for s in splits_of(binary)},
        {(n.first, n.last) for n in flat.walk()},
    )
    for each in wanted:
        split = found[each.first, each.last]
        assert (each.first, each.last) in nodes
        assert each.split_after in (None, split.middle) and each.nuclearity in (
            None,
            split.nuclearity,
        )
        assert split.relation.startswith(each.relation or "")
    everything = [
        Constraint(a, b, split_after=m, nuclearity=n, relation=r) for a, m, b, n, r in splits
    ]
    assert reading.parse(everything).tree == tree_of(splits)


SHAPES, SEEDS = st.sampled_from(["any", "left", "right"]), st.integers(0, 10**6)


@given(st.integers(1, 40), SHAPES, st.floats(0, 1), SEEDS)
def test_any_consistent_set_is_kept(count, shape, share, seed):
    check_a_consistent_set(count, shape, share, seed)


@pytest.mark.slow
@settings(max_examples=15)
@given(st.integers(513, 1300), SHAPES, st.sampled_from([0.001, 0.02, 0.3]), SEEDS)
def test_any_consistent_set_is_kept_in_a_long_text(count, shape, share, seed):
    check_a_consistent_set(count, shape, share, seed)


@pytest.mark.parametrize("span", [(1, 999), (0, 998), (3, 990), (40, 960)])
def test_a_span_that_covers_every_usual_split_of_a_long_text(span):
    parsed = reading_of(1000).parse([Constraint(*span)])
    assert span in {(node.first, node.last) for node in parsed.tree.walk()}


@given(trees(), SEEDS)
def test_a_gold_tree_is_kept_whole_with_its_own_relations(gold, seed):
    reading = reading_of(gold.last + 1, seed)
    assert reading.parse([gold]).tree == gold
    assert reading.parse(gold.walk()).tree == gold
    assert reading.parse([gold], binary=True).tree == binarize(gold)


@given(trees().filter(lambda gold: any(child.children for child in gold.children)), SEEDS)
def test_subtrees_are_kept_and_the_rest_is_filled_in(gold, seed):
    parsed = reading_of(gold.last + 3, seed).parse(gold.children)
    found = {(node.first, node.last): node.children for node in parsed.tree.walk()}
    assert all(found[child.first, child.last] == child.children for child in gold.children)


def test_a_forest_is_joined_by_the_parser():
    forest = tree("(R (N 1 S:own 2) R (S:own 3 N 4))")
    parsed = reading_of(4).parse([forest])
    assert [c.children for c in parsed.tree.children] == [c.children for c in forest.children]
    assert ("own", False) in {(kind.name, kind.multinuclear) for kind in parsed.relation_types}


def test_a_fixed_relation_draws_the_split_to_where_it_fits():
    def labels(rows):
        return 9 * np.eye(len(LABELS), dtype=np.float32)[np.where(rows[:, 1] == 0, 5, 0)]

    reading = reading_of(3, splits=lambda rows: 3 * rows[:, 1].astype(np.float32), labels=labels)
    assert splits_of(reading.parse().tree)[0] == (0, 1, 2, "NN", "joint-list")
    parsed = reading.parse([Constraint(0, 2, relation="topic-question")])
    assert splits_of(parsed.tree)[0] == (0, 0, 2, "SN", "topic-question")


def test_a_satellite_may_stand_on_the_side_where_the_model_never_saw_it():
    parsed = reading_of(2).parse(Constraint(0, 1, nuclearity="NS", relation="topic-question"))
    assert parsed.tree == tree("(N 1 S:topic-question 2)")


@pytest.mark.parametrize(
    "pair",
    [
        (Constraint(0, 2), Constraint(2, 4)),
        (Constraint(0, 3, split_after=0), Constraint(0, 3, split_after=2)),
        (Constraint(0, 3, split_after=1), Constraint(1, 2)),
        (Constraint(1, 3, nuclearity="NS"), Constraint(1, 3, nuclearity="SN")),
        (Constraint(1, 3, relation="joint"), Constraint(1, 3, relation="causal-cause")),
        (Constraint(1, 3, relation="joint-list"), Constraint(1, 3, nuclearity="NS")),
        (Constraint(0, 1, relation="joint"), tree("(N 1 S:own 2)")),
        (Constraint(1, 2), tree("(N:own 1 N:own 2 N:own 3)")),
        (tree("(N:a 1 N:b 2)"), tree("(N:a 1 N:c 2)")),
        (Constraint(1, 4), tree("(N 1 S:own 2)")),
    ],
    ids=str,
)
def test_a_contradiction_names_both_and_no_other(pair):
    for order in pair, pair[::-1]:
        with pytest.raises(InputError, match="contradict each other") as refusal:
            reading_of(7).parse([Constraint(5, 6), *order])
        message = str(refusal.value)
        names = [
            repr(c) if isinstance(c, Constraint) else f"subtree over EDUs 0 to {c.last}"
            for c in pair
        ]
        assert all(name in message for name in names) and "(5, 6)" not in message


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Constraint(2, 1), "no span"),
        (lambda: Constraint(-1, 1), "no span"),
        (lambda: Constraint(0, 4), "EDUs are 0 to 3"),
        (lambda: Constraint(1, 1, relation="joint"), "is one EDU"),
        (lambda: Constraint(0, 2, split_after=2), "not split inside"),
        (lambda: Constraint(0, 2, nuclearity="SS"), "unknown nuclearity"),
        (lambda: Constraint(0, 2, relation="causal-caus"), "Did you mean 'causal-cause'"),
        (lambda: Constraint(0, 2, relation=""), "Use one of: causal, "),
        (lambda: Constraint(0, 2, nuclearity="NN", relation="causal"), "with the nuclearity NN"),
    ],
)
def test_a_constraint_that_cannot_hold_by_itself(make, message):
    with pytest.raises(InputError, match=message):
        reading_of(4).parse([make()])


def test_what_is_no_constraint():
    with pytest.raises(TypeError, match="Constraint or a Node, not tuple"):
        reading_of(4).parse([(0, 1)])
    with pytest.raises(TypeError):
        Constraint(0, 1.5)
    assert Constraint(np.int64(0), np.int64(1)) == Constraint(0, 1)


def test_a_reading_scores_no_split_twice_and_forgets_earlier_constraints():
    scored = []

    def splits(rows):
        scored.extend(map(tuple, rows.tolist()))
        return np.sin(rows @ [1.0, 7.0, 3.0]).astype(np.float32)

    reading, wishes = reading_of(30, splits=splits), [[Constraint(3, 20)], [], [Constraint(9, 25)]]
    trees = [reading.parse(each).tree for each in wishes]
    assert len(scored) == len(set(scored))
    assert trees == [reading_of(30, splits=splits).parse(each).tree for each in wishes]


def test_leaves_alone_constrain_nothing_and_are_refused():
    with pytest.raises(InputError, match="give its parent"):
        reading_of(2).parse(tree("(N 1 S:own 2)").children)


def test_a_binary_tree_may_be_asked_for_the_nodes_of_a_subtrees_binary_form():
    flat = tree("(N:own 1 N:own 2 N:own 3)")
    assert reading_of(3).parse([flat, Constraint(1, 2)], binary=True).tree == binarize(flat)


def test_nuclei_keep_their_several_relations():
    mixed = tree("(N (N:a 1 N:b 2 N:b 3 N:c 4) S:a 5 S:b 6)")
    assert reading_of(6).parse([mixed]).tree == mixed
