import json
from dataclasses import replace

import pytest
from hypothesis import given
from samples import read_text, trees
from tiny import DOCUMENTS, write_splits

import rhetorica
from rhetorica import Document, ModelError
from rhetorica.models.architectures.two_stage.features import FeatureMaker
from rhetorica.parsing.decoding.shift_reduce import Layout, State, oracle, organisation
from rhetorica.tree.binary import splits_of
from rhetorica.tree.document import Word

CONFIG = 'architecture = "two-stage"\n[data]\ncorpus = "trees"\n[training]\ncost = 1000\n'
CONLLU = """\
1	Hi	hi	INTJ	UH	_	0	root	_	Seg=B-seg

1	We	we	PRON	PRP	_	2	nsubj	_	Seg=B-seg
2	left	leave	VERB	_	_	0	root	_	_
3	to	to	PART	TO	_	4	mark	_	Seg=B-seg
4	eat	_	VERB	VB	_	2	advcl	_	_
"""


def after(edu_count, *actions):
    state = State(edu_count)
    for action in actions:
        assert action in state.legal_actions()
        state.apply(action)
    return state


@pytest.fixture
def trained(run, save, tmp_path):
    def train(documents):
        write_splits(documents, tmp_path / "trees")
        outcome = run("train", save("run.toml", CONFIG), "-o", "model")
        assert outcome.status == 0, outcome.err
        return tmp_path / "model"

    return train


@given(trees())
def test_the_oracle_rebuilds_the_tree(tree):
    splits = splits_of(tree)
    state = after(tree.last + 1, *oracle(splits))
    built = {(n.first, left.last, n.last, n.nuclearity) for n, left, _ in state.reductions}
    assert built == {split[:4] for split in splits} and not state.legal_actions()


def test_the_organisational_features():
    layout = Layout.of(Document.from_edus(["One,", "two.", "Three.", "", "Four."]))
    values = organisation(after(4, "shift", "shift"), layout)
    assert "".join(str(int(v)) for v in values) == "1101110101010000101010110100"
    assert organisation(State(4), layout).count(None) == 20


def test_syntax_comes_from_conllu():
    doc = read_text("conllu", CONLLU)
    assert doc.syntax[2:] == (
        Word("leave", "VERB", None, "root"),
        Word("to", "TO", 4, "mark"),
        Word("eat", "VB", 2, "advcl"),
    )
    state = after(3, "shift", "shift")
    features = set(FeatureMaker(doc, use_syntax=True).of_state(state))
    assert {"queue left governs advcl", "top head leave", "front head function advcl"} <= features
    assert "top last 1 left" in FeatureMaker(doc, use_syntax=False).of_state(state)
    assert not read_text("conllu", CONLLU.replace("\t4\tmark", "\t_\t_")).syntax


def test_it_fits_a_few_trees_and_loads_as_any_parser(trained, run):
    folder = trained(DOCUMENTS[:2])
    assert [p.tree for p in rhetorica.load(folder).parse_many(DOCUMENTS[:2])] == [
        gold.tree for gold in DOCUMENTS[:2]
    ]
    assert run("parse", "trees/train", "--model", folder, "-o", "parsed").status == 0
    assert json.loads(run("score", "trees/train", "parsed", "--json").out)["full"] == 100
    assert "4 of 4 steps done" in run("train", "run.toml", "-o", "model").err
    assert "has no attention" in run("induce", "parsed", "--encoder", folder, "--head", "1.1").err


def test_a_level_that_training_never_saw_still_gets_a_fitting_relation(trained):
    parser = rhetorica.load(trained([DOCUMENTS[0], replace(DOCUMENTS[0], id="again")]))
    labels = {split[3:] for split in splits_of(parser.parse(DOCUMENTS[2]).tree)}
    assert labels == {("SN", "concession")}
    assert parser.parse(Document.from_edus(["Alone."])).tree.last == 0


def test_weights_of_another_model(trained, fitted):
    folder = trained(DOCUMENTS)
    (folder / "weights.safetensors").write_bytes((fitted / "weights.safetensors").read_bytes())
    with pytest.raises(ModelError, match="is damaged"):
        rhetorica.load(folder)
