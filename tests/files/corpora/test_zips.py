"""A zip file is a folder, whoever packed it."""

import io
import json
import stat
import zipfile
import zlib
from dataclasses import replace
from pathlib import Path

import pytest

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.errors import TooLargeError
from rhetorica.files import zip_file, zips
from rhetorica.files.corpora.choices import Choice
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.server.folder.store import FolderStore
from rhetorica.server.folder.uploaded_zip import texts_in_zip
from rhetorica.tree.binary import Split, tree_of

ANN, BO, CY = "We stayed because it rained.", "Although it snowed, we left.", "Nobody came back."
CLASS = {"L1/ann.txt": ANN, "L2/bo.txt": BO, "L2/cy.txt": CY}
READ = [("L1", "ann", ANN), ("L2", "bo", BO), ("L2", "cy", CY)]


def packed(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return content.getvalue()


def read(path, **options):
    return [(d.folder, d.id, d.text.strip()) for d in rhetorica.read_many(path, **options)]


def member(name, **attributes):
    info = zipfile.ZipInfo(name)
    for attribute, value in attributes.items():
        setattr(info, attribute, value)
    return info


def test_a_folder_that_a_mac_packed_has_its_groups_sheet_and_splits(save):
    files = CLASS | {"class.csv": "file,age\nann,17\nbo,18\ncy,19\n", "splits/dev.txt": "bo"}
    litter = {"__MACOSX/work/L1/._ann.txt": "\0", "work/L1/._bo.txt": "\0", ".DS_Store": "\0"}
    path = save("a.ZIP", packed({f"work/{name}": text for name, text in files.items()} | litter))
    assert read(path) == READ
    assert [d.metadata for d in rhetorica.read_many(path, split="dev")] == [{"age": "18"}]
    assert [id for _, id, _ in read(path / "L2")] == ["bo", "cy"]


def test_each_of_several_zip_files_is_a_group(save, tmp_path):
    first = save("monday.zip", packed({"ann.txt": ANN, "more.zip": packed({"cy.txt": CY})}))
    second = save("friday.zip", packed({"ann.txt": BO}))
    assert read(tmp_path) == [
        ("friday", "ann", BO),
        ("monday", "ann", ANN),
        ("monday/more", "cy", CY),
    ]
    groups = rhetorica.stats([first, second], by="folder").to_dict()["by_folder"]
    assert {name: each["documents"] for name, each in groups.items()} == {"friday": 1, "monday": 2}


def test_no_name_leads_out_of_the_output(save, tmp_path):
    link = member("link.txt", external_attr=stat.S_IFLNK << 16)
    names = {"../../up.txt": ANN, "/up.txt": BO, "C:\\in\\a:b.txt": CY, link: "secret.txt"}
    save("secret.txt", "Not for the class.")
    report = rhetorica.convert(save("odd.zip", packed(names)), tmp_path / "a/b/out", to="txt")
    written = sorted(p.relative_to(tmp_path).as_posix() for p in tmp_path.rglob("*.txt"))
    assert written == [f"a/b/out/{n}.txt" for n in ("in/a_b", "up (2)", "up")] + ["secret.txt"]
    assert [each.path.name for each in report.unused] == ["link.txt"]


@pytest.mark.parametrize(("codec", "has_second_name"), [("utf-8", 0), ("cp850", 0), ("gbk", 1)])
def test_names_that_do_not_say_their_encoding(save, codec, has_second_name):
    name = "作文.txt" if has_second_name else "Jürgen.txt"
    raw = name.encode(codec)
    second = b"\1" + zlib.crc32(raw).to_bytes(4, "little") + name.encode()
    extra = (b"up" + len(second).to_bytes(2, "little") + second) * has_second_name
    content = packed({member("x" * len(raw), extra=extra): ANN}).replace(b"x" * len(raw), raw)
    assert read(save("old.zip", content)) == [(None, name[:-4], ANN)]


def test_an_unpacked_copy_is_read_in_place_of_its_zip_file(save, tmp_path):
    save("download.zip", packed(CLASS))
    save("sorted/1.txt", ANN)
    save("download/bo.txt", "It has been corrected since.")
    with pytest.warns(RhetoricaWarning, match="cy.txt.*download.zip"):
        assert [id for _, id, _ in read(tmp_path)] == ["bo", "1"]


def test_of_two_downloads_the_fuller_one_is_read(save, tmp_path):
    save("class.zip", packed(dict(list(CLASS.items())[:2])))
    save("class (1).zip", packed(CLASS))
    assert [text for *_, text in read(tmp_path)] == [ANN, BO, CY]


def test_a_bad_member_is_named_and_costs_no_other(save):
    files = {"locked.txt": BO, member("torn.txt"): CY, "good.txt": ANN, "cut.zip": "PK"}
    content = bytearray(packed(files | {member("rare.txt", compress_type=zipfile.ZIP_BZIP2): BO}))
    content[content.index(b"PK\1\2") + 8] |= 1
    errors = []
    path = save("a.zip", bytes(content).replace(b"Nobody", b"Anyone"))
    assert read(path, on_error=errors.append) == [(None, "good", ANN)]
    causes = (
        "cut.zip: it is cut",
        "locked.txt: it needs a pass",
        "rare.txt: it is packed",
        "torn.txt: it is dam",
    )
    assert all(f"{path / cause}" in str(e) for cause, e in zip(causes, errors, strict=True))


@pytest.mark.parametrize(
    ("limit", "value"), [("MOST_FILES", 3), ("_MOST_GROWTH", 5000), ("LARGEST_MEMBER", 5000)]
)
def test_the_limits_count_what_is_inside_another_zip_file(save, monkeypatch, limit, value):
    monkeypatch.setattr(zip_file, limit, value)
    with pytest.raises(TooLargeError, match=f"past the limit of {value:,}"):
        read(save("a.zip", packed({"in.zip": packed(CLASS | {"big.txt": "Again. " * 9000})})))


def test_a_zip_file_is_never_written_over(run, save):
    path = save("class.zip", content := packed(CLASS))
    assert "is an input" in run("measure", "class.zip", "-o", "class.zip", "--to", "csv").err
    assert path.read_bytes() == content


def receipt(typed):
    return (
        "Name: A Student (st1)\r\nAssignment: Essay 1\r\nCurrent Grade: Needs Grading\r\n\r\n"
        f"Submission Field:\r\n{typed}\r\n\r\nComments:\r\nIt is late.\r\n\r\nFiles:\r\nNone."
    )


SITES = {
    "Moodle": (
        {
            "Student One_11_assignsubmission_file_/essay.txt": ANN,
            "Student One_11_assignsubmission_onlinetext_/onlinetext.html": f"<p>{BO}</p>",
            "Student Two_12_assignsubmission_file/essay.txt": CY,
        },
        "Identifier,Full name,level\nParticipant 11,Student One,B1\nParticipant 12,Student Two,C1",
    ),
    "Canvas": (
        {
            "onestudent_411_9000001_essay.txt": ANN,
            "onestudent_411_text.html": "<html><head><title>Essay: One</title>\n</head>\n<body>\n"
            f"<h1>Essay: One</h1><div><p>{BO}</p></div></body></html>",
            "threestudent_413_link.html": "<p>This submission was a url.</p>",
            "twostudent_LATE_412_9000002_essay.txt": CY,
        },
        'Student,ID,level\n"One, Student",411,B1\n"Two, Student",412,C1',
    ),
    "Blackboard": (
        {
            "Essay 1_st1_attempt_2023-05-02-10-00-00.txt": receipt(
                "There is no student submission text data for this assignment."
            ),
            "Essay 1_st1_attempt_2023-05-02-10-00-00_essay.txt": ANN,
            "Essay 1_st1_attempt_2023-05-03-10-00-00.txt": receipt(f"<p>{BO}</p>"),
            "Essay 1_st2_attempt_2023-05-02-11-00-00.txt": receipt(CY),
        },
        "Username,level\nst1,B1\nst2,C1",
    ),
}


@pytest.mark.parametrize("site", SITES)
def test_a_classs_submissions_are_read_with_its_list(save, site):
    files, sheet = SITES[site]
    save("grades.csv", sheet)
    found = rhetorica.read_many(save("submissions.zip", packed(files)))
    assert [(d.text.strip(), d.metadata["level"]) for d in found] == [
        (ANN, "B1"),
        (BO, "B1"),
        (CY, "C1"),
    ]


def test_moodles_documents_bear_their_writers_names(run, save):
    save("class.zip", packed(SITES["Moodle"][0]))
    lines = run("convert", "class.zip", "--to", "jsonl").out.splitlines()
    names = [json.loads(line)["id"].partition("_")[0] for line in lines]
    assert names == ["Student One", "Student One", "Student Two"]


def test_the_editors_work_on_a_zip_file_stands_for_its_text(save, tmp_path):
    path = save("class.zip", packed(CLASS))
    store = FolderStore(path, "me", ReadOptions())
    assert [each.key for each in store.listing()] == ["class/L1/ann", "class/L2/bo", "class/L2/cy"]
    work = rhetorica.Document.from_edus(["We stayed", "because it rained."])
    tree = tree_of([Split(0, 0, 1, "NS", "cause")])
    store.save("class/L1/ann", replace(work, tree=tree), "", False)
    for given in path, tmp_path:
        assert [len(d.edus) for d in rhetorica.read_many(given)] == [2, 0, 0]


def test_an_upload_is_read_as_the_commands_read_it():
    content = packed(CLASS | {"class.csv": "file,age\nann,17\nbo,18\ncy,19\n"})
    found = texts_in_zip("class.zip", content, ReadOptions(), Choice(), 10)
    assert [(p.as_posix(), d.metadata["age"]) for p, d in found][:2] == [
        ("L1/ann", "17"),
        ("L2/bo", "18"),
    ]
    assert not zips.is_file(Path("class.zip/L1/ann.txt"))
    with pytest.raises(InputError, match=r"^class\.zip: it is cut short"):
        texts_in_zip("class.zip", content[:99], ReadOptions(), Choice(), 10)


def test_an_uploaded_survey_asks_for_its_column():
    content = packed({"survey.csv": f"Q1,Q2\nfirst,{ANN}\nsecond,{CY}\n"})
    assert texts_in_zip("a.zip", content, ReadOptions(), Choice(), 10).likeliest == "Q2"
    found = texts_in_zip("a.zip", content, ReadOptions(), Choice(text_field=("Q2",)), 10)
    assert [document.text for _, document in found] == [ANN, CY]
