"""Edits, with a parser filling in and without one."""

import random
import warnings
from dataclasses import replace

import pytest
from edited import BARE, FOUR, by_a_parser, edited, random_edit
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import document, round_trip, tree

import rhetorica
from rhetorica import InputError, RhetoricaWarning, SecondaryEdge, Signal
from rhetorica.editing import edits
from rhetorica.editing.adjudication import disagreements
from rhetorica.editing.filling import left_open
from rhetorica.tree.document import RelationType, unanalysed
from rhetorica.tree.pins import Pin, decided_share, inner_nodes, pins_in, stretch_of
from rhetorica.tree.text import bare

pytestmark = pytest.mark.filterwarnings("ignore:(that overruled|the pin on)")


@pytest.mark.parametrize(
    ("some", "expected"),
    [
        ([edits.Label((0, 3), (2, 3))], "(S:b (N 1 S:a 2) N (N:list 3 N:list 4))"),
        ([edits.Label((0, 1), None, "pair")], "(N (N:pair 1 N:pair 2) S:b (N:list 3 N:list 4))"),
        ([edits.Label((2, 3), (2, 2))], "(N (N 1 S:a 2) S:b (N 3 S:undecided 4))"),
        ([edits.Ungroup((0, 1))], "(N 1 S:a 2 S:b (N:list 3 N:list 4))"),
        ([edits.Ungroup((0, 1)), edits.Group((0, 1))], "(N (N 1 S:a 2) S:b (N:list 3 N:list 4))"),
        (
            [edits.Ungroup((0, 1)), edits.Label((0, 3), (0, 0), "c", part=(2, 3))],
            "(N 1 S:a 2 S:c (N:list 3 N:list 4))",
        ),
        ([edits.Ungroup((0, 3))], "(R (N 1 S:a 2) R (N:list 3 N:list 4))"),
        ([edits.MergeEdus(0)], "(N 1 S:b (N:list 2 N:list 3))"),
        ([edits.MergeEdus(1)], "(N (N 1 S:a 2) S:b 3)"),
        (
            [edits.SplitEdu(5)],
            "(N (N (N:undecided 1 N:undecided 2) S:a 3) S:b (N:list 4 N:list 5))",
        ),
    ],
)
def test_each_edit_of_a_finished_tree(some, expected):
    assert edited(FOUR, *some).tree == tree(expected)


THREE = document("(S:cause 1 N 2 S:purpose 3)")


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        (edits.Label((0, 2), (0, 0)), "(N 1 S:cause 2 S:purpose 3)"),
        (edits.MergeEdus(0), "(N 1 S:purpose 2)"),
    ],
)
def test_each_of_several_satellites_keeps_its_relation(edit, expected):
    assert edited(THREE, edit).tree == tree(expected)


def test_ungrouping_says_when_labels_are_lost():
    with pytest.warns(RhetoricaWarning, match=r"overruled the pins on 1–4 \(b\) and 3–4 \(list\)"):
        edited(FOUR, edits.Ungroup((2, 3)))


def test_a_signal_goes_with_its_relation_when_roles_are_swapped():
    doc = replace(FOUR, signals=(Signal((1, 1), "dm", "dm"),))
    assert edited(doc, edits.Label((0, 1), (1, 1))).signals[0].source == (0, 0)


def test_agreement_keeps_signals_and_own_pins_and_leaves_a_models_guesses_open():
    signal = Signal((1, 1), "dm", "dm")
    ours = replace(FOUR, signals=(signal,), decided={(0, 1): "relation"})
    _, agreed = disagreements(replace(FOUR, decided={}), ours)
    own = edited(BARE, edits.Attach((3, 3), (2, 2)), edits.Label((2, 3), (2, 2), "mine"))
    doc = edited(own, agreed, agreed)
    assert (doc.tree, doc.signals) == (tree("(R (N 1 S:a 2) R (N 3 S:mine 4))"), (signal,))


def test_a_tree_is_built_from_bare_edus():
    steps = [
        *(edits.Attach((1, 1), (0, 0)), edits.Label((0, 1), None, "list")),
        *(edits.Attach((2, 2), (0, 0)), edits.Label((0, 2), None, "list")),
    ]
    assert edited(BARE, *steps).tree == tree("(R (N:list 1 N:list 2 N:list 3) R 4)")
    whole = edited(BARE, *steps, edits.Attach((0, 2), (3, 3)), edits.Label((0, 3), (3, 3), "cause"))
    assert whole.tree == tree("(S:cause (N:list 1 N:list 2 N:list 3) N 4)")
    assert (decided_share(whole), RelationType("list", True) in whole.relation_types) == (1, True)


def test_a_list_is_made_of_the_nodes_that_are_there():
    doc = edited(BARE, edits.Attach((2, 2), (1, 1)), edits.Group((0, 3), flat=True))
    assert [(part.first, part.last) for part in doc.tree.children] == [(0, 0), (1, 2), (3, 3)]


def test_an_edit_overrules_the_pins_in_its_way_and_says_so():
    with pytest.warns(RhetoricaWarning, match=r"overruled the pins on 1–2 \(a\) and 1–4 \(b\)"):
        doc = edited(FOUR, edits.Attach((1, 1), (2, 2)), fill=by_a_parser)
    assert doc.decided == {(0, 3): "span", (1, 2): "nuclearity", (1, 3): "relation"}


def test_the_parser_keeps_to_the_documents_own_relations():
    own = RelationType("Cause", False), RelationType("concession", False)
    doc = rhetorica.Document.from_edus(list("abcdefghijkl"))
    parsed = by_a_parser(edits.Refill().on(replace(doc, relation_types=own)), own_relations=True)
    assert {node.relation for node in parsed.tree.walk()} == {
        None,
        "span",
        "Cause",
        "concession",
        "undecided",
    }
    assert parsed.relation_types == own


def test_a_signal_pins_its_relation_and_moves_with_its_edu():
    signal = Signal((3, 3), "dm", "dm", ((21, 25),))
    doc = edited(replace(FOUR, decided={}), edits.AddSignal(signal), fill=by_a_parser)
    assert doc.decided == {(2, 3): "relation"}
    assert edited(doc, edits.SplitEdu(5)).signals == (replace(signal, source=(4, 4)),)


def test_removing_an_edge_removes_its_signals():
    signal = Signal((3, 3), "orphan", "orphan", secondary_target=(0, 1))
    doc = edited(FOUR, edits.SetEdge((3, 3), (0, 1), "cause"), edits.AddSignal(signal))
    assert (doc.secondary_edges, doc.signals) == (
        (SecondaryEdge((3, 3), (0, 1), "cause"),),
        (signal,),
    )
    assert edited(doc, edits.SetEdge((3, 3), (0, 1), None)) == FOUR


def test_a_split_inside_a_token_splits_that_too():
    doc = replace(document("1", ["ab cd"]), tokens=((0, 2), (3, 5)))
    split = edited(doc, edits.SplitEdu(4))
    assert ([edu.text for edu in split.edus], split.tokens) == (
        ["ab c", "d"],
        ((0, 2), (3, 4), (4, 5)),
    )


@pytest.mark.parametrize(
    "edit",
    [
        edits.SplitEdu(0),
        edits.SplitEdu(-3),
        edits.SplitEdu(999),
        edits.MergeEdus(3),
        edits.Divide((0, 3), 3),
        edits.Attach((1, 1), (0, 3)),
        edits.Group((2, 9)),
        edits.Label((1, 2), (1, 1)),
        edits.Label((0, 1), (2, 2)),
        edits.Label((0, 1), (0, 0), "span"),
        edits.SetEdge((0, 0), (0, 0), "cause"),
        edits.AddSignal(Signal((1, 2), "dm", "dm")),
    ],
    ids=repr,
)
def test_an_impossible_edit_is_refused(edit):
    with pytest.raises(InputError):
        edit.on(FOUR)


def random_walk(seed, fill, steps):
    """Each document on the way, with the edit and the draft that it came from."""
    chance = random.Random(seed)
    start = rhetorica.Document.from_edus(
        f"some words of unit {n}" for n in range(chance.randint(1, 12))
    )
    doc = fill(edits.Refill().on(start))
    yield None, None, doc
    for _ in range(steps):
        try:
            draft = (edit := random_edit(doc, chance)).on(doc)
        except InputError:
            continue
        with warnings.catch_warnings(action="ignore", category=RhetoricaWarning):
            doc = fill(draft)
        yield edit, draft, doc


@pytest.mark.slow
@given(st.integers(0, 10**6), st.sampled_from([left_open, by_a_parser]))
@settings(max_examples=150)
def test_random_edits_keep_the_tree_the_text_and_the_signals(seed, fill):
    (_, _, first), *rest = random_walk(seed, fill, 40)
    before = first
    for edit, draft, doc in rest:
        # A document checks on construction that its tree is valid, and its signals are on nodes.
        assert doc.text == first.text
        assert bare("".join(edu.text for edu in doc.edus)) == bare(doc.text)
        is_new = isinstance(edit, edits.AddSignal) and edit.signal not in before.signals
        added = [edit.signal.anchors] if is_new else []
        assert [s.anchors for s in doc.signals] == [s.anchors for s in before.signals] + added
        nodes = {stretch_of(node): node for node in inner_nodes(doc)}
        for stretch, pin in draft.pins.items():
            assert Pin.of(nodes[stretch], pin.level).gaps == pin.gaps
            assert not pin.relations or Pin.of(nodes[stretch]) == pin
        # Undoing goes back to the stored form of the document before.
        restored = round_trip(before, "json")
        assert (restored, pins_in(restored)) == (before, pins_in(before))
        before = doc


@given(st.integers(0, 10**6), st.sampled_from([left_open, by_a_parser]))
def test_taking_one_side_everywhere_gives_that_tree(seed, fill):
    *_, (_, _, first) = random_walk(seed, by_a_parser, 10)
    chance, second = random.Random(seed), first
    for _ in range(12):
        with warnings.catch_warnings(action="ignore"):
            try:
                second = by_a_parser(random_edit(second, chance).on(second))
            except InputError:
                continue
    first, second = (edited(d, edits.Confirm((0, len(d.edus) - 1), True)) for d in (first, second))
    found, agreed = disagreements(first, second)
    ours, theirs = ((d.edus, d.tree, set(d.secondary_edges)) for d in (first, second))
    assert bool(found) == (ours != theirs)
    with warnings.catch_warnings(action="ignore"):
        doc = edited(fill(edits.Refill().on(unanalysed(first))), agreed, fill=fill)
        for side, wanted in (1, second), (0, first):
            takes = [each.sides[side].take for each in chance.sample(found, len(found))]
            doc = edited(doc, *takes, fill=fill)
            assert doc.edus == wanted.edus
            settled = (Pin.of(node) for node in inner_nodes(wanted))
            assert all(pins_in(doc)[pin.stretch].says(pin) for pin in settled)


def test_a_disagreement_is_the_smallest_stretch_that_both_have():
    other = document("(N (S:a 1 N 2) S:b (N:list 3 N:list 4))")
    (found,), agreed = disagreements(FOUR, other)
    assert FOUR.text[found.start : found.end].strip() == "unit 1 unit 2"
    assert edited(BARE, agreed, found.sides[1].take).tree == other.tree
    with pytest.raises(InputError, match="different texts"):
        disagreements(FOUR, document("(N 1 S:a 2)"))
