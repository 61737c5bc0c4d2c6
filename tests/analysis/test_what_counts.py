"""Which texts a comparison counts, and which trees it may set against each other."""

import csv
from dataclasses import replace

import pytest
from samples import document, signalled, with_confidence

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.analysis.inference import shuffling
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Estimate, relation_types_of
from rhetorica.tree.estimates import checksum
from rhetorica.tree.pins import inner_nodes

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")

CAUSE, OTHER = "causal-cause", "elaboration-additional"


@pytest.fixture(autouse=True)
def few_shuffles(monkeypatch):
    monkeypatch.setattr(shuffling, "_SHUFFLES", 500)


def gold(group, name, causes):
    """A chain of nine EDUs with this many causes."""
    notation = "9"
    for edu in range(8, 0, -1):
        notation = f"(N {edu} S:{CAUSE if edu <= causes else OTHER} {notation})"
    edus = [f"{name} says {number}." for number in range(9)]
    return replace(document(notation, edus, id=name), metadata={"level": group})


def golds(group, causes=(5, 6, 7, 6, 5, 7)):
    return [gold(group, f"{group}{n}", count) for n, count in enumerate(causes)]


def parsed(doc, model="mine", version="1", language="en"):
    """The model expects half a cause more than its tree has."""
    causes = sum(split.relation == CAUSE for split in splits_of(doc.tree)) + 0.5
    estimate = Estimate(model, checksum(splits_of(doc.tree)), {CAUSE: causes, OTHER: 8 - causes})
    return replace(doc, model=model, model_version=version, language=language, _estimate=estimate)


def corrected(doc, nodes=1):
    decided = {(node.first, node.last): "relation" for node in inner_nodes(doc)[:nodes]}
    return replace(parsed(doc), decided=decided, _estimate=None)


def moved(doc, group, name=None):
    return replace(doc, id=name or doc.id, metadata={"level": group})


def sizes(report):
    return {group["name"]: group["documents"] for group in report.groups}


def reasons(report):
    return {each["document"]: each["reason"] for each in report.left_out}


def causes_in(report):
    return next(row for row in report.differences if row["measure"] == "relation_causal_cause")


HIGH, LOW = golds("high"), golds("low", (0, 1, 2, 1, 0, 2))


def test_copies_of_two_texts_give_no_test(tmp_path):
    copies = [replace(doc, id=f"{doc.id}-{n}") for doc in (HIGH[0], LOW[0]) for n in range(6)]
    report = rhetorica.compare(copies, "level", tmp_path)
    assert (report.differences, sizes(report)) == ([], {"high": 1, "low": 1})
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "No test could be made" in page and "chance" not in page
    assert all(doc.id in page for doc in copies)
    assert (tmp_path / "differences.csv").read_text("utf-8-sig").startswith("measure,group,versus,")


def test_a_copy_changes_no_test_and_is_named(tmp_path):
    spaced = [edu.text.replace(".", " .") for edu in HIGH[1].edus]
    tokenised = replace(rhetorica.Document.from_edus(spaced, id="again"), tree=HIGH[1].tree)
    with pytest.warns(RhetoricaWarning, match=r"again \(has the same text as high1\)"):
        report = rhetorica.compare([*HIGH, moved(tokenised, "high"), *LOW], "level", tmp_path)
    assert report.differences == rhetorica.compare(HIGH + LOW, "level").differences
    assert "again" not in (tmp_path / "examples.csv").read_text("utf-8")


def test_of_two_copies_the_corrected_one_counts():
    fixed = replace(corrected(gold("high", "high0", 1)), id="fixed")
    report = rhetorica.compare([*map(parsed, HIGH + LOW), fixed], "level")
    assert reasons(report) == {"high0": "has the same text as fixed"}


def test_a_text_in_both_groups_counts_once_in_each():
    twins = [moved(HIGH[0], "low", name) for name in ("twin", "triplet")]
    with pytest.warns(RhetoricaWarning, match="count once in each: high0 = twin"):
        report = rhetorica.compare(HIGH + LOW + twins, "level")
    assert (sizes(report), report.shared) == ({"high": 6, "low": 7}, [["high0", "twin"]])


def test_no_text_counts_twice_in_the_rest(tmp_path):
    others = LOW + golds("middle", (3, 4, 3))
    report = rhetorica.compare([*HIGH, *others, moved(HIGH[0], "low", "twin")], "level", tmp_path)
    assert report.differences == rhetorica.compare(HIGH[1:] + others, "level").differences
    assert reasons(report) == {
        "high0": "has the same text as twin, and so is in high and low",
        "twin": "has the same text as high0, and so is in high and low",
    }
    assert "high0" not in (tmp_path / "examples.csv").read_text("utf-8")


def test_masked_texts_of_one_length_are_not_copies():
    def masked(group, cut):
        doc = document(f"(N 1 S:{CAUSE} 2)", ["_" * cut, "_" * (9 - cut)], id=str(cut))
        return moved(doc, group)

    documents = [masked("a", 1), masked("a", 2), masked("b", 3), masked("b", 4)]
    assert sizes(rhetorica.compare(documents, "level")) == {"a": 2, "b": 2}


def test_masked_commas_do_not_lengthen_edus():
    tokenised = document("(S:cause 1 N 2)", ["___ __ _", "__ ____ _"], id="tokenised")
    tokens = (0, 3), (4, 6), (6, 7), (8, 10), (11, 15), (15, 16)
    written = replace(document("(S:cause 1 N 2)", ["___ ___", "__ _____"]), tokens=tokens)
    assert [row["edu_length"] for row in rhetorica.measure([tokenised, written])] == [None, 2]


def test_a_text_with_no_relation_has_no_rates():
    words = [moved(document("1", [g + str(n)], id=g), g) for g in ("high", "low") for n in (1, 2)]
    row = rhetorica.measure([*words, *HIGH])[0]
    assert (row["relation_causal_cause"], row["class_causal"], row["depth_max"]) == (None,) * 3
    assert (row["edu_length"], row["caution"]) == (1, "has no relation")
    report, alone = (rhetorica.compare(HIGH + LOW + more, "level") for more in (words, []))
    assert report.differences == alone.differences
    assert [each["reason"] for each in report.left_out] == ["has no relation"] * 4
    assert rhetorica.compare(words, "level").differences == []
    counts = rhetorica.query([words[0], LOW[0]], relation="cause", count_by="document")
    assert [row["per_100_edus"] for row in counts] == [None, 0]


@pytest.mark.parametrize(
    "notation", [f"(R (N 1 S:{CAUSE} 2) R 3)", f"(N:undecided (N 1 S:{CAUSE} 2) N:undecided 3)"]
)
def test_an_unfinished_tree_has_no_rates(notation):
    begun = replace(document(notation), decided={(0, 1): "relation"})
    (row,) = rhetorica.measure(begun)
    assert (row["relation_causal_cause"], row["caution"]) == (None, "has an unfinished tree")
    assert "relation_undecided" not in row
    (row,) = rhetorica.query(begun, relation="cause", count_by="document")
    assert (row["count"], row["per_100_edus"]) == (None, None)


@pytest.mark.parametrize(
    ("other", "named"),
    [
        (lambda doc: doc, "people"),
        (lambda doc: corrected(doc, nodes=5), "people"),
        (lambda doc: parsed(doc, model="yours"), "yours"),
        (lambda doc: parsed(doc, version="2"), "mine (version 2)"),
    ],
)
def test_groups_of_unlike_makers_are_refused_unless_those_are_compared(other, named):
    documents = [*map(parsed, HIGH), *map(other, LOW)]
    with pytest.raises(InputError, match="not made alike") as refusal:
        rhetorica.compare(documents, "level")
    assert f"low has 6 by {named}." in str(refusal.value)
    assert refusal.value.remedy.options["by"] == "model"
    assert sizes(rhetorica.compare(documents, "model"))[named] == 6


def test_makers_that_are_spread_evenly_are_told_of():
    mixed = [parsed(doc) if n % 2 else doc for n, doc in enumerate(HIGH + LOW)]
    assert "high has 3 by people and 3 by mine" in rhetorica.compare(mixed, "level").to_table()


def test_a_few_trees_of_another_maker_are_allowed_and_many_are_not():
    def with_gold(count):
        return [*HIGH[:count], *map(parsed, HIGH[count:] + LOW)]

    assert rhetorica.compare(with_gold(2), "level").documents == 12
    with pytest.raises(InputError, match="high has 3 by people and 3 by mine but low has 6"):
        rhetorica.compare(with_gold(3), "level")


@pytest.mark.parametrize("nodes", [1, 8])
def test_one_corrected_tree_changes_no_other_count(nodes, tmp_path):
    documents = [corrected(HIGH[0], nodes), *map(parsed, HIGH[1:] + LOW)]
    report = rhetorica.compare(documents, "level", tmp_path)
    assert causes_in(report)["versus_mean"] == round(100 * 1.5 / 9, 3)
    table = csv.DictReader((tmp_path / "measures.csv").read_text("utf-8-sig").splitlines())
    assert [row["counts"] for row in table] == ["tree"] + ["expected"] * 11


def test_one_parsed_tree_among_gold_ones_is_counted_as_they_are():
    report = rhetorica.compare([parsed(HIGH[0], "en-small"), *HIGH[1:], *LOW], "level")
    assert report.differences == rhetorica.compare(HIGH + LOW, "level").differences
    assert "Trust" not in report.to_table()


def test_a_partly_corrected_group_is_counted_as_the_other_is():
    report = rhetorica.compare([*map(corrected, HIGH), *map(parsed, LOW)], "level")
    assert report.differences == rhetorica.compare(HIGH + LOW, "level").differences
    assert "In high, a person has corrected 6 trees, and decided 12%" in report.notes[0]
    assert "Every tree is counted as it stands" in report.notes[1]


@pytest.mark.parametrize("by", ["level", "model"])
def test_gold_and_parsed_trees_of_the_same_texts(by):
    trees = [parsed(gold("parsed", doc.id, n % 2)) for n, doc in enumerate(HIGH[1:])]
    report = rhetorica.compare(HIGH + trees, by)
    assert list(sizes(report).values()) == [5, 5]
    assert list(reasons(report)) == ["high0"]
    assert report.to_dict()["counts"] == "tree"
    assert causes_in(report)["significant"]


def test_two_peoples_trees_of_the_same_texts():
    second = [gold("bo", doc.id, 1) for doc in HIGH]
    assert sizes(rhetorica.compare(HIGH + second, "level")) == {"bo": 6, "high": 6}


def test_groups_with_unlike_sets_of_relations_are_refused():
    def offering(doc, prefix):
        kinds = relation_types_of(("NS", f"{prefix}{n}") for n in range(12))
        return replace(doc, relation_types=kinds)

    documents = [*(offering(d, "a") for d in HIGH), *(offering(d, "b") for d in LOW)]
    documents.append(offering(gold("low", "stray", 1), "a"))
    with pytest.raises(InputError, match="unlike sets of relations: high has a0"):
        rhetorica.compare(documents, "level")


def test_rows_say_where_their_trees_came_from():
    odd = replace(parsed(LOW[0], version="2", language="de"), caution="is odd")
    rows = rhetorica.measure([HIGH[0], corrected(HIGH[1]), odd])
    columns = "language", "model", "model_version", "caution"
    assert [tuple(map(row.get, columns)) for row in rows] == [
        ("en", None, None, None),
        ("en", "mine", "1", None),
        ("de", "mine", "2", "is odd"),
    ]


def test_the_language_can_be_compared():
    documents = [*map(parsed, HIGH), *(parsed(doc, language="de") for doc in LOW)]
    assert sizes(rhetorica.compare(documents, "Language")) == {"de": 6, "en": 6}


@pytest.mark.parametrize(("name", "ours"), [("Language", "en"), ("model", "mine")])
def test_a_users_own_column_wins_even_where_it_is_empty(name, ours):
    documents = [replace(parsed(d), metadata={name: d.metadata["level"]}) for d in HIGH + LOW]
    documents += [replace(parsed(doc), metadata={}) for doc in golds("blank", (1, 2))]
    assert sizes(rhetorica.compare(documents, name.lower())) == {"high": 6, "low": 6}
    first, *_, last = rhetorica.measure(documents)
    assert (first[name], last[name], last[f"parser_{name.lower()}"]) == ("high", None, ours)


def test_a_users_column_called_model_excuses_no_unlike_makers():
    documents = [replace(d, metadata={"model": d.id[0]}) for d in [*HIGH, *map(parsed, LOW)]]
    with pytest.raises(InputError, match="use by='parser_model'"):
        rhetorica.compare(documents, "model")
    assert sizes(rhetorica.compare(documents, "parser_model")) == {"mine": 6, "people": 6}


def with_marker(doc, status=None):
    marked = signalled(doc, (8, "dm/dm", "8"))
    return replace(marked, signals=tuple(replace(s, status=status) for s in marked.signals))


def test_peoples_signals_are_not_tested_against_a_models():
    def tested(status):
        marked = [with_marker(doc) for doc in HIGH]
        marked += [with_marker(doc, status) for doc in golds("low", (8, 8, 8, 0, 0, 0))]
        return {row["measure"] for row in rhetorica.compare(marked, "level").differences}

    assert "marked_relation_causal_cause" in tested(None) - tested("auto")


def test_a_tree_without_signals_has_no_count_of_markers():
    with pytest.warns(RhetoricaWarning, match="no signals: low0. Add signals=True"):
        rows = list(rhetorica.query([with_marker(HIGH[0]), LOW[0]], marker="8", count_by="level"))
    assert [(row["count"], row["per_100_edus"]) for row in rows] == [(1, 11.111), (None, None)]


def test_what_a_person_decided_passes_a_filter_of_confidence():
    rated = with_confidence(HIGH[0], {(first, 8): 0.5 for first in range(1, 8)})
    hits = rhetorica.query(corrected(rated), min_confidence=0.9)
    assert [(row["nucleus_head"], row["confidence"]) for row in hits] == [(1, None)]


def test_a_query_finds_every_spelling_of_a_group():
    documents = [moved(HIGH[0], level, level) for level in ("1", "01", "1.0", "10")]
    rows = rhetorica.query(documents, where={"level": "1"}, count_by="document")
    assert [row["document"] for row in rows] == ["1", "01", "1.0"]
