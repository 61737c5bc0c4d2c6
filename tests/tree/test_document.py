import json
import pickle
from dataclasses import replace
from pathlib import Path

import pytest
from samples import chain, document, with_confidence

import rhetorica
from rhetorica import Document, FormatError, InputError

DOCUMENT = document("(S:cause 1 N (N:list 2 N:list 3 N:list 4))")


@pytest.mark.parametrize("doc", [DOCUMENT, document("(R 1 R (N 2 S:cause 3))"), chain(3000)])
def test_each_node_has_its_parent_and_the_root_none(doc):
    assert doc.parent(doc.tree) is None
    assert all(doc.parent(child) is node for node in doc.tree.walk() for child in node.children)


def test_a_node_of_a_copy_has_a_parent_and_one_of_another_tree_has_none():
    copy = Document.from_json(DOCUMENT.to_json())
    assert DOCUMENT.parent(copy.tree.children[1]) is DOCUMENT.tree
    other = document("(N 1 S:cause (N 2 S:cause (N:list 3 N:list 4)))")
    for node in other.tree, *other.tree.children, other.tree.children[1].children[1]:
        with pytest.raises(InputError, match="is not in the tree of doc"):
            DOCUMENT.parent(node)
    changed = replace(DOCUMENT, tree=other.tree)
    assert changed.parent(other.tree.children[0]) is other.tree
    with pytest.raises(InputError, match="is not in the tree"):
        replace(DOCUMENT, tree=None).parent(DOCUMENT.tree)


def test_a_span_is_half_open_characters():
    assert [DOCUMENT.span_of(node) for node in DOCUMENT.tree.children] == [(0, 6), (7, 27)]
    assert DOCUMENT.text_of(DOCUMENT.tree.children[1]) == "unit 2 unit 3 unit 4"
    with pytest.raises(InputError, match="is not in the tree of doc"):
        DOCUMENT.span_of(chain(5).tree)


def test_asking_for_parents_adds_nothing_to_a_pickle():
    deep = chain(3000)
    before = pickle.dumps(deep)
    deep.parent(deep.tree)
    assert pickle.dumps(deep) == before
    assert pickle.loads(before).parent(deep.tree.children[0]) == deep.tree


def test_json_is_that_of_a_file(tmp_path):
    doc = replace(with_confidence(DOCUMENT, {(0, 3): 0.5}), metadata={"é": [1]}, language="de")
    rhetorica.write(doc, path := tmp_path / "a.json")
    assert doc.to_json().encode() == path.read_bytes()
    for text in doc.to_json(), path.read_bytes(), "\ufeff" + doc.to_json():
        back = Document.from_json(text)
        assert (back, back.metadata, back.tree.confidence) == (doc, {"é": [1]}, 0.5)
        assert back.to_json() == doc.to_json()


def _with(**fields):
    return json.dumps(json.loads(DOCUMENT.to_json()) | fields)


@pytest.mark.parametrize(
    ("text", "kind", "message"),
    [
        ("essay.json", FormatError, "not a JSON document.*use rhetorica.read"),
        (b"\xff\xfe{", FormatError, "not a JSON document"),
        ("[]", FormatError, "not a JSON document"),
        ('{"text": "Hello."}', FormatError, "no format_version"),
        (_with(format_version=99), InputError, "has format 99.*Upgrade"),
        (_with(edus=[]), InputError, "damaged: the tree covers EDUs 1-4, but there are 0"),
        (Path("essay.json"), TypeError, "use rhetorica.read"),
    ],
    ids=range(7),
)
def test_other_text_is_refused(text, kind, message):
    with pytest.raises(kind, match=message):
        Document.from_json(text)


def test_metadata_that_json_cannot_hold_is_named():
    with pytest.raises(InputError, match="doc has metadata that JSON cannot hold"):
        replace(DOCUMENT, metadata={"when": object()}).to_json()
