"""rsd and SciDTB's JSON."""

import json

import pytest
from samples import document, heads, read_text, round_trip, texts, tree, written

from rhetorica import InputError, RhetoricaWarning


def rsd(*rows):
    """From rows of "order head label"."""
    return "".join(
        '{}\t"unit {}\t{}\t_\t_\t_\t{}\t{}\t_\t_\n'.format(n, n, *row.split())
        for n, row in enumerate(rows, 1)
    )


def scidtb(*units):
    entries = [{"id": 0, "parent": -1, "text": "ROOT", "relation": "null"}] + [
        {"id": n, "parent": parent, "text": text, "relation": "elab" if parent else "ROOT"}
        for n, (parent, text) in enumerate(units, 1)
    ]
    return json.dumps({"root": entries}).encode("utf-8-sig")


def test_the_ten_columns():
    doc = document("(S:cause 1 N (N:list 2 N:list 3))")
    assert written(doc, "rsd").splitlines() == [
        "1\tunit 1\t1\t_\t_\t_\t2\tcause_r\t_\t_",
        "2\tunit 2\t0\t_\t_\t_\t0\tROOT\t_\t_",
        "3\tunit 3\t0\t_\t_\t_\t2\tlist_m\t_\t_",
    ]


@pytest.mark.parametrize(
    ("orders", "expected"),
    [
        ((0, 5), "(N (S:a 1 N 2) S:b 3)"),
        ((1, 0), "(S:a 1 N (N 2 S:b 3))"),
        (("_", "_"), "(S:a 1 N 2 S:b 3)"),
    ],
)
def test_the_order_decides_the_nesting(orders, expected):
    doc = read_text("rsd", rsd(f"{orders[0]} 2 a_r", "0 0 ROOT", f"{orders[1]} 2 b_r"))
    assert doc.tree == tree(expected)
    assert texts(doc)[0] == '"unit 1'


def test_crossing_arcs_stay_dependencies():
    doc = read_text("rsd", rsd("0 0 ROOT", "0 1 a_r", "1 1 a_r", "0 2 b_r"))
    assert doc.tree is None
    assert [arc.head for arc in doc.dependencies] == [None, 0, 0, 1]
    assert round_trip(doc, "rsd") == round_trip(doc, "json") == doc
    for format in "rs3", "dis":
        with pytest.raises(InputError, match="no constituent form"):
            written(doc, format)


def test_signals_and_secondary_edges():
    rows = rsd("0 0 ROOT", "0 1 a_r", "1 1 b_r").splitlines()
    rows[2] = rows[2][:-3] + "1:c:0:1:orphan-unit-5-gold\tsemantic-lexical_chain-1-2,6-_"
    content = "\n".join(rows).replace('"', "") + "\n"
    doc = read_text("rsd", content)
    assert [(edge.source, edge.target) for edge in doc.secondary_edges] == [((2, 2), (0, 1))]
    assert [len(signal.anchors) for signal in doc.signals] == [3, 1]
    assert written(doc, "rsd") == content


def test_features_are_named_as_lost():
    doc = read_text("rsd", rsd("0 0 ROOT").replace("_\t0\tROOT", "len=2\t0\tROOT"))
    with pytest.warns(RhetoricaWarning, match="features in column 6"):
        written(doc, "json")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (rsd("0 0 ROOT", "0 3 a_r", "0 2 a_r"), "line 2: .*cycle"),
        (rsd("0 0 ROOT", "0 9 a_r"), "line 2: .*head 9"),
        (rsd("0 0 ROOT", "0 x a_r"), "line 2: .*whole numbers"),
        (rsd("0 0 ROOT") * 2, "line 2: expected EDU 2"),
        (rsd("0 0 ROOT").replace("\t", " "), "line 1: expected ten columns"),
    ],
)
def test_rsd_faults(content, message):
    with pytest.raises(InputError, match=message):
        read_text("rsd", content)


@pytest.mark.parametrize("format", ["scidtb", "json"])
def test_scidtb(format):
    doc = read_text(
        format, scidtb((0, "We test it \r"), (1, "to see . <S>"), (1, "It works . <S>"))
    )
    assert texts(doc) == ["We test it", "to see .", "It works ."]
    assert heads(doc.tree) == [0, 1, 1]
    assert doc.sentence_starts == (0, doc.edus[2].start)


def test_scidtb_with_crossing_arcs_and_paragraphs():
    doc = read_text("scidtb", scidtb((0, "a"), (1, "b <S> <P>"), (1, "c"), (2, "d")))
    assert [arc.head for arc in doc.dependencies] == [None, 0, 0, 1]
    assert doc.text == "a b\n\nc d"


def test_scidtb_with_a_loose_edu():
    with pytest.warns(RhetoricaWarning, match="EDU 2 has no parent"):
        assert read_text("scidtb", scidtb((0, "a"), (-1, "b"))).tree == tree("(R 1 R 2)")
