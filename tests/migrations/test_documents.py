"""Documents and notes that earlier releases wrote."""

import json

from places import STORED
from samples import tree, written

import rhetorica
from rhetorica.tree.document import Heading
from rhetorica.tree.estimates import valid_estimate

SAMPLE = STORED / "documents"


def test_stored_documents_of_format_1_open_whole():
    path = SAMPLE / "format-1.jsonl"
    enhanced, crossing = rhetorica.read_many(path)
    assert enhanced.tree == tree("(N (N 1 S:cause 2) S:result 3)")
    assert (enhanced.genre, len(enhanced.signals), len(enhanced.secondary_edges)) == ("note", 2, 1)
    assert [arc.head for arc in crossing.dependencies] == [None, 0, 0, 1]
    for doc, line in zip((enhanced, crossing), path.read_text("utf-8").splitlines(), strict=True):
        assert json.loads(written(doc, "json")).items() >= json.loads(line).items()


def test_a_stored_note_of_format_1_still_holds():
    doc = rhetorica.read(SAMPLE / "note-1.rs4")
    assert (doc.language, doc.model, doc.model_version) == ("en", "en-small", "a1")
    assert doc.decided == {(0, 1): "relation"}


def test_a_document_of_an_earlier_release_opens_whole():
    path = SAMPLE / "6ae054b.json"
    doc, stored = rhetorica.read(path), json.loads(path.read_text("utf-8"))
    assert (doc.decided, doc.headings) == ({(1, 2): "relation"}, (Heading(0, 1),))
    assert [(s.type, s.confidence) for s in doc.signals] == [("dm", 0.9), ("orphan", None)]
    assert valid_estimate(doc).relations == {"cause": 0.8, "heading": 0.7}
    assert json.loads(written(doc, "json")) == stored | {"model": "gum-en"}
