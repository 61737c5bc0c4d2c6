import csv
import io
from dataclasses import replace

import pytest
from samples import document

import rhetorica
from rhetorica import Document, InputError
from rhetorica.analysis.reliability import reliability_of
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Estimate, relation_types_of
from rhetorica.tree.estimates import checksum

LIST = "(N:joint-list 2 N:joint-list 3 N:joint-list (N 4 S:causal-cause 5))"
ESSAY = document(
    f"(S:causal-result 1 N {LIST})", ["It rained ,", "we left,", "they left,", "all left", "–"]
)


def estimated(doc, relations):
    estimate = Estimate("./mine", checksum(splits_of(doc.tree)), relations)
    return replace(doc, _estimate=estimate, model="./mine")


def test_each_measure_of_one_tree():
    assert rhetorica.measure(ESSAY) == [
        {
            "document": "doc",
            "language": "en",
            "model": None,
            "caution": None,
            "counts": "tree",
            "edus": 5,
            "words": 8,
            "edu_length": 1.6,
            "depth_mean": (1 + 2 + 2 + 3 + 3) / 5,
            "depth_max": 3,
            "branching": round((2 + 3 + 2) / 3, 3),
            "right_branching": 100,
            "dependency_distance": 1,
            "nuclearity_ns": 25,
            "nuclearity_sn": 25,
            "nuclearity_nn": 50,
            "class_causal": 40,
            "class_joint": 40,
            "relation_causal_cause": 20,
            "relation_causal_result": 20,
            "relation_joint_list": 40,
        }
    ]


def test_a_left_branching_tree():
    (row,) = rhetorica.measure(document("(N (N (N 1 S:a 2) S:a 3) S:a 4)"))
    assert (row["right_branching"], row["dependency_distance"], row["depth_max"]) == (0, 2, 3)


def test_a_binary_tree_measures_as_its_flat_form_does():
    assert rhetorica.measure(ESSAY.binarized()) == rhetorica.measure(ESSAY)


def test_dependencies_have_no_depth():
    (row,) = rhetorica.measure(replace(ESSAY, tree=None, dependencies=ESSAY.arcs()))
    shape = dict.fromkeys(("depth_mean", "depth_max", "branching", "right_branching"))
    assert row == rhetorica.measure(ESSAY)[0] | shape


def test_every_row_has_every_column_with_zeros():
    offered = relation_types_of([("NS", "purpose-goal")])
    short = replace(document("1", id="short"), relation_types=offered, metadata={"edus": "few"})
    first, second = rhetorica.measure([ESSAY, short])
    assert list(first) == list(second)
    assert (first["relation_purpose_goal"], second["relation_joint_list"]) == (0, None)
    assert (second["edus"], second["field_edus"], second["branching"]) == (1, "few", None)


def test_the_command_writes_the_same_rows(run):
    rhetorica.write(replace(ESSAY, metadata={"writer": "=1+1"}), "in/L1/doc.json")
    (row,) = csv.DictReader(io.StringIO(run("measure", "in", "--to", "csv").out))
    cells = {k: "" if v is None else str(v) for k, v in rhetorica.measure("in")[0].items()}
    assert row == cells | {"writer": "'=1+1"}
    assert (row["document"], row["folder"]) == ("L1/doc", "L1")


def test_raw_text_in_memory_is_refused():
    with pytest.raises(InputError, match="has no tree"):
        rhetorica.measure(Document("a", "It rained."))


def test_expected_counts_are_used_and_stored(tmp_path):
    rhetorica.write(estimated(ESSAY, {"joint-list": 1.5}), path := tmp_path / "a.json")
    (row,) = rhetorica.measure(path)
    assert (row["counts"], row["relation_joint_list"]) == ("expected", 30)
    assert rhetorica.measure(path, counts="tree")[0]["relation_joint_list"] == 40


def test_a_corrected_tree_is_counted_as_it_stands():
    parsed = estimated(ESSAY, {"joint-list": 1.5})
    corrected = replace(parsed, tree=document(f"(S:causal-cause 1 N {LIST})").tree)
    rows = rhetorica.measure([parsed, corrected])
    counted = [(row["counts"], row["relation_joint_list"]) for row in rows]
    assert counted == [("expected", 30), ("tree", 40)]
    with pytest.raises(InputError, match="no expected counts for doc"):
        rhetorica.measure(corrected, counts="expected")


def test_the_default_model_expects_as_many_relations_as_its_tree_has(shipped):
    parsed = shipped.parse("We stayed in, because it rained. Later the sun came out, so we left.")
    (row,) = rhetorica.measure(parsed)
    rates = [value for name, value in row.items() if name.startswith("relation_")]
    assert (row["counts"], len(rates)) == ("expected", 32)
    assert sum(rates) * row["edus"] / 100 == pytest.approx(row["edus"] - 1, abs=0.02)


def test_reliability_sets_parses_against_gold():
    gold = [document("(N (N 1 S:a 2) S:a 3)"), document("(N (N 1 S:a 2) S:b 3)")]
    parsed = [
        estimated(document("(N (N 1 S:a 2) S:b 3)"), {"a": 1.4, "b": 0.6}),
        estimated(document("(N 1 S:b (N 2 S:b 3))"), {"a": 0.4, "b": 1.6}),
    ]
    a, b = (reliability_of(gold, parsed).measures[f"relation_{name}"] for name in "ab")
    assert (a.precision, a.recall, b.precision, b.recall) == (1, 0.333, 0.333, 1)
    assert (a.bias("tree"), a.bias("expected"), a.correlation["tree"]) == (1 / 3, 0.6, 1)
