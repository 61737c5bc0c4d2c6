"""What must hold for every format, on generated documents with hostile text."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import chain, documents, enhanced_documents, read_all, round_trip, texts, written

import rhetorica
from rhetorica.tree.dependencies import arcs_of
from rhetorica.tree.relations import is_same_unit
from rhetorica.views.output import OUTPUT_FORMATS, VIEWS

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")

FILE_FORMATS = [name for name in OUTPUT_FORMATS if name not in VIEWS]


@pytest.mark.filterwarnings("error::rhetorica.RhetoricaWarning")
@pytest.mark.parametrize("format", ["json", "jsonl", "rs3", "rs4", "dis", "rsd"])
@given(doc=documents())
def test_trees_survive(format, doc):
    assert round_trip(doc, format) == doc


@pytest.mark.parametrize("format", ["json", "rs4"])
@given(doc=enhanced_documents())
def test_signals_and_secondary_edges_survive(format, doc):
    assert round_trip(doc, format) == doc


@given(enhanced_documents())
def test_secondary_edges_survive_rsd(doc):
    back = round_trip(doc, "rsd")
    assert back.secondary_edges == doc.secondary_edges
    assert doc.signals[1] in back.signals


@pytest.mark.parametrize("format", ["edus", "tok", "conllu"])
@given(doc=documents())
def test_edus_survive(format, doc):
    assert texts(round_trip(doc, format)) == texts(doc)


@given(documents())
def test_text_survives(doc):
    assert round_trip(doc, "txt").text == doc.text


@given(documents().filter(lambda d: d.tree.children))
def test_arcs_survive_rels(doc):
    arcs = arcs_of(doc.tree)
    if not any(is_same_unit(arc.relation) for arc in arcs):
        back = round_trip(doc, "rels")
        assert texts(back) == texts(doc)
        assert [(a.head, a.relation) for a in back.dependencies] == [
            (a.head, a.relation) for a in arcs
        ]


@pytest.mark.parametrize("format", FILE_FORMATS)
@settings(max_examples=150)
@given(doc=enhanced_documents(), random=st.randoms(use_true_random=True))
def test_a_damaged_file_gives_a_result_or_our_error(format, doc, random):
    content = bytearray(written(doc, format).encode())
    for _ in range(random.randint(1, 3)):
        start, elsewhere = (random.randrange(len(content) + 1) for _ in range(2))
        scraps = [b"", b"0", b"-1", b"9" * 30, b"\n", b"\t", b"\xff", b'"', b"span", b")", b" "]
        scrap = random.choice([*scraps, content[elsewhere : elsewhere + 40]])
        content[start : start + random.choice([0, 1, 1, 5, 40])] = scrap
    try:
        for damaged in read_all(format, bytes(content)):
            assert round_trip(damaged, "json") == damaged
            for other in OUTPUT_FORMATS:
                written(damaged, other)
    except rhetorica.RhetoricaError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("format", ["json", "rs3", "dis", "rsd"])
def test_a_chain_of_20000_edus(format):
    long = replace(chain(20_000), id="doc")
    content = written(long, format)
    assert len(content) < 500 * 20_000
    assert read_all(format, content) == [long]
