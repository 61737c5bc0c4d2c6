"""What must hold for every format, on generated documents with hostile text."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import (
    chain,
    documents,
    enhanced_documents,
    read_all,
    read_text,
    round_trip,
    texts,
    written,
)

import rhetorica
from rhetorica.api.runs.output_formats import OUTPUT_FORMATS, VIEWS
from rhetorica.tree.dependencies import arcs_of
from rhetorica.tree.relations import is_same_unit

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")

FILE_FORMATS = [name for name in OUTPUT_FORMATS if name not in VIEWS]


@pytest.mark.filterwarnings("error::rhetorica.RhetoricaWarning")
@given(documents())
def test_trees_survive(doc):
    for format in "json", "jsonl", "rs3", "rs4", "dis", "rsd":
        assert round_trip(doc, format) == doc, format


@given(enhanced_documents())
def test_signals_and_secondary_edges_survive(doc):
    assert round_trip(doc, "json") == round_trip(doc, "rs4") == doc
    back = round_trip(doc, "rsd")
    assert back.secondary_edges == doc.secondary_edges
    assert doc.signals[1] in back.signals


@given(documents())
def test_edus_and_text_survive(doc):
    for format in "edus", "tok", "conllu":
        assert texts(round_trip(doc, format)) == texts(doc), format
    # The text may look like apparatus, as "<b>" does.
    assert read_text("txt", written(doc, "txt"), whole=True).text == doc.text


@given(documents().filter(lambda d: d.tree.children))
def test_arcs_survive_rels(doc):
    arcs = arcs_of(doc.tree)
    if not any(is_same_unit(arc.relation) for arc in arcs):
        back = round_trip(doc, "rels")
        assert texts(back) == texts(doc)
        assert [(a.head, a.relation) for a in back.dependencies] == [
            (a.head, a.relation) for a in arcs
        ]


def damaged(content, random):
    content = bytearray(content.encode())
    for _ in range(random.randint(1, 3)):
        start, elsewhere = (random.randrange(len(content) + 1) for _ in range(2))
        scraps = [b"", b"0", b"-1", b"9" * 30, b"\n", b"\t", b"\xff", b'"', b"span", b")", b" "]
        scrap = random.choice([*scraps, content[elsewhere : elsewhere + 40]])
        content[start : start + random.choice([0, 1, 1, 5, 40])] = scrap
    return bytes(content)


def unless_refused(work, *arguments):
    try:
        return work(*arguments)
    except rhetorica.RhetoricaError as error:
        assert "\n" not in str(error)


@settings(max_examples=150)
@given(enhanced_documents(), st.randoms(use_true_random=True))
def test_a_damaged_file_gives_a_result_or_our_error(doc, random):
    for format in FILE_FORMATS:
        content = damaged(written(doc, format), random)
        for found in unless_refused(read_all, format, content) or ():
            assert round_trip(found, "json") == found, format
            for other in OUTPUT_FORMATS:
                unless_refused(written, found, other)


@pytest.mark.parametrize("format", ["json", "rs3", "dis", "rsd"])
def test_a_chain_far_deeper_than_pythons_stack(format):
    long = replace(chain(5000), id="doc")
    content = written(long, format)
    assert len(content) < 500 * 5000
    assert read_all(format, content) == [long]
