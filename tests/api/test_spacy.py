import pickle

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import DocBin
from tiny import DOCUMENTS

import rhetorica


@pytest.fixture(scope="module")
def nlp(fitted):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("rhetorica", config={"model": str(fitted)})
    return pipeline


def test_edus_are_spans_and_the_tree_is_on_the_doc(nlp, fitted):
    texts = [DOCUMENTS[0].text, " \n", DOCUMENTS[1].text]
    first, empty, second = nlp.pipe(texts)
    for doc in first, second:
        parsed = rhetorica.load(fitted).parse(doc.text)
        assert [span.text for span in doc.spans["edus"]] == [edu.text for edu in parsed.edus]
        assert doc._.rhetorica.tree == parsed.tree
    assert (list(empty.spans["edus"]), empty._.rhetorica) == ([], None)


def test_docs_and_pipelines_can_be_saved(nlp, tmp_path):
    doc = nlp(DOCUMENTS[0].text)
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (copy,) = DocBin().from_bytes(saved).get_docs(nlp.vocab)
    assert copy._.rhetorica == doc._.rhetorica
    nlp.to_disk(tmp_path)
    assert spacy.load(tmp_path)(doc.text)._.rhetorica == doc._.rhetorica
    component = pickle.loads(pickle.dumps(nlp.get_pipe("rhetorica")))
    assert component(nlp.make_doc(doc.text))._.rhetorica == doc._.rhetorica


PARTS = [
    "we went",
    "because",
    " ",
    "\n\n",
    "\r\n",
    "—",
    ",",
    "\ufeff",
    "\u200b",
    "\xa0",
    "雨",
    "\x1b[0m",
]


@given(st.lists(st.sampled_from(PARTS), max_size=12).map("".join))
def test_spans_are_the_edus_of_any_text(nlp, text):
    doc = nlp(text)
    edus = doc._.rhetorica.edus if doc._.rhetorica else ()
    assert [(s.start_char, s.end_char) for s in doc.spans["edus"]] == [
        (e.start, e.end) for e in edus
    ]


def test_the_error_handler_is_called_and_the_rest_go_on(fitted, monkeypatch):
    monkeypatch.setattr("rhetorica.models.neural.segmenting.MAX_SUBWORDS", 50)
    nlp, calls = spacy.blank("en"), []
    component = nlp.add_pipe("rhetorica", "rst", config={"model": str(fitted)})
    texts = [DOCUMENTS[0].text, "word " * 99, "", DOCUMENTS[1].text]
    with pytest.raises(rhetorica.InputError):
        list(nlp.pipe(texts))
    nlp.set_error_handler(lambda *call: calls.append(call))
    assert [doc.text for doc in nlp.pipe(texts)] == [texts[0], *texts[2:]]
    assert nlp(texts[1])._.rhetorica is None
    for name, found, (doc,), error in calls:
        assert (name, found, doc.text, "limit" in str(error)) == ("rst", component, texts[1], True)
    assert len(calls) == 2
