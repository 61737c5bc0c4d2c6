from dataclasses import replace

import pytest
from hypothesis import given
from pytest import approx
from samples import chain, document, documents

import rhetorica
from rhetorica import Document, InputError, RhetoricaWarning, SecondaryEdge, Signal, score
from rhetorica.tree.dependencies import Arc, arcs_of

GOLD = document("(N (N 1 S:causal-cause 2) S:context-background (N:joint-list 3 N:joint-list 4))")
# Of three nodes: 1-4 is right; 1-2 has the class but not the nuclearity; 3-4 has neither.
PREDICTED = document("(N (S:causal-result 1 N 2) S:context-circumstance (N 3 S:mode-means 4))")


def test_original_parseval():
    result = score([GOLD], [PREDICTED])
    assert [result.span, result.nuclearity, result.relation, result.full] == approx(
        [100, 100 / 3, 200 / 3, 100 / 3]
    )
    assert "parseval:original" in result.signature
    assert "labels:gum-classes" in result.signature


def test_fine_labels():
    result = score([GOLD], [PREDICTED], labels="fine")
    assert (result.relation, "labels:fine" in result.signature) == (0, True)


def test_a_relation_map(save):
    table = save("map.tsv", "joint-list\tx\nmode-means\tx\n")
    with pytest.warns(RhetoricaWarning, match="map.tsv has no entry"):
        assert score([GOLD], [PREDICTED], relations=table).relation == approx(100 / 3)


def test_rst_parseval_counts_leaves_and_not_the_root():
    result = score([GOLD], [PREDICTED], variant="rst-parseval")
    assert result.counts("span").gold == 6
    assert [result.span, result.nuclearity, result.relation] == approx([100, 50, 100 / 3])


def test_attachment_with_and_without_the_root():
    # Gold heads are 0 1 1 3, predicted 2 0 2 3.
    without, counted = (score([GOLD], [PREDICTED], root=root) for root in (False, True))
    assert (without.uas, without.las, without.central_unit) == approx((100 / 3, 0, 0))
    assert counted.uas == 25
    assert score([GOLD], [GOLD], root=True).counts("las").correct == 4


def test_flat_and_binary_trees_are_the_same():
    flat = document("(N:list 1 N:list 2 N:list 3)")
    assert set(
        score([flat], [document("(N:list 1 N:list (N:list 2 N:list 3))")]).values().values()
    ) == {100}


def test_predicted_edus_match_by_their_text():
    gold = document("(N 1 S:a (N 2 S:b 3))", ["We left ,", "as it rained", "to hide ."])
    predicted = document("(N 1 S:a 2)", ["We left,", "as it\nrained to hide."])
    result = score([gold], [predicted])
    assert result.segmentation == 80
    assert (result.counts("full").precision, result.counts("full").recall) == (100, 50)
    assert "edus:predicted" in result.signature


def test_equal_numbers_of_different_edus_do_not_match_by_position():
    gold = document("(N 1 S:a 2)", ["We left early in the day so", "that we could find a seat"])
    predicted = document(
        "(N 1 S:a 2)", ["We left early in the day", "so that we could find a seat"]
    )
    assert score([gold], [predicted]).segmentation == 50


def test_edus_alone_score_segmentation_alone():
    result = score([GOLD], [replace(GOLD, tree=None)])
    assert result.values() == {"segmentation": 100}
    assert result.full is None


def test_dependencies_alone_score_attachment_alone():
    flat = document("(N:list 1 N:list 2 N:list 3 N:list 4)")
    crossing = (Arc(), Arc(0, "list"), Arc(0, "list"), Arc(1, "list"))
    with pytest.warns(RhetoricaWarning, match="Parseval is left out"):
        result = score([flat], [replace(flat, tree=None, dependencies=crossing)])
        assert score([flat], [replace(flat, tree=None, dependencies=arcs_of(flat.tree))]).las == 100
    assert (result.span, result.uas) == (None, approx(100 / 3))


def test_micro_and_macro():
    small = document("(N 1 S:causal-cause 2)", id="small")
    assert score([GOLD, small], [small, PREDICTED]).full == 50
    assert score([GOLD, small], [small, PREDICTED], average="macro").full == approx(200 / 3)


def test_groups():
    edus = ["We left", "as it rained.", "", "Shops shut.", "Buses stopped."]
    gold, predicted = (replace(Document.from_edus(edus), tree=d.tree) for d in (GOLD, PREDICTED))
    result = score([replace(gold, genre="news")], [predicted])
    assert {name: (s.relation, s.full) for name, s in result.by("level").items()} == {
        "within sentences": (100, 0),
        "within paragraphs": (0, 0),
        "above paragraphs": (100, 100),
    }
    by_relation = {name: part.relation for name, part in result.by("relation").items()}
    assert by_relation == {"causal": 100, "context": 100, "joint": 0, "mode": 0}
    assert result.by("genre")["news"].full == result.full


@given(documents())
def test_a_tree_scores_100_against_itself(doc):
    for variant in "original", "rst-parseval":
        values = score([doc], [doc], variant=variant).values()
        assert list(values.values()) == [100] * 8 * (len(doc.edus) > 1)


def test_a_chain_far_deeper_than_pythons_stack():
    long = chain(5000)
    assert score([long], [long]).counts("full").correct == 4999


def test_a_forest_is_joined_and_that_is_reported():
    forest = document("(R 1 R (N 2 S:a 3))")
    with pytest.warns(RhetoricaWarning, match="virtual-root"):
        assert score([forest], [forest]).counts("span").gold == 2


def test_small_differences_in_spelling_only_warn():
    gold = document("(N 1 S:a 2)", ["&", "the colour faded"])
    with pytest.warns(RhetoricaWarning, match=r"differently in 2 places.*'&' \(EDU 1\)"):
        assert score([gold], [document("(N 1 S:a 2)", ["&amp;", "the color faded"])]).full == 100


def test_a_spelling_difference_does_not_hide_wrong_boundaries():
    edus = ["They said on Monday", "that the plan would fail", "because it’s too dear."]
    moved = ["They said on Monday that", "the plan would fail because", "it's too dear."]
    gold, predicted = (document("(S:a 1 N (N 2 S:b 3))", texts) for texts in (edus, moved))
    with pytest.warns(RhetoricaWarning, match="in 1 place"):
        result = score([gold], [predicted])
    assert (result.segmentation, result.full) == (approx(100 / 3), 50)


@pytest.mark.parametrize("respelt", ["-LRB- so -RRB-", "so", "(so))", "[so]"])
def test_respelling_at_the_edges_of_an_edu_moves_no_boundary(respelt):
    before, after = (
        "The long and winding road that we had taken ended",
        "at a locked gate in the woods. " * 3,
    )
    sides = [document("(N 1 S:a 2 S:b 3)", [before, text, after]) for text in ("(so)", respelt)]
    for gold, predicted in sides, sides[::-1]:
        with pytest.warns(RhetoricaWarning, match="spelt differently"):
            assert set(score([gold], [predicted]).values().values()) == {100}


def test_a_missing_edu_is_no_spelling_difference():
    edus = ["The long and winding road that we had taken ended.", "Oh.", "We turned back at once."]
    with pytest.raises(InputError, match=r"'Oh\.' \(EDU 2\)"):
        score([Document.from_edus(edus)], [Document.from_edus(edus[::2])])


def test_the_inventory_is_chosen_from_both_sides():
    one = document("(N 1 S:elaboration-additional 2 S:purpose 3)")
    other = document("(N 1 S:elaboration-general-specific 2 S:enablement 3)")
    assert score([one], [other]).relation == score([other], [one]).relation == 100


@pytest.mark.filterwarnings("ignore:.*needs one tree")
@pytest.mark.parametrize("top", ["R", "N:virtual-root"])
def test_a_loose_title_is_not_the_central_unit(top):
    gold = document(f"({top} 1 {top} (S:a 2 N 3))")
    assert score([gold], [document("(N 1 S:a (N 2 S:a 3))")]).central_unit == 0
    assert score([gold], [document("(S:a 1 N (S:a 2 N 3))")]).central_unit == 100


def test_other_texts_are_an_error_that_shows_where():
    gold = document("(N 1 S:a 2)", ["We left", "as it rained"])
    with pytest.raises(InputError, match=r"'as it rained' \(EDU 2\).*'by bus' \(EDU 2\)"):
        score([gold], [document("(N 1 S:a 2)", ["We left", "by bus"])])


def test_unpaired_and_repeated_documents():
    a, b, c = (replace(GOLD, id=name) for name in "abc")
    with pytest.raises(InputError, match="no prediction for b, and no gold document for c"):
        score([a, b], [a, c])
    with pytest.raises(InputError, match="several predicted documents are named a"):
        score([a, b], [a, a])


def test_documents_parsed_from_strings_pair_in_order():
    gold = [replace(GOLD, id="a"), document("1", id="b")]
    assert score(gold, [replace(doc, id="text") for doc in gold]).full == 100


def test_a_missing_tree_among_trees_is_an_error():
    a, b = (replace(GOLD, id=name) for name in "ab")
    with pytest.raises(InputError, match="none for b"):
        score([a, b], [a, replace(b, tree=None)])


@pytest.mark.parametrize(
    "changed", ["ha xa ha", "ha hx ha", "xa ha ha", "ha ha hx", "ha a ha", "ha haa ha"]
)
def test_a_text_that_repeats_itself_is_aligned(changed):
    tree = chain(100).tree
    edus = ["ha ha ha"] * 100, [changed if n % 10 == 5 else "ha ha ha" for n in range(100)]
    gold, other = (replace(Document.from_edus(texts), tree=tree) for texts in edus)
    with pytest.warns(RhetoricaWarning, match="spelt differently in 10 places"):
        result = rhetorica.score([gold], [other])
    assert (result.segmentation, result.full) == (100, 100)


def test_a_score_says_what_it_did_not_compare():
    plain = document("(N 1 S:cause 2)")
    signalled = replace(plain, signals=(Signal((1, 1), "dm", "dm"),))
    enhanced = replace(signalled, secondary_edges=(SecondaryEdge((0, 0), (1, 1), "list"),))
    for gold, message in (
        (signalled, "^signals are"),
        (enhanced, "^signals and secondary edges are"),
    ):
        with pytest.warns(RhetoricaWarning, match=f"{message} not compared"):
            assert rhetorica.score([gold], [plain]).full == 100
