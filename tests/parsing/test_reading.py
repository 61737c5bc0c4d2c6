"""`Parser.read`, with the default model."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from places import ROOT
from samples import confidences

import rhetorica
from rhetorica import Constraint, Document, InputError
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.files.lines import spaced_tokens
from rhetorica.tree.document import edus_at
from rhetorica.tree.layout import text_only

TEXT = (ROOT / "examples" / "footbridge.txt").read_text("utf-8")
RAIN = "Although it rained, we went out,  and the children played."


@pytest.fixture(scope="module")
def reading(shipped):
    return shipped.read(TEXT)


def starts(reading):
    return [edu.start for edu in reading.edus]


@pytest.mark.parametrize("binary", [False, True])
def test_without_constraints_it_gives_the_parse(shipped, reading, binary):
    assert isinstance(reading, rhetorica.Reading)
    mine, usual = reading.parse(binary=binary), shipped.parse(TEXT, binary=binary)
    assert (mine, confidences(mine), mine.expected_full) == (
        usual,
        confidences(usual),
        usual.expected_full,
    )


def test_the_text_is_encoded_once(shipped, monkeypatch):
    reading = shipped.read(TEXT)
    monkeypatch.setattr(shipped._engine, "_encoder", None)
    joined = reading.with_boundaries(forbidden=[reading.edus[1].start])
    assert joined.parse([Constraint(1, 2)]).tree and joined.splits(0, 3) and joined.relations(0, 3)
    assert len(joined.edu_vectors()) == len(reading.edus) - 1


def test_alternatives_are_probabilities_in_order_and_can_be_chosen(reading):
    last = len(reading.edus) - 1
    splits, relations = reading.splits(0, last, top=None), reading.relations(0, last, top=None)
    for options in splits, relations:
        shares = [share for _, share in options]
        assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1)
    assert len(splits) == last and reading.splits(0, last) == splits[:3]
    (split, _), (relation, _) = splits[1], relations[4]
    root = reading.parse([split, relation]).tree
    assert (root.children[0].last, root.nuclearity) == (split.split_after, relation.nuclearity)
    assert relation.relation in {child.relation for child in root.children}
    assert root.confidence == 1 > reading.parse([split]).tree.confidence


def test_a_spans_relations_are_those_of_its_splits_by_their_probability(reading):
    best, share = reading.relations(1, 4)[0]
    parts = (
        weight
        * dict(reading.relations(1, 4, split_after=split.split_after, top=None))[
            replace(best, split_after=split.split_after)
        ]
        for split, weight in reading.splits(1, 4, top=None)
    )
    assert sum(parts) == pytest.approx(share, abs=1e-5)


def test_the_likeliest_relation_of_a_plain_case(shipped):
    (choice, share), *_ = shipped.read("We stayed in because it rained.").relations(0, 1)
    assert choice == Constraint(0, 1, nuclearity="NS", relation="causal-cause") and share > 0.5


def test_vectors_are_a_copy_and_tell_like_edus_from_unlike(shipped):
    edus = ["We stayed in", "because it rained.", "They went home", "because it snowed."]
    reading = shipped.read(Document.from_edus(edus))
    vectors = reading.edu_vectors()
    assert (vectors.shape, vectors.dtype) == ((4, 512), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    assert vectors[1] @ vectors[3] > vectors[1] @ vectors[2]
    assert not np.allclose(vectors, reading.edu_vectors())


def test_boundaries_are_moved_and_the_first_reading_stays(shipped):
    reading = shipped.read(RAIN)
    before = reading.parse()
    moved = reading.with_boundaries([RAIN.index(" played")], [RAIN.index("  and")])
    assert [edu.text for edu in moved.edus] == [
        "Although it rained,",
        "we went out,  and the children",
        "played.",
    ]
    assert [edu.confidence for edu in moved.edus] == [*confidences(before)[:2], None]
    assert moved.parse().edus == moved.edus and reading.parse() == before
    assert reading.with_boundaries([edu.end for edu in before.edus], exact=True).edus == before.edus
    assert reading.with_boundaries(exact=True).parse().tree.children == ()


@given(st.dictionaries(st.integers(1, len(TEXT.rstrip()) - 1), st.booleans()), st.booleans())
def test_any_consistent_boundaries_are_kept(reading, wishes, exact):
    required, forbidden = (
        {
            offset
            for offset, wanted in wishes.items()
            if wanted == kind and not TEXT[offset].isspace()
        }
        for kind in (True, False)
    )
    forbidden = {offset for offset in forbidden if not TEXT[offset - 1 : offset + 1].isalnum()}
    parsed = reading.with_boundaries(required, forbidden, exact=exact).parse()
    assert set(starts(parsed)) == {0, *required, *([] if exact else starts(reading))} - forbidden
    assert "".join("".join(edu.text for edu in parsed.edus).split()) == "".join(TEXT.split())


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (
            lambda r: r.with_boundaries([19], [20]),
            "boundary 19 and the forbidden one 20 contradict",
        ),
        (lambda r: r.with_boundaries(forbidden=[0]), "an end of the text"),
        (lambda r: r.with_boundaries([99]), "outside the text"),
        (lambda r: r.with_boundaries([-1]), "outside the text"),
        (lambda r: r.with_boundaries([3]), "inside the token 'Although'"),
        (lambda r: r.splits(1, 1), "alone has no parts"),
        (lambda r: r.relations(0, 3), "EDUs are 0 to 2"),
        (lambda r: r.relations(0, 1, split_after=1), "not split inside"),
        (lambda r: r.splits(0, 2, top=0), "at least 1"),
    ],
)
def test_impossible_questions(shipped, ask, message):
    with pytest.raises(InputError, match=message):
        ask(shipped.read(Document("rain", RAIN, tokens=tuple(spaced_tokens(RAIN)))))


def test_an_edus_index_is_not_taken_for_a_boundary_in_silence(reading):
    with pytest.raises(rhetorica.InputError, match="is a character offset"):
        reading.with_boundaries(forbidden=[2])


def test_a_boundary_in_text_that_no_edu_covers(shipped):
    text = "Title. We left, or so, as it rained. End."
    reading = shipped.read(Document("gaps", text, edus_at(text, [(7, 15), (23, 36)])))
    assert [e.text for e in reading.with_boundaries([16]).edus] == [
        "We left,",
        "or so,",
        "as it rained.",
    ]
    for offset in 0, len(text):
        with pytest.raises(InputError, match="EDUs run from 7 to 36"):
            reading.with_boundaries([offset])


def test_threads_may_share_a_reading(shipped):
    reading = shipped.read(TEXT)
    wishes = [[Constraint(first, first + 2)] for first in range(len(reading.edus) - 2)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(reading.parse, wishes)) == list(map(reading.parse, wishes))


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
@pytest.mark.slow
def test_gold_constraints_on_raw_text_give_the_gold_tree(treebanks):
    parser = rhetorica.load("en-small")
    for gold in list(unmasked(rhetorica.read_many(treebanks / "gum/V11.1.0", split="dev")))[::6]:
        parsed = (
            parser.read(text_only(gold))
            .with_boundaries(starts(gold), exact=True)
            .parse([gold.tree])
        )
        assert (parsed.edus, parsed.tree, parsed.expected_full) == (gold.edus, gold.tree, 100)
