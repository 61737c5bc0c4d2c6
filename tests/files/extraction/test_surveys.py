"""What survey tools export, and workbooks that Excel did not save in its usual way."""

import csv
import io
import json
import zipfile

import openpyxl
import pytest

import rhetorica

ANSWERS = "The bus is slow, so I cycle.", "I walk because it is near."
NAMES = ["StartDate", "ResponseId", "Q1", "Q2"]
WORDING = ["Start Date", "Response ID", "Where do you live?", "How do you travel, and why?"]
IDS = [json.dumps({"ImportId": name}) for name in ("startDate", "_recordId", "QID1", "QID2_TEXT")]
PEOPLE = [["2023-05-02", "R_a", "town", ANSWERS[0]], ["2023-05-03", "R_b", "campus", ANSWERS[1]]]
EXPORTS = {
    "present": [NAMES, WORDING, IDS, *PEOPLE],
    "legacy": [NAMES, WORDING, [cell.replace('"', "'") for cell in IDS], *PEOPLE],
    "oldest": [["V8", "V1", *NAMES[2:]], ["StartDate", "ResponseID", *WORDING[2:]], *PEOPLE],
    "two rows": [NAMES, WORDING, *PEOPLE],
    "translated": [NAMES, ["Startdatum", "Antwort-ID", "Wo?", "Wie und warum?"], *PEOPLE],
    "no wording": [NAMES, IDS, *PEOPLE],
    "tidied": [NAMES, *PEOPLE],
    "few columns": [row[2:] for row in (NAMES, WORDING, IDS, *PEOPLE)],
    "joined": [NAMES, WORDING, IDS, PEOPLE[0], NAMES, WORDING, IDS, PEOPLE[1]],
}


def content_of(rows, kind):
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(file := io.BytesIO())
        return file.getvalue()
    csv.writer(text := io.StringIO(), delimiter="\t" if kind == "tsv" else ",").writerows(rows)
    return text.getvalue().encode("utf-16" if kind == "tsv" else "utf-8")


def rewritten(content, *changes):
    source = zipfile.ZipFile(io.BytesIO(content))
    with zipfile.ZipFile(file := io.BytesIO(), "w") as copy:
        for name in source.namelist():
            part = source.read(name).replace(b" />", b"/>").replace(b"<v></v>", b"<v/>")
            for old, new in changes:
                part = part.replace(old, new)
            copy.writestr(name, part)
    return file.getvalue()


@pytest.mark.parametrize(
    ("export", "kind"),
    [*((name, "csv") for name in EXPORTS), ("present", "tsv"), ("two rows", "xlsx")],
)
def test_only_qualtrics_respondents_are_documents(save, export, kind):
    path = save(f"travel.{kind}", content_of(EXPORTS[export], kind))
    found = [(d.id, d.text, d.metadata["Q1"]) for d in rhetorica.read_many(path, text_field="Q2")]
    assert found == [("travel-1", ANSWERS[0], "town"), ("travel-2", ANSWERS[1], "campus")]


def test_a_first_respondent_with_no_date_is_kept(save):
    rows = [["StartDate", "text"], ["unknown", ANSWERS[0]], ["2023-05-03", ANSWERS[1]]]
    assert len(list(rhetorica.read_many(save("a.csv", content_of(rows, "csv"))))) == 2


@pytest.mark.parametrize("kind", ["csv", "tsv", "xlsx"])
def test_a_qualtrics_export_describes_files(save, kind):
    rows = [NAMES, WORDING, IDS, [*PEOPLE[0][:3], "ann.txt"], [*PEOPLE[1][:3], "bo.txt"]]
    save("ann.txt", ANSWERS[0])
    save("bo.txt", ANSWERS[1])
    folder = save(f"background.{kind}", content_of(rows, kind)).parent
    assert [d.metadata["Q1"] for d in rhetorica.read_many(folder)] == ["town", "campus"]


@pytest.mark.parametrize("column", ["Why?", "column 5"])
@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_surveymonkeys_second_row_names_the_choices(save, kind, column):
    rows = [
        ["Respondent ID", "Collector ID", "How do you travel?", "", "Why?"],
        ["", "", "Bus", "Bicycle", "Open-Ended Response"],
        ["11", "7", "", "Bicycle", ANSWERS[0]],
        ["12", "7", "Bus", "", ANSWERS[1]],
    ]
    path = save(f"travel.{kind}", content_of(rows, kind))
    found = list(rhetorica.read_many(path, text_field=column))
    assert tuple(document.text for document in found) == ANSWERS
    assert found[0].metadata["How do you travel? - Bicycle"] == "Bicycle"


def test_a_strict_workbook_is_read(save):
    content = rewritten(
        content_of([["text", "day"], [ANSWERS[0], 7]], "xlsx"),
        *(
            (b"schemas.openxmlformats.org/%s/2006/" % part, b"purl.oclc.org/ooxml/%s/" % part)
            for part in (b"spreadsheetml", b"officeDocument", b"drawingml")
        ),
        (b't="n"><v>7<', b't="d"><v>2023-05-02<'),
    )
    document = rhetorica.read(save("strict.xlsx", content))
    assert (document.text, document.metadata) == (ANSWERS[0], {"day": "2023-05-02"})


def with_formula(value, *changes):
    content = content_of([["text", "group"], [ANSWERS[0], "=A1"]], "xlsx")
    return rewritten(content, (b"><f>A1</f><v/>", value), *changes)


@pytest.mark.parametrize(
    "cell", [b"><f>A1</f><v/>", b' t="str"><f>A1</f>', b"><f>A1</f><v>0</v>"], ids=bytes.decode
)
def test_a_formula_with_no_saved_value_is_no_empty_cell(save, cell):
    with pytest.raises(rhetorica.InputError, match="row 2: the formula in column B has no saved"):
        rhetorica.read(save("made.xlsx", with_formula(cell)))


@pytest.mark.parametrize(
    ("cell", "value"), [(b' t="str"><f>A1</f><v/>', ""), (b"><f>A1</f><v>0</v>", "0")]
)
def test_a_calculated_formula_may_be_empty_or_zero(save, cell, value):
    content = with_formula(cell, (b' fullCalcOnLoad="1"', b""))
    assert rhetorica.read(save("saved.xlsx", content)).metadata == {"group": value}
