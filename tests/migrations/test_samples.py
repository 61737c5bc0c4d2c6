"""Sheets of `sample` that earlier releases wrote."""

from places import STORED

import rhetorica


def test_a_sheet_of_format_1_gives_its_estimate():
    report = rhetorica.estimate(STORED / "samples/texts.jsonl", STORED / "samples/format-1.csv")
    assert (report.relation, report.by, report.total["rows"]) == ("causal-cause", "kind", 6)
    assert [(g["name"], g["parser"], g["estimate"]) for g in report.groups] == [
        ("a", 4, 4),
        ("b", 4, 2.032),
    ]
