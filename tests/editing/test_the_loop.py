"""Completing partial trees, and learning from what people have decided."""

from dataclasses import replace

import pytest
from samples import document, rs3
from tiny import DOCUMENTS, retold, train_project, write_project

import rhetorica
from rhetorica import InputError, RhetoricaWarning, Signal
from rhetorica.models.registry import read_manifest
from rhetorica.tree.binary import splits_of
from rhetorica.tree.pins import decided_share
from rhetorica.tree.relations import RelationMap, relabel, relations_of


def test_complete_keeps_a_partial_tree(run, save, fitted):
    save("a.rs3", rs3("s 1, s 2 1 own, s 3, s 4"))
    outcome = run("parse", "a.rs3", "--complete", "--model", fitted, "-o", "a.json")
    assert "the model lacks own" in outcome.err
    completed = rhetorica.read("a.json")
    assert (0, 0, 1, "NS", "own") in splits_of(completed.tree)
    assert (completed.tree.is_forest, completed.decided) == (False, {(0, 1): "relation"})
    run("parse", "a.rs3", "--model", fitted, "-o", "b.json")
    assert "own" not in relations_of(rhetorica.read("b.json"))


@pytest.mark.filterwarnings("ignore:the model lacks")
def test_complete_keeps_only_what_a_person_decided_with_its_signals(fitted):
    signal = Signal((3, 3), "dm", "dm", ((21, 25),))
    doc = replace(document("(N (N 1 S:old 2) S:old (N 3 S:own 4))"), signals=(signal,))
    completed = rhetorica.load(fitted).parse(
        replace(doc, decided={(2, 3): "relation"}), complete=True
    )
    assert relations_of(completed) & {"old", "own"} == {"own"}
    assert completed.signals == (signal,)


def test_a_parse_has_no_decisions_and_a_treebanks_tree_has_all(fitted):
    assert decided_share(rhetorica.load(fitted).parse(DOCUMENTS[0])) == 0
    assert decided_share(DOCUMENTS[0]) == 1


def test_a_lists_decision_survives_binarising():
    doc = replace(document("(N:a 1 N:a 2 N:a (N 3 S:b 4))"), decided={(0, 3): "relation"})
    assert doc.binarized().decided == {(0, 3): "relation", (1, 3): "relation"}


def test_only_decided_nodes_are_learnt(tmp_path):
    config = write_project(tmp_path, epochs=1)
    doc = replace(document("(N (N 1 S:guessed 2) S:own 3)"), decided={(0, 2): "relation"})
    rhetorica.write(doc, tmp_path / "trees/train/half.json")
    learnt = {relation for _, relation in read_manifest(train_project(config)).labels}
    assert learnt & {"guessed", "own", "undecided"} == {"own"}


def test_adapting_shows_the_gain_on_trees_that_were_held_out(run, fitted):
    renamed = RelationMap(
        "own", {name: f"my-{name}" for doc in DOCUMENTS for name in relations_of(doc)}
    )
    doc = relabel(DOCUMENTS[0], renamed)
    for number in range(10):
        rhetorica.write(doc := retold(doc), f"trees/{number}.json")
    rhetorica.write(replace(DOCUMENTS[0], decided={}), "trees/untouched.json")
    with pytest.warns(RhetoricaWarning) as caught:
        report = rhetorica.adapt("trees", "mine", model=fitted, epochs=2, device="cpu")
    assert "left out 1 text" in str(caught[0].message)
    assert (len(report.trained_on), len(report.held_out)) == (8, 2)
    assert report.nodes == 2 * (len(DOCUMENTS[0].edus) - 1)
    assert (report.before["span"], report.before["full"], report.after["full"]) == (100, 0, 100)
    outcome = run(
        "adapt", "trees", "-o", "mine", "--model", fitted, "--epochs", 2, "--device", "cpu"
    )
    assert outcome.out == report.to_table()


def test_too_few_trees_to_adapt_to(tmp_path):
    rhetorica.write(DOCUMENTS[0], tmp_path / "a.json")
    with pytest.raises(InputError, match="1 text with a person's decisions, and adapting needs 3"):
        rhetorica.adapt(tmp_path, tmp_path / "mine")
