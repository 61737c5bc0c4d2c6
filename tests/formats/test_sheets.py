"""CSV, TSV and workbooks, as spreadsheets and scripts save them."""

import csv
import datetime
import io
import zipfile
from pathlib import PurePath

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.corpora.folder import ReadOptions
from rhetorica.formats.sheets import workbook as workbooks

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


def test_excels_unicode_text_needs_its_encoding(read):
    content = delimited(delimiter="\t").encode("utf-16")
    assert "encoding='utf-16'" in read("a.tsv", content)[0]
    assert read("a.tsv", content, encoding="utf-16") == RECORDS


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
    with zipfile.ZipFile(io.BytesIO(workbook())) as old, io.BytesIO() as content:
        with zipfile.ZipFile(content, "w") as new:
            for name in old.namelist():
                new.writestr(name, old.read(name).replace(b'ref="A1:C3"', b'ref="A1:A1"'))
        assert read("a.xlsx", content.getvalue()) == RECORDS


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


def test_a_workbook_past_the_limit_is_not_unpacked(save, monkeypatch):
    monkeypatch.setattr(workbooks, "MAX_UNPACKED", 1000)
    with pytest.raises(InputError, match="Save it as CSV"):
        rhetorica.read(save("a.xlsx", workbook()))


def test_convert_shows_the_text_of_any_column(run, save):
    save("a.csv", "Essay\nIt rained.\n")
    assert run("convert", "a.csv", "--text-field", "essay", "--to", "txt").out == "It rained."
