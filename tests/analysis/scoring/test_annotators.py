"""Agreement between annotators."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import document
from scipy.optimize import linear_sum_assignment

import rhetorica
from rhetorica import Document, InputError, RhetoricaWarning
from rhetorica.analysis.scoring.assignment import best_pairs

ANN = document("(N (N 1 S:cause 2) S:result (N:list 3 N:list 4))")
BO = document("(N (S:cause 1 N 2) S:purpose (N:list 3 N:list 4))")


@given(st.integers(0, 10**6))
def test_the_matching_is_as_good_as_scipys(seed):
    chance = np.random.default_rng(seed)
    shape = chance.integers(1, 15, size=2)
    gains = chance.integers(1, 5, size=shape) * (chance.random(shape) < chance.random())
    pairs = best_pairs(
        {(int(r), int(c)): int(gains[r, c]) for r, c in zip(*gains.nonzero(), strict=True)}
    )
    assert len(set(pairs.values())) == len(pairs)
    assert sum(gains[pair] for pair in pairs.items()) == gains[linear_sum_assignment(-gains)].sum()


def test_a_small_case_by_hand():
    report = rhetorica.agree(ANN, BO)
    assert [row["match"] for row in report.matches()] == [
        "parts swapped",
        "same centre",
        "same centre",
    ]
    ratios = {name: figures["ratio"] for name, figures in report.mean.items()}
    assert ratios == pytest.approx(dict.fromkeys(ratios, 2 / 3) | {"segmentation": 1})
    # By chance, cause and list each agree once in nine.
    assert report.mean["relation"]["kappa"] == pytest.approx((2 / 3 - 2 / 9) / (1 - 2 / 9))
    assert report.to_dict()["parseval"]["span"] == 100


def test_a_relation_without_a_match_counts_on_each_side():
    ours, theirs = document("(N (N 1 S:a 2) S:b 3)"), document("(S:c 1 N (N 2 S:b 3))")
    report = rhetorica.agree(ours, theirs)
    assert (len(list(report.matches())), report.mean["relation"]["ratio"]) == (3, 1 / 3)


def test_differing_edus_are_aligned_by_their_text_and_named():
    ours = document("(N 1 S:cause 2)", ["a b c", "d e"])
    theirs = document("(N (N 1 S:means 2) S:cause 3)", ["a", "b c", "d e"])
    with pytest.warns(RhetoricaWarning, match="the EDUs differ in doc"):
        mean = rhetorica.agree(ours, theirs).mean
    assert (mean["attachment"]["ratio"], mean["segmentation"]) == (
        0.5,
        {"ratio": 2 / 3, "kappa": 0.5},
    )
    with pytest.raises(InputError, match=r"the two texts differ.*parse with whole=True"):
        rhetorica.agree(ours, document("(N 1 S:cause 2)", ["something else entirely", "d e"]))


def test_edus_alone():
    mean = rhetorica.agree(Document.from_edus(["a b", "c"]), Document.from_edus(["a", "b c"])).mean
    assert (mean["segmentation"]["ratio"], mean["relation"]) == (0, {"ratio": None, "kappa": None})


def test_three_annotators_on_the_texts_that_they_share(run):
    for name, doc in ("ann/a", ANN), ("ann/b", ANN), ("bo/a", BO), ("cy/a", ANN):
        rhetorica.write(doc, f"{name}.rs3")
    outcome = run("agree", "ann", "bo", "cy", "--json", "-o", "matches.csv")
    assert "left out 1 text that only one of two has: b" in outcome.err
    found = json.loads(outcome.out)
    assert [pair["annotators"] for pair in found["pairs"]] == [
        ["ann", "bo"],
        ["ann", "cy"],
        ["bo", "cy"],
    ]
    assert found["mean"]["relation"]["ratio"] == pytest.approx((2 / 3 + 1 + 2 / 3) / 3)
    rows = list(csv.DictReader(Path("matches.csv").read_text("utf-8").splitlines()))
    assert (len(rows), rows[2]["first_relation"], rows[2]["second_relation"]) == (
        9,
        "result",
        "purpose",
    )
    assert "Mean of 3 pairs" in run("agree", "ann", "bo", "cy").out


def test_gcdts_double_annotations_agree_as_in_rst_tace(treebanks):
    folder = treebanks / "other" / "gcdt" / "rs3"
    mean = rhetorica.agree(folder / "test", folder / "double").mean
    kappas = [
        mean[name]["kappa"] for name in ("nuclearity", "relation", "constituent", "attachment")
    ]
    assert kappas == pytest.approx([0.551, 0.465, 0.705, 0.630], abs=0.01)
