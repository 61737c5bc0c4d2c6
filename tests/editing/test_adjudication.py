"""What both annotators chose is in the adjudicator's tree, whatever the source held."""

import random
from contextlib import suppress
from dataclasses import replace

import msgspec
import pytest
from edited import BARE, FOUR, by_a_parser, edited, random_edit
from samples import document, round_trip, signalled

from rhetorica import Document, InputError
from rhetorica.editing import edits
from rhetorica.editing.adjudication import disagreements, respaced
from rhetorica.editing.filling import left_open
from rhetorica.editing.taking import Take
from rhetorica.tree.pins import is_persons, pins_in

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
SEEDS = 20


def afresh(take):
    return msgspec.structs.replace(take, afresh=True)


def test_what_both_chose_replaces_the_sources_relation():
    both = edited(FOUR, edits.Label((0, 1), (0, 0), "reason"))
    found, agreed = disagreements(both, both)
    assert found == []
    assert edited(FOUR, agreed).tree == edited(FOUR, afresh(agreed)).tree == both.tree


def test_a_source_that_matches_one_side_settles_nothing():
    _, agreed = disagreements(FOUR, edited(FOUR, edits.Label((0, 1), (0, 0), "reason")))
    assert edited(FOUR, afresh(agreed)).decided[0, 1] == "nuclearity"


def test_taking_the_agreement_again_leaves_a_settled_disagreement():
    other = edited(FOUR, edits.Label((0, 1), (0, 0), "reason"))
    (found,), agreed = disagreements(FOUR, other)
    assert edited(BARE, agreed, found.sides[1].take, agreed).tree == other.tree


def test_edges_are_agreed_on_or_taken_with_their_signals():
    plain = document("(N (N 1 S:a 2) S:b (N:list 3 N:list 4))", ["so", "but", "then", "yet"])
    shared = (3, 0, "contrast"), "dm/dm", "yet"
    ann = signalled(plain, shared, ((1, 2, "cause"), "dm/dm", "but"), ((2, 0, "x"), "dm/dm", "so"))
    bo = signalled(plain, shared, ((1, 2, "result"), "dm/dm", "then"))
    (labelled, lone), agreed = disagreements(ann, bo)
    final = edited(plain, afresh(agreed))
    assert (final.secondary_edges, final.signals) == (bo.secondary_edges[:1], bo.signals[:1])
    assert edited(final, labelled.sides[0].take, lone.sides[0].take) == ann
    assert edited(ann, labelled.sides[1].take, lone.sides[1].take) == bo


def test_an_annotation_of_a_copy_with_other_spacing_can_be_taken():
    ann = signalled(document("(N 1 S:a 2)", ["We left ,", "as it rained ."]), (1, "dm/dm", "as"))
    source = Document("doc", "We left,\nas it rained.")
    moved = respaced(ann, source.text)
    assert [edu.text for edu in moved.edus] == ["We left,", "as it rained."]
    assert (moved.tree, moved.signals[0].anchors) == (ann.tree, ((9, 11),))
    with pytest.raises(InputError, match="another text"):
        respaced(ann, "We stayed, as it rained.")


def test_a_split_or_a_merge_is_a_persons_work_and_other_boundaries_stay_the_parsers():
    parsed = replace(BARE, edus=tuple(replace(edu, confidence=0.75) for edu in BARE.edus))
    assert not is_persons(edited(parsed, edits.Refill()))
    assert is_persons(edited(parsed, edits.MergeEdus(2)))
    some = edits.MergeEdus(2), edits.SplitEdu(5), edits.Attach((2, 2), (3, 3))
    doc = round_trip(edited(parsed, *some), "json")
    assert [edu.confidence for edu in doc.edus] == [0.75, None, 0.75, 0.75]
    assert doc.decided == {(0, 0): "span", (1, 1): "span", (3, 3): "span", (2, 3): "nuclearity"}


def walked(doc, chance, steps, fill):
    for _ in range(steps):
        with suppress(InputError):
            if chance.random() < 0.75:
                doc = fill(random_edit(doc, chance).on(doc))
                continue
            # Random edits alone would seldom finish a relation.
            edu = chance.randrange(len(doc.edus))
            nucleus = chance.choice([None, (edu, edu), (edu + 1, edu + 1)])
            label = edits.Label((edu, edu + 1), nucleus, chance.choice("ab"))
            doc = edited(doc, edits.Attach((edu + 1, edu + 1), (edu, edu)), label, fill=fill)
    return doc


def confirmed(doc):
    return edited(doc, edits.Confirm((0, len(doc.edus) - 1), below=True))


def facts(doc, only_decided=False):
    """Its nodes, their parts and labels, its edges and its signals, whatever the EDUs' numbers."""

    def place(span):
        return span and (doc.edus[span[0]].start, doc.edus[span[1]].end)

    found = {("edge", place(e.source), place(e.target), e.relation) for e in doc.secondary_edges}
    found |= {
        ("signal", place(s.source), place(s.secondary_target), s.anchors) for s in doc.signals
    }
    pins = pins_in(doc)
    for node in doc.tree.walk():
        pin = pins.get((node.first, node.last + 1))
        if node.is_forest or (only_decided and not pin):
            continue
        found.add(("node", place((node.first, node.last))))
        if node.children and (not only_decided or pin.relations):
            parts = tuple((place((c.first, c.last)), c.role, c.relation) for c in node.children)
            found |= {("labels", parts)} if pin is None or pin.relations else set()
    return found


@pytest.mark.parametrize("from_a_tree", [False, True], ids=["text", "tree"])
@pytest.mark.parametrize("fill", [left_open, by_a_parser])
def test_all_that_both_sides_have_is_in_the_result(from_a_tree, fill):
    kinds = set()
    for seed in range(SEEDS):
        chance = random.Random(seed)
        text = Document.from_edus(f"words of unit {n}" for n in range(chance.randint(2, 9)))
        source = fill(edits.Refill().on(text))
        if from_a_tree:
            corpus = walked(by_a_parser(edits.Refill().on(text)), chance, 10, by_a_parser)
            source = replace(confirmed(corpus), decided=None)
        # The edits that both make set the two apart from the source.
        common = walked(source, chance, 12, fill)
        pair = [walked(common, chance, chance.randint(0, 8), fill) for _ in range(2)]
        is_finished = chance.random() < 0.5
        first, second = map(confirmed, pair) if is_finished else pair
        both = facts(first) & facts(second)
        # A node that is the parser's on both sides is left to the parser.
        both &= facts(first, only_decided=True) | facts(second, only_decided=True)
        found, agreed = disagreements(first, second)
        takes = [afresh(agreed), *(chance.choice(each.sides).take for each in found)]
        # As the page sends them.
        takes = msgspec.json.decode(msgspec.json.encode(takes), type=list[Take])
        assert both - facts(edited(source, *takes, fill=fill)) == set(), seed
        kinds |= {fact[0] for fact in both}
    assert kinds == {"node", "labels", "edge", "signal"}
