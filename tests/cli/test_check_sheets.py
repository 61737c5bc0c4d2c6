"""The sheet of `sample`, as people return it."""

import csv
import json
from dataclasses import replace
from pathlib import Path

import openpyxl
import pytest
from essays import CAUSE, with_causes
from samples import document

import rhetorica

TEXTS = [with_causes(f"é{k}{n}", 2 + n, 9, kind=k) for k in "ab" for n in range(3)]
DRAW = "sample", "texts", "--relation", "cause", "--by", "kind", "--size", "24", "-o"


@pytest.fixture
def rows(run):
    """With counts in the first 20."""
    rhetorica.write(TEXTS, "texts/trees.jsonl")
    assert run(*DRAW, "blank.csv").status == 0
    found = csv.DictReader(Path("blank.csv").read_text("utf-8-sig").splitlines())
    return [row | {"count": str(n % 3 // 2) * (n < 20)} for n, row in enumerate(found)]


def save(rows, name="check.csv", encoding="utf-8", **style):
    if name.endswith(".xlsx"):
        book = openpyxl.Workbook()
        book.active.append(["My notes"])
        sheet = book.create_sheet()
        for row in ["Checked in May"], list(rows[0]), *(row.values() for row in rows):
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
        book.save(name)
        return name
    with Path(name).open("w", encoding=encoding, newline="") as file:
        csv.writer(file, **style).writerows([rows[0], *(row.values() for row in rows)])
    return name


def estimated(run, sheet):
    outcome = run("estimate", "texts", "--answers", sheet, "--json")
    return json.loads(outcome.out) if outcome.status == 0 else outcome.err


def test_a_row_has_its_sentence_in_context_and_says_what_to_count(rows):
    texts = {doc.id: doc.text for doc in TEXTS}
    for row in rows:
        text = texts[row["document"]]
        assert text[int(row["start"]) : int(row["end"])] == row["sentence"]
        assert " ".join([row["before"], row["sentence"], row["after"]]).strip() == text
    assert [row["row"] for row in rows] == [str(n + 1) for n in range(24)]
    (task,) = {row["what_to_count"] for row in rows}
    assert f"{CAUSE}: The satellite" in task and "Example: [" in task


def test_every_way_of_saving_gives_the_same_estimate(run, rows):
    wanted = estimated(run, save(rows))
    assert (wanted["total"]["rows"], wanted["total"]["parser"]) == (20, 18)
    decimal = [row | {"count": row["count"] and f" {row['count']},0", "Note": "?"} for row in rows]
    total = dict.fromkeys(rows[0], "") | {"count": "6", "after": "Sum"}
    for sheet in (
        save(sorted(rows, key=lambda row: row["sentence"]), "sorted.xlsx"),
        save(decimal, "german.csv", "cp1252", delimiter=";"),
        save([*rows[:20], total], "unicode.txt", "utf-16", delimiter="\t"),
        save([{"Key": row["key"], "COUNT": row["count"]} for row in rows], "bare.csv"),
    ):
        assert estimated(run, sheet) == wanted


def test_an_empty_cell_is_never_0(run, rows):
    zeros = estimated(run, save([row | {"count": row["count"] or "0"} for row in rows]))
    assert zeros["total"]["rows"] == 24
    assert "write 0 in each row" in estimated(
        run, save([r | {"count": r["count"].strip("0")} for r in rows])
    )
    assert "no row has a count" in estimated(run, "blank.csv")
    rows[3]["count"] = ""
    assert "pass over 1 row" in estimated(run, save(rows))["cautions"][0]


def test_each_cell_that_cannot_be_read_is_named(run, rows):
    rows[1]["count"], rows[4]["count"], rows[5]["count"] = "yes", "1.5", "-1"
    message = estimated(run, save(rows))
    assert (
        "'yes' in check.csv, line 3 (row 2 of the sample); '1.5' in" in message
        and "'-1'" in message
    )
    assert "'yes' in check.xlsx, sheet 'Sheet1', cell E4" in estimated(
        run, save(rows, "check.xlsx")
    )


def test_damaged_keys_half_sorted_rows_and_mixed_samples_are_refused(run, rows):
    cut = [rows[0] | {"key": rows[0]["key"][:-8]}, *rows[1:]]
    assert "line 2: its key is changed" in estimated(run, save(cut))
    later = [rows[0] | {"key": rows[0]["key"].replace("k1.", "k9.")}]
    assert "a later Rhetorica" in estimated(run, save(later))
    slipped = [row | {"key": other["key"]} for row, other in zip(rows, rows[::-1], strict=True)]
    assert "only some columns were sorted" in estimated(run, save(slipped))
    assert "Make the two agree" in estimated(run, save([*rows, rows[0] | {"count": "2"}]))
    run(*DRAW, "other.csv", "--seed", "1")
    both = run("estimate", "texts", "--answers", save(rows), "--answers", "other.csv")
    assert "of another sample" in both.err


def test_a_sheet_of_other_texts_is_refused(run, rows):
    rhetorica.write(
        [*TEXTS[1:], with_causes("new", 1, kind="a")], "texts/trees.jsonl", overwrite=True
    )
    assert "a sample of other texts" in estimated(run, save(rows))


@pytest.mark.parametrize("name", ["texts/check.csv", "texts/check.xlsx"])
def test_a_sheet_may_lie_among_the_texts_and_its_counts_are_never_overwritten(run, rows, name):
    assert [run(*DRAW, name).status for _ in range(2)] == [0, 0]
    filled = Path(save(rows, name)).read_bytes()
    assert estimated(run, name)["documents"] == 6
    assert "someone has worked on" in run(*DRAW, name).err
    assert run("measure", "texts/trees.jsonl", "-o", name).status != 0
    assert Path(name).read_bytes() == filled
    assert "would overwrite" in run(*DRAW, save([{"my": "own"}], f"own{Path(name).suffix}")).err


def test_a_text_is_no_formula_in_a_workbook(tmp_path):
    text = replace(document("(N 1 S:cause 2)", ["=1+1 is\x07 two.", "So it is."]), id="=A1")
    rhetorica.sample([text], "cause", path := tmp_path / "check.xlsx")
    sheet = openpyxl.load_workbook(path).active
    cells = [cell for row in sheet.iter_rows() for cell in row if str(cell.value)[0] == "="]
    assert {cell.value for cell in cells} == {"=1+1 is two.", "=A1"}
    assert {cell.data_type for cell in cells} == {"s"}


def test_work_outside_the_column_is_kept_too(run, rows):
    run(*DRAW, "copied.xlsx")
    book = openpyxl.load_workbook("copied.xlsx")
    book.copy_worksheet(book.active)["E2"] = 0
    book.save("copied.xlsx")
    judges = save([row | {"count": "", "Ann": "1"} for row in rows], "texts/judges.csv", "utf-16")
    for name in "copied.xlsx", judges:
        assert "someone has worked on" in run(*DRAW, name).err
    assert "too few rows have a count" in estimated(run, "copied.xlsx")


def test_a_sheet_of_earlier_groups_is_refused(run, rows):
    moved = replace(TEXTS[0], metadata={"kind": "b"})
    rhetorica.write([moved, *TEXTS[1:]], "texts/trees.jsonl", overwrite=True)
    assert "some texts have another kind" in estimated(run, save(rows))


def test_keys_do_not_look_alike(rows):
    assert len({row["key"][-12:] for row in rows}) == len(rows)
