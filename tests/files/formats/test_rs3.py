from dataclasses import replace
from xml.etree import ElementTree

import pytest
from samples import document, heads, read_text, round_trip, rs3, texts, tree, written

from rhetorica import InputError, RhetoricaWarning, Signal

BOTH = "cause:rst contrast:rst contrast:multinuc list:multinuc"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("s 1 3 span, s 2 1 cause, span 3", "(N 1 S:cause 2)"),
        ("s 1, s 2 1 cause", "(N 1 S:cause 2)"),
        ("s 1 3 span, s 2 1 cause, span 3 4 span, span 4", "(N 1 S:cause 2)"),
        ("s 9 2 cause, s 2, s 0 2 result", "(S:cause 1 N 2 S:result 3)"),
        ("s 1, s 2 1 cause, s 3 2 result", "(N 1 S:cause (N 2 S:result 3))"),
        ("s 1 4 list, s 2 4 list, s 3 4 cause, multinuc 4", "(N (N:list 1 N:list 2) S:cause 3)"),
        ("s 1 4 list, s 2 4 joint, multinuc 4", "(N:list 1 N:joint 2)"),
        ("s 1 4 LIST, s 2 4 LIST, multinuc 4", "(N:LIST 1 N:LIST 2)"),
        ("s 1 4 new, s 2 4 new, multinuc 4", "(N:new 1 N:new 2)"),
        ("s 1, s 2, s 3 2 cause", "(R 1 R (N 2 S:cause 3))"),
        ("s 1", "1"),
    ],
)
def test_readings(body, expected):
    assert read_text("rs3", rs3(body)).tree == tree(expected)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("s 1 4 contrast, s 2 4 contrast, multinuc 4", "(N:contrast 1 N:contrast 2)"),
        (
            "s 1 4 list, s 2 4 list, s 3 4 contrast, multinuc 4",
            "(N (N:list 1 N:list 2) S:contrast 3)",
        ),
        ("s 1, s 2 1 contrast", "(N 1 S:contrast 2)"),
    ],
)
def test_a_name_with_both_types(body, expected):
    assert read_text("rs3", rs3(body, BOTH)).tree == tree(expected)


@pytest.mark.parametrize(
    ("body", "warning", "expected"),
    [
        ("s 1 3 list, s 2 3 cause, multinuc 3", "only one member", "(N 1 S:cause 2)"),
        ("s 1, s 2 1 list", "read as a satellite", "(N 1 S:list 2)"),
        ("s 1, s 2 1 cause, span 3", "no text below it", "(N 1 S:cause 2)"),
        ("s 1 3 list, s 2 3 list, span 3", "as its children say", "(N:list 1 N:list 2)"),
        ("s 1 3 span, s 2 1 cause, multinuc 3", "as its children say", "(N 1 S:cause 2)"),
        ("s 1 3 cause, s 2 3 cause, span 3", "no nucleus", "(N:cause 1 N:cause 2)"),
        ("s 1 3 span, s 2 3 span, span 3", "several span", "(N:virtual-root 1 N:virtual-root 2)"),
        (
            "s 1 4 list, s 2 4 cause, s 3 4 list, multinuc 4",
            "between two nuclei",
            "(N:list (N 1 S:cause 2) N:list 3)",
        ),
    ],
)
def test_irregular_files_are_read_with_a_warning(body, warning, expected):
    with pytest.warns(RhetoricaWarning, match=rf"doc.rs3, line \d+: .*{warning}"):
        assert read_text("rs3", rs3(body)).tree == tree(expected)


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("</rst>", "</rst>\nContent-Length: 3", "line 4: text after the end"),
        ("</body>", "lost words</body>", "outside any segment was left out: 'lost words'"),
    ],
)
def test_whatever_is_left_out_is_named(old, new, warning):
    with pytest.warns(RhetoricaWarning, match=warning):
        assert read_text("rs3", rs3("s 1").replace(old, new)).text == "unit 1"


def test_segments_without_structure_have_no_tree():
    doc = read_text("rs3", rs3("s 1, s 2"))
    assert (texts(doc), doc.tree) == (["unit 1", "unit 2"], None)
    assert round_trip(doc, "rs3") == doc


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (rs3("s 1, s 2 3 cause, s 3 2 cause"), r"line 3: .*cycle"),
        (rs3("s 1 1 cause"), r"line 2: .*cycle"),
        (rs3("s 1, s 2 7 cause"), "line 3: node 2 has the parent 7, which does not exist"),
        (rs3("s 1, s 1"), "line 3: the id 1 is already used on line 2"),
        (rs3("s 1, s 2, s 3 1 cause"), r"line 2: .*crossing spans"),
        (rs3("s 1, s 2 1"), "line 3: .*no relname"),
        (rs3("s 1, s 2 1 span"), "line 3: .*not a span group"),
        (rs3("s 1").replace("unit 1", " "), "line 2: segment 1 has no text"),
        (rs3("s 1").replace("unit 1", "Q&A"), r"line 2: column 18 has a bare '&'.*&amp;"),
        (rs3("s 1").replace("unit 1", "a&nbsp;b"), "line 2: .*&nbsp;, which XML lacks"),
        (rs3("s 1").replace("unit 1", "a < b"), "line 2: the XML is ill-formed at column"),
        (rs3("s 1").replace("unit 1", "a <i>b</i>"), "line 2: a segment holds the element <i>"),
        (rs3("s 1") + "\n" + rs3("s 1"), "line 4: .*junk after document element"),
        ('\n<?xml version="1.0"?><rst/>', "Remove everything before"),
        (rs3("s 1").replace("unit 1", "a\x00"), "line 2: column 18 has the invisible .* U\\+0000"),
        ("<html/>", "not <rst>"),
        ("<rst><body/></rst>", "no <segment>"),
        ("<rst><body><segment id=1>a</segment>", "this is rs2"),
        (rs3("s 1").replace("unit", "café").encode("cp1252"), "line 2: .*encoding="),
        ('<?xml version="1.0" encoding="nope"?><rst/>', "encoding="),
    ],
)
def test_faults_are_named_with_their_line(content, message):
    with pytest.raises(InputError, match=message):
        read_text("rs3", content)


def test_entities_are_never_followed(save):
    secret = save("secret.txt", "hidden")
    doctype = f'<!DOCTYPE rst [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'
    with pytest.raises(InputError, match="entity 'x'"):
        read_text("rs3", doctype + rs3("s 1").replace("unit 1", "&x;"))
    definitions = save("a.dtd", "<!ENTITY x 'hidden'>")
    outside = f'<!DOCTYPE rst SYSTEM "{definitions.as_uri()}">'
    with pytest.raises(InputError, match="entity 'x'"):
        read_text("rs3", outside + rs3("s 1").replace("unit 1", "&x;"))


def test_encodings():
    content = rs3("s 1").replace("unit", "café")
    declared = f'<?xml version="1.0" encoding="ISO-8859-1"?>{content}'
    for doc in (
        read_text("rs3", declared.encode("latin-1")),
        read_text("rs3", content.encode("utf-8-sig")),
        read_text("rs3", content.encode("cp1252"), encoding="cp1252"),
    ):
        assert doc.text == "café 1"


def test_a_forest_stays_a_forest():
    forest = document("(R 1 R (N 2 S:cause 3))")
    assert round_trip(forest, "rs3") == forest
    assert heads(forest.tree) == [0, 0, 2]


def test_unused_relations_stay_declared():
    header = ElementTree.fromstring(written(read_text("rs3", rs3("s 1, s 2 1 cause")), "rs3"))
    assert {rel.get("name") for rel in header.iter("rel")} == {"cause", "result", "list", "joint"}


def test_control_characters_are_left_out_with_one_warning():
    doc = document("(N 1 S:cause 2)", ["It \x1b[1mbroke\x00", "as \x07 it fell"])
    with pytest.warns(RhetoricaWarning, match="control characters") as caught:
        root = ElementTree.fromstring(written(doc, "rs3"))
    assert len(caught) == 1
    assert [segment.text for segment in root.iter("segment")] == ["It [1mbroke", "as it fell"]


ENHANCED = rs3("s 1 4 span, s 2 1 cause, s 3 4 result, span 4 5 span, span 5").replace(
    "</body>",
    '<secedges><secedge id="3-2" source="3" target="2" relname="list"/></secedges><signals>'
    '<signal source="2" type="dm" subtype="dm" tokens="3,4" status="gold"/>'
    '<signal source="3-2" type="graphical" subtype="layout" tokens=""/></signals></body>',
)


def test_signals_and_secondary_edges():
    doc = read_text("rs4", ENHANCED)
    (edge,) = doc.secondary_edges
    on_node, on_edge = doc.signals
    assert (edge.source, edge.target, edge.relation) == ((2, 2), (1, 1), "list")
    assert [doc.text[start:end] for start, end in on_node.anchors] == ["unit", "2"]
    assert (on_node.source, on_node.status) == ((1, 1), "gold")
    assert (on_edge.source, on_edge.secondary_target, on_edge.anchors) == ((2, 2), (1, 1), ())


def test_an_anchor_inside_a_token_gets_a_token_of_its_own():
    doc = document("(N 1 S:cause 2)", ["We left,", "as (it) rained."])
    doc = replace(doc, signals=(Signal((1, 1), "dm", "dm", ((7, 8), (13, 18))),))
    assert 'tokens="3,6,7"' in written(doc, "rs4") and ">as ( it) r ained.<" in written(doc, "rs4")


def test_rs3_names_what_it_leaves_out():
    doc = read_text("rs4", ENHANCED)
    with pytest.warns(RhetoricaWarning, match="rs3 cannot hold signals or secondary edges"):
        assert round_trip(doc, "rs3") == replace(doc, signals=(), secondary_edges=())


def test_a_signal_past_the_text():
    with pytest.raises(InputError, match="token 99"):
        read_text("rs4", ENHANCED.replace('tokens="3,4"', 'tokens="99"'))


def test_a_group_that_stands_twice_counts_once_unless_it_differs():
    once = "s 1 3 list, s 2 3 list, multinuc 3"
    with pytest.warns(RhetoricaWarning, match="line 5: .* is repeated"):
        assert read_text("rs3", rs3(f"{once}, multinuc 3")) == document("(N:list 1 N:list 2)")
    with pytest.raises(InputError, match="duplicate id"):
        read_text("rs3", rs3(f"{once}, span 3"))


def test_a_lost_signal_is_sent_to_rs4():
    doc = replace(document("(N 1 S:cause 2)"), signals=(Signal((1, 1), "dm", "dm"),))
    with pytest.warns(RhetoricaWarning, match="rs3 cannot hold signals; rs4 and json can"):
        written(doc, "rs3")
    with pytest.warns(RhetoricaWarning, match="json can, and rs4 the signals"):
        written(replace(doc, metadata={"year": 1}), "rs3")


def test_each_kind_of_irregularity_is_told_of_once():
    body = "s 1 3 list, s 2 4 joint, multinuc 3, multinuc 4, span 5, span 6"
    with pytest.warns(RhetoricaWarning) as caught:
        read_text("rs3", rs3(body))
    assert [str(warning.message).partition(": ")[2] for warning in caught] == [
        "group 3 has only one member, whose 'list' was left out. So also on line 5.",
        "group 5 has no text below it and was left out. So also on line 7.",
    ]
