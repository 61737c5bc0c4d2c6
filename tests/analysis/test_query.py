import csv
import io
import json
import tracemalloc
from dataclasses import replace

import pandas
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import chain, document, documents, with_confidence, written

import rhetorica
from rhetorica import Arc, Document, InputError, RhetoricaWarning, SecondaryEdge, Signal, query
from rhetorica.analysis import phrases
from rhetorica.tree.document import Page

EDUS = ["Although it rained,", "we went", "and we swam", "and we ate.", "It was cheap."]
TRIP = replace(
    document(
        "(N (S:adversative-concession 1 N (N:joint-list 2 N:joint-list 3 N:joint-list 4)) "
        "S:causal-cause 5)",
        EDUS,
        "trip",
    ),
    genre="blog",
    secondary_edges=(SecondaryEdge((2, 2), (1, 1), "joint-sequence"),),
    signals=(
        Signal((0, 0), "dm", "dm", ((0, 8),)),
        Signal((2, 2), "orphan", "orphan", secondary_target=(1, 1)),
    ),
)
NEWS = replace(document("(N 1 S:elaboration-attribute 2)", id="news"), genre="news")


def heads(**filters):
    return [row["satellite_head"] for row in query([TRIP], **filters)]


def test_a_row_has_both_sides_and_their_places():
    assert next(query(TRIP)) == {
        "document": "trip",
        "genre": "blog",
        "relation": "adversative-concession",
        "class": "adversative",
        "nuclearity": "SN",
        "nucleus": "we went and we swam and we ate.",
        "satellite": "Although it rained,",
        **{"nucleus_start": 20, "nucleus_end": 51, "nucleus_edus": 3, "nucleus_head": 2},
        **{"satellite_start": 0, "satellite_end": 19, "satellite_edus": 1, "satellite_head": 1},
        "confidence": None,
        "boundary_confidence": None,
        "page": None,
        "speaker": None,
        "signals": "dm/dm: Although",
        "secondary": False,
    }
    assert pandas.DataFrame(query(TRIP)).shape == (4, 21)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, [1, 3, 4, 5]),
        ({"relation": "Adversative-Concession"}, [1]),
        ({"relation": ["concession", "causal"]}, [1, 5]),
        ({"relation": "purpose-goal"}, []),
        ({"relation_class": "joint"}, [3, 4]),
        ({"nuclearity": ["sn", "NS"]}, [1, 5]),
        ({"satellite": "ALTHOUGH it"}, [1]),
        ({"satellite": "though"}, []),
        ({"satellite": "swam"}, []),
        ({"nucleus": "ate", "nuclearity": "NN"}, [4]),
        ({"min_edus": 3, "max_edus": 4}, [1]),
        ({"signal": "dm"}, [1]),
        ({"signal": "orphan"}, []),
        ({"signal": "orphan", "secondary": True}, [3]),
        ({"secondary": True, "nuclearity": "NN"}, [3, 3, 4]),
    ],
)
def test_filters(filters, expected):
    assert heads(**filters) == expected


def test_confidence_filters_and_says_where_there_is_none():
    rated = with_confidence(TRIP, {(0, 3): 0.9, (1, 3): 0.4, (0, 4): 0.6})
    found = query(rated, min_confidence=0.5, max_confidence=0.8)
    assert [(row["relation"], row["confidence"]) for row in found] == [("causal-cause", 0.6)]
    with pytest.warns(RhetoricaWarning, match="no confidence.* 4 left out"):
        assert heads(min_confidence=0) == []


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"relation": "concesion"}, "Did you mean adversative-concession"),
        ({"relation_class": "casual"}, "Did you mean causal"),
        ({"relation_class": "concession"}, "such a relation"),
        ({"genre": "sermon"}, "They have: blog"),
        ({"signal": "dn"}, "They have: dm, dm/dm, orphan"),
        ({"nuclearity": "SS"}, "NS, SN or NN"),
        ({"min_confidence": 80}, "between 0 and 1"),
        ({"min_edus": 3, "max_edus": 2}, "no size"),
        ({"nucleus": " "}, "empty"),
        ({"count_by": "author"}, "no document has the field 'author'"),
    ],
)
def test_mistakes_are_named(filters, message):
    with pytest.raises(InputError, match=message):
        heads(**filters)


def test_other_schemes_keep_their_own_names():
    own = document("(S:concession-e 1 N (N 2 S:Zugeständnis 3))")
    assert [row["class"] for row in query(own, relation="concession")] == ["contrast"]
    assert len(list(query(own, relation="zugeständnis"))) == 1
    with pytest.raises(InputError, match="Did you mean concession-e"):
        list(query(own, relation="adversative-concession"))


def test_a_typo_is_hinted_at_long_before_a_large_corpus_ends():
    with (
        pytest.warns(RhetoricaWarning, match="so far"),
        pytest.raises(InputError, match="concesion"),
    ):
        list(query([NEWS] * 200, relation="concesion"))


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("don't", "I do n’t know", True),
        ("n't", "I don't", True),
        ("can", "I can't", False),
        ("however, we", "However ,\nwe", True),
        ("虽然", "他虽 然累了", True),
        ("maybe", "it may be", False),
        ("a.b", "axb", False),
        ("café", "cafe\u0301", True),
    ],
)
def test_words_are_found_however_they_are_spaced(phrase, text, found):
    assert bool(list(query(document("(N 1 S:cause 2)", ["So.", text]), satellite=phrase))) == found


@given(documents(), st.lists(st.sampled_from(["rain", "Zoë", "1", "-"]), min_size=1, max_size=2))
def test_words_are_found_on_exactly_the_sides_that_have_them(doc, words):
    pattern = phrases.phrase_pattern(" ".join(words))
    every_row = (row for row in query(doc) if row["nuclearity"] != "NN")
    expected = [row for row in every_row if pattern.search(phrases._folded(row["satellite"]))]
    assert list(query(doc, satellite=" ".join(words))) == expected


def test_a_phrase_may_cross_edus_but_not_leave_its_side():
    assert heads(nucleus="went and we swam", nuclearity=["SN", "NS"]) == [1, 5]
    assert heads(nucleus="rained, we") == [5]


def test_a_deep_tree_is_searched_once(monkeypatch):
    searched, fold, doc = [], phrases._folded, chain(300)
    monkeypatch.setattr(phrases, "_folded", lambda text: searched.append(text) or fold(text))
    assert len(list(query(doc, satellite="unit 7"))) == 7
    assert 0 < sum(map(len, searched)) < 2 * len(doc.text)


def test_every_document_has_a_count_of_every_class():
    rows = query([TRIP, NEWS, NEWS], relation=["list", "attribute"], count_by=["document", "class"])
    assert [(row["document"], row["class"], row["count"]) for row in rows] == [
        *[("trip", "elaboration", 0), ("trip", "joint", 2)],
        *[("news", "elaboration", 1), ("news", "joint", 0)] * 2,
    ]
    rows = query([TRIP, NEWS], nuclearity="NN", count_by=["genre", "relation"])
    assert [(row["relation"], row["count"]) for row in rows] == [
        ("joint-list", 2),
        ("joint-list", 0),
    ]


def test_a_rate_is_rounded_once(run, save):
    save("a.json", written(chain(850), "json"))
    out = run("query", "a.json", "--satellite", "unit 2", "--count-by", "relation").out
    assert out.split()[-3:] == ["2", "850", "0.24"]


def test_counts_include_texts_without_a_hit():
    assert list(
        query([TRIP, NEWS, replace(TRIP, genre="Blog")], relation="list", count_by="genre")
    ) == [
        {"genre": "blog", "count": 4, "edus": 10, "per_100_edus": 40},
        {"genre": "news", "count": 0, "edus": 2, "per_100_edus": 0},
    ]
    rows = query([TRIP, NEWS], genre="blog", count_by=["nuclearity", "document"])
    assert [(r["document"], r["nuclearity"], r["count"]) for r in rows] == [
        ("trip", "NN", 2),
        ("trip", "NS", 1),
        ("trip", "SN", 1),
    ]


@given(documents())
def test_every_arc_is_a_row_whose_offsets_slice_the_text(doc):
    rows = list(query(doc))
    arcs = [(e + 1, a.head + 1, a.relation) for e, a in enumerate(doc.arcs("chain")) if a.relation]
    assert [(r["satellite_head"], r["nucleus_head"], r["relation"]) for r in rows] == arcs
    for row in rows:
        for side in "nucleus", "satellite":
            assert doc.text[row[f"{side}_start"] : row[f"{side}_end"]] == row[side]


def test_forests_crossing_arcs_and_deep_trees():
    assert len(list(query(document("(R (N 1 S:cause 2) R 3)")))) == 1
    arcs = (Arc(), Arc(3, "cause"), Arc(0, "cause"), Arc(0, "result"))
    crossing = replace(Document.from_edus(["a", "b", "c", "d"]), dependencies=arcs)
    assert next((r["nucleus"], r["satellite"]) for r in query(crossing)) == ("d", "b")
    assert next(query(chain(3000), count_by="document"))["count"] == 2999


def test_every_format_has_the_same_rows(run, save):
    save("trip.json", written(TRIP, "json"))
    expected = list(query(TRIP))
    assert [
        json.loads(line) for line in run("query", "trip.json", "--to", "jsonl").out.splitlines()
    ] == expected
    assert run("query", "trip.json", "-o", "hits.parquet").status == 0
    assert pyarrow.parquet.read_table("hits.parquet").to_pylist() == expected
    rows = csv.DictReader(io.StringIO(run("query", "trip.json", "--to", "csv").out))
    assert list(rows) == [{k: "" if v is None else str(v) for k, v in r.items()} for r in expected]
    header, first = run("query", "trip.json", "--relation", "concession,goal").out.splitlines()
    assert header.split() == ["document", "relation", "offsets", "nucleus", "satellite"]
    assert "20-51 0-19" in first and first.endswith("Although it rained,")


def test_no_csv_cell_is_a_formula(run, save):
    doc = document("(N 1 S:@cause 2)", ["=SUM(A1:A9)", "so;+1\n-2"], " =id")
    save("a.jsonl", written(doc, "jsonl"))
    out = run("query", "a.jsonl", "--to", "csv").out
    assert "'=SUM(A1:A9)" in out
    for delimiter in ",;":
        cells = [c for row in csv.reader(io.StringIO(out), delimiter=delimiter) for c in row]
        assert not [cell for cell in cells if cell.lstrip().startswith(tuple("=+-@"))]


def test_a_failed_query_leaves_files_alone(run, save):
    source, earlier = save("a.jsonl", written(TRIP, "jsonl")), save("hits.csv", "earlier")
    assert "is an input" in run("query", source, "-o", source).err
    assert run("query", "absent.json", "-o", earlier).status == 1
    assert run("query", source, "--relation", "list,concesion", "-o", earlier).status == 1
    assert run("query", source, "-o", "hits.xlsx").status == 2
    assert (earlier.read_text(), source.read_text()) == ("earlier", written(TRIP, "jsonl"))


def test_no_hit_is_an_empty_table_and_a_bad_file_costs_no_others(run, save):
    save("all/2019/trip.json", written(TRIP, "json"))
    empty = run("query", "all", "--relation", "goal", "--to", "csv")
    assert (empty.status, len(empty.out.splitlines())) == (0, 1) and "no relation" in empty.err
    save("all/bad.json", "{")
    result = run("query", "all", "--count-by", "document", "--to", "jsonl")
    assert (result.status, json.loads(result.out)["document"]) == (1, "2019/trip")


def test_only_texts_without_a_tree_are_parsed(run, save, fitted):
    from tiny import DOCUMENTS

    raw = json.dumps({"id": "raw", "genre": "note", "text": DOCUMENTS[0].text}) + "\n"
    save("a.jsonl", raw + written(TRIP, "jsonl") + raw)
    out = run("query", "a.jsonl", "--model", fitted, "--count-by", "genre", "--to", "csv").out
    counts = {row["genre"]: int(row["count"]) for row in csv.DictReader(io.StringIO(out))}
    assert counts == {"blog": 4, "note": 2 * (len(DOCUMENTS[0].edus) - 1)}
    save("b.jsonl", written(TRIP, "jsonl"))
    assert run("query", "b.jsonl", "--model", "no-such-model").status == 0


def test_memory_does_not_grow_with_the_corpus(run, save, monkeypatch):
    monkeypatch.setattr("rhetorica.analysis.recurring.screening._TEXTS_IN_A_BATCH", 20)

    def peak(count):
        save("many.jsonl", written(TRIP, "jsonl") * count)
        tracemalloc.start()
        assert run("query", "many.jsonl", "-o", "hits.csv").status == 0
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    monkeypatch.setattr("rhetorica.api.runs.rows._ROWS_IN_A_TABLE", 20)
    peak(1)
    assert peak(300) < 1.5 * peak(50)


@pytest.mark.parametrize("version", ["V8.0.0", "V11.1.0"])
@pytest.mark.slow
def test_it_finds_exactly_the_concessions_of_gums_own_dependencies(treebanks, version):
    release = treebanks / "gum" / version
    listed = set()
    for path in (release / "rst" / "dependencies").glob("*.rsd"):
        for line in filter(None, path.read_text("utf-8").split("\n")):
            fields = line.split("\t")
            if fields[7] == "adversative-concession_r":
                listed.add((path.stem, int(fields[0]), int(fields[6])))
    names = {path.stem for path in (release / "rst" / "dependencies").glob("*.rsd")}
    rows = query(rhetorica.read_many(release), relation="concession")
    found = [(r["document"], r["satellite_head"], r["nucleus_head"]) for r in rows]
    assert sorted(hit for hit in found if hit[0] in names) == sorted(listed) != []


def test_a_hit_has_the_pages_that_it_is_on():
    pages = (Page(0, "iv"), Page(TRIP.edus[2].start, "1"))
    stored = Document.from_json(replace(TRIP, pages=pages).to_json())
    assert {row["satellite"]: row["page"] for row in query(stored, nuclearity="NN")} == {
        "and we swam": "iv–1",
        "and we ate.": "1",
    }
