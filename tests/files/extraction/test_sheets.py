"""CSV, TSV and workbooks, as spreadsheets and scripts save them."""

import csv
import datetime
import io
import json
import zipfile
from pathlib import PurePath

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rhetorica
from rhetorica import RhetoricaWarning
from rhetorica.errors import EncodingError, FieldError, FormatError, TooLargeError
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.extraction.sheets import delimited as delimited_files
from rhetorica.files.extraction.sheets import workbook_parts

ROWS = [
    ["id", "group", "text"],
    ["a", "L1", 'She said, "no"; he left.'],
    ["b", "L2", "One paragraph.\n\nAnd | another."],
]
RECORDS = [(id, {"group": group}, text) for id, group, text in ROWS[1:]]


def delimited(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(change=lambda sheet: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in (sheets or {"Essays": ROWS}).items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(sheet)
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.fixture
def read(save):
    def read_sheet(name, content, **options):
        errors = []
        found = rhetorica.read_many(save(name, content), on_error=errors.append, **options)
        return [(d.id, d.metadata, d.text) for d in found] + list(map(str, errors))

    return read_sheet


@pytest.mark.parametrize(
    "content",
    [
        delimited(),
        delimited(delimiter=";"),
        delimited(delimiter="\t"),
        delimited(delimiter="|", quoting=csv.QUOTE_ALL),
        "\ufeffsep=;\r\n" + delimited(delimiter=";"),
        delimited(lineterminator="\n").replace("\n", "\r\n"),
        delimited(lineterminator="\r\r\n"),
        delimited([[" ID", "group", "Text ", ""], [], *([*row, ""] for row in ROWS[1:]), [""] * 4]),
        delimited(ROWS[:2]) + "\ufeff" + delimited(ROWS[::2]),
    ],
)
def test_every_dialect_gives_the_same_records(read, content):
    assert read("essays.csv", content) == RECORDS


@given(st.lists(st.text('ab,;\t"|\n ', max_size=12), min_size=1, max_size=4), st.sampled_from(",;"))
def test_any_text_survives_quoting(parts, delimiter):
    texts = [f"x{part}x" for part in parts]
    content = delimited([["n", "text"], *enumerate(texts)], delimiter=delimiter).encode()
    file = io.BufferedReader(io.BytesIO(content))
    found = ReadOptions("csv").read("a", PurePath("a.csv"), file)
    assert [document.text for document in found] == texts


def test_rows_above_the_header_are_named(read):
    with pytest.warns(RhetoricaWarning, match="left out 1 row above the header"):
        assert read("essays.csv", "Essays of 2020,,\r\n,,\r\n" + delimited()) == RECORDS


def test_a_value_is_not_taken_for_the_header(read):
    (error,) = read("a.csv", "id,type,body\n1,text,It rained.\n")
    assert "no column 'text', only 'id', 'type', 'body'" in error
    assert "text_field=" in error


def test_other_columns_can_be_named(read):
    found = read("a.csv", "Who;Essay\nann;It rained.\n", text_field="essay", id_field="who")
    assert found == [("ann", {}, "It rained.")]


def test_in_one_column_a_comma_is_text(read):
    found = read("a.csv", 'text\nYes, it did.\n\n"No, ""never""."\n')
    assert found == [("a-1", {}, "Yes, it did."), ("a-2", {}, 'No, "never".')]


def test_in_unquoted_tsv_a_quote_is_text(read):
    texts = ['"No," she said.', '"It opens here', "and goes on", 'and closes here"']
    content = "id\ttext\n" + "".join(f"{n}\t{text}\n" for n, text in enumerate(texts))
    assert [text for *_, text in read("a.tsv", content)] == texts


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (b"b,Well, it rained.", "line 3: it has 3 cells, and the header has 2"),
        (b"it rained", "line 3: it has 1 cell"),
        (b'b,"It rained', "line 3: a quote is not closed"),
        (b"b,Caf\xe9", "line 3: byte 0xe9 is not valid UTF-8"),
        (b"b, ", "line 3: the field 'text' holds no text"),
    ],
)
def test_a_bad_row_costs_only_itself(read, row, problem):
    *found, error = read("a.csv", b"id,text\na,One.\n" + row + b'\nc,"Two, three."\nd,Four.\n')
    assert [id for id, *_ in found] == ["a", "c", "d"]
    assert problem in error


def test_two_columns_of_one_name_are_refused(read):
    assert "two columns are named 'text'" in read("a.csv", "text,text\nOne.,Two.\n")[0]


def test_an_unnamed_column_is_kept(read):
    assert read("a.csv", ",text\n0,One.\n") == [("a-1", {"column 1": "0"}, "One.")]


def test_a_long_text_leaves_the_limit_of_the_csv_module_alone(read):
    before, text = csv.field_size_limit(), "word " * 50_000 + "end"
    assert read("a.csv", f"id,text\na,{text}\n") == [("a", {}, text)]
    assert csv.field_size_limit() == before


def test_excels_unicode_text_is_read_by_its_mark(read):
    content = delimited(delimiter="\t").encode("utf-16")
    assert read("a.tsv", content) == read("a.tsv", content, encoding="cp1252") == RECORDS


def test_a_workbook_gives_the_same_records(read):
    assert read("a.xlsx", workbook(Notes=[["About"]], Essays=ROWS)) == RECORDS


def test_cells_are_what_excel_shows(read):
    def pad(sheet):
        sheet["A2"].number_format = "000"

    header = ["id", "text", "day", "mark", "passed", "broken"]
    row = [7, "One._x000D_\nTwo.", datetime.date(2020, 3, 4), 0.1 + 0.2, True, "#DIV/0!"]
    fields = {"day": "2020-03-04", "mark": "0.3", "passed": "TRUE", "broken": ""}
    assert read("a.xlsx", workbook(pad, A=[header, row])) == [("007", fields, "One.\nTwo.")]


def test_a_merged_cell_holds_for_its_rows(read):
    rows = [["group", "text"], ["L1", "One."], [None, "Two."], [None, "Three."]]
    found = read("a.xlsx", workbook(lambda sheet: sheet.merge_cells("A2:A3"), A=rows))
    assert [fields["group"] for _, fields, _ in found] == ["L1", "L1", ""]


def test_each_visible_sheet_with_texts_is_a_group(read):
    def hide(sheet):
        sheet.sheet_state = "hidden"

    sheets = {name: [["text"], [f"By {name}."]] for name in ("L1", "L2", "old")}
    with pytest.warns(RhetoricaWarning, match="'L1', 'L2' are all read"):
        found = read("a.xlsx", workbook(hide, **sheets))
    assert found == [("a-1", {"sheet": "L1"}, "By L1."), ("a-2", {"sheet": "L2"}, "By L2.")]


def test_rows_past_the_declared_size_are_read(read):
    assert read("a.xlsx", repacked(b'ref="A1:C3"', b'ref="A1:A1"')) == RECORDS


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (workbook()[:2000], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "encrypted, or in the older format xls"),
        (b"id,text\n", "damaged, or no workbook"),
    ],
    ids=["cut short", "encrypted", "misnamed"],
)
def test_unreadable_workbooks(read, content, problem):
    assert problem in read("a.xlsx", content)[0]


def repacked(old, new):
    with zipfile.ZipFile(io.BytesIO(workbook())) as archive, io.BytesIO() as content:
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as copy:
            for name in archive.namelist():
                copy.writestr(name, archive.read(name).replace(old, new))
        return content.getvalue()


@pytest.mark.parametrize(
    ("limit", "value", "problem"),
    [
        ("MAX_UNPACKED", 1_000_000, "unpacks to 3 MB, and the limit is 1 MB"),
        ("MAX_CELLS", 10, "cells, and the limit is 10"),
        ("MAX_CHARACTERS", 1000, "a cell is too long: the limit"),
    ],
)
def test_a_workbook_past_a_limit_is_refused_and_its_folder_goes_on(
    save, tmp_path, monkeypatch, limit, value, problem
):
    monkeypatch.setattr(workbook_parts, limit, value)
    save("in/big.xlsx", repacked(b"another.", b"word " * 600_000)), save("in/z.txt", "It rained.")
    errors = []
    assert [d.id for d in rhetorica.read_many(tmp_path / "in", on_error=errors.append)] == ["z"]
    assert [(type(error), problem in str(error)) for error in errors] == [(TooLargeError, True)]


@pytest.mark.parametrize("last", [b"", b'<row><c r="C9000" t="str"><v>End.</v></c></row>'])
def test_cells_that_are_only_formatted_add_nothing_and_hide_nothing(read, last):
    rows = b"".join(b'<row r="%d"><c r="XFD%d" s="0"/></row>' % (n, n) for n in range(4, 9000))
    found = read("a.xlsx", repacked(b"</sheetData>", rows + last + b"</sheetData>"))
    assert found == RECORDS + ([("a-3", {"group": ""}, "End.")] if last else [])


def test_formatting_inside_a_cell_keeps_its_words_and_not_their_pronunciation(read):
    runs = b"<r><t>L</t></r><r><rPr><b/></rPr><t>1</t></r><rPh sb='0' eb='1'><t>el</t></rPh>"
    content = repacked(b"<t>L1</t>", runs)
    assert content != repacked(b"<t>L1</t>", b"<t>L1</t>")
    assert read("a.xlsx", content) == RECORDS


@pytest.mark.parametrize("cell", ["Rain fell. " * 30, 'Rain, ""and"" hail, fell.\n' * 30])
@pytest.mark.parametrize("delimiter", ",\t")
def test_a_cell_past_the_limit_costs_only_its_row(save, monkeypatch, cell, delimiter):
    monkeypatch.setattr(delimited_files, "MAX_CHARACTERS", 100)
    content = 'id|text\na|"{}"\nb|Fine.\n'.replace("|", delimiter).format(cell)
    errors = []
    assert [d.id for d in rhetorica.read_many(save("a.csv", content), on_error=errors.append)] == [
        "b"
    ]
    assert list(map(type, errors)) == [TooLargeError]
    assert "line 2: a cell is too long: the limit for one document is" in str(errors[0])


def test_a_stray_quote_far_from_the_end_is_no_long_cell(read, monkeypatch):
    monkeypatch.setattr(delimited_files, "MAX_CHARACTERS", 200)
    *found, error = read(
        "a.csv", 'id,text\na,"Open.\n' + "".join(f"{n},Fine.\n" for n in range(99))
    )
    assert len(found) == 99
    assert "a quote is not closed" in error


def test_the_limits_on_a_line_and_on_columns(save, monkeypatch):
    with pytest.raises(TooLargeError, match="20,001 columns, and the limit is 16,384"):
        rhetorica.read(save("a.csv", "text" + ",c" * 20_000 + "\nFine.\n"))
    monkeypatch.setattr(delimited_files, "_LONGEST_LINE", 50)
    with pytest.raises(TooLargeError, match="line 2: it is too long: the limit is 50 characters"):
        rhetorica.read(save("a.csv", "text\n" + "Rain. " * 10))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "id,Human,Machine,topic\n7,I left.,It rained.,rain\n"),
        (
            "a.xlsx",
            workbook(A=[["id", "Human", "Machine", "topic"], [7, "I left.", "It rained.", "rain"]]),
        ),
        ("a.jsonl", '{"id": 7, "Human": "I left.", "Machine": "It rained.", "topic": "rain"}'),
    ],
    ids=["csv", "xlsx", "jsonl"],
)
def test_each_text_field_gives_a_document(read, name, content):
    assert read(name, content, text_field=["Human", "Machine", "Human"]) == [
        ("7-Human", {"topic": "rain", "text_field": "Human", "id": "7"}, "I left."),
        ("7-Machine", {"topic": "rain", "text_field": "Machine", "id": "7"}, "It rained."),
    ]


def test_an_empty_text_field_costs_no_other(read):
    found, error = read("a.csv", "pre,post\n,It rained.\n", text_field=["pre", "post"])
    assert (found[0], "'pre' holds no text" in error) == ("a-1-post", True)


def test_errors_have_their_type(save):
    with pytest.raises(FieldError, match="no column 'post'") as caught:
        list(rhetorica.read_many(save("a.csv", "pre,n\nHi.,1\n"), text_field=["pre", "post"]))
    assert caught.value.remedy.options == {"text_field": None}
    with pytest.raises(EncodingError):
        rhetorica.read(save("a.csv", b"text\nCaf\xe9\n"))
    with pytest.raises(FormatError):
        rhetorica.read(save("a.csv", b"%PDF-1.7"))


def test_text_fields_can_be_counted_apart(run, save):
    save("a.csv", "pre,post\nOne.,One two three.\nUno.,Uno dos tres.\n")
    fields = "--text-field", "pre", "--text-field", "post"
    counts = json.loads(run("stats", "a.csv", *fields, "--by", "text_field", "--json").out)
    assert {n: c["tokens"] for n, c in counts["by_text_field"].items()} == {"pre": 2, "post": 6}


def test_convert_shows_the_text_of_any_column(run, save):
    save("a.csv", "Essay\nIt rained.\n")
    assert run("convert", "a.csv", "--text-field", "essay", "--to", "txt").out == "It rained."
