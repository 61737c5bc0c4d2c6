"""Training signal heads, and what they give."""

import json
import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
from samples import document, signalled
from tiny import DOCUMENTS, SIGNALLED, train_project, write_project, write_signaller_project

import rhetorica
from rhetorica import InputError, ModelError, RhetoricaWarning
from rhetorica.models.architectures.signaller.limits import limits_for
from rhetorica.models.neural.encoders.subwords import SubwordTokenizer
from rhetorica.tree.signals import wording
from rhetorica.tree.words import words_and_marks

TEXT = (
    "The town will reopen the bridge (built in 1902), although the repairs were dear. "
    "If it had stayed shut, then children would have had to walk to reach their school."
)


def plain(doc):
    return {replace(signal, status=None) for signal in doc.signals}, set(doc.secondary_edges)


def found(doc):
    nodes = {(node.first, node.last): node.relation for node in doc.tree.walk()}
    return {(s.subtype, wording(doc, s), nodes[s.source]) for s in doc.signals}


@pytest.fixture(scope="module")
def model(fitted, tmp_path_factory):
    folder = tmp_path_factory.mktemp("signals")
    parser = shutil.copytree(fitted, folder / "parser")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("rhetorica.models.architectures.signaller.limits._FEWEST", 1)
        train_project(write_signaller_project(folder, parser, 40)).rename(parser / "signals")
    return parser


def test_heads_learn_signals_with_gaps_and_secondary_edges(model):
    parser = rhetorica.load(model)
    for bare, gold in zip(DOCUMENTS, SIGNALLED, strict=True):
        assert plain(parser.add_signals(bare)) == plain(gold)
        assert plain(parser.parse(bare, signals=True)) == plain(gold)
    assert "| `dm/dm` | 100 / 100 | 100 / 100 |" in (model / "signals/README.md").read_text()


def test_a_kind_or_an_edge_that_is_not_precise_enough_is_left_out():
    rain, _, bus = SIGNALLED
    wrong = signalled(DOCUMENTS[0], (0, "dm/dm", "Although"), (0, "lexical/word", "rained"))
    assert limits_for([(rain, wrong)] * 5, 0.6).kinds == ("dm/dm",)
    assert limits_for([(rain, wrong)] * 4, 0.6).kinds == ()

    def guess(relation, confidence):
        doc = signalled(DOCUMENTS[2], ((2, 0, relation), "orphan/orphan", "again"))
        return bus, replace(doc, signals=(replace(doc.signals[0], confidence=confidence),))

    sure, unsure = [guess("sequence", 0.8)] * 5, [guess("cause", 0.5)] * 5
    assert limits_for([*sure, *unsure, guess("sequence", 0.2)], 0.6).edge_confidence == 0.79
    assert limits_for(unsure, 0.6).edge_confidence is None


def test_an_orphan_without_a_sure_edge_signals_no_relation(model, tmp_path):
    copy = shutil.copytree(model, tmp_path / "copy")
    manifest = json.loads((copy / "signals/model.json").read_text())
    manifest["given_trees"]["edge_confidence"] = None
    (copy / "signals/model.json").write_text(json.dumps(manifest))
    (copy / "signals/checksums.json").unlink()
    doc = rhetorica.load(copy).add_signals(DOCUMENTS[2])
    assert ("orphan", "again", "condition") in found(doc) and not doc.secondary_edges
    assert not list(rhetorica.query(doc, marker="again"))


def test_a_persons_signals_are_kept_unless_they_are_replaced(model):
    parser, own = rhetorica.load(model), signalled(DOCUMENTS[1], (1, "dm/dm", "and"))
    kept = parser.add_signals(own)
    assert kept.signals[0] is own.signals[0] and [s.type for s in kept.signals[1:]] == ["syntactic"]
    assert parser.add_signals(kept) == kept
    assert plain(parser.add_signals(own, replace=True)) == plain(SIGNALLED[1])
    assert plain(parser.parse(own, complete=True, signals=True))[0] >= set(own.signals)


def test_a_baseline_and_the_heads_of_another_model_are_refused(model, tmp_path):
    with pytest.raises(ModelError, match=r"no signal heads.*`rhetorica signals`"):
        rhetorica.load("right-branching").parse(DOCUMENTS[0], signals=True)
    other = train_project(write_project(tmp_path, 1))
    shutil.copytree(model / "signals", other / "signals")
    assert rhetorica.load(other).parse(DOCUMENTS[0]).tree
    with pytest.raises(ModelError, match="was not trained as the signal heads of"):
        rhetorica.load(other).add_signals(DOCUMENTS[0])


def test_trees_without_signals_cannot_teach_them(fitted, tmp_path):
    config = write_signaller_project(tmp_path, fitted, 1)
    config.write_text(config.read_text().replace('"signalled"', '"trees"'))
    write_project(tmp_path, 1)
    with pytest.raises(InputError, match="has no signals to learn"):
        train_project(config)


@pytest.mark.filterwarnings("ignore:rs4 cannot hold confidence")
def test_the_command_adds_signals_and_goes_past_a_text_with_no_tree(model, run, save, tmp_path):
    rhetorica.write(DOCUMENTS[0], tmp_path / "in/rain.rs3")
    save("in/raw.edus", "No tree\nis here.\n")
    outcome = run("signals", "in", "--model", model, "-o", "out")
    assert outcome.status == 1 and "raw has no tree, which adding signals needs" in outcome.err
    assert plain(rhetorica.read(tmp_path / "out/rain.rs4")) == plain(SIGNALLED[0])
    assert rhetorica.add_signals("in/rain.rs3", "own", model=model).format == "rs4"
    assert (tmp_path / "own/rain.rs4").read_text() == (tmp_path / "out/rain.rs4").read_text()


def test_commands_find_signals_where_they_are_asked_for(model, run, save, tmp_path):
    save("rain.txt", DOCUMENTS[0].text)
    rhetorica.write(DOCUMENTS[0], tmp_path / "tree.rs3")
    assert "marker “Although”" in run("parse", "rain.txt", "--signals", "--model", model).out
    assert "marker" not in run("parse", "rain.txt", "--model", model).out
    asked = "--marker", "although", "--model", model
    assert "concession" in run("query", "rain.txt", *asked).out
    assert "Add --signals" in run("query", "tree.rs3", *asked).err
    assert "concession" in run("query", "tree.rs3", "--signals", *asked).out
    assert rhetorica.measure("tree.rs3", signals=True, model=model)[0]["marked_all"] == 100
    with pytest.raises(InputError, match="add_signals"):
        rhetorica.measure(DOCUMENTS, signals=True)


def test_punctuation_and_clitics_are_words_with_their_own_subwords(fitted):
    text = "We (didn't) go--she'd  left..."
    spans = words_and_marks(text)
    words = [text[start:end] for start, end in spans]
    assert words == ["We", "(", "did", "n't", ")", "go", "--", "she", "'d", "left", "..."]
    tokenizer = SubwordTokenizer.from_file(fitted.with_name("encoder") / "tokenizer.json")
    subwords = tokenizer.encode(rhetorica.Document("text", text))
    starts = np.array([start for start, _ in spans])
    ids = subwords.ids[tokenizer.subwords_at(text, subwords, starts)].tolist()
    assert [tokenizer._tokenizer.decode([ids[n]]) for n in (4, 8, 10)] == [")", "'", "."]


def test_the_default_model_finds_signals_and_leaves_the_tree_alone(shipped):
    doc = shipped.parse(TEXT, signals=True)
    assert replace(doc, signals=()) == shipped.parse(TEXT)
    assert found(doc) >= {
        ("dm", "although", "adversative-concession"),
        ("dm", "If … then", "contingency-condition"),
        ("infinitival_clause", "to", "purpose-goal"),
    }
    assert ("parentheses", "( … )") in {entry[:2] for entry in found(doc)}
    assert all(s.status == "auto" and 0 < s.confidence <= 1 for s in doc.signals)
    confidences = [signal.confidence for signal in doc.signals]
    assert [s.confidence for s in pickle.loads(pickle.dumps(doc)).signals] == confidences
    assert next(shipped.parse_many([TEXT, "Yes."], signals=True)) == doc


@pytest.mark.filterwarnings("ignore:.*so the result may be poor")
@pytest.mark.parametrize(
    "text", ["?", "And", "\u200b But\u200b so \u200b", "a" * 500 + ", but (x)"]
)
def test_odd_texts_get_valid_signals(shipped, text):
    assert shipped.parse(text, signals=True).tree == shipped.parse(text).tree
    # Alone, none of them has a signal.
    text += "\n\nWe stayed because it rained."
    signals = shipped.parse(text, signals=True).signals
    words = [text[start:end].strip() for signal in signals for start, end in signal.anchors]
    assert "because" in words and all(words)


def test_a_tree_of_another_scheme_gets_markers_with_a_warning(shipped):
    doc = document("(N 1 S:Grund 2)", ["We stayed at home", "because it rained all day."])
    with pytest.warns(RhetoricaWarning, match="never saw most of these relations"):
        assert ("dm", "because", "Grund") in found(shipped.add_signals(doc))
