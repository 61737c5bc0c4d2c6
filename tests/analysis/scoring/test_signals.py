"""The scores of signals and secondary edges."""

import json
from dataclasses import replace

import pytest
from samples import document, signalled

import rhetorica
from rhetorica import InputError, RhetoricaWarning

NOTATION = "(N (N:list 1 N:list 2 N:list 3) S:cause 4)"
EDUS = ["We didn't eat,", "and then slept", "and left", "(because it rained)."]
TREE = document(NOTATION, EDUS)
CUES = (
    (1, "dm/dm", "and"),
    (3, "dm/dm", "because"),
    (3, "graphical/parentheses", "(", "."),
    ((1, 0, "sequence"), "orphan/orphan", "then"),
)
GOLD = signalled(TREE, *CUES)


def counts(predicted, metric, gold=GOLD):
    found = rhetorica.score(gold, predicted, signals=True).counts(metric)
    return found.correct, found.gold, found.predicted


def test_a_tree_stripped_of_its_signals_scores_nothing_for_them():
    score = rhetorica.score(GOLD, TREE, signals=True)
    added = {name: value for name, value in score.values().items() if value != 100}
    assert len(added) == 9 and set(added.values()) == {0}
    assert set(rhetorica.score(GOLD, GOLD, signals=True).values().values()) == {100}


def test_words_relations_and_anchors_are_told_apart():
    other = signalled(TREE, (2, "dm/dm", "and"), (3, "dm/dm", "it"), (1, "dm/dm", "then"))
    assert counts(other, "marker_words") == (2, 3, 3)
    assert counts(other, "signal_detection") == (2, 4, 3)
    assert counts(other, "signal_anchoring") == (0, 4, 3)
    assert counts(signalled(TREE, *CUES[1:]), "markers") == (1, 2, 1)


@pytest.mark.parametrize(
    ("edge", "right"),
    [
        ((1, 0, "sequence"), [1, 1, 1, 1]),
        ((0, 1, "sequence"), [1, 0, 1, 0]),
        ((1, 0, "result"), [1, 1, 0, 0]),
        ((2, 0, "sequence"), [0, 0, 0, 0]),
    ],
)
def test_edges_match_by_their_ends_direction_and_relation(edge, right):
    other = signalled(TREE, (edge, "orphan/orphan", "then"))
    metrics = "span", "nuclearity", "relation", "full"
    assert [counts(other, f"secondary_{metric}")[0] for metric in metrics] == right


def test_spacing_spelling_and_binarising_change_nothing():
    spaced = ["We did n't eat ,", *EDUS[1:3], "( because it rained ) ."]
    assert counts(signalled(document(NOTATION, spaced), *CUES), "signal_anchoring") == (4, 4, 4)
    assert counts(GOLD.binarized(), "signal_anchoring") == (4, 4, 4)
    respelt = signalled(document(NOTATION, ["We did not eat,", *EDUS[1:]]), *CUES)
    with pytest.warns(RhetoricaWarning, match="spelt differently"):
        assert counts(respelt, "signal_anchoring") == (4, 4, 4)


def test_the_command_gives_each_type(run, tmp_path):
    rhetorica.write(GOLD, tmp_path / "gold.json")
    rhetorica.write(replace(GOLD, signals=GOLD.signals[:2]), tmp_path / "own.json")
    report = json.loads(run("score", "gold.json", "own.json", "--signals", "--json").out)
    words = {name: round(part["signal_words"]) for name, part in report["by_signal"].items()}
    assert report["markers"] == 100 and words == {"dm": 80, "graphical": 0}
    table = run("score", "gold.json", "own.json", "--signals", "--by", "subtype").out
    assert "Marker words" in table and "graphical/parentheses" in table
    assert "markers" not in json.loads(run("score", "gold.json", "own.json", "--json").out)


def test_there_must_be_signals_to_score():
    with pytest.raises(InputError, match="gold side has no signals"):
        rhetorica.score(TREE, GOLD, signals=True)
    with pytest.raises(InputError, match="Add signals=True"):
        rhetorica.score(GOLD, GOLD).by("signal")
