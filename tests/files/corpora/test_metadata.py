"""A sheet's row goes to its own file or to none."""

import pickle
import random
import warnings
from pathlib import Path

import openpyxl
import pytest
from miniatures import gum_files
from samples import document, written

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.errors import EncodingError, FieldError
from rhetorica.files.corpora import metadata
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.reading import open_corpus
from rhetorica.tree.fields import fields_of


@pytest.fixture
def lay_out(save, tmp_path, monkeypatch):
    """Each file's text is its own name."""
    monkeypatch.chdir(tmp_path)

    def lay_out_files(names, sheet, name="in/class.csv"):
        for file in names.split():
            save(f"in/{file}", file)
        save(name, sheet)

    return lay_out_files


def marks(path="in", **options):
    """With what was warned of."""
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always", RhetoricaWarning)
        documents = rhetorica.read_many(path, **options)
        found = {doc.text.strip(): fields_of(doc).get("mark") for doc in documents}
    return found, " ".join(str(warning.message) for warning in said)


@pytest.mark.parametrize("rival", ["student", "id", "name", "essay", "profile", "prompt_file"])
@pytest.mark.parametrize("rows", ["3,1,A\n1,2,B\n2,3,C\n", "3,1,A\n1,2,B\n2,9,C\n"])
def test_the_column_file_wins(lay_out, rival, rows):
    lay_out("1.txt 2.txt 3.txt", f"{rival},file,mark\n{rows}")
    third = None if "9" in rows else "C"
    assert marks()[0] == {"1.txt": "A", "2.txt": "B", "3.txt": third}


def test_numbered_people_do_not_stand_in_for_missing_files(lay_out):
    lay_out("1.txt 2.txt", "file,student,mark\n7,1,A\n8,2,B\n")
    assert marks()[0] == {"1.txt": None, "2.txt": None}


def test_a_file_may_be_named_as_a_column_is(lay_out):
    lay_out("essay.txt mark.txt", "essay,mark\nmark,A\nessay,B\n")
    assert marks() == ({"essay.txt": "B", "mark.txt": "A"}, "")


@pytest.mark.parametrize(
    ("files", "rows", "expected", "absent"),
    [
        ("p4.txt p5.txt", "p4.2,A\np5,B", [None, "B"], "p4.2"),
        ("kim.txt lu.txt", "kim.post,A\nlu,B", [None, "B"], "kim.post"),
        ("p4.2.txt p4.txt", "p4.2,A\np4,B\np4.20,C", ["A", "B"], "p4.20"),
        ("1.txt 2.txt", "01,A\n1,B\n2.0,C", ["B", "C"], "01"),
        ("kim.txt", "kim.docx,A\nkim.txt,B", ["B"], "kim.docx"),
        ("a/kim.txt b/lu.txt", "b/kim,A\nb/lu,B", [None, "B"], "b/kim"),
        ("a/kim.txt a/lu.txt", "b/kim,A\na/lu,B", [None, "B"], "b/kim"),
        ("b/lu.txt kim.txt", "b/kim,A\nlu,B", ["B", None], "b/kim"),
    ],
)
def test_a_row_without_its_file_goes_to_no_other(lay_out, files, rows, expected, absent):
    lay_out(files, f"file,mark\n{rows}\n")
    found, said = marks()
    assert found == dict(zip(files.split(), expected, strict=True))
    assert f"names files that are not read: {absent}." in said


@pytest.mark.parametrize(
    ("files", "sheet", "expected"),
    [
        ("a/kim a/lu b/kim", "file,draft,mark\nkim,a,1\nkim,b,2\nlu,b,3", ["1", None, "2"]),
        ("a/kim a/lu", "file,draft,mark\nkim,a,1\nkim,b,2\nlu,b,3", ["1", None]),
        ("a/lu b/kim", "file,time,mark\nkim,b,1\nlu,b,2", [None, "1"]),
        ("1/kim 1/lu 2/kim", "file,mark,draft\nkim,1,1\nkim,1,2\nlu,1,2", ["1", None, "1"]),
        (
            "x/a/kim x/b/kim y/a/kim",
            "file,c,d,mark\nkim,x,a,1\nkim,y,a,2\nkim,y,b,3",
            ["1", None, "2"],
        ),
    ],
)
def test_a_row_for_another_subfolder_goes_to_no_file(lay_out, files, sheet, expected):
    names = [f"{name}.txt" for name in files.split()]
    lay_out(" ".join(names), sheet)
    found, said = marks()
    assert found == dict(zip(names, expected, strict=True))
    assert "names files that are not read" in said


def test_a_field_may_have_the_values_of_the_subfolders(lay_out):
    lay_out("llm/a.txt llm/b.txt own/c.txt", "file,mark\na,llm\nb,own\nc,own\n")
    assert marks() == ({"llm/a.txt": "llm", "llm/b.txt": "own", "own/c.txt": "own"}, "")


def test_two_texts_of_one_stem_are_told_by_their_extensions(lay_out, save):
    lay_out("", "file,mark\nkim.md,A\nkim.txt,B\n")
    save("in/kim.md", "Rain fell."), save("in/kim.txt", "We stayed at home.")
    assert marks() == ({"Rain fell.": "A", "We stayed at home.": "B"}, "")
    lay_out("", "file,mark\nkim.md,A\n")
    assert marks("in/kim.txt")[0] == {"We stayed at home.": None}
    lay_out("", "file,mark\nkim,A\n")
    with pytest.raises(InputError, match=r"Give the extension too, as in kim\.md"):
        marks()


@pytest.mark.parametrize("row", ["kim", "kim.txt", "kim.rs3", "parsed/kim"])
def test_a_row_may_name_any_copy(lay_out, save, row):
    tree = document("(N 1 S:cause 2)")
    lay_out("", f"file,mark\n{row},A\n")
    save("in/kim.txt", tree.text), save("in/parsed/kim.rs3", written(tree, "rs3"))
    assert list(marks()[0].values()) == ["A"]


def test_the_sheet_is_found_beside_files_that_are_named_singly(lay_out, run):
    lay_out("1.txt 2.txt 3.txt", "student,file,mark\n1,3,A\n2,1,B\n3,2,C\n4,4,D\n")
    assert marks("in/1.txt") == ({"1.txt": "B"}, "")
    outcome = run("convert", "in/2.txt", "in/3.txt", "-o", "both.jsonl")
    assert (outcome.err, marks("both.jsonl")[0]) == ("", {"2.txt": "C", "3.txt": "A"})


def test_a_subfolder_takes_only_its_own_rows(lay_out):
    lay_out("a/kim.txt a/lu.txt b/kim.txt b/lu.txt", "id,draft,mark\nkim,a,1\nkim,b,2\nlu,b,3\n")
    found, said = marks("in/a", metadata="in/class.csv")
    assert found == {"a/kim.txt": "1", "a/lu.txt": None}
    assert said.endswith("has no row for lu.txt.") and "not read" not in said


def test_unrelated_sheets_beside_a_file_stop_nothing_and_are_not_read(lay_out, save, monkeypatch):
    lay_out("kimberly.txt lu.txt", "file,mark\nlu,A\nlu,B\n")
    save("in/broken.xlsx", b"PK\x03\x04"), save("in/metadata.csv", 'a,a\n"1\n')
    monkeypatch.delattr(metadata, "open_sheets")
    assert marks("in/kimberly.txt") == ({"kimberly.txt": None}, "")


def test_a_faulty_sheet_that_only_mentions_a_file_stops_nothing(lay_out):
    lay_out("kim.txt lu.txt", "file,note\nlu,by kim\nlu,again\n")
    assert marks("in/kim.txt") == ({"kim.txt": None}, "")


def test_a_named_sheet_may_lie_anywhere_and_replaces_the_others(lay_out, save):
    lay_out("a/kim.txt lu.txt", "file,mark\nkim,X\nkim,Y\n")
    book = openpyxl.Workbook()
    for row in ["who", "mark"], ["C:\\Essays\\a\\kim.docx", "A"], ["LU", "B"]:
        book.active.append(row)
    book.save("marks.xlsx")
    assert marks(metadata="marks.xlsx")[0] == {"a/kim.txt": "A", "lu.txt": "B"}


@pytest.mark.parametrize(
    ("sheet", "kind", "problem"),
    [
        ("file,mark\nkim,A\nlu,B\nkim,C\n", InputError, "line 4: kim already stands above"),
        ("file,mark\nkim,A\nlu,B,C\n", InputError, "line 3: it has 3 cells"),
        ("file,mark,mark\nkim,A,B\n", InputError, "two columns are named 'mark'"),
        ("kim,A\nlu,B\n", InputError, "it has no header"),
        ("writer,reader\nkim,lu\nlu,kim\n", FieldError, "both 'writer' and 'reader' may name"),
        (b"file,mark\nkim,tr\xe8s bien\n", EncodingError, "line 2: byte 0xe8"),
    ],
)
@pytest.mark.parametrize("path", ["in", "in/kim.txt"])
def test_a_fault_in_the_sheet_is_an_error(lay_out, sheet, kind, problem, path):
    lay_out("kim.txt lu.txt", sheet)
    with pytest.raises(kind, match=problem):
        marks(path)


@pytest.mark.parametrize(
    ("name", "named", "problem"),
    [
        ("in/metadata.csv", None, "no column names the texts"),
        ("other.csv", "other.csv", "no column names the texts"),
        ("other.csv", "missing.csv", "cannot be read"),
        ("other.md", "other.md", "is no sheet"),
    ],
)
def test_a_sheet_that_is_meant_for_the_files_must_name_some(lay_out, name, named, problem):
    lay_out("kim.txt", "who,mark\nzed,A\n", name)
    with pytest.raises(InputError, match=problem):
        marks(metadata=named)


def test_a_named_sheet_describes_a_release_of_gum(lay_out, save):
    for name, content in gum_files().items():
        save(f"gum/{name}", content)
    lay_out("", "document,mark\nGUM_bio_baker,A\n", "marks.csv")
    with warnings.catch_warnings(action="ignore"):
        found = {d.id: d.metadata for d in rhetorica.read_many("gum", metadata="marks.csv")}
    assert found["GUM_bio_baker"] == {"mark": "A"}


def test_a_named_sheet_describes_records_by_their_ids(lay_out, save):
    save("posts.csv", "id,pre,post\n007,One.,Two.\n8,Three.,Four.\n")
    lay_out("", "mark,ID\nA,7\nB,9\n", "marks.csv")
    found, said = marks("posts.csv", metadata="marks.csv", text_field=["pre", "post"])
    assert found == {"One.": "A", "Two.": "A", "Three.": None, "Four.": None}
    assert "has no row for 8-pre, 8-post" in said
    (entry,) = open_corpus(Path("posts.csv"), ReadOptions(metadata="marks.csv")).entries
    assert pickle.loads(pickle.dumps(entry)).path == entry.path


def test_a_sheet_of_texts_does_not_describe_files_that_share_its_ids(lay_out):
    lay_out("1.txt 2.txt", "id,text,mark\n1,Rain fell.,A\n2,We left.,B\n")
    assert marks()[0] == {"1.txt": None, "2.txt": None, "Rain fell.": "A", "We left.": "B"}


def test_a_column_of_titles_makes_no_sheet_of_texts(lay_out):
    lay_out("kim.txt lu.txt", "file,text,mark\nkim,The Old Man,A\nlu,My Town,B\n")
    assert marks() == ({"kim.txt": "A", "lu.txt": "B"}, "")


@pytest.mark.parametrize("seed", range(15))
def test_no_row_ever_goes_to_another_file(lay_out, seed):
    chance = random.Random(seed)
    places = [
        (time, name) for time in ("pre", "post") for name in ("s1", "s1.2", "s12", "3", "x.y")
    ]
    files, rows = chance.sample(places, 7), chance.sample(places, 7)
    spelling = chance.choice(["{1},{0}", "{1}.docx,{0}", "{0}/{1},", "C:\\me\\{0}\\{1}.txt,"])
    lines = [f"{spelling.format(*row)},{'/'.join(row)}.txt" for row in rows]
    lay_out(" ".join(f"{t}/{name}.txt" for t, name in files), "\n".join(["file,when,mark", *lines]))
    own = {"/".join(file) + ".txt": file in rows for file in files}
    assert marks()[0] == {name: name if has_row else None for name, has_row in own.items()}
