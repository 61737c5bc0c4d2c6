"""What an edit keeps of a person's earlier work, and what it says of the rest."""

import random
import re
import warnings
from collections import Counter
from dataclasses import replace

import pytest
from edited import BARE, FOUR, by_a_parser, edited, random_edit
from samples import document, round_trip, signalled, tree

from rhetorica import Document, InputError, RhetoricaWarning, SecondaryEdge, Signal
from rhetorica.editing import edits
from rhetorica.editing.adjudication import disagreements
from rhetorica.editing.edits import drafted
from rhetorica.editing.filling import left_open
from rhetorica.tree.document import RelationType
from rhetorica.tree.pins import pins_in

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
FILLS = pytest.mark.parametrize("fill", [left_open, by_a_parser])
SEEDS = 8
TWELVE = Document.from_edus(f"unit {n}" for n in range(1, 13))


def told(doc, edit, fill=left_open, fixed=()):
    """The edited document, and the notices."""
    with warnings.catch_warnings(record=True, action="always", category=RhetoricaWarning) as caught:
        doc = fill(drafted(edit, doc, fixed))
    return doc, " ".join(str(each.message) for each in caught)


def drag(satellite, nucleus):
    return edits.Attach((satellite - 1,) * 2, (nucleus - 1,) * 2)


def heads(doc):
    """For each EDU's number, that of the one it supports."""
    return {n: arc.head + 1 for n, arc in enumerate(doc.arcs(), 1) if arc.head is not None}


@FILLS
@pytest.mark.parametrize("order", [(4, 6), (6, 4), (4, 6, 3, 7)], ids=str)
def test_all_that_is_dragged_onto_an_edu_supports_it(order, fill):
    doc = edited(TWELVE, edits.Refill(), fill=fill)
    for number in order:
        before = pins_in(doc)
        doc, notices = told(doc, drag(number, 5), fill)
        assert (notices, before.items() <= pins_in(doc).items()) == ("", True)
    assert [heads(doc)[number] for number in order] == [5] * len(order)


@FILLS
def test_a_satellite_that_gets_one_of_its_own_keeps_its_relation(fill):
    doc = edited(TWELVE, drag(4, 3), edits.Label((2, 3), (2, 2), "cause"), fill=fill)
    doc, notices = told(doc, drag(5, 4), fill)
    assert (heads(doc)[4], heads(doc)[5], doc.arcs()[3].relation) == (3, 4, "cause")
    assert notices == "the pin on 3–4 (cause) now covers 3–5."


@pytest.mark.parametrize(
    ("pin", "edit", "named"),
    [
        (edits.Group((7, 9)), drag(8, 7), "8–10 (group)"),
        (edits.Divide((7, 9), 8), edits.Divide((7, 9), 7), "8–10 (division)"),
        (edits.Divide((7, 9), 8), drag(9, 10), "8–10 (division)"),
        (drag(8, 9), drag(8, 7), "8–9 (attachment)"),
        (drag(8, 9), edits.MergeEdus(7), "8 (attachment)"),
    ],
)
@FILLS
def test_the_notice_names_a_pin_of_any_level(pin, edit, named, fill):
    _, notices = told(edited(TWELVE, pin, fill=fill), edit, fill)
    assert notices == f"that overruled the pin on {named}."


@pytest.mark.parametrize(
    "edit", [drag(2, 1), edits.Divide((0, 3), 1), edits.Group((2, 3), flat=True)], ids=repr
)
def test_to_repeat_a_decision_keeps_its_relation(edit):
    doc, notices = told(FOUR, edit)
    assert (pins_in(doc), notices) == (pins_in(FOUR), "")


def test_a_list_stays_one_before_it_has_a_relation():
    doc = edited(BARE, edits.Group((0, 1), flat=True), edits.Confirm((0, 3), below=True))
    assert edited(doc, edits.Refill()).decided == {(0, 1): "nuclearity"}


def test_a_relation_for_a_lists_first_item_is_one_edit_and_keeps_the_rest():
    doc = document("(N:list 1 N:list 2 N:list 3)")
    doc, notices = told(doc, edits.Label((0, 2), (0, 0), "cause", after=0))
    assert doc.tree == tree("(N 1 S:cause (N:list 2 N:list 3))")
    assert notices == "that overruled the pin on 1–3 (list)."


WORDS = ["We left", "because it rained", "and it hailed", "last night"]
PLAIN = document("(N (N 1 S:cause 2) S:b (N:list 3 N:list 4))", WORDS)
MARKED = signalled(PLAIN, (1, "dm/dm", "because"))


@FILLS
@pytest.mark.parametrize(
    ("edit", "source"),
    [
        (drag(1, 2), (0, 0)),
        (drag(3, 2), (1, 2)),
        (drag(2, 3), (1, 1)),
        (edits.Label((0, 1), (1, 1)), (0, 0)),
        (edits.SplitEdu(16), (1, 2)),
    ],
    ids=repr,
)
def test_a_signal_follows_its_relation(edit, source, fill):
    assert [signal.source for signal in edited(MARKED, edit, fill=fill).signals] == [source]


def test_a_signal_whose_relation_is_merged_away_is_named():
    doc, notices = told(MARKED, edits.MergeEdus(0))
    assert doc.signals[0].source == (1, 2)
    assert "check the signals whose relation has changed: “because” at 2–3 (b)." in notices


def test_a_signal_is_removed_by_what_it_is():
    doc = signalled(PLAIN, (1, "dm/dm", "because"), (2, "dm/dm", "and"))
    removal = edits.RemoveSignal(doc.signals[0])
    rest = edited(doc, removal)
    assert rest.signals == doc.signals[1:]
    with pytest.raises(InputError, match="removed already"):
        removal.on(rest)


SHEET = RelationType("Grund", False), RelationType("list", True)


@pytest.mark.parametrize(
    "edit",
    [
        edits.Label((0, 1), (0, 0), "a"),
        edits.Label((0, 1), None, "Grund"),
        edits.SetEdge((0, 0), (2, 2), "a"),
    ],
    ids=repr,
)
def test_a_relation_that_the_project_lacks_is_refused(edit):
    with pytest.raises(InputError, match="the project has no relation"):
        drafted(edit, FOUR, SHEET)


EDGED = replace(FOUR, secondary_edges=(SecondaryEdge((0, 0), (2, 2), "a"),))


@pytest.mark.parametrize(
    ("edit", "pinned"),
    [
        (edits.Confirm((0, 3), below=True), {"list"}),
        (edits.AddSignal(Signal((1, 1), "dm", "dm")), set()),
        (edits.Label((0, 1), (1, 1)), set()),
        (edits.Ungroup((0, 1)), set()),
        (disagreements(EDGED, EDGED)[1], {"list"}),
    ],
    ids=["Confirm", "AddSignal", "Label", "Ungroup", "Take"],
)
def test_no_edit_pins_a_label_from_outside_the_project(edit, pinned):
    doc, _ = told(replace(FOUR, decided={}), edit, fixed=SHEET)
    assert {kind.name for pin in pins_in(doc).values() for kind in pin.kinds} == pinned
    assert (doc.relation_types, doc.secondary_edges) == (SHEET, ())


def test_a_label_that_was_pinned_before_the_project_had_its_own_stays():
    doc = replace(FOUR, decided={(0, 1): "relation"})
    doc, notices = told(doc, edits.Confirm((0, 3), below=True), fixed=SHEET)
    assert doc.tree == tree("(N (N 1 S:a 2) S:undecided (N:list 3 N:list 4))")
    assert "do not include “b”" in notices


def steps(seed, fill):
    """Random edits, each with the documents before and after it, and its notices."""
    chance = random.Random(seed)
    text = Document.from_edus(f"words of unit {n}" for n in range(chance.randint(3, 10)))
    doc = edited(text, edits.Refill(), fill=fill)
    for _ in range(60):
        try:
            after, notices = told(doc, edit := random_edit(doc, chance), fill)
        except InputError:
            continue
        yield doc, edit, (doc := round_trip(after, "json")), notices


def renumbered(span, before, edit):
    """Where some EDUs are after a split or a merge. One that is taken in gives up its place."""
    first, last = span
    if isinstance(edit, edits.SplitEdu):
        cut = sum(edu.start <= edit.offset for edu in before.edus) - 1
        return first + (first > cut), last + (last >= cut)
    if isinstance(edit, edits.MergeEdus):
        last -= last > edit.edu
        return min(last, first - (first > edit.edu + 1)), last
    return span


def is_given_up(span, edit):
    """Whether the edit is a person's own word on that very pin."""
    if isinstance(edit, edits.Release):
        return (
            edit.span[0] <= span[0] and span[1] <= edit.span[1] if edit.below else span == edit.span
        )
    return isinstance(edit, edits.Ungroup) and span == edit.span


@FILLS
def test_no_pin_goes_without_a_notice_that_names_it(fill):
    lost = Counter()
    for seed in range(SEEDS):
        for before, edit, after, notices in steps(seed, fill):
            pins = pins_in(after)
            named = set(re.findall(r"(?:on|,|and) ([\d–]+) \(", notices))
            for (start, end), old in pins_in(before).items():
                first, last = renumbered((start, end - 1), before, edit)
                new = pins.get((first, last + 1))
                if isinstance(edit, edits.SplitEdu | edits.MergeEdus | edits.Label):
                    is_kept = new and new.depth >= old.depth
                else:
                    # Parts may be grouped or ungrouped, as long as no relation is lost by it.
                    inside = (p for (a, b), p in pins.items() if start <= a and b <= end)
                    kinds = {kind for pin in inside for kind in pin.kinds}
                    is_nested = new and old.gaps != new.gaps and (old.gaps[3:] or new.gaps[3:])
                    is_whole = is_nested and new.depth >= old.depth and kinds >= set(old.kinds)
                    is_kept = new and (new.says(old) or is_whole)
                if not (is_kept or is_given_up((first, last), edit)):
                    name = "–".join(str(edu + 1) for edu in sorted({first, last}))
                    assert name in named, (seed, edit, old, notices)
                    lost[old.level] += 1
    assert lost.keys() == {"span", "parts", "nuclearity", "relation"}


def parents_in(doc):
    return {(c.first, c.last): (c, node) for node in doc.tree.walk() for c in node.children}


@FILLS
def test_each_signal_stays_with_its_relation(fill):
    seen = Counter()
    for seed in range(SEEDS):
        for before, edit, after, notices in steps(seed, fill):
            old_places, places = parents_in(before), parents_in(after)
            assert all(
                places[s.source][0].relation != "span" for s in after.signals if s.source in places
            )
            for old, new in zip(before.signals, after.signals, strict=False):
                assert old.anchors == new.anchors
                carrier, parent = old_places.get(old.source, (None, None))
                if not (carrier and carrier.relation):
                    continue
                span = renumbered((parent.first, parent.last), before, edit)
                moved, new_parent = places.get(new.source, (None, None))
                has_stayed = new.source == renumbered(old.source, before, edit)
                is_alike = moved and moved.relation == carrier.relation
                assert has_stayed or is_alike or "check the signals" in notices, (seed, edit)
                is_pinned = before.decided.get((parent.first, parent.last)) == "relation"
                if is_pinned and after.decided.get(span) == "relation" and not notices:
                    assert span[0] <= new_parent.first and new_parent.last <= span[1], (seed, edit)
                    assert is_alike or getattr(edit, "span", None) == span, (seed, edit)
                seen[has_stayed, bool(is_alike)] += 1
    assert len(seen) == 4
