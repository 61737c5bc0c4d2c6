"""A linguist's folder: what groups its texts fall into."""

import json
import warnings
from pathlib import Path

import openpyxl
import pytest
from samples import document, written

import rhetorica
from rhetorica import RhetoricaWarning
from rhetorica.tree.fields import fields_of

TREE = written(document("(N 1 S:cause 2)"), "rs3")
LIST = written(document("(N:list 1 N:list 2)"), "rs3")
CONTENT = {".md": "It rained.", ".csv": "text\nIt rained.\n"}


def texts_in(folder):
    with warnings.catch_warnings(action="ignore", category=RhetoricaWarning):
        return [doc.id for doc in rhetorica.read_many(folder)]


@pytest.mark.parametrize("extension", [".md", ".csv"])
def test_what_rhetorica_wrote_there_is_not_read(run, save, tmp_path, extension):
    for group in "AB":
        for name in "12":
            save(f"trees/{group}/{name}.rs3", TREE if group == "A" else LIST)
    save(f"in/a{extension}", CONTENT[extension])
    for command in (
        "compare trees --by folder -o in/report",
        "view trees -o in/pages",
        "measure trees -o in/measures.csv",
        "query trees -o in/hits.csv",
        "query trees --count-by folder -o in/counts.csv",
        "summarize trees -o in/extracts.csv",
    ):
        assert run(*command.split()).status == 0
    assert len(texts_in(tmp_path / "in")) == 1


@pytest.fixture
def essays(save, tmp_path):
    for name in "L1/2020/ann", "L1/bo", "L2/cy", "L2/bo":
        save(f"essays/{name}.rs3", LIST if "L2" in name else TREE)
    return tmp_path / "essays"


def field(path, name):
    return [fields_of(doc).get(name) for doc in rhetorica.read_many(path)]


def test_the_folder_is_the_first_below_the_input(essays):
    assert field(essays, "folder") == ["L1", "L1", "L2", "L2"]
    assert field(essays, "subfolder") == ["L1/2020", "L1", "L2", "L2"]


@pytest.mark.parametrize(
    "sheet",
    [
        "file,level\nann.docx,B1\nL1/bo,B2\nL2\\bo.rs3,C1\ncy,C2\n",
        "Our essays;;\n\nlevel;class;name\nB1;L1;ann\nB2;L1;bo\nC1;L2;bo\nC2;L2; cy \n",
    ],
)
def test_a_sheet_beside_the_files_gives_them_fields(essays, save, sheet):
    save("essays/writers.csv", sheet)
    assert field(essays, "level") == ["B1", "B2", "C1", "C2"]


@pytest.mark.parametrize(
    ("names", "sheet", "levels"),
    [
        ("1 2 3", "No,File,level\n1,3.rs3,A\n2,1.rs3,B\n3,2.rs3,C\n", "BCA"),
        ("1 2 3", "No,ID,level\n1,3,A\n2,1,B\n3,2,C\n", "BCA"),
        ("001 002", "id,level\n1,A\n2,B\n", "AB"),
        ("ann bo", "who,level\nAnn,A\nBO.docx,B\n", "AB"),
        ("ann bo", ",level,age\nzed,Z,19\nann,A,20\nbo,B,21\n", "AB"),
        ("a/x b/x c/x", "who,time,level\nx,a,A\nx,b,B\nx,c,C\n", "ABC"),
        ("ann bo", "who,level\n" + "".join(f"n{n},Z\n" for n in range(60)) + "ann,A\nbo,B\n", "AB"),
        ("1 2 3", "rank,level\n1,A\n2,B\n3,C\n", [None] * 3),
    ],
)
@pytest.mark.filterwarnings("ignore:.*(not read|passed over):rhetorica.RhetoricaWarning")
def test_which_column_names_the_files(save, tmp_path, names, sheet, levels):
    for name in names.split():
        save(f"in/{name}.rs3", TREE)
    save("in/sheet.csv", sheet)
    assert field(tmp_path / "in", "level") == list(levels)


def test_every_sheet_of_a_workbook_counts(save, tmp_path):
    book = openpyxl.Workbook()
    for rows in [["file", "level"], ["ann", "A"]], [["file", "Level"], ["bo", "B"], ["ann", None]]:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    save("in/ann.rs3", TREE), save("in/bo.rs3", TREE)
    book.save(tmp_path / "in/writers.xlsx")
    assert [row["level"] for row in rhetorica.measure(tmp_path / "in")] == ["A", "B"]


def test_a_key_in_another_case_is_a_field_or_a_mistake(run, essays):
    assert (
        "no document has the field 'Relation'" in run("query", essays, "--count-by", "Relation").err
    )


def test_a_table_in_the_folder_can_be_written_again(run, essays):
    assert [run("measure", essays, "-o", essays / "m.csv").status for _ in range(2)] == [0, 0]


def test_rows_and_files_without_a_partner_are_named(run, essays, save):
    save("essays/metadata.csv", "file,level\nann,B1\ncy,B2\nL1/bo,B1\ndan,C1\n")
    said = run("stats", "essays").err
    assert "names files that are not read: dan" in said
    assert "has no row for L2/bo.rs3" in said


def test_a_sheet_is_never_overwritten(run, essays, save):
    save("essays/metadata.csv", sheet := "file,level\nann,B1\ncy,B2\nL1/bo,B1\nL2/bo,B1\n")
    assert run("measure", "essays", "-o", "essays/metadata.csv").status
    assert Path("essays/metadata.csv").read_text() == sheet


@pytest.mark.parametrize("inputs", ["essays", "essays/L1 essays/L2"])
@pytest.mark.parametrize("output", ["all.jsonl", "parsed"])
def test_groups_survive_parsing(run, save, inputs, output):
    for group, name in ("L1", "ann"), ("L2", "bo"):
        save(f"essays/{group}/{name}.md", "It rained.")
        save(f"essays/{group}/{name}.edus", "It rained\nso we left.")
        save(f"essays/{group}/sheet.csv", f"file,level\n{name},{name.upper()}\n")
    assert run("parse", *inputs.split(), "--model", "left-branching", "-o", output).status == 0
    assert (field(output, "folder"), field(output, "level")) == (["L1", "L2"], ["ANN", "BO"])


def test_a_file_in_its_own_subfolder_does_not_store_it(run, essays):
    run("convert", "essays", "--to", "json", "-o", "copy")
    assert "folder" not in json.loads(Path("copy/L2/cy.json").read_text())


def test_query_counts_and_filters_by_a_field(run, essays):
    found = rhetorica.query(essays, relation="cause", count_by="folder")
    assert [(row["folder"], row["count"]) for row in found] == [("L1", 2), ("L2", 0)]
    hits = run("query", "essays", "--where", "Folder=l2", "--to", "jsonl").out.splitlines()
    assert [json.loads(hit)["document"] for hit in hits] == ["L2/bo", "L2/cy"]
    assert "Did you mean" in run("query", "essays", "--where", "folder=L22").err


def test_stats_and_score_by_a_field(run, essays, save):
    counts = json.loads(run("stats", "essays", "--by", "folder", "--json").out)["by_folder"]
    assert {name: [*group["by_relation"]] for name, group in counts.items()} == {
        "L1": ["cause"],
        "L2": ["list"],
    }
    for name in "L1/2020/ann", "L1/bo", "L2/cy", "L2/bo":
        save(f"parsed/{name}.rs3", TREE)
    scores = rhetorica.score(essays, "parsed").by("folder")
    assert {name: score.full for name, score in scores.items()} == {"L1": 100, "L2": 0}


@pytest.mark.parametrize(
    "command",
    [
        "stats essays --by",
        "score essays essays --by",
        "query essays --count-by",
        "compare essays --by",
    ],
)
def test_a_mistyped_field_is_refused_with_those_there_are(run, essays, command):
    outcome = run(*command.split(), "floder")
    assert outcome.status == 2
    assert "no document has the field 'floder'" in outcome.err
    assert "folder, subfolder" in outcome.err


def test_a_folder_of_older_office_files_says_how_to_save_them(save):
    for name in ("a.doc", "b.doc", "c.png", "d.ods"):
        folder = save(f"old/{name}", b"\xd0\xcf\x11\xe0").parent
    with pytest.raises(rhetorica.InputError) as caught:
        list(rhetorica.read_many(folder))
    assert str(caught.value).endswith(
        "reads. a.doc: Open it in Word or LibreOffice, and save it as .docx. "
        "d.ods: Open it in Excel or LibreOffice, and save it as .xlsx."
    )
