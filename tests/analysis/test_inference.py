"""The statistics of a comparison, against statsmodels, SciPy and enumeration."""

from itertools import combinations, product

import numpy as np
import pytest
import statsmodels.api as sm
from scipy import stats

from rhetorica.analysis.inference import contrasts as inference
from rhetorica.analysis.inference import shuffling


def contrasts(table, x, role="length", edus=None, blocks=None, covariates=None, **rest):
    """`table` has a row for each measure."""
    size = len(x)
    edus = np.array(np.full(size, 100) if edus is None else edus, dtype=float)
    layout = inference.Layout(
        np.array(x, dtype=float).reshape(size, -1),
        edus,
        edus * 7,
        np.zeros(size, int) if blocks is None else np.array(blocks),
        np.empty((size, 0)) if covariates is None else covariates,
        **rest,
    )
    return inference.contrasts(np.array(table, dtype=float).T, [role] * len(table), layout)


@pytest.fixture
def few_shuffles(monkeypatch):
    monkeypatch.setattr(shuffling, "_SHUFFLES", 200)


@pytest.mark.parametrize("spread", [0.2, 5])
def test_two_groups_have_students_t_and_the_larger_of_his_error_and_welchs(few_shuffles, spread):
    chance = np.random.default_rng(0)
    small, large = chance.normal(1, spread, 6), chance.normal(0, 1, 20)
    (found,) = contrasts([[*small, *large]], [1] * 6 + [0] * 20)
    student, welch = (stats.ttest_ind(small, large, equal_var=e).statistic for e in (True, False))
    assert (found.slope, found.t) == pytest.approx((small.mean() - large.mean(), student))
    assert found.slope / found.error == pytest.approx(min(student, welch, key=abs))


def test_pairs_have_the_paired_t_and_its_interval(few_shuffles):
    first, second = np.random.default_rng(0).normal(size=(2, 9))
    (found,) = contrasts([[*first, *second]], [1] * 9 + [0] * 9, blocks=[*range(9)] * 2)
    wanted = stats.ttest_rel(first, second)
    assert found.t == pytest.approx(wanted.statistic)
    assert (found.low, found.high) == pytest.approx(tuple(wanted.confidence_interval()))


@pytest.mark.parametrize("is_clustered", [False, True])
def test_a_trend_with_controls_and_gaps_agrees_with_statsmodels(few_shuffles, is_clustered):
    chance = np.random.default_rng(1)
    (x, age), (blocks, writers) = chance.normal(size=(2, 60)), chance.integers(8, size=(2, 60))
    y = x + age + blocks + writers * x / 3 + chance.normal(size=60) * (1 + abs(x))
    y[::7] = np.nan
    clusters = writers if is_clustered else None
    (found,) = contrasts([y], x, blocks=blocks, covariates=age[:, None], clusters=clusters)
    known = ~np.isnan(y)
    model = sm.OLS(y[known], np.column_stack([x, age, np.eye(8)[blocks]])[known])
    fits = [model.fit(cov_type="HC2"), model.fit()]
    fits += [model.fit(cov_type="cluster", cov_kwds={"groups": writers[known]})] * is_clustered
    assert (found.slope, found.t) == pytest.approx((fits[-1].params[0], fits[-1].tvalues[0]))
    # The largest error leaves out statsmodels' allowance for the number of constants.
    allowances = 1, 1, ((known.sum() - 1) / model.df_resid) ** 0.5
    errors = (fit.bse[0] / each for fit, each in zip(fits, allowances, strict=False))
    assert found.error == pytest.approx(max(errors))


def test_p_values_agree_with_every_split_enumerated():
    table = np.random.default_rng(1).normal(size=(3, 10))
    table[:, :5] += [[2.5], [1.2], [0]]

    def sizes(members):
        own, others = table[:, members], np.delete(table, members, axis=1)
        return abs(own.mean(1) - others.mean(1)) / np.sqrt(own.var(1) + others.var(1))

    every = np.array([sizes(list(members)) for members in combinations(range(10), 5)])
    bar, order = every[0] - 1e-9, np.argsort(-every[0])
    steps = [(every[:, order[n:]].max(1) >= bar[order[n]]).mean() for n in range(3)]
    found = contrasts(table, [1] * 5 + [0] * 5)
    assert [each.p for each in found] == pytest.approx((every >= bar).mean(0), abs=0.015)
    adjusted = [found[measure].p_adjusted for measure in order]
    assert adjusted == pytest.approx(np.maximum.accumulate(steps), abs=0.015)


def test_pairs_are_shuffled_within_themselves():
    gaps, levels = np.array([3, 1, -1.5, 2, 0.5, 2.5]), np.arange(6) * 10
    sums = [abs(gaps @ signs) for signs in product((1, -1), repeat=6)]
    # In an order in which partners are not neighbours.
    (found,) = contrasts([[*(levels + gaps), *levels]], [1] * 6 + [0] * 6, blocks=[*range(6)] * 2)
    assert found.p == pytest.approx(np.mean(np.array(sums) >= sums[0]), abs=0.015)


@pytest.mark.parametrize(
    ("x", "least"), [([1] * 15 + [0] * 15, 2 / 20), ([1, 0, 1, 0, 0] * 6, 2 / 64)]
)
def test_whole_clusters_are_shuffled_or_else_flipped(x, least):
    y = 10 * np.array(x) + np.random.default_rng(0).normal(size=30)
    (found,) = contrasts([y], x, clusters=np.arange(30) // 5)
    assert found.p == pytest.approx(least, abs=0.01)


@pytest.mark.parametrize("short", [100, 20])
def test_chance_seldom_passes_for_a_difference(few_shuffles, short):
    chance, edus = np.random.default_rng(0), np.array([short] * 6 + [100] * 24)
    rates = np.geomspace(0.005, 0.1, 20)[:, None]
    tables = (chance.poisson(rates * edus) / edus for _ in range(200))
    found = [contrasts(table, [1] * 6 + [0] * 24, "rate", edus) for table in tables]
    assert sum(any(each.p <= 0.05 for each in tests) for tests in found) > 40
    assert sum(any(each.p_adjusted <= 0.05 for each in tests) for tests in found) <= 14


def test_constant_values_and_a_side_of_one_are_not_tested():
    values = [[1, 2, None, 5, 6, 7], [3] * 6, [1, None, None, 2, 3, 4], [0, 0, 0, 1, 1, 1]]
    gaps, apart = contrasts(values, [1, 1, 1, 0, 0, 0])
    assert (gaps.measure, gaps.slope) == (0, pytest.approx(-4.5))
    assert (apart.measure, apart.p) == (3, pytest.approx(2 / 20, abs=0.01))
