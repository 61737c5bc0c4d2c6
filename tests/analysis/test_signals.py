"""Signals in queries, measures, drawings and files."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from samples import document, signalled

import rhetorica
from rhetorica.tree.signals import wording

TREE = document(
    "(N (S:condition 1 N 2) S:cause (N 3 S:cause 4))",
    ["If <b> rains,", "then we stay", "as well as sleep", "(because, however, we can)."],
)
DOC = signalled(
    TREE,
    (0, "dm/dm", "If", "then"),
    (0, "lexical/indicative_word", "<b>"),
    (3, "dm/dm", "because"),
    (3, "graphical/parentheses", "(", "."),
    ((3, 1, "concession"), "orphan/orphan", "however"),
)
SVG = "{http://www.w3.org/2000/svg}"


def hits(doc=DOC, **filters):
    return [row["relation"] for row in rhetorica.query(doc, **filters)]


def test_a_marker_finds_the_relations_that_it_signals_and_no_others():
    assert hits(marker="BECAUSE") == ["cause"] and len(hits(satellite="because")) == 2
    assert (
        hits(marker="if") == hits(marker="if...then") == hits(marker="If … then") == ["condition"]
    )
    assert hits(marker="however") == [] and hits(marker="however", secondary=True) == ["concession"]
    phrase = signalled(TREE, (3, "dm/dm", "as well as"))
    assert hits(phrase, marker="as") == [] and hits(phrase, marker="as  well as") == ["cause"]


def test_hits_are_counted_by_marker_and_by_type():
    def counted(*keys, **filters):
        rows = rhetorica.query(DOC, count_by=keys, **filters)
        return {tuple(row[key] for key in keys): row["count"] for row in rows}

    assert counted("marker", "relation") == {
        (None, "cause"): 1,
        ("because", "cause"): 1,
        ("if … then", "condition"): 1,
    }
    assert counted("signal") == {(None,): 1, ("dm",): 2, ("graphical",): 1, ("lexical",): 1}
    assert counted("signal", signal="dm") == {("dm",): 2}


def test_measures_have_the_marked_share_of_each_relation():
    row, unknown = rhetorica.measure([DOC, TREE])
    shares = {name: round(value) for name, value in row.items() if name.startswith("marked")}
    assert shares.items() >= {("marked_all", 67), ("marked_relation_cause", 50)}
    assert unknown["marked_all"] is None and "marked_all" not in rhetorica.measure(TREE)[0]


def test_groups_can_differ_in_what_they_mark_alone(tmp_path):
    implicit = signalled(TREE, (0, "dm/dm", "If"))
    docs = [
        replace(doc, id=f"{kind}{n}", text=f"{doc.text} {kind}{n}", metadata={"kind": kind})
        for kind, doc in (("a", DOC), ("b", implicit))
        for n in range(6)
    ]
    report = rhetorica.compare(docs, "kind", tmp_path / "report")
    findings = {row["measure"] for row in report.differences if row["significant"]}
    assert findings == {"marked_all", "marked_relation_cause"}
    assert "cause, marked" in (tmp_path / "report/report.html").read_text("utf-8")


@pytest.mark.parametrize("layout", ["diagram", "outline", "dependencies"])
def test_drawings_underline_signals_and_draw_secondary_edges(layout):
    svg = ElementTree.fromstring(rhetorica.draw(DOC, layout))
    underlined = [part.text for part in svg.iter(f"{SVG}tspan")]
    assert underlined == ["If", "<b>", "then", "(", "because", "however", "."]
    texts = " ".join("".join(text.itertext()) for text in svg.iter(f"{SVG}text"))
    assert "condition “If … then”" in texts and "concession “however” 4 → 2" in texts
    assert sum("stroke-dasharray" in path.attrib for path in svg.iter(f"{SVG}path")) == 1
    assert "tspan" not in rhetorica.draw(TREE, layout)


def test_the_page_lights_the_words_of_the_relation_in_hand(tab, tmp_path):
    (tmp_path / "page.html").write_text(rhetorica.view(DOC, layout="outline"), "utf-8")
    tab.goto((tmp_path / "page.html").as_uri())
    tab.locator('.outline [data-first="0"][data-last="0"] b').click()
    assert tab.locator("#text u.cue").all_inner_texts() == ["If", "<b>", "then"]
    assert tab.locator(".outline .edge").text_content() == "concession “however” → 2"


@pytest.mark.parametrize("format", ["rs4", "rsd"])
def test_files_that_count_tokens_have_signals_on_just_their_words(format, tmp_path):
    rhetorica.write(DOC, path := tmp_path / f"doc.{format}")
    back = rhetorica.read(path)
    assert back.edus[3].text == "( because , however , we can) ."
    assert {wording(back, s) for s in back.signals} == {wording(DOC, s) for s in DOC.signals}


def test_json_has_a_confidence_only_where_there_is_one(tmp_path):
    first, *rest = DOC.signals
    doc = replace(DOC, signals=(replace(first, confidence=0.5), *rest))
    rhetorica.write(doc, path := tmp_path / "doc.json")
    stored = json.loads(path.read_text("utf-8"))["signals"]
    assert ["confidence" in signal for signal in stored] == [True] + [False] * len(rest)
    assert [s.confidence for s in rhetorica.read(path).signals][:2] == [0.5, None]
