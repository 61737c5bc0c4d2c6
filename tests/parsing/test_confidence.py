import json

import numpy as np
import pytest
from msgspec import structs
from places import ROOT
from samples import document, round_trip
from tiny import DOCUMENTS, train_project, write_project

import rhetorica
from rhetorica import ModelError, RhetoricaWarning
from rhetorica.analysis.scoring.correctness import calibration_error, right_boundaries, right_nodes
from rhetorica.models.storage.calibration import read_calibration
from rhetorica.models.storage.folder import CALIBRATION, DEFAULT_MODEL, find_model
from rhetorica.models.training.calibration import _fit
from rhetorica.parsing.decoding.choices import TEMPERATURE
from rhetorica.parsing.decoding.forest import decode_forest
from rhetorica.parsing.trust.confidence import node_cues, probabilities
from rhetorica.parsing.trust.familiarity import profile_of
from rhetorica.parsing.trust.judgement import Trust

EXAMPLE = (ROOT / "examples" / "footbridge.txt").read_text("utf-8")
GERMAN = "Obwohl es den ganzen Tag regnete, sind wir ans Meer gefahren, weil alles bezahlt war."
ENGLISH = read_calibration(find_model(DEFAULT_MODEL))


def caution_for(text, calibration=ENGLISH):
    return Trust(calibration).judge(text, paragraphs=1)[1]


def test_the_decoder_tells_how_sure_it_was():
    odds = {(0, 0, 3): 2, (0, 1, 3): 5, (0, 2, 3): 3}
    decisions = decode_forest(
        4,
        lambda rows: TEMPERATURE * np.log([odds.get(tuple(row), 1) for row in rows.tolist()]),
        lambda rows: np.log([[0.4, 0.25, 0.35]] * len(rows)),
        [("NS", "mode-means"), ("NN", "joint-list"), ("NN", "joint-other")],
    )
    assert decisions.rows.tolist() == [[0, 1, 3], [0, 0, 1], [2, 2, 3]]
    cues = node_cues(decisions, np.array([np.inf, np.inf, 0, np.inf]))
    shares = {name: np.exp(values).round(6).tolist() for name, values in cues.items()}
    assert shares["class"] == [0.6] * 3
    assert shares["span"] == [1, 0.5 + 0.3 / 2, 0.5 + 0.2 / 2]
    assert shares["outer boundaries"] == [1, 0.5, 0.5]
    assert shares["inner boundary"] == [0.5, 1, 1]
    assert (
        cues["segmented"].all() and not node_cues(decisions, np.full(4, np.inf))["segmented"].any()
    )


def test_right_decisions_are_those_that_the_scorer_counts():
    gold = document("(N (N 1 S:cause 2) S:result 3)", ["a", "b c", "d"])
    found = document("(N (N 1 S:cause (N 2 S:cause 3)) S:cause 4)", ["a", "b", "c", "d"])
    assert right_nodes(gold, found, str.lower) == {(0, 3): False, (0, 2): True, (1, 2): False}
    assert right_boundaries(gold, found) == [True, True, False, True]
    pairs = [(0.95, True), (1.0, False), (0.25, True), (0.25, False)]
    assert calibration_error(pairs) == pytest.approx((0.95 + 0.5) / 4)


def test_the_fit_corrects_a_network_that_is_too_sure():
    chance = np.random.default_rng(1)
    cues = {"log-odds": chance.normal(0, 4, 5000)}
    outcomes = (chance.random(5000) < 1 / (1 + np.exp(-cues["log-odds"] / 4))).tolist()
    fitted = probabilities(_fit([(cues, outcomes)]), cues)
    raw = 1 / (1 + np.exp(-cues["log-odds"]))
    assert calibration_error(zip(fitted, outcomes, strict=True)) < 0.03
    assert calibration_error(zip(raw, outcomes, strict=True)) > 0.15


def test_the_default_model_rates_every_node_and_boundary(shipped):
    parsed = shipped.parse(EXAMPLE, binary=True)
    nodes = [node.confidence for node in parsed.tree.walk() if node.children]
    assert len(nodes) == len(parsed.edus) - 1 and all(0 < value < 1 for value in nodes)
    pairs = [node.confidence for node in parsed.tree.walk() if node.last == node.first + 1]
    assert min(pairs) > max(0.5, parsed.tree.confidence)
    assert parsed.expected_full == pytest.approx(100 * np.mean(nodes), abs=0.06)
    certain = [edu.start for edu in parsed.edus if edu.confidence == 1]
    assert set(parsed.paragraph_starts) <= set(certain) and parsed.caution is None
    assert [e.confidence for e in shipped.segment(EXAMPLE).edus] == [
        e.confidence for e in parsed.edus
    ]
    copy = round_trip(parsed, "json")
    assert (copy.expected_full, copy.edus[1].confidence) == (
        parsed.expected_full,
        parsed.edus[1].confidence,
    )
    row = next(rhetorica.query(copy, relation="concession"))
    assert row["confidence"] in nodes and row["boundary_confidence"] == parsed.edus[1].confidence


def test_another_parser_keeps_no_expectation_of_the_tree_that_it_replaces(shipped):
    again = rhetorica.load("right-branching").parse(shipped.parse(EXAMPLE))
    assert (again.expected_full, again.tree.confidence) == (None, None)
    assert shipped.parse("Rain.").expected_full is None


@pytest.mark.parametrize(
    ("text", "remark"),
    [
        (GERMAN, "does not read as prose in English but in German"),
        ("Es regnet, also bleiben wir.", "but in German"),
        ("We bleven thuis omdat het regende.", "but in Dutch"),
        ("虽然下雨了，我们还是去了海边。", "but in Chinese"),
        ("เพราะฝนตกเราจึงอยู่บ้าน", "but in Thai"),
        ("雨が降ったので、私たちは家にいた。", "but in Japanese"),
        ("If x = 12 and y = 3.5, then we have that (x + y) / 2 < 8. " * 40, "numbers and symbols"),
        ("and then we went out and then we came back " * 30, "longer sentences"),
    ],
)
def test_unfamiliar_texts_are_named(text, remark):
    assert remark in caution_for(text)


@pytest.mark.parametrize(
    "text",
    [EXAMPLE, EXAMPLE.upper(), "Photosynthesis accelerates.", "…", "Penguins swim, ostriches run."],
)
def test_plain_or_very_short_texts_are_not(text):
    assert caution_for(text) is None


def test_a_few_training_texts_raise_no_false_alarm():
    profile = profile_of([doc.text for doc in DOCUMENTS])
    assert caution_for(EXAMPLE, structs.replace(ENGLISH, profile=profile)) is None


def test_python_warns_of_each_text_and_the_command_sums_up(shipped, run, save):
    with pytest.warns(RhetoricaWarning, match="the text does not read as prose in English") as told:
        assert shipped.parse(GERMAN).caution
    assert told[0].message.remedy.options == {"model": "multilingual"}
    texts = {"a": EXAMPLE, "b": GERMAN, "c": GERMAN + " Ja."}
    save("in.jsonl", "".join(json.dumps({"id": k, "text": v}) + "\n" for k, v in texts.items()))
    made = run("parse", "in.jsonl", "-o", "out.jsonl", "--model", DEFAULT_MODEL)
    warning, summary = made.err.splitlines()[-2:]
    assert warning.startswith("warning: b does not read")
    assert warning.endswith("1 more: c. Try --model multilingual.")
    parsed = list(rhetorica.read_many("out.jsonl"))
    sizes = [len(doc.edus) - 1 for doc in parsed]
    mean = np.average([doc.expected_full for doc in parsed], weights=sizes)
    assert summary.startswith(f"expect about {mean:.0f}% of the nodes")
    assert "does not read as prose" in rhetorica.view(parsed[1])


def test_training_calibrates_where_dev_is_large_enough(tmp_path, monkeypatch):
    config = write_project(tmp_path, epochs=2)
    model = train_project(config)
    assert rhetorica.load(model).parse(DOCUMENTS[0]).tree.confidence is None
    # The same command, on a finished model that has no calibration, adds one.
    monkeypatch.setattr("rhetorica.models.training.calibration.FEWEST_DEV_EDUS", 5)
    train_project(config)
    assert 0 < rhetorica.load(model).parse(DOCUMENTS[0]).tree.confidence < 1


@pytest.mark.parametrize(
    ("content", "message"), [("{", "is damaged"), ('{"format_version": 9}', "Upgrade")]
)
def test_a_bad_calibration_is_refused(model_copy, content, message):
    (model_copy / CALIBRATION).write_text(content)
    with pytest.raises(ModelError, match=message):
        rhetorica.load(model_copy)


def test_short_paragraphs_without_stops_are_no_long_sentence():
    parser = rhetorica.load("en-small")
    words = ["the", "and", "of", "we", "said", "water"] * 150
    assert parser.segment("\n\n".join(words)).caution is None
    with pytest.warns(RhetoricaWarning, match="longer sentences"):
        parser.segment(" ".join(words))
