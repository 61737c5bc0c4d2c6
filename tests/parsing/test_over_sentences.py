"""A parser's sentences, its trees over them, and the relations of pairs."""

import json
import random
import shutil
from dataclasses import replace

import pytest
from samples import texts

import rhetorica
from rhetorica import Document, InputError, ModelError
from rhetorica.models.storage.folder import find_model
from rhetorica.parsing.task import Task
from rhetorica.tree.document import Heading
from rhetorica.tree.signals import wording

TEXT = (
    "Dr. Jones closed the bridge because it was weak. However, Smith et al. (2019) found no "
    "fault.\n\nThe mayor said that it would open in May."
)
SENTENCES = [
    "Dr. Jones closed the bridge because it was weak.",
    "However, Smith et al. (2019) found no fault.",
    "The mayor said that it would open in May.",
]


@pytest.fixture(scope="module")
def parser(shared_cache):
    return rhetorica.load("en-small")


def test_every_result_has_its_sentences(parser):
    parsed = parser(TEXT)
    for doc in parsed, parser.segment(TEXT), parser.read(TEXT).parse():
        assert doc.sentence_starts == tuple(map(TEXT.index, SENTENCES))
    assert [each.text for each in Document.from_json(parsed.to_json()).sentences] == SENTENCES


def test_only_given_sentences_bind_a_later_parse(parser):
    found = parser(Document.from_edus(["We saw the old.", "Bridge today"]))
    found = Document.from_json(found.to_json())
    given = replace(found, sentence_starts=(0, found.text.index("the old")))
    assert parser.segment(found) == parser.segment(Document("text", found.text))
    assert parser.segment(given).edus[1].text.startswith("the old")


def test_a_tree_over_sentences(parser):
    doc = parser(TEXT, leaves="sentences")
    assert (texts(doc), doc.leaves) == (SENTENCES, "sentences")
    assert all(0 < node.confidence < 1 for node in doc.tree.walk() if node.children)
    assert doc.tree.children[0].last == 1
    assert list(parser.parse_many([TEXT, doc, parser(TEXT)], leaves="sentences")) == [doc] * 3
    again = parser(doc)
    assert (again, again.leaves) == (parser(TEXT), "edus")


def test_a_tree_over_sentences_is_read_again_in_the_same_way(parser):
    doc = parser(" ".join([TEXT] * 4), leaves="sentences")
    reading = parser.read(doc)
    assert reading.parse().tree == parser.parse(doc, complete=True).tree == doc.tree
    assert len(reading.edu_vectors()) == len(doc.edus)
    recut = reading.with_boundaries(required=[TEXT.index("the bridge")]).parse()
    assert (texts(recut)[0], recut.leaves) == ("Dr. Jones closed", "sentences")


def test_a_heading_heads_its_sentences(parser):
    text = f"Repairs\n\n{TEXT}"
    starts = 0, text.index("Dr."), text.index("The mayor")
    source = Document("a", text, paragraph_starts=starts, headings=(Heading(0, 1),))
    assert parser(source, leaves="sentences").tree.children[0].relation == "organization-heading"


def test_a_marker_inside_a_sentence_signals_nothing_between_sentences(parser):
    plain = parser(TEXT, leaves="sentences")
    for doc in parser(TEXT, leaves="sentences", signals=True), parser.add_signals(plain):
        assert doc.tree == plain.tree
        assert [wording(doc, s) for s in doc.signals if s.type == "dm"] == ["However"]


def test_a_baseline_and_wrong_arguments(parser):
    baseline = rhetorica.load("right-branching")
    assert texts(baseline(parser.segment(TEXT), leaves="sentences")) == SENTENCES
    with pytest.raises(ModelError, match="no alternatives"):
        baseline.relate("It rained.", "We left.")
    with pytest.raises(InputError, match="unknown kind of leaves"):
        parser(TEXT, leaves="sentence")
    with pytest.raises(InputError, match="keeps its leaves"):
        parser.parse(parser(TEXT), leaves="sentences", complete=True)


def test_sentences_cover_every_word_once_and_their_rows_form_one_tree(parser):
    chance = random.Random(1)
    words = [*TEXT.split(), "“Why?”", "e.g.", "[3]", "…", "雨。", "\n", "\n\n", "\n- ", "\t", "2."]
    sources = [" ".join(["So", *chance.choices(words, k=chance.randrange(80))]) for _ in range(40)]
    documents = (Document("a", text, language="en") for text in sources)
    task = Task(paragraphs="marks", leaves="sentences")
    for doc in task.results(parser, documents):
        rows = list(rhetorica.sentences(doc))
        assert [row["text"] for row in rows] == [doc.text[r["start"] : r["end"]] for r in rows]
        assert [row["text"] for row in rows] == [sentence.text for sentence in doc.sentences]
        assert "".join("".join(r["text"] for r in rows).split()) == "".join(doc.text.split())
        assert [row["depth"] for row in rows if row["head"] is None] == [0]
        assert all(r["depth"] == rows[r["head"] - 1]["depth"] + 1 for r in rows if r["head"])


def test_texts_with_little_to_relate(parser):
    with pytest.raises(InputError, match="no text"):
        parser(" \n", leaves="sentences")
    for text in "We left because it rained.", "we left because it rained":
        (row,) = rhetorica.sentences(doc := parser(text, leaves="sentences"))
        assert (row["text"], row["head"], row["salience"]) == (text, None, 1)
        assert rhetorica.summarize(doc) == rhetorica.outline(doc) == text


def test_relating_two_texts(parser):
    found = parser.relate("The plan is cheap.", "However, it will not work.")
    assert found[0].relation.startswith("adversative")
    shares = [each.probability for each in found]
    assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1)
    assert parser.relate("We stayed", "because it rained.")[0][:2] == ("causal-cause", "NS")
    assert parser.relate("If it rains,", "we will stay.")[0][:2] == ("contingency-condition", "SN")


def test_a_models_own_temperature_softens_its_relations(shared_cache, tmp_path):
    copy = shutil.copytree(find_model("en-small"), tmp_path / "copy")
    stored = json.loads((copy / "calibration.json").read_bytes())
    stored["pair_temperature"] *= 2
    (copy / "calibration.json").write_text(json.dumps(stored))
    own, softer = (rhetorica.load(model).relate(*SENTENCES[:2]) for model in ("en-small", copy))
    odds = [found[0].probability / found[1].probability for found in (own, softer)]
    assert odds[0] == pytest.approx(odds[1] ** 2, rel=1e-3)


def test_many_pairs_get_what_each_gets_alone(parser):
    pairs = [("1.", "We left."), (TEXT, " It did.\n\nAll cheered. "), ("Yes", "no")]
    alone = [parser.relate(*pair) for pair in pairs]
    assert parser.relate(iter(pairs)) == parser.relate(*zip(*pairs, strict=True)) == alone
    assert parser.relate([]) == []
    assert parser.relate(*parser(TEXT).sentences[:2]) == parser.relate(*SENTENCES[:2])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("We left.", " "), "the second text: there is no text"),
        (("We left.",), "takes two texts"),
        ((["We left.", "It rained."],), "pair 1: it is not two texts"),
        ((["a", "b"], ["c"]), "pair 2: one list has ended"),
        ((["a"], [float("nan")]), "pair 1: the second text must be a string, not float"),
    ],
)
def test_bad_pairs(parser, arguments, message):
    with pytest.raises(InputError, match=message):
        parser.relate(*arguments)
