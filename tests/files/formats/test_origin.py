"""Who made a tree, and how its file was laid out, through other tools' formats."""

import difflib
import json
import re
import unicodedata
from dataclasses import replace
from pathlib import Path

import pytest
from samples import document, read_all, read_text, round_trip, tree, with_confidence, written

import rhetorica
from rhetorica import Document, InputError, RhetoricaWarning
from rhetorica.editing.draft import Draft
from rhetorica.editing.filling import left_open
from rhetorica.files.registry import FORMATS
from rhetorica.tree.document import Edu, Heading, SecondaryEdge, Signal, unanalysed
from rhetorica.tree.pins import Pin, is_persons, persons_edus, pins_in

pytestmark = pytest.mark.filterwarnings("ignore:.*(cannot hold|were guessed)")

EDUS = ["Müller’s boat left", "because it was late,", "so we walked."]
NOTATION = "(N (N 1 S:cause 2) S:result 3)"
TREE_FORMATS = ["rs3", "rs4", "rsd"]


def parsed(**changes):
    doc = with_confidence(document(NOTATION, EDUS), {(0, 1): 0.9, (0, 2): 0.6})
    edus = tuple(replace(e, confidence=c) for e, c in zip(doc.edus, (1, 0.75, 0.5), strict=True))
    origin = {"language": "en", "model": "en-small", "model_version": "a1"}
    return replace(doc, edus=edus, **origin | changes)


def origin(doc):
    return doc.language, doc.model, doc.model_version, doc.decided


@pytest.mark.parametrize("format", TREE_FORMATS)
def test_a_parsers_tree_stays_the_parsers(format):
    doc = round_trip(round_trip(parsed(), format), format)
    assert doc == parsed() and origin(doc) == ("en", "en-small", "a1", None)
    assert [edu.confidence for edu in doc.edus] == [1, 0.75, 0.5]
    assert (is_persons(doc), pins_in(doc), persons_edus(doc), doc.unread) == (False, {}, [], ())


@pytest.mark.parametrize("format", TREE_FORMATS)
def test_a_partly_corrected_tree_keeps_who_decided_what(format):
    corrected = parsed(decided={(0, 1): "nuclearity", (2, 2): "span"})
    doc = round_trip(corrected, format)
    assert origin(doc) == origin(corrected)
    assert (pins_in(doc), persons_edus(doc)) == ({(0, 2): Pin((0, 1, 2), "NS")}, [2])


def test_a_parse_that_names_no_model_is_still_no_persons():
    assert not is_persons(round_trip(parsed(model=None), "rs3"))


@pytest.mark.parametrize("format", TREE_FORMATS)
def test_a_changed_tree_is_a_persons_over_the_parsers_edus(format):
    doc = read_text(
        format, re.sub(r'(?<=relname=")result|result(?=_r)', "cause", written(parsed(), format))
    )
    assert origin(doc) == ("en", None, None, None)
    assert (len(pins_in(doc)), persons_edus(doc)) == (2, [])


def test_changed_edus_are_a_persons_too():
    content = written(parsed(), "rs3").replace(" left<", "<").replace(">because", ">left because")
    doc = read_text("rs3", content)
    assert (is_persons(doc), persons_edus(doc), doc.model) == (True, [0, 1, 2], None)


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\t", "    ").replace("/>", " />").encode(),
        lambda text: text.encode("utf-16"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
        lambda text: text.replace('id="4"', 'id="40"').replace('parent="4"', 'parent="40"'),
    ],
)
def test_saving_it_again_changes_nothing(save):
    assert read_text("rs3", save(written(parsed(), "rs3"))).model == "en-small"


@pytest.mark.parametrize("format", ["rs3", "tok", "conllu"])
def test_a_segmenters_edus_stay_its_own(format):
    doc = round_trip(replace(unanalysed(parsed()), model="en-small"), format)
    assert (doc.model, doc.language, persons_edus(doc)) == ("en-small", "en", [])


@pytest.mark.parametrize("format", ["rs3", "conllu"])
def test_an_edu_that_a_person_mended_is_known_without_a_tree(format):
    doc = replace(unanalysed(parsed()), model="en-small", decided={(1, 1): "span"})
    assert persons_edus(round_trip(doc, format)) == [1]


def test_each_document_of_a_file_has_its_own_origin():
    content = written(parsed(), "conllu") + written(document("(N 1 S:cause 2)", id="own"), "conllu")
    assert [doc.model for doc in read_all("conllu", content)] == ["en-small", None]


@pytest.mark.parametrize("format", [*TREE_FORMATS, "conllu"])
def test_a_persons_file_has_no_note(format):
    decided = {(0, 1): "relation", (0, 2): "relation"}
    doc = replace(document(NOTATION), decided=decided, model="en-small")
    assert "rhetorica" not in written(doc, format)


@pytest.mark.parametrize("format", [*TREE_FORMATS, "conllu"])
def test_any_models_name_can_be_noted(format):
    name = 'a?> <b> "c" &d; |e\tf\n模型'
    assert round_trip(parsed(model=name), format).model == name


def test_the_header_suits_rsttool():
    """It takes all up to the next > for a tag, and skips only those that end in a question mark."""
    lines = written(parsed(model="a>b"), "rs4").splitlines()
    assert lines[:3] == ["<rst>", "\t<header>", '\t\t<encoding name="utf-8" />']
    assert re.fullmatch(r"\t\t<\?rhetorica [^<>]*\?>", lines[3]) and lines[3].isascii()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"edus"', "edus", "damaged.*Remove the note"), ('version":1', 'version":2', "Upgrade")],
)
def test_a_note_that_cannot_be_read_is_an_error(old, new, message):
    with pytest.raises(InputError, match=message):
        read_text("rs3", written(parsed(), "rs3").replace(old, new))


@pytest.mark.parametrize(
    ("format", "lost"),
    [
        ("rs3", "rs3 cannot hold headings or confidence; json can"),
        ("dis", "headings, confidence, the record of a person's decisions or the model's name; "),
    ],
)
def test_the_warning_of_loss_names_just_what_is_lost(format, lost):
    with pytest.warns(RhetoricaWarning, match=lost):
        written(parsed(decided={(0, 1): "relation"}, headings=(Heading(0, 1),)), format)


RS4 = """<rst>
	<header>
		<encoding name="utf-8" />
		<relations>
			<rel name="cause" type="rst"/>
			<rel name="list" type="multinuc"/>
			<rel name="result" type="rst"/>
		</relations>
		<sigtypes>
			<sig type="prosodic" subtypes="pitch;pause"/>
			<sig type="dm" subtypes="dm"/>
		</sigtypes>
	</header>
	<body>
		<segment id="1" parent="30" relname="list">We rowed</segment>
		<segment id="7" parent="30" relname="list">and sang</segment>
		<segment id="3" parent="21" relname="span">since it rained</segment>
		<segment id="4" parent="3" relname="result">so hard .</segment>
		<group id="12" type="span"/>
		<group id="21" type="span" parent="25" relname="span"/>
		<group id="25" type="span" parent="30" relname="cause"/>
		<group id="30" type="multinuc" parent="12" relname="span"/>
		<secedges>
			<secedge id="4-30" source="4" target="30" relname="cause"/>
		</secedges>
		<signals>
			<signal source="25" type="dm" subtype="dm" tokens="5" status="gold"/>
			<signal source="4-30" type="prosodic" subtype="pause" tokens=""/>
		</signals>
	</body>
</rst>
"""


def changed_lines(draft):
    after = written(round_trip(left_open(draft), "json"), "rs4")
    lines = difflib.ndiff(RS4.splitlines(), after.splitlines())
    return [line[2:].strip() for line in lines if line.startswith("+")]


@pytest.mark.filterwarnings("ignore:that overruled")
def test_an_edit_changes_only_its_own_line():
    draft = Draft.of(round_trip(read_text("rs4", RS4), "json"))
    assert written(read_text("rs4", RS4), "rs4") == RS4
    assert changed_lines(draft.pinned(Pin((2, 3, 4), "NS", ("span", "cause")))) == [
        '<segment id="4" parent="3" relname="cause">so hard .</segment>'
    ]


def test_new_nodes_get_ids_that_the_file_never_had():
    doc = read_text("rs4", RS4)
    edus = (Edu(0, 2, "We"), Edu(3, 8, "rowed"), *doc.edus[1:])
    draft = Draft.of(doc).with_edus(edus, lambda gap: gap + bool(gap))
    assert changed_lines(draft.pinned(Pin((0, 1, 2), "NS", ("span", "cause")))) == [
        '<segment id="1" parent="32" relname="span">We</segment>',
        '<segment id="31" parent="1" relname="cause">rowed</segment>',
        '<group id="32" type="span" parent="30" relname="list"/>',
    ]


def test_a_parse_takes_nothing_from_the_files_own_tree():
    assert "markup" not in json.loads(written(unanalysed(read_text("rs4", RS4)), "json"))


def test_a_parse_declares_all_kinds_of_signal():
    subtypes = re.findall(r'subtypes="(.*)"', written(parsed(), "rs4"))
    assert (len(subtypes), len(";".join(subtypes).split(";"))) == (10, 38)


UNFINISHED = "(N (N:undecided (N 1 S:cause 2) N:undecided 3) S:result (N 4 S:cause 5))"


@pytest.mark.parametrize("format", TREE_FORMATS)
@pytest.mark.filterwarnings("ignore:a forest was written")
def test_undecided_parts_are_written_as_a_forest(format):
    doc = document("(N:undecided (N 1 S:cause 2) N:undecided 3)")
    assert round_trip(doc, format).tree == tree("(R (N 1 S:cause 2) R 3)")
    assert "undecided" not in written(doc, format)


def test_what_lies_above_undecided_parts_is_named_as_lost():
    signals = Signal((1, 1), "dm", "dm"), Signal((3, 4), "dm", "dm", secondary_target=(0, 2))
    edges = (SecondaryEdge((3, 4), (0, 2), "cause"),)
    doc = replace(document(UNFINISHED), signals=signals, secondary_edges=edges)
    with pytest.warns(RhetoricaWarning, match="as a forest.*3 in all"):
        forest = round_trip(doc, "rs4")
    assert forest.tree == tree("(R (N 1 S:cause 2) R 3 R (N 4 S:cause 5))")
    assert (forest.signals, forest.secondary_edges) == (signals[:1], ())
    assert round_trip(doc, "json") == doc


@pytest.mark.parametrize("format", ["dis", "dmrst"])
@pytest.mark.parametrize("notation", [UNFINISHED, "(R 1 R 2)"])
def test_a_format_without_forests_refuses_unfinished_work(format, notation):
    with pytest.raises(InputError, match=r"not joined yet.*complete=True"):
        written(replace(document(notation), decided={}), format)


def test_other_parsers_trees_are_no_persons():
    doc = read_text("stagedp", "(NS-cause (EDU _!We_left!_) (EDU _!as_it_rained!_))")
    assert (doc.model, is_persons(doc)) == ("StageDP", False)


def test_unlinked_segments_get_one_warning(run, save):
    segments = "".join(f'<segment id="{n}" relname="cause">Line {n}.</segment>' for n in (1, 2, 3))
    outcome = run("check", save("new.rs3", f"<rst><header/><body>{segments}</body></rst>"))
    assert [line.rpartition(": ")[2] for line in outcome.err.splitlines()] == [
        "it has segments but no tree."
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_our_reports_are_told_from_documents(save, encoding):
    is_own = FORMATS["json"].is_own
    assert is_own(Path(save("report.json", '{"documents": 2, "unused": []}'.encode(encoding))))
    assert not is_own(Path(save("a.json", written(Document("unused", "unused"), "json"))))
    assert not is_own(Path(save("b.json", "{")))


def test_binary_trees_of_unfinished_work_are_a_forest_too(tmp_path):
    unfinished = document("(R (N:list 1 N:list 2 N:list 3) R 4 R 5)")
    rhetorica.write(replace(unfinished, decided={(0, 2): "relation"}), tmp_path / "a.json")
    rhetorica.convert(tmp_path / "a.json", tmp_path / "b.rs3", binary=True)
    expected = tree("(R (N:list 1 N:list (N:list 2 N:list 3)) R 4 R 5)")
    assert rhetorica.read(tmp_path / "b.rs3").tree == expected
