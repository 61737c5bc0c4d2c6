"""The examples and the unit of each kind of measure, as a comparison's report has them."""

import csv
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from reasons import reasons
from samples import document, documents, signalled

import rhetorica
from rhetorica import Document
from rhetorica.analysis.inference import shuffling
from rhetorica.analysis.instances import Shapes
from rhetorica.analysis.links import links_of
from rhetorica.analysis.measures import SHAPE, tally_of
from rhetorica.analysis.passages import passage_of
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Estimate
from rhetorica.tree.estimates import checksum
from rhetorica.views.group_report.wording import meaning_of

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")

EDUS = ["a", "b b", "c c c", "d", "e e e e e e e e", "f", "g g g g g"]
SHAPED = document(
    "(N (S:if 1 N (N 2 S:why 3)) S:more (N (N:list 4 N:list 5 N:list 6) S:so 7))", EDUS
)


@pytest.fixture(autouse=True)
def few_shuffles(monkeypatch):
    monkeypatch.setattr(shuffling, "_SHUFFLES", 500)


def shape_instances(doc):
    shapes, values = Shapes(doc, links_of(doc)), tally_of(doc).shape.items()
    return {name: shapes.instance(name, value) for name, value in values if value is not None}


@pytest.mark.parametrize(
    ("column", "passages", "remark"),
    [
        ("edu_length", [("", (2, 2))], "3 words"),
        ("depth_mean", [("", (1, 1))], "3 levels deep"),
        ("depth_max", [("", (1, 1))], "3 levels deep"),
        ("branching", [("N", (n, n)) for n in (3, 4, 5)], "the widest node, with 3 children"),
        ("right_branching", [("S", (0, 0)), ("N", (1, 2))], "1 EDU, then 2"),
        ("nuclearity_ns", [("N", (0, 2)), ("S", (3, 6))], ""),
        ("nuclearity_sn", [("S", (0, 0)), ("N", (1, 2))], ""),
        ("nuclearity_nn", [("N", (3, 3)), ("N", (4, 4))], ""),
    ],
)
def test_each_shape_has_an_example_of_what_it_measures(column, passages, remark):
    found = shape_instances(SHAPED)[column]
    assert ([(p.role, p.edus) for p in found.passages], found.remark) == (passages, remark)


def test_the_example_of_a_distance_is_the_dependency_nearest_to_it():
    found = Shapes(SHAPED, []).instance("dependency_distance", 2.8)
    assert [(passage.role, passage.text) for passage in found.passages] == [
        ("N", "d"),
        ("S", EDUS[6]),
    ]
    assert (found.relation, found.remark) == ("so", "3 EDUs apart")


@pytest.mark.parametrize(
    ("column", "markers"),
    [("branching", ["e", "f"]), ("right_branching", ["a"]), ("dependency_distance", ["a"])],
)
def test_a_shapes_example_lights_the_markers_of_its_own_relation(column, markers):
    cues = ((edu, "dm/dm", words[0]) for edu, words in enumerate(EDUS) if edu not in (1, 3))
    passages = shape_instances(signalled(SHAPED, *cues))[column].passages
    assert [piece.text for p in passages for piece in p.pieces if piece.is_marker] == markers


@given(documents(), st.booleans())
def test_a_shape_has_an_example_unless_its_value_is_zero(doc, only_dependencies):
    if only_dependencies:
        doc = replace(doc, tree=None, dependencies=doc.arcs())
    if (tally := tally_of(doc)).has_rates:
        lacking = (name for name, instance in shape_instances(doc).items() if not instance)
        assert {tally.shape[name] for name in lacking} <= {0}


def test_each_shape_is_explained_in_its_own_words():
    assert len(set(map(meaning_of, SHAPE))) == len(SHAPE)


@pytest.mark.parametrize("word", ["long ", "雨"])
def test_a_long_passage_keeps_its_ends_and_its_marker(word):
    text = f"First {word * 300}because {word * 300}last"
    start = text.index("because")
    passage = passage_of(Document.from_edus([text]), (0, 0), "S", [(start, start + 7)])
    assert [piece.text for piece in passage.pieces if piece.is_marker] == ["because"]
    opening, middle, closing = (
        part.replace(word.strip(), "") for part in passage.text.split("[…]")
    )
    assert (opening.strip(), middle.strip(), closing.strip()) == ("First", "because", "last")
    assert len(passage.text) < 350


def sides_of(docs, column):
    comparison = rhetorica.compare(docs, "kind")._comparison
    return comparison.evidence(
        next(d for d in comparison.differences if d.measure.column == column)
    )


def lit(example):
    passages = example.instance.passages
    return [piece.text for passage in passages for piece in passage.pieces if piece.is_marker]


MARKING = [reasons(g, n, marked) for g, marked in (("often", 3), ("seldom", 1)) for n in range(6)]


def test_a_share_of_marked_relations_shows_markers_on_both_sides():
    often, seldom = sides_of(MARKING, "marked_relation_cause")
    assert [(e.group, lit(e)) for e in often.examples] == [("often", ["as3"])] * 3
    assert [(e.group, lit(e)) for e in seldom.examples] == [
        ("seldom", markers) for markers in (["as1"], [], [])
    ]


def test_a_text_without_signals_is_no_example_of_an_unmarked_relation():
    unknown = [reasons("seldom", n, 0) for n in range(10, 25)]
    _, seldom = sides_of(unknown + MARKING, "marked_relation_cause")
    assert len(seldom.examples) == 3
    assert {e.document for e in seldom.examples} <= {doc.id for doc in MARKING}


def test_the_rest_gives_examples_from_several_groups():
    docs = [
        reasons(g, n, 0, c + n % 2)
        for g, c in zip("abcd", (7, 1, 1, 1), strict=True)
        for n in range(4)
    ]
    own, rest = sides_of(docs, "relation_cause")
    assert [e.group for e in own.examples + rest.examples] == list("aaabcd")
    assert (own.total, rest.total) == (30, 18)


def test_a_shapes_examples_are_from_documents_near_the_mean():
    def wordy(group, words):
        doc = document("(N 1 S:cause 2)", [f"{group} " * words + "so", "no " * words + "go"])
        return replace(doc, id=f"{group}{words}", metadata={"kind": group})

    docs = [wordy(group, words) for group in "ab" for words in (1, 9, 5, 4, 6)]
    own, _ = sides_of([*docs, wordy("b", 20)], "edu_length")
    assert [(e.document, e.instance.remark) for e in own.examples] == [
        (f"a{words}", f"{words + 1} words") for words in (5, 4, 6)
    ]


def test_the_table_of_examples_has_edus_and_markers(tmp_path):
    rhetorica.compare(MARKING, "kind", tmp_path)
    rows = csv.DictReader((tmp_path / "examples.csv").read_text("utf-8-sig").splitlines())
    row = next(row for row in rows if row["measure"] == "marked_relation_cause")
    assert (row["first_edus"], row["second_edus"], row["markers"]) == ("1–3", "4", "as3")
    assert (row["nuclearity"], row["second"]) == ("NS", "as3 often 0 says so.")


def test_a_side_without_examples_says_why(tmp_path):
    def parsed(doc):
        causes = tally_of(doc).relations["cause"] + 0.25
        expected = Estimate("mine", checksum(splits_of(doc.tree)), {"cause": causes})
        return replace(doc, model="mine", _estimate=expected)

    docs = [parsed(reasons(g, n, 0, c)) for g, c in (("a", 4), ("b", 0)) for n in range(6)]
    for counts, reason in ("tree", "</p>"), ("expected", " The mean comes from other trees"):
        rhetorica.compare(docs, "kind", tmp_path, counts=counts)
        page = (tmp_path / "report.html").read_text("utf-8")
        assert f"It does not occur in these trees.{reason}" in page
