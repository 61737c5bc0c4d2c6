"""Signals as rstWeb and each release of GUM write them."""

import pytest
from samples import heads, read_text, round_trip, texts

from rhetorica import RhetoricaWarning


def rs4(first, extras, second="since the tide turned"):
    return f"""<rst><header/><body>
<segment id="1">{first}</segment><segment id="2" parent="1" relname="cause">{second}</segment>
{extras}</body></rst>"""


def signal(tokens, source="2"):
    return f'<signal source="{source}" type="dm" subtype="dm" tokens="{tokens}"/>'


def words(doc):
    return [" ".join(doc.text[start:end] for start, end in s.anchors) for s in doc.signals]


@pytest.mark.parametrize(
    ("first", "since"),
    [
        ("We rowed home", 4),
        ("We  rowed   home", 7),
        ("\n\t  We rowed home \n", 4),
        ("We\trowed\nhome", 2),
        ("We rowed\n  home", 5),
        ("We\xa0rowed home", 3),
    ],
)
def test_tokens_are_counted_as_rstweb_counts_them(first, since):
    doc = read_text("rs4", rs4(first, signal(since) + signal(f"{since + 2},{since + 3}")))
    assert words(doc) == ["since", "tide turned"]
    assert words(round_trip(doc, "rs4")) == words(round_trip(doc, "rsd")) == words(doc)


def test_a_signal_on_the_gap_of_a_doubled_space():
    with pytest.warns(RhetoricaWarning, match="line 3: a signal lost an empty token"):
        assert words(read_text("rs4", rs4("We  rowed", signal("2,3")))) == ["rowed"]


@pytest.mark.parametrize(
    "stale",
    [signal(5, "8"), '<secedge id="8-1" source="8" target="1" relname="list"/>' + signal(5, "8-1")],
)
def test_what_belongs_to_a_deleted_node_costs_nothing_else(stale):
    with pytest.warns(RhetoricaWarning, match="belongs to 8(-1)?, which does not exist"):
        doc = read_text("rs4", rs4("We rowed home", signal(4) + stale))
    assert (heads(doc.tree), words(doc), doc.secondary_edges) == ([0, 1], ["since"], ())


@pytest.mark.parametrize("first", ["&lt;P&gt;We rowed home", "&lt;P&gt; We rowed"])
def test_paragraph_marks(first):
    content = rs4(first, signal(4), "&lt;P&gt;since a &lt;P&gt; fell")
    doc = read_text("rs4", content)
    assert (texts(doc)[1], words(doc)) == ("since a <P> fell", ["since"])
    assert doc.paragraph_starts == (0, doc.edus[1].start) and doc.text.startswith("We rowed")
    assert read_text("rs4", content, paragraphs="marks") == doc == round_trip(doc, "rs4")
    assert read_text("rs4", content, paragraphs="none").text.startswith("<P>")


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("dm-since-4", ("dm", "since", None)),
        ("dm-since-4-gold", ("dm", "since", "gold")),
        ("dm-since the-4-5", ("dm", "since the", None)),
        ("dm-since the-4-5-_", ("dm", "since the", None)),
        ("dm-so-called-4", ("dm", "since", None)),
        ("dm---4", ("dm", "since", None)),
        ("semantic-lexical_chain-2,6-7", ("lexical_chain", "rowed tide turned", None)),
        ("semantic-lexical_chain-1-2,7", ("lexical_chain", "We rowed turned", None)),
        ("graphical-layout-", ("layout", "", None)),
        ("graphical-layout-_", ("layout", "", None)),
        ("graphical-layout--gold", ("layout", "", "gold")),
        ("graphical-layout-_-gold", ("layout", "", "gold")),
    ],
)
def test_rsd_with_or_without_status_and_tokens(cell, expected):
    rows = "1\tWe rowed home\t0\t_\t_\t_\t0\tROOT\t_\t_\n2\tsince the tide turned\t0\t_\t_\t_\t1\t"
    doc = read_text("rsd", f"{rows}cause_r\t_\t{cell}\n")
    assert (doc.signals[0].subtype, *words(doc), doc.signals[0].status) == expected
