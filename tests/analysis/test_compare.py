import csv
import json
import shutil
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from places import ROOT
from samples import document

import rhetorica
from rhetorica import InputError, RhetoricaWarning

ESSAYS = ROOT / "examples" / "essays"


def essay(group, name, causes, size=9, words="unit"):
    """A chain with this many causes, and otherwise elaborations."""
    notation = str(size)
    for edu in range(size - 1, 0, -1):
        relation = "causal-cause" if edu <= causes else "elaboration-additional"
        notation = f"(N {edu} S:{relation} {notation})"
    edus = [f"{words} {name}{number}" for number in range(size)]
    return replace(document(notation, edus, id=name), metadata={"level": group})


def essays(**causes):
    return [
        essay(g, f"{g}{n}", count) for g, counts in causes.items() for n, count in enumerate(counts)
    ]


CLEAR = essays(high=[5, 6, 7, 6, 5, 7], low=[0, 1, 2, 1, 0, 2])


def row_of(report, measure, group=None):
    return next(
        r for r in report.differences if r["measure"] == measure and group in (None, r["group"])
    )


def test_a_clear_difference_is_found():
    report = rhetorica.compare(CLEAR, by="level")
    row = row_of(report, "relation_causal_cause")
    assert (row["group"], row["versus"], row["mean"], row["versus_mean"]) == (
        "high",
        "low",
        66.667,
        11.111,
    )
    assert row["significant"]
    assert 0 < row["g_low"] < row["g"] < row["g_high"]
    assert "causal-cause" in report.to_table()
    assert report.to_table().lower() == rhetorica.compare(iter(CLEAR), "LEVEL").to_table().lower()


def test_with_more_groups_each_is_set_against_the_rest():
    report = rhetorica.compare(essays(a=[0, 1] * 4, b=[3, 5] * 4, c=[7, 8] * 4), by="level")
    found = {group: row_of(report, "relation_causal_cause", group) for group in "abc"}
    assert [row["significant"] for row in found.values()] == [True, False, True]
    assert (found["c"]["versus"], found["c"]["versus_documents"]) == ("the rest", 16)


def test_documents_outside_the_groups_are_named():
    strays = [essay("", "none", 1), essay("own", "alone", 1), essay(" HIGH", "typed", 6)]
    with pytest.warns(RhetoricaWarning, match=r"none \(has no level\), alone \(is alone"):
        report = rhetorica.compare(CLEAR + strays, by="level")
    assert [(group["name"], group["documents"]) for group in report.groups] == [
        ("high", 7),
        ("low", 6),
    ]


def test_one_group_is_refused_before_any_model_is_loaded(run, save):
    for name in "ab":
        save(f"in/L1/{name}.txt", "It rained.")
    outcome = run("compare", "in", "--by", "folder", "--model", "missing")
    assert "needs two groups of at least two documents, and 'folder' gives L1 (2)" in outcome.err


def test_the_report_has_tables_figures_and_examples(tmp_path):
    report = rhetorica.compare(CLEAR, "level", folder := tmp_path / "report")

    def table(name):
        return list(csv.DictReader((folder / name).read_text("utf-8-sig").splitlines()))

    assert [row["measure"] for row in table("differences.csv")] == [
        r["measure"] for r in report.differences
    ]
    assert [row["level"] for row in table("measures.csv")] == ["high"] * 6 + ["low"] * 6
    causes = [row for row in table("examples.csv") if row["measure"] == "relation_causal_cause"]
    assert [row["group"] for row in causes] == ["high"] * 3 + ["low"] * 3
    (figure,) = folder.glob("figures/*relation_causal_cause.svg")
    assert len(ElementTree.parse(figure).findall(".//{*}circle")) == len(CLEAR)
    assert figure.read_text("utf-8") in (folder / "report.html").read_text("utf-8")


def test_only_an_earlier_report_is_written_over(tmp_path, save):
    rhetorica.compare(CLEAR, "level", folder := tmp_path / "report")
    own = save("report/figures/mine.svg", "<svg/>")
    rhetorica.compare(essays(a=[1] * 5, b=[1] * 5), "level", folder)
    assert list(folder.glob("figures/*")) == [own]
    save("other/measures.csv", "mine")
    with pytest.raises(InputError, match=r"would overwrite .*measures\.csv"):
        rhetorica.compare(CLEAR, "level", tmp_path / "other")


def test_users_text_stays_text_in_the_page(tmp_path, tab):
    trap = "<img src=x onerror=alert(1)> & </svg>"
    sides = [(trap, 6), ("low", 0)]
    documents = [essay(g, trap + str(n), c + n % 2, words=trap) for g, c in sides for n in range(6)]
    rhetorica.compare(documents, "level", tmp_path)
    tab.goto((tmp_path / "report.html").as_uri())
    tab.get_by_role("link", name="Examples", exact=True).first.click()
    assert tab.locator("img").count() == 0
    for part in "blockquote", "cite", "h5":
        assert trap in tab.locator(f":target {part}").first.inner_text()


@pytest.mark.slow
def test_from_word_files_to_a_report(run, shipped):
    shutil.copytree(ESSAYS, "essays")
    Path("essays/story/broken.docx").write_bytes(b"PK\x03\x04")
    outcome = run("compare", "essays", "--by", "folder", "-o", "report", "--json")
    assert outcome.status == 1
    found = json.loads(outcome.out)
    assert (found["documents"], found["counts"], found["models"]) == (16, "expected", ["gum-en"])
    higher = {row["measure"]: row["g"] > 0 for row in found["differences"] if row["significant"]}
    assert higher["relation_adversative_concession"]
    assert not higher["relation_joint_sequence"]
    page = Path("report/report.html").read_text("utf-8")
    assert "broken.docx" in page
    assert "<th>Precision</th><th>Recall</th><th>Bias</th>" in page
    run("parse", "essays", "-o", "trees")
    again = json.dumps(rhetorica.compare("trees", "folder").differences)
    assert json.loads(again.replace("sample trees", "sample essays")) == found["differences"]
