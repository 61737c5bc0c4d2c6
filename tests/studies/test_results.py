"""The statistics of a generalisation study, on trees whose scores are known."""

from dataclasses import replace

import pytest
from samples import document
from scipy import stats

from rhetorica.studies.generalisation.results import Result, difference_table
from rhetorica.studies.generalisation.transfer import _nuclearity

RIGHT = document("(N 1 S:causal-cause 2)", ["a", "b"])
FLIPPED = document("(S:causal-cause 1 N 2)", ["a", "b"])


def result(*right_by_seed, size=8):
    runs = [[RIGHT] * right + [FLIPPED] * (size - right) for right in right_by_seed]
    return Result([RIGHT] * size, runs)


def difference(one, other, **options):
    table = difference_table("", [], [((), one, other)], **options)
    return dict(zip(table.columns, table.rows[0], strict=True))


def test_the_two_p_values():
    found = difference(result(8, 7, 6), result(2, 2, 1))
    assert found["N"] == pytest.approx(100 * (21 - 5) / 24)
    welch = stats.ttest_ind([8, 7, 6], [2, 2, 1], equal_var=False)
    assert found["N p by seeds"] == pytest.approx(welch.pvalue)
    # Seven documents differ, all one way, so 2 of their 128 swaps give so wide a gap.
    assert found["N p by documents"] == pytest.approx(2 / 128, abs=0.005)
    assert found["S p by documents"] == 1 and "S p by seeds" not in found


def test_one_systems_two_test_sets_pair_by_seed():
    found = difference(result(8, 5, 3), result(6, 4, 1), same_models=True)
    assert found["N p by seeds"] == pytest.approx(stats.ttest_rel([8, 5, 3], [6, 4, 1]).pvalue)


def test_too_few_documents_get_no_p_that_could_never_be_small():
    assert "N p by documents" not in difference(result(5, size=5), result(0, size=5))


def test_the_seed_nearest_the_mean_is_analysed():
    assert sum(decision.correct for decision in result(8, 1, 4).decisions()) == 2 * 4


def test_every_genre_is_scored_through_the_same_map():
    near = document("(N 1 S:causal-result 2)", ["a", "b"])
    gold = [replace(RIGHT, genre=genre) for genre in "xy"]
    for classes, expected in ("gum-classes", 100), (None, 0):
        parts = Result(gold, [[near, near]], classes).by_genre()
        assert [part.values("relation") for part in parts.values()] == [[expected]] * 4


def test_f1_by_nuclearity():
    (table,) = _nuclearity({("system", "set"): result(6)}).parts
    assert dict(zip(table.columns, table.rows[0], strict=True)) == {
        "System": "system",
        "Test set": "set",
        "NS": pytest.approx(100 * 2 * 6 / (8 + 6)),
    }
