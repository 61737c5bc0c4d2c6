import json

import pytest
from samples import document, read_all, read_text, round_trip, texts, written

import rhetorica
from rhetorica import Document, InputError, RhetoricaWarning
from rhetorica.files.tables import load_relation_map


def test_text_is_unchanged_but_for_a_byte_order_mark():
    text = "  One\tline.\r\n\r\nTwo\xa0lines. \r\n"
    assert read_text("txt", text.encode("utf-8-sig")).text == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("given", [None, "cp1252", "utf-16"])
def test_a_byte_order_mark_says_what_the_encoding_is(encoding, given):
    text = "The café’s shut.\r\n"
    assert read_text("txt", f"\ufeff{text}".encode(encoding), encoding=given).text == text


def test_other_encodings_must_be_named():
    for encoding in "cp1252", "utf-32-le", "utf-16-le":
        content = "Fine.\nThe café’s shut.".encode(encoding)
        with pytest.raises(InputError, match="encoding="):
            read_text("txt", content)
        assert read_text("txt", content, encoding=encoding).text == "Fine.\nThe café’s shut."


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b" \r\n\t", "no text"),
        (b"%PDF-1.4\n1 0 obj", "a PDF, not text"),
        (b"PK\x03\x04word", "Word"),
        (b"{\\rtf1 hello}", "RTF"),
        (bytes(range(32)) * 9, "not text"),
        ("plain words".encode("utf-16-le"), "utf-16-le"),
    ],
)
def test_what_is_not_text_is_refused(content, message):
    with pytest.raises(InputError, match=message):
        read_text("txt", content)


def test_edus_slice_the_file():
    content = " We ran… \r\nso we won.\r\n\r\n\r\nGood.\r\n"
    doc = read_text("edus", content)
    assert doc.text == content
    assert texts(doc) == ["We ran…", "so we won.", "Good."]
    assert written(doc, "edus") == "We ran…\nso we won.\n\nGood.\n"


def test_edus_written_as_text_are_laid_out_by_paragraph():
    with pytest.warns(RhetoricaWarning, match="EDU boundaries"):
        assert written(read_text("edus", "One.\nTwo.\n"), "txt") == "One. Two.\n"


def test_the_json_layout():
    stored = json.loads(written(document("(N 1 S:cause 2)", ["a", "b"]), "json"))
    assert stored == {
        "format_version": 1,
        "id": "doc",
        "text": "a b",
        "edus": [{"start": 0, "end": 1, "text": "a"}, {"start": 2, "end": 3, "text": "b"}],
        "nodes": [
            {"first": 0, "last": 1, "parent": None, "role": "root", "relation": None},
            {"first": 0, "last": 0, "parent": 0, "role": "nucleus", "relation": "span"},
            {"first": 1, "last": 1, "parent": 0, "role": "satellite", "relation": "cause"},
        ],
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 2}, "format 2.*Upgrade"),
        ({"format_version": None}, "no format_version"),
        ({"edus": [{"start": 0, "end": 99}]}, "past the text"),
        ({"edus": [{"start": "0"}]}, r"edus\[0\].start"),
        ({"text": "other words entirely"}, "not the text at its offsets"),
        (
            {"nodes": [{"first": 0, "last": 0, "parent": 0, "role": "root", "relation": None}]},
            "parent",
        ),
    ],
)
def test_damaged_json(change, message):
    stored = json.loads(written(document("(N 1 S:cause 2)"), "json"))
    with pytest.raises(InputError, match=message):
        read_text("json", json.dumps(stored | change))


def test_unknown_json_fields_are_named_when_lost():
    stored = json.loads(written(document("1"), "json")) | {"author": "unknown"}
    with pytest.warns(RhetoricaWarning, match="the field 'author'"):
        written(read_text("json", json.dumps(stored)), "json")


def test_jsonl_keeps_a_document_on_one_line_and_names_a_bad_line():
    doc = document("1", ["a\u2028b\x85c\nd"])
    line = written(doc, "jsonl")
    assert len(line.splitlines()) == 1
    assert round_trip(doc, "jsonl") == doc
    with pytest.raises(InputError, match="line 3"):
        read_all("jsonl", f"{line}\n{{oops\n")


@pytest.mark.parametrize(
    "table",
    [
        "Cause\twhy\n",
        "# old, new\r\n\r\ncause , why\r\n,\r\n",
        '\ufeff"cause";"why";',
        "cause why",
        "sep=;\ncause;why",
    ],
)
def test_a_users_relation_map(save, table):
    assert load_relation_map(save("map.csv", table))("CAUSE") == "why"


@pytest.mark.parametrize(
    ("table", "message"),
    [("a,b\nc\n", "line 2: expected two names"), ("a,b\na,c", "line 2"), ("a,span", "'span'")],
)
def test_a_faulty_relation_map(save, table, message):
    with pytest.raises(InputError, match=message):
        load_relation_map(save("map.csv", table))


def test_a_failed_write_leaves_the_old_file(save):
    path = save("out.rs3", "earlier")
    with pytest.raises(InputError, match="holds one document"):
        rhetorica.write([document("1"), document("1")], path)
    assert [p.read_text() for p in path.parent.iterdir()] == ["earlier"]


def test_read_takes_one_document(tmp_path):
    rhetorica.write([document("1", id="a"), document("1", id="b")], tmp_path / "two.jsonl")
    assert [doc.id for doc in rhetorica.read_many(tmp_path / "two.jsonl")] == ["a", "b"]
    with pytest.raises(InputError, match="read_many"):
        rhetorica.read(tmp_path / "two.jsonl")


def test_an_invisible_edu_is_not_lost_among_edus():
    with pytest.warns(RhetoricaWarning, match="EDU 2 has nothing visible"):
        again = round_trip(Document.from_edus(["One", "\u200b", "two."]), "edus")
    assert texts(again) == ["One", "\ufffd", "two."]
