"""A folder means every text in it, once."""

import csv
import json
import random
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from places import ROOT
from samples import document, written

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.server.folder.store import FolderStore
from rhetorica.tree.fields import fields_of

BUILDERS = runpy.run_path(str(ROOT / "tests/files/extraction/prose/builders.py"))
WORDS = [
    *("river", "bridge", "council", "timber", "village", "fence", "winter", "market", "harbour"),
    *("orchard", "lantern", "meadow", "quarry", "chapel", "ferry", "mill", "forge", "tavern"),
]
PROSE, TREES = ("txt", "md", "html", "docx", "odt", "pdf"), ("json", "rs3", "rs4", "dis")

pytestmark = pytest.mark.filterwarnings("ignore:.*cannot hold:rhetorica.RhetoricaWarning")


def text(seed, relation="cause", id="doc"):
    """A person's tree of a text that shares little with any other."""
    chance = random.Random(seed)
    edus = [
        "The {} and the {} of the {} {} is by the {} {}.".format(*chance.sample(WORDS, 6))
        for _ in range(3)
    ]
    return document(f"(N 1 S:{relation} (N:list 2 N:list 3))", edus, id)


def parsed(doc):
    return replace(doc, model="a-parser")


def content(doc, format):
    return {
        "html": lambda: f"<p>{doc.text}</p>",
        "md": lambda: doc.text,
        "docx": lambda: BUILDERS["docx"](f"<w:p><w:r><w:t>{doc.text}</w:t></w:r></w:p>"),
        "odt": lambda: BUILDERS["odt"](f"<text:p>{doc.text}</text:p>"),
        "pdf": lambda: BUILDERS["pdf"](BUILDERS["column"](BUILDERS["wrapped"]([doc.text]))),
    }.get(format, lambda: written(doc, format))()


@pytest.fixture
def put(save):
    def put_files(names, doc):
        for name in names.split():
            path = Path(name.replace("+", " "))
            save(f"in/{path}", content(replace(doc, id=path.stem), path.suffix[1:]))
            if "annotations" in path.parts:
                root = path.parts[: path.parts.index("annotations") + 1]
                save(Path("in", *root, ".rhetorica"), "")

    return put_files


@pytest.fixture
def found(tmp_path):
    """Each document's place, and the relation that tells which tree it has."""

    def read(below="", **options):
        documents = rhetorica.read_many(tmp_path / "in" / below, **options)
        return [
            (
                "/".join(filter(None, [doc.folder, doc.id])),
                doc.tree and doc.tree.children[1].relation,
            )
            for doc in documents
        ]

    return read


def test_no_kind_of_file_hides_another(put, save, found):
    for seed, format in enumerate(PROSE + TREES):
        put(f"{format}.{format}", text(seed))
    save("in/posts.csv", f"id,text\nrow,{text(20).text}\n")
    save("in/more.jsonl", json.dumps({"id": "line", "text": text(21).text}))
    assert sorted(name for name, _ in found()) == sorted([*PROSE, *TREES, "row", "line"])


def test_only_a_few_names_are_no_texts(put, save, found):
    for seed, name in enumerate(["sources.docx", "copying.md", "README.txt", "Licence.md"]):
        put(name, text(seed))
    put("~$sources.docx CHANGELOG.md page.html page_files/frame.html", text(9))
    save("in/Thumbs.db", "")
    assert found() == [("copying", None), ("page", None), ("sources", None)]


def test_two_texts_of_one_stem_stay_two(run, put, found):
    put("essay.docx", text(1)), put("essay.md", text(2))
    assert found() == [("essay.docx", None), ("essay.md", None)]
    assert run("convert", "in", "--to", "json", "-o", "out").status == 0
    assert sorted(path.name for path in Path("out").iterdir()) == [
        "essay.docx.json",
        "essay.md.json",
    ]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("a.json a.rs3 a.dis", [("a", "cause")]),
        ("a.txt a.docx a.pdf a+(1).docx a+-+Copy.txt", [("a", None)]),
        ("a.docx a.edus a.rsd", [("a", "cause")]),
        ("L1/a.docx trees/final.rs3", [("L1/a", "cause")]),
        ("word/a.docx pdf/a.pdf", [("word/a", None)]),
        ("rs3/x/a.rs3 dis/x/a.dis rs3/y/a.rs3", [("rs3/x/a", "cause"), ("rs3/y/a", "cause")]),
        ("pre/a.txt post/a.txt", [("post/a", None), ("pre/a", None)]),
        ("L1/a.txt plain/L1/a.txt", [("L1/a", None)]),
        ("ann.txt bo.txt", [("ann", None), ("bo", None)]),
        ("raw/a.txt one/a.rs3 two/a.rs3", [("one/a", "cause"), ("two/a", "cause")]),
    ],
)
def test_which_files_are_copies(put, found, names, expected):
    put(names, text(1))
    assert found() == expected


def test_a_persons_tree_comes_before_a_parsers(put, found):
    put("a.txt a.json", parsed(text(1, "means")))
    assert found() == [("a", "means")]
    put("a.dis", text(1))
    assert found() == [("a", "cause")]


def test_a_parse_is_no_persons_for_lying_in_a_format_that_cannot_say(put, tmp_path):
    put("a.json a.dis", parsed(text(1)))
    assert [doc.model for doc in rhetorica.read_many(tmp_path / "in")] == ["a-parser"]


def test_a_parse_of_an_earlier_wording_gives_way_and_a_persons_tree_does_not(run, put, save, found):
    put("a.json", parsed(text(1))), put("b.rs3", text(2))
    for name, seed in ("a", 1), ("b", 2):
        save(f"in/{name}.txt", text(seed).text + " Oh.")
    assert found() == [("a", None), ("b", "cause")]
    assert "Near copies: a.json, b.txt." in run("stats", "in").err


def test_a_treebanks_conversion_may_differ_a_little(put, save, found):
    put("rs3/train/a.rs3", text(1))
    save("in/dis/train/a.dis", content(text(1), "dis").replace(" and ", " &amp; ", 1))
    assert found() == [("rs3/train/a", "cause")]


def test_a_revision_in_another_folder_is_another_text(put, save, found):
    put("draft/a.rs3", text(1))
    save("in/final/a.txt", text(1).text + " Oh.")
    assert found() == [("draft/a", "cause"), ("final/a", None)]


@pytest.mark.filterwarnings("ignore:.*left out reference:rhetorica.RhetoricaWarning")
def test_references_that_one_reader_leaves_out_make_no_second_text(save, found):
    entries = "\n\n".join(f"Hale, {n}. (2019). Old bridges. Leeds: Arch, 1-9." for n in "ABC")
    for name in "a.txt", "a.md":
        save(f"in/{name}", f"{text(1).text}\n\nReferences\n\n{entries}\n")
    assert found() == [("a", None)]


@pytest.mark.filterwarnings("ignore:.*left out:rhetorica.RhetoricaWarning")
@pytest.mark.parametrize("format", ["txt", "md"])
def test_a_tree_that_has_the_apparatus_is_still_a_copy(save, put, found, format):
    parts = ["Name: Ann Lee", text(1).text, "References", "Hale, A. (2019). Old bridges. Arch."]
    save(f"in/a.{format}", "\n\n".join(parts))
    tree = document("(N 1 S:cause (N:list 2 N:list 3 N:list 4))", parts)
    put(
        "parsed/a.json",
        parsed(replace(tree, tree=document("(N 1 S:means (N:list 2 N:list 3 N:list 4))").tree)),
    )
    assert found() == [("a", None)]
    put("gold/first.rs3", tree)
    assert found() == [("a", "cause")]


def test_two_peoples_trees_side_by_side_are_refused(put, found):
    put("a.json", text(1)), put("a.rs3", text(1, "means")), put("b.rs3", text(2))
    errors = []
    assert found(on_error=errors.append) == [("b", "cause")]
    assert "hold different trees" in str(errors[0])


def test_a_file_of_parses_stands_for_the_rows_with_their_latest_fields(save, tmp_path):
    save("in/posts.csv", f"text,level\n{text(1).text},B2\n{text(2).text},C1\n")
    earlier = replace(parsed(text(1, id="posts-7")), metadata={"level": "A1"})
    save("in/out/all.jsonl", written(earlier, "jsonl"))
    documents = list(rhetorica.read_many(tmp_path / "in"))
    assert [(doc.id, doc.model, doc.metadata, doc.folder) for doc in documents] == [
        ("posts-1", "a-parser", {"level": "B2"}, None),
        ("posts-2", None, {"level": "C1"}, None),
    ]


def test_a_sheet_saved_twice_counts_once(save, found):
    for name in "posts.csv", "posts (1).csv":
        save(f"in/{name}", "text\nNo.\nNo.\nYes.\n")
    assert [name for name, _ in found()] == ["posts-1", "posts-2", "posts-3"]


def test_a_split_may_be_that_of_the_trees_folder(put, found):
    put("texts/a.txt train/a.rs3", text(1)), put("texts/b.txt test/b.rs3", text(2))
    assert found(split="test") == [("texts/b", "cause")]


def test_a_folder_can_be_parsed_into_itself_again(run, put, found):
    put("a.txt", text(1))
    for _ in range(2):
        assert run("parse", "in", "--model", "en-small", "-o", "in").status == 0
    assert len(found()) == 1


def test_headings_make_a_document_richer_than_its_plain_text(save, tmp_path):
    save("in/a.txt", f"Bridges\n\n{text(1).text}"), save("in/a.md", f"# Bridges\n\n{text(1).text}")
    assert [len(doc.headings) for doc in rhetorica.read_many(tmp_path / "in")] == [1]


class TestAfterParsingIntoASubfolder:
    @pytest.fixture(autouse=True)
    def folder(self, put, save):
        for seed, name in enumerate(["A/cake", "A/dog", "B/exam", "B/ferry"]):
            put(f"{name}.txt", text(seed))
            put(f"parsed/{name}.json", replace(parsed(text(seed)), metadata={"level": "old"}))

    def test_a_renamed_source_that_is_parsed_again_is_one_text(self, put, found, tmp_path):
        (tmp_path / "in/A/cake.txt").rename(tmp_path / "in/B/pie.txt")
        put("parsed/B/pie.json", parsed(text(0)))
        assert [name for name, _ in found()] == ["A/dog", "B/exam", "B/ferry", "B/pie"]

    def test_the_parses_of_replaced_and_removed_sources_are_left_out(self, run, put, found):
        put("A/cake.txt", text(9)), Path("in/B/exam.txt").unlink()
        assert found() == [("A/cake", None), ("A/dog", "cause"), ("B/ferry", "cause")]
        assert "Left out: cake.json, exam.json." in run("stats", "in").err

    @pytest.mark.filterwarnings("ignore:.*no row for:rhetorica.RhetoricaWarning")
    def test_the_sheet_alone_gives_the_fields_even_after_a_swap(self, put, save, tmp_path):
        put("A/cake.txt", text(1)), put("A/dog.txt", text(0))
        save("in/class.csv", "file,level\ncake,A1\ndog,A2\nexam,B1\n")
        levels = [doc.metadata.get("level") for doc in rhetorica.read_many(tmp_path / "in")]
        assert levels == ["A1", "A2", "B1", None]

    def test_a_report_in_the_folder_gives_no_warning(self, run, save):
        assert run("compare", "in", "--by", "folder", "-o", "in/report").status == 0
        save("in/report/figures/figure-01-cause.svg", "<svg/>")
        assert "warning" not in run("stats", "in").err


def test_a_sheet_above_the_subfolders_of_single_files_is_found(put, save, tmp_path):
    put("A/cake.rs3", text(1)), put("B/dog.rs3", text(2))
    save("in/class.csv", "file,level\ncake,A1\ndog,A2\n")
    rows = rhetorica.measure([tmp_path / "in/A/cake.rs3", tmp_path / "in/B/dog.rs3"])
    assert [row["level"] for row in rows] == ["A1", "A2"]


def test_languages_that_got_their_own_models_are_not_compared():
    made = [("en", "one")] * 7 + [("de", "other")]
    documents = [
        replace(text(seed, id=str(seed)), language=language, model=model, genre="ab"[seed % 2])
        for seed, (language, model) in enumerate(made)
    ]
    with pytest.raises(InputError, match=r"not made alike.*--complete --model NAME"):
        rhetorica.compare(documents, "genre")


class TestAnnotations:
    @pytest.fixture(autouse=True)
    def folder(self, put):
        put("story/a.docx", text(1)), put("story/b.rs3", text(2)), put("news/c.txt", text(3))
        put("story/annotations/ann/a.json", text(1, "means"))
        put("annotations/ann/story/b.json", text(2, "means"))

    def test_they_stand_for_their_sources(self, found):
        assert found() == [("news/c", None), ("story/a", "means"), ("story/b", "means")]

    def test_also_in_a_subfolder_of_the_one_that_was_annotated(self, found):
        assert found("story") == [("a", "means"), ("b", "means")]

    def test_and_for_the_rows_of_a_sheet_that_have_moved(self, put, save, found):
        save("in/posts.csv", f"text\n{text(5).text}\n{text(6).text}\n")
        put("annotations/ann/posts/posts-2.json", text(5, "means"))
        assert found("posts.csv") == [("posts-1", "means"), ("posts-2", None)]

    def test_between_people_who_differ_the_user_chooses(self, run, put, found):
        put("story/annotations/bo/a.json", text(1, "purpose"))
        refusal = run("measure", "in")
        assert refusal.status
        assert "ann and bo have each annotated a" in refusal.err
        assert "--annotator ann" in refusal.err
        with pytest.raises(InputError, match="annotator='ann'"):
            found()
        assert found(annotator="bo")[1:] == [("story/a", "purpose"), ("story/b", "cause")]
        with pytest.raises(InputError, match="no work by cy, only by ann and bo"):
            found(annotator="cy")

    def test_work_on_a_text_that_was_replaced_or_a_row_that_went_is_left_out(
        self, run, put, save, found
    ):
        put("story/a.docx", text(9))
        save("in/posts.csv", f"text\n{text(6).text}\n")
        put("annotations/ann/posts/posts-2.json", text(5))
        assert found()[1:] == [("posts-1", None), ("story/a", None), ("story/b", "means")]
        assert "Left out: posts-2.json, a.json, b.rs3." in run("stats", "in").err

    def test_work_on_half_of_what_the_source_now_has_is_left_out(self, put, save, found):
        put("annotations/ann/news/c.json", text(3))
        save("in/news/c.txt", f"{text(3).text} {text(4).text}")
        assert found()[0] == ("news/c", None)

    @pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
    def test_work_that_has_only_some_of_a_pages_apparatus_counts(self, put, save, tmp_path):
        own, comment = text(4).text, "What a fine piece this is, and I shall tell all my friends."
        links = "".join(f"<a href={n}>Further reading, part {n * 7919}</a>" for n in range(30))
        page = f"<nav>{links}</nav><p>{own}</p><div id=comments><p>{comment}</p></div>"
        save("in/d.html", page)
        put("annotations/ann/d.json", document("(N 1 S:means 2)", [own, comment]))
        found = {each.id: each for each in rhetorica.read_many(tmp_path / "in")}
        assert [edu.text for edu in found["d"].edus] == [own, comment]

    @pytest.mark.parametrize("source", ["d.txt", "d.edus", "d.csv"])
    def test_work_on_an_earlier_wording_counts_once_and_is_told_of(
        self, run, put, save, tmp_path, source
    ):
        old, is_sheet = text(4, "means"), source == "d.csv"
        edus = [
            edu.replace("is by", "is not by") for edu in old.text.replace(". ", ".|").split("|")
        ]
        new = document("(N 1 S:purpose (N:list 2 N:list 3))", edus)
        words = {"d.txt": new.text, "d.edus": "\n".join(edus), "d.csv": f"id,text\nd,{new.text}\n"}
        save(f"in/{source}", words[source])
        work = "annotations/ann/d/d" if is_sheet else "annotations/ann/d"
        put(f"{work}.json", old)

        def counted():
            return [d.text.strip() for d in rhetorica.read_many(tmp_path / "in") if d.id == "d"]

        told = f"{source} has changed since ann worked on it, and the earlier text is the one"
        with pytest.warns(RhetoricaWarning, match=f"{told}.*annotate it.*d.json out of") as said:
            assert counted() == [old.text]
        assert len(said) == 1
        assert run("stats", "in").err.count(told) == 1
        put(f"{work}~0123abcd.json", new)
        assert counted() == [new.text]
        assert "has changed" not in run("stats", "in").err
        for file in (tmp_path / "in").glob(f"{work}*.json"):
            file.unlink()
        assert [words.split() for words in counted()] == [new.text.split()]

    def test_a_text_that_was_added_under_a_taken_name_has_one_name_everywhere(
        self, run, put, save, tmp_path
    ):
        def measured(folder):
            rows = run("measure", folder, "--model", "right-branching", "--to", "csv").out
            return sorted(row[0] for row in list(csv.reader(rows.splitlines()))[1:])

        put("essay.rs3", text(5))
        # Earlier releases left the taken name in the file.
        save("in/annotations/ann/essay 2.json", content(text(6, id="essay"), "json"))
        store = FolderStore(tmp_path / "in", "ann", ReadOptions())
        assert store.add([("essay", text(7, id="essay"))]) == ["essay 3"]
        assert measured("in")[:3] == ["essay", "essay 2", "essay 3"]
        assert measured("in") == [each.key for each in store.listing()]
        assert "essay 3" in measured("in/annotations/ann")

    def test_a_persons_tree_comes_before_work_on_the_edus_alone(self, put, found):
        begun = replace(parsed(text(3, "purpose")), decided={(0, 0): "span"})
        put("annotations/ann/news/c.json", begun)
        assert found()[0] == ("news/c", "purpose")
        put("export/news/c.rs3", text(3))
        assert found()[0] == ("news/c", "cause")

    def test_parsing_starts_from_the_source_unless_it_completes(self, run, put):
        whole = replace(document("(N 1 S:cause 2)", [text(3).text[:3], text(3).text[4:]]))
        put("annotations/ann/news/c.json", whole), put("annotations/bo/news/c.json", text(3))
        command = "parse", "in/news", "--model", "en-small", "--to", "jsonl"
        assert json.loads(run(*command).out)["edus"][0]["text"] != "The"
        completed = run(*command, "--complete", "--annotator", "ann")
        assert json.loads(completed.out)["edus"][0]["text"] == "The"

    def test_a_text_that_was_added_in_the_editor_counts(self, put, found):
        put("annotations/ann/pasted.json", text(7))
        assert found()[0] == ("pasted", "cause")


def test_the_account_of_what_was_not_used(run, put, save, tmp_path):
    put("a.rs3 a.txt README.md", text(1))
    save("in/b.doc", "old")
    outcome = run("stats", "in", "--json")
    line = "passed over 3 files. Not readable: b.doc. Copies: a.txt. Not texts: README.md."
    line += " b.doc: Open it in Word or LibreOffice, and save it as .docx."
    assert line in outcome.err
    reasons = {
        Path(each["file"]).name: each["reason"] for each in json.loads(outcome.out)["unused"]
    }
    assert reasons.keys() == {"b.doc", "a.txt", "README.md"}
    assert reasons["a.txt"] == f"has the same text as {Path('in/a.rs3')}, which is read"
    with pytest.warns(RhetoricaWarning, match="Not readable: b.doc"):
        rhetorica.read_many(tmp_path / "in")


@pytest.mark.parametrize(
    "options", ["--by folder --by genre", "--by folder --encoding utf-8 --encoding=cp1252"]
)
def test_an_option_cannot_be_given_twice(run, put, options):
    put("a.rs3", text(1))
    outcome = run("compare", "in", *options.split())
    assert (outcome.status, "given 2 times" in outcome.err) == (2, True)


def random_folder(chance, put, save):
    """Each text's name, with its folder and level."""
    texts = {}
    for number in range(8):
        name, group = f"t{number}", "ab"[number % 2]
        folder = chance.choice([group, f"{group}/2020"])
        doc, texts[name] = text(chance.random()), (group, f"level{number}")
        formats = chance.sample(PROSE + TREES, chance.randint(1, 3))
        put(" ".join(f"{folder}/{name}.{format}" for format in formats), doc)
        if chance.random() < 0.4:
            put(f"annotations/ann/{folder}/{name}.json", doc)
    rows = [f"{name},{level}\n" for name, (_, level) in texts.items()]
    save("in/class.csv", "file,level\n" + "".join(chance.sample(rows, len(rows))))
    return texts


def results(run):
    small = "--model", "en-small"
    outcomes = {
        "parse": run("parse", "in", *small, "--to", "jsonl"),
        "measure": run("measure", "in", *small, "--to", "csv"),
        "query": run("query", "in", *small, "--count-by", "level", "--to", "csv"),
        "stats": run("stats", "in", "--by", "level", "--json"),
        "compare": run("compare", "in", *small, "--by", "folder", "--json"),
    }
    assert {name: o.err for name, o in outcomes.items() if o.status} == {}
    reports = {name: json.loads(outcomes.pop(name).out) for name in ("stats", "compare")}
    return {name: o.out for name, o in outcomes.items()} | {
        name: {key: value for key, value in report.items() if key != "unused"}
        for name, report in reports.items()
    }


@pytest.mark.parametrize("seed", range(3))
def test_every_command_sees_the_same_documents(run, put, save, seed):
    chance = random.Random(seed)
    texts = random_folder(chance, put, save)
    levels = sorted(level for _, level in texts.values())
    seen = results(run)

    def described(documents):
        return sorted((d.id, (fields_of(d)["folder"], fields_of(d)["level"])) for d in documents)

    assert described(rhetorica.read_many(save("all.jsonl", seen["parse"]))) == sorted(texts.items())
    rows = csv.DictReader(seen["measure"].splitlines())
    named = [(row["document"].rpartition("/")[2], (row["folder"], row["level"])) for row in rows]
    assert sorted(named) == sorted(texts.items())
    assert sorted(row["level"] for row in csv.DictReader(seen["query"].splitlines())) == levels
    assert {k: v["documents"] for k, v in seen["stats"]["by_level"].items()} == dict.fromkeys(
        levels, 1
    )
    assert [group["documents"] for group in seen["compare"]["groups"]] == [4, 4]
    store = FolderStore(Path("in"), "ann", ReadOptions())
    assert described(store.load(each.key)[0] for each in store.listing()) == sorted(texts.items())

    originals = sorted(path for path in Path("in").glob("[ab]/**/t*") if path.is_file())
    for path in chance.sample(originals, 3):
        save(path.with_stem(f"{path.stem} - Copy"), path.read_bytes())
    save("in/README.txt", "These are the essays of my class."), save("in/a/readme.md", "Group a.")
    assert results(run) == seen
