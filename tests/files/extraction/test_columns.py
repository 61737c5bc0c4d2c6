"""A sheet with no column "text": which columns it is said to have, and reading one by number."""

import io
import re

import openpyxl
import pytest

import rhetorica
from rhetorica.errors import FieldError, FormatError

OWLS = "Owls hunt at night, when it is quiet, and sleep by day."
BEES = "Bees dance; others watch; all fly off."
ANTS = "Ants farm aphids because they like what these give."
QUESTION = "Which animal would you like to be for a day, and what would you do then?"


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def offered(path):
    with pytest.raises(FieldError) as caught:
        list(rhetorica.read_many(path))
    return re.findall(r"'(.+?)'", caught.value.problem.split("'text'")[1])


def texts(path, column):
    return [doc.text for doc in rhetorica.read_many(path, text_field=column)]


@pytest.mark.parametrize(
    ("content", "columns", "expected"),
    [
        (f"Who;Says\nAl;{OWLS}\nBo;{ANTS}\n", ["Who", "Says"], [OWLS, ANTS]),
        (f'Who,Says\nAl,"{BEES}"\nBo,{ANTS}\n', ["Who", "Says"], [BEES, ANTS]),
        (f"Who, Says\nAl, {ANTS}\n", ["Who", "Says"], [ANTS]),
        (f'When,"{QUESTION}"\n2024-05-01,{ANTS}\n', ["When", QUESTION], [ANTS]),
        (
            f"Age\tTell us about an animal.\n9\t{OWLS}\n",
            ["Age", "Tell us about an animal."],
            [OWLS],
        ),
        (f"Mark, 1-6;Says\n1,5;{ANTS}\n2,5;{ANTS}\n", ["Mark, 1-6", "Says"], [ANTS, ANTS]),
        (f"Says\n{OWLS}\n{OWLS}\n", ["Says"], [OWLS, OWLS]),
        (f"Says\nIt weighs 1,000 kg.\n{ANTS}\n", ["Says"], ["It weighs 1,000 kg.", ANTS]),
        (f"Who,Age,\nAl,9,{ANTS}\nBo,8,{ANTS}\n", ["Who", "Age", "column 3"], [ANTS, ANTS]),
        (f",Says\n0,{ANTS}\n", ["column 1", "Says"], [ANTS]),
        (f'{ANTS}\n"{OWLS}"\n', ["column 1"], [ANTS, OWLS]),
        (f"{OWLS}\n{OWLS}\n", ["column 1"], [OWLS, OWLS]),
        (f"Al;{OWLS}\nBo;{ANTS}\n", ["column 1", "column 2"], [OWLS, ANTS]),
        (
            "1,他们晚上捕猎。\n2,它们白天睡觉。\n",
            ["column 1", "column 2"],
            ["他们晚上捕猎。", "它们白天睡觉。"],
        ),
    ],
)
def test_the_real_columns_are_named_and_the_last_can_be_read(save, content, columns, expected):
    assert offered(path := save("a.csv", content)) == columns
    assert texts(path, columns[-1]) == expected


def test_a_title_is_not_taken_for_the_header(save):
    assert offered(save("a.csv", f"Zoo, 2024;\nWho;Says\nAl;{OWLS}\n")) == ["Who", "Says"]
    groups = f"Person,,Zoo,\nWho,Age,Cage,Says\nAl,9,4,{ANTS}\n"
    assert offered(save("a.csv", groups)) == ["Who", "Age", "Cage", "Says"]
    rows = [[None, "The zoo"], [None, "Who", "Says"], [None, "Al", OWLS]]
    assert offered(save("a.xlsx", workbook(rows))) == ["Who", "Says"]


def test_of_many_columns_the_one_with_the_texts_is_named(save):
    header, row = [f"Q{n}" for n in range(30)], ["1"] * 29 + [ANTS]
    assert offered(save("a.csv", f"{','.join(header)}\n{','.join(row)}\n"))[-1] == "Q29"


def test_a_workbook_or_a_folder_is_read_without_a_header(save, tmp_path):
    save("zoo/a.xlsx", workbook([["Al", OWLS], ["Bo", BEES]]))
    save("zoo/b.txt", ANTS)
    found = rhetorica.read_many(tmp_path / "zoo", text_field="column 2", id_field="column 1")
    assert [(doc.id, doc.text) for doc in found] == [("Al", OWLS), ("Bo", BEES), ("b", ANTS)]


def test_a_header_that_has_a_number_for_a_name_is_a_header(save):
    assert texts(save("a.csv", f"Column 1,Column 2\nAl,{ANTS}\n"), "column 2") == [ANTS]


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.doc", b"\xd0\xcf\x11\xe0 old", "save it as .docx."),
        ("a.DOC", b"<html>as Word's web pages are", "save it as .docx."),
        ("a.txt", b"\xd0\xcf\x11\xe0 old", "save it as .docx or .xlsx without a password."),
        ("a.pages", b"PK\x03\x04", "Export To > Word."),
        ("a.xls", b"\xd0\xcf\x11\xe0 old", "save it as .xlsx."),
        ("a.ods", b"PK\x03\x04", "save it as .xlsx."),
        ("a.ppt", b"\xd0\xcf\x11\xe0 old", "export it as a PDF."),
        ("a.7z", b"7z\xbc\xaf", "Unpack it first."),
    ],
)
def test_another_programs_file_says_how_to_save_it(save, name, content, advice):
    with pytest.raises(FormatError) as caught:
        rhetorica.read(save(name, content))
    assert caught.value.problem.endswith(advice)
