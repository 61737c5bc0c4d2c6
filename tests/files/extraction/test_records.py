import json
from datetime import date
from decimal import Decimal

import pyarrow
import pyarrow.parquet
import pytest
from samples import read_all, round_trip, written

import rhetorica
from rhetorica import InputError, RhetoricaWarning

LINES = '{"id": 7, "text": "Café.\\n\\nNext."}\n{"text": "Two.", "edus": [1], "n": 1.5}\n'


def summary(documents):
    return [(doc.id, doc.text, doc.paragraph_starts, doc.metadata) for doc in documents]


def test_a_record_has_an_id_a_text_and_other_fields():
    assert summary(read_all("jsonl", LINES)) == [
        ("7", "Café.\n\nNext.", (0, 7), {}),
        ("doc-2", "Two.", (0,), {"edus": [1], "n": 1.5}),
    ]


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (LINES.replace("}\n", "}\r\n"), None),
        (LINES.replace("}\n", "}\r"), None),
        (LINES.strip(), None),
        (LINES + "\n \n", None),
        ("\ufeff" + LINES.replace("}\n", "}\n\ufeff"), None),
        (LINES.encode("utf-16"), "utf-16"),
        (LINES.encode("utf-16"), None),
        (LINES.encode("cp1252"), "cp1252"),
    ],
)
def test_how_the_lines_are_saved_does_not_matter(content, encoding):
    assert summary(read_all("jsonl", content, encoding=encoding)) == summary(
        read_all("jsonl", LINES)
    )


def test_chosen_fields():
    line = '{"id": 1, "text": "a title", "key": "k", "body": "Words.", "gap": NaN}'
    (doc,) = read_all("jsonl", line, text_field="body", id_field="key")
    assert (doc.id, doc.text) == ("k", "Words.")
    assert round_trip(doc, "jsonl").metadata == {"id": 1, "text": "a title", "gap": None}


@pytest.mark.parametrize("version", [1.0, "1"])
def test_a_stored_document_is_not_taken_for_raw_text_when_its_version_was_rewritten(version):
    line = json.dumps({"format_version": version, "id": "a", "text": "Hi.", "nodes": []})
    with pytest.raises(InputError, match="whole number"):
        read_all("jsonl", line)


def test_other_fields_are_kept_exactly_or_named_as_lost():
    fields = {"big": 2**80, "deep": {"a": [None, True, "\u2028"]}, "format_version": "mine"}
    (doc,) = read_all("jsonl", json.dumps({"text": "Hi."} | fields))
    assert round_trip(doc, "json").metadata == round_trip(doc, "jsonl").metadata == fields
    with pytest.warns(RhetoricaWarning, match="cannot hold a record's other fields"):
        written(doc, "txt")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"text": "cut', "not JSON"),
        (b'["text"]', "not an object"),
        (b'{"body": "Hi."}', "no field 'text', only body.*text_field="),
        (b'{"text": null}', "holds no text"),
        (b'{"text": " "}', "holds no text"),
        (b'{"text": "Hi.", "id": []}', "id_field="),
        (b'{"text": "caf\xe9"}', "byte 0xe9.*encoding="),
        (b'{"text": "Hi.", "user": "\\ud83d"}', "'user' holds half of a surrogate"),
        (b"[" * 100_000, "too deep"),
        (b'{"text": "Hi.", "a": ' + b"[" * 300 + b"]" * 300 + b"}", "too deep"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_bad_record_is_named_and_costs_no_other(save, line, message):
    good = b'{"text": "Fine."}\n'
    documents = rhetorica.read_many(save("a.jsonl", good + line + b"\n" + good))
    assert [next(documents).id, next(documents).id] == ["a-1", "a-3"]
    with pytest.raises(InputError, match=f"a.jsonl, line 2.*{message}"):
        next(documents)


def test_parquet(tmp_path):
    columns = {
        "body": ["One.", None, "Three."],
        "day": [date(2020, 1, 2)] * 3,
        "price": [Decimal("1.50")] * 3,
        "tags": [["a"], [], None],
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet", row_group_size=2)
    documents = rhetorica.read_many(tmp_path / "a.parquet", text_field="body")
    assert next(documents).metadata == {"day": "2020-01-02", "price": "1.50", "tags": ["a"]}
    assert next(documents).id == "a-3"
    with pytest.raises(InputError, match="row 2: the field 'body' holds no text"):
        next(documents)
    with pytest.raises(InputError, match="cannot be read as Parquet"):
        read_all("parquet", (tmp_path / "a.parquet").read_bytes()[:-9])


def test_parquet_with_bytes_for_text_and_times_that_python_lacks(tmp_path):
    columns = {
        "id": [b"a", b"b", b"c", b"d\xff"],
        "text": ["Café.".encode(), b"Two.", b"caf\xe9", b"Four."],
        "at": pyarrow.array([1] * 4, pyarrow.timestamp("ns")),
        "day": pyarrow.array([0, 10**8, 0, 0], pyarrow.date32()),
    }
    pyarrow.parquet.write_table(pyarrow.table(columns), tmp_path / "a.parquet")
    documents = rhetorica.read_many(tmp_path / "a.parquet")
    metadata = {"at": "1970-01-01 00:00:00.000000001", "day": "1970-01-01"}
    assert summary([next(documents), next(documents)]) == [
        ("a", "Café.", (0,), metadata),
        ("d\\xff", "Four.", (0,), metadata),
    ]
    with pytest.raises(InputError, match=r"row 2: the field 'day' cannot be read.*1 record"):
        next(documents)


def test_lines_saved_as_json_are_told_apart():
    with pytest.raises(InputError, match="format='jsonl'"):
        read_all("json", LINES)
