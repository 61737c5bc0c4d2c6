"""Drawing a sample, and the estimate that its answers give."""

import random
from collections import Counter
from dataclasses import replace
from statistics import fmean, stdev

import pytest
from essays import CAUSE, OTHER, essay, with_causes
from samples import chain

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.analysis.checking.drawing import drawn
from rhetorica.analysis.checking.estimating import Answer, by_group, rows_to_halve, total_of
from rhetorica.analysis.checking.keys import Draw
from rhetorica.analysis.checking.places import Place, Pool, places_in

CHANCE = random.Random(0)
EXPECTED = [CHANCE.betavariate(0.1, 0.9) for _ in range(600)]
TRUE = [int(CHANCE.random() < chance) for chance in EXPECTED]


def checked(expected, seed, size=40, keeps=lambda row: True):
    pool = Pool("", 1, [Place(n, n + 1, each, True) for n, each in enumerate(expected)])
    rows = drawn([pool], Draw(b"", b"", 0, b"", 0, "", None, False, 1), size, seed)
    answers = [Answer(key, TRUE[n]) for key, n in rows if keeps(key.row)]
    return by_group([key for key, _ in rows], answers)


@pytest.mark.parametrize(
    ("expected", "keeps"),
    [
        (EXPECTED, lambda row: row <= 15),
        ([each / 3 for each in EXPECTED], lambda row: True),
        ([2 * each for each in EXPECTED], lambda row: row % 2 == 0),
        ([0] * 600, lambda row: True),
    ],
    ids=["stopped early", "too few", "too many, with gaps", "none"],
)
def test_the_estimate_is_unbiased_and_its_interval_holds(expected, keeps):
    samples = [checked(expected, seed, keeps=keeps) for seed in range(200)]
    totals = [group.total for (group,) in samples]
    assert fmean(totals) == pytest.approx(sum(TRUE), abs=3 * stdev(totals) / 200**0.5)
    assert fmean(t.low <= sum(TRUE) <= t.high for t in map(total_of, samples)) >= 0.92


def test_a_good_parser_spares_rows_and_the_advised_ones_halve_the_interval():
    def width(expected, size):
        totals = (total_of(checked(expected, seed, size)) for seed in range(20))
        return fmean(total.high - total.low for total in totals)

    assert width(EXPECTED, 40) < 0.7 * width([0] * 600, 40)
    more = round(fmean(rows_to_halve(checked(EXPECTED, seed)) for seed in range(20)))
    assert width(EXPECTED, 40 + more) / width(EXPECTED, 40) == pytest.approx(0.5, abs=0.08)


# The parser finds two causes in each text. In truth, there is one in a and there are four in b.
PARSED = [with_causes(f"{k}{n}", 2, 7, kind=k) for k in "ab" for n in range(3)]


def answered(rows):
    def count(row):
        edu = int(row["sentence"][-2])
        return int(0 < edu <= (1 if row["document"][0] == "a" else 4))

    return [row | {"count": count(row)} for row in rows]


def test_checking_every_sentence_gives_the_truth():
    drawn = rhetorica.sample(PARSED, "cause", by="kind")
    report = rhetorica.estimate(reversed(PARSED), answered(drawn.rows))
    total, (a, b), (difference,) = report.total, report.groups, report.differences
    assert [total[name] for name in ("parser", "low", "estimate", "high")] == [12, 15, 15, 15]
    assert (a["name"], a["estimate"], b["rate"], b["parser_rate"]) == ("a", 3, 57.143, 28.571)
    assert (difference["parser"], difference["high"], report.more_rows) == (0, -42.857, 0)


def test_groups_take_turns_and_a_larger_sample_only_adds_rows():
    few, many = (
        rhetorica.sample(PARSED[::n], CAUSE, by="kind", size=s) for n, s in ((1, 10), (-1, 30))
    )
    assert (
        many.rows[:10]
        == few.rows
        != rhetorica.sample(PARSED, CAUSE, by="kind", size=10, seed=1).rows
    )
    assert Counter(row["document"][0] for row in few.rows) == {"a": 5, "b": 5}
    both = rhetorica.estimate(
        PARSED, [*answered(few.rows), *many.rows[:10], *answered(many.rows[10:])]
    )
    assert both == rhetorica.estimate(PARSED, answered(many.rows))


def test_trees_corrected_after_the_draw_change_nothing():
    answers = answered(rhetorica.sample(PARSED, CAUSE, size=12).rows)
    corrected = [with_causes(doc.id, 4, 7) for doc in PARSED]
    assert rhetorica.estimate(corrected, answers) == rhetorica.estimate(PARSED, answers)


def test_a_group_without_answers_has_no_estimate_and_leaves_no_total():
    rows = answered(rhetorica.sample(PARSED, CAUSE, by="kind").rows)
    rows = [row | {"count": float("nan")} if row["document"][0] == "b" else row for row in rows]
    with pytest.warns(RhetoricaWarning, match="no total, since too few rows of b"):
        report = rhetorica.estimate(PARSED, rows)
    assert [each["estimate"] for each in (report.total, *report.groups)] == [None, 3, None]
    assert "all" in report.to_table()


def test_the_ends_of_a_scale_are_set_against_each_other():
    texts = [with_causes(f"a{n}", 1, 4, grade=n) for n in range(9)]
    rows = [row | {"count": 0} for row in rhetorica.sample(texts, CAUSE, by="grade").rows]
    (difference,) = rhetorica.estimate(texts, rows).differences
    assert (difference["group"], difference["versus"]) == ("6 to 8", "0 to 2")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"relation": "cuase"}, "Did you mean causal-cause"),
        ({}, "either relation= or relation_class="),
        ({"relation": CAUSE, "by": "kind", "size": 3}, "2 groups need at least 4 rows"),
        ({"relation": CAUSE, "size": 10**6}, "2 to 5,000"),
        ({"relation": CAUSE, "output": "check.txt"}, "ends in .xlsx or .csv"),
    ],
)
def test_a_sample_that_cannot_be_drawn_is_refused(arguments, message):
    with pytest.raises(InputError, match=message):
        rhetorica.sample(PARSED, **arguments)


def test_a_class_is_all_of_its_relations():
    texts = [essay("a", [CAUSE, "causal-result", OTHER])]
    drawn = rhetorica.sample(texts, relation_class="causal")
    assert drawn.relations == [CAUSE, "causal-result"]
    assert rhetorica.estimate(texts, [r | {"count": 0} for r in drawn.rows]).total["parser"] == 2


def test_a_text_without_stops_is_cut_into_rows_that_can_be_counted():
    doc = replace(rhetorica.Document.from_edus(["and so on,"] * 30), tree=chain(30).tree)
    places = list(places_in(doc, "cause".__eq__))
    assert [place.expected for place in places] == [9, 10, 10]
    assert " ".join(doc.text[place.start : place.end] for place in places) == doc.text


def test_a_parser_stores_where_it_expects_a_relation(shipped):
    text = "The hall was full. We left early because it rained. Nobody minded."
    doc = rhetorica.Document.from_json(rhetorica.load("en-small").parse(text).to_json())
    first, second, third = (place.expected for place in places_in(doc, CAUSE.__eq__))
    assert first == 0 and third < 0.5 and second > 0.8
    assert second + third == pytest.approx(doc._estimate.relations[CAUSE])
    earlier = replace(doc, _estimate=replace(doc._estimate, places={}))
    assert sum(p.expected for p in places_in(earlier, CAUSE.__eq__)) == pytest.approx(
        second + third
    )
