"""A file that cannot be read as it is gives a question, and a folder remembers the answer."""

import ast
import base64
import io
import json
import re
import shutil
from dataclasses import replace
from pathlib import Path

import pyarrow.parquet
import pytest
from samples import document
from servers import outcome, serving

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.files.corpora.choices import CHOICES, Choice
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.server.folder.store import FolderStore
from rhetorica.server.messages import caught_warnings
from rhetorica.tree.document import edus_at

PACKAGE = Path(rhetorica.__file__).parent
BASELINE = rhetorica.load("right-branching")
CAFE, OWLS = "Ça va, dit-il au café.", "Owls hunt at night."
RECORDS = [{"by": "Al", "age": 9, "says": OWLS}, {"by": "Bo", "age": 8, "says": CAFE}]


@pytest.fixture(scope="module")
def upload():
    with serving(BASELINE) as port:

        def send(name, content, **choice):
            content = base64.b64encode(content).decode()
            answer = outcome(port, "Upload", name=name, content=content, choice=choice)
            return answer.get("result", answer)

        yield send


def previews(answers):
    return {answer["value"]: answer["preview"] for answer in answers}


def texts(uploaded):
    return [json.loads(stored)["text"] for _, stored in uploaded]


def parquet(records):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(records), content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", "\n".join(map(json.dumps, RECORDS)).encode()),
        ("a.parquet", parquet(RECORDS)),
        ("a.tsv", f"by\tsays\nAl\t{OWLS}\nBo\t{CAFE}\n".encode()),
    ],
    ids=["jsonl", "parquet", "tsv"],
)
def test_every_kind_of_records_offers_its_fields(upload, name, content):
    asked = upload(name, content)
    assert previews(asked["answers"]) == {"by": ["Al", "Bo"], "says": [OWLS, CAFE]}
    assert texts(upload(name, content, text_field=[asked["likeliest"]])) == [OWLS, CAFE]


def test_an_empty_column_named_text_leaves_the_others_to_choose_from(upload):
    assert upload("a.csv", f"text,says\n,{OWLS}\n".encode())["likeliest"] == "says"


def test_the_encoding_is_asked_before_the_column_and_only_those_that_fit(upload):
    content = f"by;réponse\nAl;{CAFE}\n".encode("cp1252")
    asked = upload("a.csv", content)
    assert (asked["likeliest"], "utf-8" in previews(asked["answers"])) == ("cp1252", False)
    assert CAFE in previews(asked["answers"])["cp1252"][0]
    assert upload("a.csv", content, encoding="cp1252")["likeliest"] == "réponse"


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_only_utf16_without_a_byte_order_mark_is_asked_about(upload, encoding):
    assert texts(upload("a.txt", f"\ufeff{CAFE}".encode(encoding))) == [CAFE]
    assert upload("a.txt", OWLS.encode(encoding))["likeliest"] == encoding


def test_a_format_is_offered_only_where_one_could_fit(upload):
    assert upload("a.log", OWLS.encode())["likeliest"] == "txt"
    offered = previews(upload("a.txt", b"PK\x03\x04")["answers"])
    assert list(offered) == ["docx", "odt", "epub", "xlsx"]
    assert upload("a.bin", b"\0\1\2")["type"] == "FormatError"
    assert upload("a.doc", b"\xd0\xcf\x11\xe0")["problem"].endswith("save it as .docx.")
    assert upload("a.xls", b"\xd0\xcf\x11\xe0")["problem"].endswith("save it as .xlsx.")
    assert upload("a.ods", b"PK\x03\x04")["problem"].endswith("save it as .xlsx.")


def test_rtf_and_tei_are_known_under_the_names_that_other_files_have(upload):
    assert texts(upload("a.doc", rb"{\rtf1 Owls hunt.}")) == ["Owls hunt.\n"]
    one = "<TEI><text><p>Owls {}.</p></text></TEI>".format
    corpus = f"<teiCorpus>{one('hunt')}{one('sleep')}</teiCorpus>".encode()
    assert texts(upload("a.xml", corpus)) == ["Owls hunt.\n", "Owls sleep.\n"]


def test_the_page_has_words_for_every_remedy_that_can_reach_it():
    script = (PACKAGE / "server/static/problems.js").read_text("utf-8")
    worded = set(re.findall(r"^  (\w+): \(", script, re.MULTILINE))
    reached = "editing files models/neural models/storage parsing server tree"
    paths = [path for name in reached.split() for path in (PACKAGE / name).rglob("*.py")]
    paths += (PACKAGE / "models").glob("*.py")
    options = {
        keyword.arg
        for path in paths
        if "Remedy(" in (source := path.read_text("utf-8"))
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Remedy"
        for keyword in node.keywords
        if keyword.arg
    }
    # The server is listening by then, and a download has no scheme and replaces no file.
    assert options - worded == {"host", "port", "scheme", "overwrite"}


def store_in(folder, annotator="ann", **options):
    store = FolderStore(folder, annotator, ReadOptions(**options))
    store.listing()
    return store


@pytest.mark.parametrize("other_column", ["age", "text"])
def test_a_survey_that_passes_for_metadata_can_be_read_as_texts(save, tmp_path, other_column):
    ann = save("ann.txt", "It rained.")
    save("cy.txt", "It hailed."), save("metadata.csv", "file,level\nann,B1\ncy,B2\n")
    save("poll.csv", f'Name,{other_column},Answer\nAnn,9,{OWLS}\nBo,8,"{CAFE}"\n')
    with serving(BASELINE, store=FolderStore(tmp_path, "ann", ReadOptions())) as port:

        def read_as(**choice):
            return outcome(port, "ReadAs", key="poll.csv", choice=choice)["result"]

        def listing():
            answer = outcome(port, "List")
            return [(e["key"], e["isFile"]) for e in answer["result"]], answer["warnings"]

        texts = [("ann", False), ("cy", False)]
        listed, warnings = listing()
        assert listed == [*texts, ("poll.csv", True)]
        assert "names files that are not read: Bo" in warnings[0]["problem"]
        assert listing() == (listed, [])
        assert read_as()["likeliest"] == "Answer"
        assert (rows := read_as(text_field=["Answer"])) == ["poll/poll-1", "poll/poll-2"]
        assert listing() == ([*texts, *((row, False) for row in rows)], [])
        save("dan.txt", "It snowed.")
        assert "has no row for dan.txt" in listing()[1][0]["problem"]
    (tmp_path / "dan.txt").unlink()
    first, _, *answers = rhetorica.read_many(tmp_path)
    assert [answer.text for answer in answers] == [OWLS, CAFE]
    assert first.metadata == rhetorica.read(ann).metadata == {"level": "B1"}


def test_a_survey_with_two_respondents_of_a_files_name_does_not_stop_the_editor(save, tmp_path):
    save("ann.txt", "It rained.")
    poll = save("poll.csv", f"Name,Answer\nAnn,{OWLS}\nAnn,Bees dance to talk.\n")
    with pytest.raises(InputError, match="Ann already stands above"):
        rhetorica.read_many(tmp_path)
    store = FolderStore(tmp_path, "ann", ReadOptions())
    with pytest.warns(RhetoricaWarning, match="Ann already stands above"):
        assert [each.key for each in store.listing_with_files()] == ["ann", "poll.csv"]
    assert store.read_as(poll, Choice(text_field=("Answer",))) == ["poll/poll-1", "poll/poll-2"]
    assert len(list(rhetorica.read_many(tmp_path))) == 3


def test_a_folders_unread_files_are_listed_and_asked_about(save, tmp_path):
    save("poll.csv", f"by,says\nAl,{OWLS}\n"), save("a.log", CAFE), save("b.doc", "")
    save("old.csv", f"text\nIt rained.\n{CAFE}\n".encode("cp1252"))
    with serving(BASELINE, store=store_in(tmp_path)) as port:

        def read_as(key, **choice):
            return outcome(port, "ReadAs", key=key, choice=choice)

        def unread():
            return sorted(e["key"] for e in outcome(port, "List")["result"] if e["isFile"])

        assert unread() == ["a.log", "b.doc", "old.csv", "poll.csv"]
        assert read_as("poll.csv")["result"]["likeliest"] == "says"
        assert read_as("poll.csv", text_field=["says"])["result"] == ["poll/poll-1"]
        assert read_as("old.csv", encoding="cp1252")["result"] == ["old/old-1", "old/old-2"]
        assert read_as("a.log", format="txt")["result"] == ["a"]
        assert read_as("b.doc")["problem"].endswith("save it as .docx.")
        assert "no longer in the folder" in read_as("../poll.csv")["problem"]
        assert unread() == ["b.doc"]


def test_many_empty_answers_make_few_notices(save, tmp_path):
    save("poll.csv", f"by,text\nAl,{OWLS}\n" + "Bo,\n" * 50)
    with caught_warnings() as said:
        assert len(FolderStore(tmp_path, "ann", ReadOptions()).listing_with_files()) == 1
    assert [("line 3" in str(said[0])), *map(str, said[3:])] == [
        True,
        "poll.csv: left out 47 more records that could not be read.",
    ]


def test_a_choice_holds_for_all_annotators_and_commands_and_for_that_file_alone(save, tmp_path):
    old = save("texts/L1/old.txt", CAFE.encode("cp1252"))
    save("texts/new.txt", "Déjà vu.")
    bo = store_in(tmp_path / "texts", "bo")
    store_in(tmp_path / "texts").read_as(old, Choice(encoding="cp1252"))
    doc, version, _ = bo.load("L1/old")
    tree, edus = document("(N 1 S:mine 2)").tree, edus_at(CAFE, [(0, 6), (7, len(CAFE))])
    bo.save("L1/old", replace(doc, edus=edus, tree=tree), version)
    moved = shutil.move(tmp_path / "texts", tmp_path / "moved")
    found = [(doc.text, bool(doc.tree)) for doc in rhetorica.read_many(moved)]
    assert found == [(CAFE, True), ("Déjà vu.", False)]
    assert rhetorica.read(tmp_path / "moved/L1/old.txt").text == CAFE


def test_an_encoding_does_not_garble_a_file_that_was_saved_again(save, tmp_path):
    path = save("poll.csv", f"by;says\nAl;{CAFE}\n".encode("cp1252"))
    store_in(tmp_path).read_as(path, Choice(encoding="cp1252", text_field=("says",)))
    save("poll.csv", f"by;says\nAl;{CAFE}\nBo;{OWLS}\n")
    assert [doc.text for doc in rhetorica.read_many(tmp_path)] == [CAFE, OWLS]


def test_an_option_overrules_a_choice_unless_that_was_made_because_it_failed(save, tmp_path):
    path = save("poll.csv", f"by;says\nAl;{OWLS}\n")
    store_in(tmp_path, text_field="body").read_as(path, Choice(text_field=("says",)))
    read = {f: next(rhetorica.read_many(path, text_field=f)).text for f in (None, "body", "by")}
    assert read == {None: OWLS, "body": OWLS, "by": "Al"}


def test_choices_that_are_damaged_or_of_a_later_version_are_told_of(save):
    path = save("a.txt", OWLS)
    save(CHOICES, "{")
    with pytest.warns(RhetoricaWarning, match="is damaged"):
        assert rhetorica.read(path).text == OWLS
    save(CHOICES, '{"format_version": 2}')
    with pytest.raises(InputError, match="a later Rhetorica"):
        rhetorica.read(path)
