"""Trends, pairs, clusters, controls, length and patterns in `compare`."""

import csv
import json
import random
import shlex
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from essays import CAUSE, OTHER, essay, row_of, with_causes
from samples import document

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.analysis.inference import shuffling
from rhetorica.analysis.patterns import patterns_in
from rhetorica.analysis.scales import bands_of, numbers_among
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Estimate
from rhetorica.tree.estimates import checksum

GRADED = [with_causes(f"e{n}", n // 2 + n % 3, grade=n / 2) for n in range(16)]


@pytest.fixture(autouse=True)
def few_shuffles(monkeypatch):
    monkeypatch.setattr(shuffling, "_SHUFFLES", 500)


def found_in(report):
    return {row["measure"] for row in report.differences if row["significant"]}


def test_a_field_of_numbers_is_tested_for_a_trend_and_drawn_as_a_scatter(tmp_path):
    exact = [
        with_causes(f"e{n}", n, size=20, grade=f"{n / 2}".replace(".", ",")) for n in range(12)
    ]
    report = rhetorica.compare(exact, "grade", tmp_path)
    row = row_of(report)
    assert (row["slope"], row["beta"], row["documents"], row["significant"]) == (10, 1, 12, True)
    assert [group["name"] for group in report.groups] == ["0 to 1.5", "2 to 3.5", "4 to 5.5"]
    assert "a linear trend with grade" in report.method
    (figure,) = tmp_path.glob("figures/*relation_causal_cause.svg")
    dots = ElementTree.parse(figure).findall(".//{*}circle")
    heights = [float(dot.get("cy")) for dot in sorted(dots, key=lambda dot: float(dot.get("cx")))]
    assert len(set(heights)) == 12 and heights == sorted(heights, reverse=True)
    assert "rises with grade" in (tmp_path / "report.html").read_text("utf-8")


def test_numbers_may_be_names_of_groups():
    texts = [with_causes(f"e{n}", n % 7, year=(2, 10, 9)[n % 3]) for n in range(15)]
    report = rhetorica.compare(texts, "year", as_groups=True)
    assert [group["name"] for group in report.groups] == ["2", "9", "10"]
    assert row_of(report)["versus"] == "the rest"


def test_a_word_among_numbers_is_named():
    with pytest.raises(InputError, match=r"but ill has 'absent'.* as_groups=True"):
        rhetorica.compare([*GRADED, with_causes("ill", 1, grade="absent")], "grade")


@pytest.mark.parametrize(
    ("values", "numbers"),
    [
        (["2,5", "1,250", "−3"], [2.5, 1.25, -3]),
        (["1,250", "800", "12,000.5"], [1250, 800, 12000.5]),
        (["2,125", "3,375", "4"], [2.125, 3.375, 4]),
        (["85%", "８", "1e+03", ".5"], [85, 8, 1000, 0.5]),
        (["B1", "nan", "inf", "1-2", "2020-01-05", "1_0"], []),
    ],
)
def test_numbers_as_people_type_them(values, numbers):
    assert list(numbers_among(values).values()) == numbers


def test_bands_never_part_equal_numbers():
    assert set(bands_of([1] * 50 + [2, 3, 4, 5, 6]).values()) == {"1", "2", "3 to 6"}


DRAFTS = [
    with_causes(f"{draft}{n}", 2 * n + more * (1 + n % 2), draft=draft, writer=f"w{n}")
    for draft, more in (("first", 0), ("second", 1))
    for n in range(8)
]


def test_pairs_show_what_independent_groups_hide(tmp_path):
    assert not found_in(rhetorica.compare(DRAFTS, "draft"))
    alone = with_causes("late", 3, draft="second", writer="w9")
    with pytest.warns(RhetoricaWarning, match=r"late \(has no partner in its writer\)"):
        report = rhetorica.compare([*DRAFTS, alone], "draft", tmp_path, paired_by="writer")
    assert row_of(report)["significant"]
    assert row_of(report)["difference"] == pytest.approx(-150 / 21)
    assert "(8 pairs)" in report.method and "within their pairs" in report.method
    assert "Each line joins a pair" in (tmp_path / "report.html").read_text("utf-8")


def test_analyses_of_the_same_texts_are_paired_by_themselves():
    second = [with_causes(f"first{n}", 2 * n + 1 + n % 2, draft="other") for n in range(8)]
    assert row_of(rhetorica.compare(DRAFTS[:8] + second, "draft"))["significant"]


def test_many_texts_by_a_few_writers_are_no_finding():
    usual = {"a": (3, 9, 10, 11, 12), "b": (1, 2, 4, 5, 13)}
    texts = [
        with_causes(f"{side}{causes}-{n}", causes + n % 2, side=side, writer=f"{side}{causes}")
        for side, writers in usual.items()
        for causes in writers
        for n in range(6)
    ]
    plain, clustered = (rhetorica.compare(texts, "side", cluster_by=c) for c in (None, "writer"))
    assert row_of(plain)["significant"] and not found_in(clustered)
    assert row_of(clustered)["difference"] == row_of(plain)["difference"]
    assert row_of(clustered)["low"] < 0 < row_of(plain)["low"]


@pytest.mark.parametrize("codes", [("zoos", "cars", "food"), (1, 3, 2)])
def test_a_control_takes_away_what_the_prompt_did(codes):
    texts = [
        with_causes(f"e{level}-{n}", 5 * level + n % 2, prompt=code, grade=3 * level + n // 2)
        for level, code in enumerate(codes)
        for n in range(8)
    ]
    assert row_of(rhetorica.compare(texts, "grade"))["significant"]
    row = row_of(rhetorica.compare(texts, "grade", control="prompt"))
    assert (row["slope"], row["significant"]) == (pytest.approx(0, abs=1e-9), False)


@pytest.mark.parametrize(
    ("design", "message"),
    [
        ({"paired_by": "draft"}, "'draft' is what is compared"),
        ({"control": "promt"}, "no document has the field 'promt'"),
        ({"paired_by": "term"}, "there are no pairs.* cluster_by='term'"),
        ({"control": ["term"]}, "same term never differ in draft"),
        ({"cluster_by": "term"}, "fewer than three clusters"),
    ],
)
def test_a_design_that_cannot_work_is_refused(design, message):
    texts = [replace(d, metadata=d.metadata | {"term": d.metadata["draft"]}) for d in DRAFTS]
    with pytest.raises(InputError, match=message):
        rhetorica.compare(texts, "draft", **design)


def test_a_grade_that_follows_length_shows_only_length():
    chance = random.Random(0)
    texts = [
        with_causes(
            f"e{size}", size**2 // 70 + chance.randrange(2), size, grade=size // 8 + size % 2
        )
        for size in range(10, 50)
    ]
    report = rhetorica.compare(texts, "grade")
    assert found_in(report) == {"words", "edus"}
    assert row_of(report)["goes_with_length"] and "--ignore-length" in report.to_table()
    ignoring = rhetorica.compare(texts, "grade", ignore_length=True)
    assert found_in(ignoring) > {"depth_mean", "relation_causal_cause"}


def test_groups_of_quite_other_lengths_keep_their_rates_but_not_their_depth():
    texts = [with_causes(f"a{n}", 5, 8 + n, kind="note") for n in range(6)]
    texts += [with_causes(f"b{n}", 1, 60 + n, kind="essay") for n in range(6)]
    with pytest.warns(RhetoricaWarning, match="differ so much in length"):
        found = found_in(rhetorica.compare(texts, "kind"))
    assert {"words", "relation_causal_cause"} <= found and "depth_mean" not in found


def test_the_patterns_of_a_tree():
    tree = "(S:if 1 N (N:list (N 2 S:cause 3) N:list 4 N:list (N:same-unit 5 N:same-unit 6)))"
    assert sorted(pattern.title for pattern, *_ in patterns_in(document(tree))) == [
        *("cause inside list", "cause then list", "if then cause"),
        *("list inside if", "list then list"),
    ]


def test_patterns_are_tested_with_examples_where_the_counts_are_alike(tmp_path):
    orders = {"mixed": [CAUSE, OTHER] * 4, "sorted": [CAUSE] * 4 + [OTHER] * 4}
    texts = [essay(f"{k}{n}", o + [OTHER] * n, kind=k) for k, o in orders.items() for n in range(6)]
    assert not found_in(rhetorica.compare(texts, "kind"))
    report = rhetorica.compare(texts, "kind", tmp_path, patterns=True)
    name = "pattern_causal_cause_then_causal_cause"
    assert name in found_in(report)
    rows = csv.DictReader((tmp_path / "examples.csv").read_text("utf-8-sig").splitlines())
    example = next(row for row in rows if row["measure"] == name)
    assert example["relation"] == f"{CAUSE} joins 3 and 4–9; {CAUSE} joins 4 and 5–9"
    assert [example[f"{n}_edus"] for n in ("first", "second", "third")] == ["3", "4", "5–9"]


def test_g_is_hedges_with_the_parsers_doubt_added():
    counts = {"a": (1, 2, 3, 4, 5), "b": (3, 5, 7, 5, 5)}
    gold = [with_causes(f"{k}{n}", c, 20, k=k) for k in counts for n, c in enumerate(counts[k])]

    def expected(doc):
        """As many causes as the tree has, but each of them is one of two even chances."""
        causes = sum(split.relation == CAUSE for split in splits_of(doc.tree))
        places = {CAUSE: " ".join(f"{edu + 1}:50" for edu in range(2 * causes))}
        estimate = Estimate("mine", checksum(splits_of(doc.tree)), {CAUSE: causes}, places)
        return replace(doc, model="mine", _estimate=estimate)

    plain, parsed = (row_of(rhetorica.compare(d, "k")) for d in (gold, map(expected, gold)))
    g = -2 / 2.25**0.5 * (1 - 3 / 31)
    assert (plain["g"], plain["g_high"]) == pytest.approx(
        (g, g + 1.96 * (0.4 + g**2 / 20) ** 0.5), abs=1e-3
    )
    assert parsed["g"] == pytest.approx(g * (2.25 / (2.25 + 2)) ** 0.5, abs=1e-3)
    assert parsed["difference"] == plain["difference"] == -10


def test_a_finding_gives_a_command_that_draws_its_sample(run):
    rhetorica.write(GRADED, "my essays.jsonl")
    found = json.loads(run("compare", "my essays.jsonl", "--by", "grade", "--whole", "--json").out)
    checks = {row["measure"]: row["check"] for row in found["differences"] if row["significant"]}
    command = shlex.split(checks["relation_causal_cause"])
    assert command[:6] == ["rhetorica", "sample", "my essays.jsonl", "--whole", "--relation", CAUSE]
    assert run(*command[1:]).out.startswith("Drew 100 of 336 sentences")


@pytest.mark.parametrize("scale", [1e-7, 2e9])
def test_a_trend_is_the_same_in_any_unit(scale):
    scaled = [replace(d, metadata={"grade": (9 + d.metadata["grade"]) * scale}) for d in GRADED]
    plain, found = (row_of(rhetorica.compare(texts, "grade")) for texts in (GRADED, scaled))
    assert (found["t"], found["beta_low"], found["p"]) == (
        plain["t"],
        plain["beta_low"],
        plain["p"],
    )
    assert found["low"] * scale == pytest.approx(plain["low"], rel=1e-4)


def test_one_writers_many_texts_do_not_make_a_paired_finding():
    texts = [
        with_causes(
            f"{side}{w}-{n}", n % 2 + 9 * (side == "a" and not w), side=side, writer=f"w{w}"
        )
        for side in "ab"
        for w in range(6)
        for n in range(6)
    ]
    report = rhetorica.compare(texts, "side", paired_by="writer")
    assert not found_in(report) and "each pair was a cluster" in report.method


def test_files_of_one_name_are_a_pair_and_too_few_pairs_are_warned_of():
    named = [replace(d, id=f"{d.metadata['draft']}/{d.metadata['writer']}") for d in DRAFTS]
    assert row_of(rhetorica.compare(named, "draft", paired_by="file"))["significant"]
    with pytest.warns(RhetoricaWarning, match="so few pairs that they can be shuffled in only 32"):
        rhetorica.compare(named[:5] + named[8:13], "draft", paired_by="file")


def test_a_control_that_would_waste_the_texts_is_pointed_out():
    texts = [replace(d, metadata=d.metadata | {"age": n / 7}) for n, d in enumerate(DRAFTS)]
    texts[0].metadata["age"] = "absent"
    with pytest.raises(InputError, match="'age' has mostly numbers, but first0 has 'absent'"):
        rhetorica.compare(texts, "draft", control="age")
    texts = [
        replace(d, metadata=d.metadata | {"task": (n + 8) // 11}) for n, d in enumerate(DRAFTS)
    ]
    with pytest.warns(RhetoricaWarning, match="The results rest on the other 11"):
        rhetorica.compare(texts, "draft", control="task")


def test_years_and_months_are_not_taken_for_decimals():
    texts = [with_causes(f"e{n}", n, age=f"3.{n}") for n in range(8, 12)]
    with pytest.raises(InputError, match=r"both 3\.10 and 3\.8"):
        rhetorica.compare(texts, "age")


@pytest.mark.parametrize(("traces", "is_tested"), [(1, True), (5, False)])
def test_a_count_that_is_mostly_the_parsers_hedging_is_not_tested(traces, is_tested):
    def hedged(doc):
        counts = {CAUSE: traces * (1 + doc.metadata["grade"] / 9)}
        return replace(doc, _estimate=Estimate("mine", checksum(splits_of(doc.tree)), counts))

    texts = [hedged(with_causes(f"e{n}", n % 2, grade=n)) for n in range(9)]
    tested = {row["measure"] for row in rhetorica.compare(texts, "grade").differences}
    assert ("relation_causal_cause" in tested) == is_tested
