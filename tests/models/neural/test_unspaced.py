"""Chinese, Japanese and Thai, and text that a tokeniser has put spaces into."""

import random
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import regex
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from samples import document

from rhetorica import Document
from rhetorica.models.neural.encoders.subwords import SubwordTokenizer
from rhetorica.models.storage.configs import DataSettings
from rhetorica.models.storage.settings import EncoderSettings
from rhetorica.models.training.variations import vary
from rhetorica.tree.spacing import closed_up
from rhetorica.tree.text import bare, has_words, raw_document

RAIN = "雨が降ったので、私たちは家にいた。"
SUBWORDS = ["▁", "▁we", "▁it", "it", "ので", "私たち", "的书", "ฝน", *RAIN, *"—我买的书ตกเพราะ้"]


def sentencepiece(settings=None):
    vocabulary = [(mark, 0.0) for mark in ("<s>", "<pad>", "</s>", "<unk>")]
    vocabulary += [(subword, -5.0) for subword in dict.fromkeys(SUBWORDS)]
    backend = tokenizers.Tokenizer(tokenizers.models.Unigram(vocabulary, unk_id=3))
    splitters = tokenizers.pre_tokenizers
    backend.pre_tokenizer = splitters.Sequence([splitters.WhitespaceSplit(), splitters.Metaspace()])
    backend.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return backend, SubwordTokenizer(backend, "test", settings)


BACKEND, CUTTING = sentencepiece(EncoderSettings(unspaced_scripts=True))


def finest_edus(doc, tokenizer=CUTTING):
    subwords = tokenizer.encode(doc)
    return subwords.edus(doc.text, subwords.edu_starts(np.ones(len(subwords.start), dtype=bool)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (RAIN, "雨 が 降った ので、 私たち は 家 に い た。"),
        ("我买的书（买）", "我 买 的 书 （买）"),
        ("เพราะฝนตก", "เพ ร า ะ ฝน ต ก"),
        ("we col·lecció don’t", "we col·lecció don’t"),
    ],
)
def test_an_edu_may_start_inside_a_run(text, expected):
    found = [edu.text for edu in finest_edus(raw_document(text, "doc"))]
    assert found == expected.replace("降った", "降っ た").split()


def test_other_models_read_as_they_were_trained_to():
    _, tokenizer = sentencepiece(EncoderSettings())
    assert [e.text for e in finest_edus(raw_document(RAIN, "doc"), tokenizer)] == [RAIN]
    ids = tokenizer.encode(raw_document("we—it", "doc")).ids
    assert list(map(BACKEND.id_to_token, ids)) == ["▁we", "▁", "—", "▁it"]


@pytest.mark.parametrize("text", ["we—it", RAIN, "we 私たち、it"])
def test_only_the_start_of_a_word_is_marked(text):
    for tokenizer in CUTTING, sentencepiece()[1]:
        ids = tokenizer.encode(raw_document(text, "doc")).ids
        assert ids.tolist() == BACKEND.encode(text, add_special_tokens=False).ids


def test_so_it_is_for_bytes_with_a_space_put_first():
    alphabet = tokenizers.pre_tokenizers.ByteLevel.alphabet()
    backend = tokenizers.Tokenizer(
        tokenizers.models.BPE({c: n for n, c in enumerate(alphabet)}, [])
    )
    backend.pre_tokenizer = tokenizers.pre_tokenizers.ByteLevel(add_prefix_space=True)
    backend.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 301), ("<s>", 300))
    ids = SubwordTokenizer(backend, "test").encode(raw_document("a--b", "doc")).ids
    assert "".join(map(backend.id_to_token, ids)) == "Ġa--b"


@pytest.mark.parametrize("untidy", ["\n", "\r\n", " \n\u3000", "\u200b"])
@pytest.mark.parametrize("at", [6, 7, 8, 10])
def test_wrapping_does_not_reach_the_encoder(untidy, at):
    clean, wrapped = (raw_document(t, "doc") for t in (RAIN, RAIN[:at] + untidy + RAIN[at:]))
    assert CUTTING.encode(wrapped).ids.tolist() == CUTTING.encode(clean).ids.tolist()
    assert [bare(e.text) for e in finest_edus(wrapped)] == [e.text for e in finest_edus(clean)]


@pytest.mark.parametrize(
    "edus", [["雨 が 降った ので 、", "私たち は 家 に いた 。"], [RAIN[:8], RAIN[8:]]]
)
def test_nor_do_the_spaces_of_a_tokeniser_or_of_a_trees_file(edus):
    doc = Document.from_edus(edus)
    subwords = CUTTING.encode(doc)
    assert subwords.ids.tolist() == CUTTING.encode(raw_document(RAIN, "doc")).ids.tolist()
    assert subwords.edus(doc.text, subwords.first_pieces(doc.edus)) == doc.edus


def test_a_space_that_the_writer_typed_does():
    ids = CUTTING.encode(raw_document(RAIN.replace("、", " "), "doc")).ids
    assert list(map(BACKEND.id_to_token, ids)).count("▁") == 2


@pytest.mark.parametrize(
    "clauses",
    [
        "雨が降ったので、|家にいた。",
        "雨が降ったので|家にいた。",
        "雨 が 降った ので 、 |家 に いた 。",
        "雨が降ったの\u200bで、\u200b|家にいた。",
        "高かったが、|買った。",
        "水を入れ、|沸いたら|家を出る。",
        "雨が降ったのです。",
        "田中さんが、東京から、来た。",
        "ただし、例えば、雨について、まず、話す。",
        "因为下雨，我们没去。",
    ],
)
def test_a_japanese_clause_is_expected_to_end_after_its_connective(clauses):
    text = clauses.replace("|", "")
    subwords = CUTTING.encode(raw_document(text, "doc"))
    cuts = [0, *subwords.start[subwords.prior > 0], len(text)]
    assert "|".join(text[start:end] for start, end in pairwise(cuts)) == clauses


def test_and_not_before_it():
    subwords = CUTTING.encode(raw_document(RAIN, "doc"))
    assert subwords.start[subwords.prior < 0].tolist() == [RAIN.index("ので")]


@given(
    st.text("雨的かっ\u3099ー葛\U000e0100เก้ำក្ກ、。（」a \n\u200b\u200d\u0600👩각\u1161").filter(
        has_words
    )
)
def test_offsets_are_exact_and_clusters_whole(text):
    doc = raw_document(text, "doc")
    edus = finest_edus(doc)
    assert replace(doc, edus=edus).edus
    assert "".join(bare(edu.text) for edu in edus) == bare(text)
    clusters = {match.start() for match in regex.finditer(r"\X", text)}
    for edu, following in pairwise(edus):
        assert edu.end < following.start or edu.end in clusters
    assert len(doc.paragraph_starts) == sum(CUTTING.encode(doc).starts_paragraph)


@pytest.mark.parametrize(
    ("edus", "expected"),
    [
        (
            ['Sie sagte : " Nein " ,', "weil ( leider ) Regen kam ."],
            'Sie sagte: "Nein", weil (leider) Regen kam.',
        ),
        (["Он сказал : « да » .", "", "Потом ушёл ."], "Он сказал: «да».\n\nПотом ушёл."),
        (["因为 下雨 ，", "Mary Lee 没 来 。"], "因为下雨，Mary Lee没来。"),
    ],
)
def test_closing_up_keeps_the_edus(edus, expected):
    doc = closed_up(Document.from_edus(edus))
    assert doc.text == expected
    assert [bare(edu.text) for edu in doc.edus] == [bare(edu) for edu in edus if edu]


def test_training_shows_chinese_both_ways_unasked_and_no_space_gives_a_boundary_away():
    doc = document("(S:cause 1 N 2)", ["因为 下雨 ，", "我们 没 去 。"])
    settings = DataSettings("trees", transcript_share=0.5)
    shown = {vary(doc, settings, random.Random(seed)).text for seed in range(40)}
    assert {text for text in shown if text.count(" ") < 4} == {
        "因为下雨，我们没去。",
        "因为下雨我们没去",
    }
    assert doc.text in shown


def test_untokenised_chinese_is_never_shown_with_the_spaces_that_join_its_edus():
    doc = document("(S:cause 1 N 2)", ["因为下雨，风大，", "我们没去。"])
    settings = DataSettings("trees", transcript_share=0.5)
    assert not any(" " in vary(doc, settings, random.Random(seed)).text for seed in range(20))


def test_sentencepiece_keeps_its_mark_at_a_bare_opening():
    _, opening_bare = sentencepiece(EncoderSettings(unspaced_scripts=True, bare_openings=True))
    doc = raw_document(f"{RAIN}\n\n{RAIN}", "text")
    assert opening_bare.encode(doc).ids.tolist() == CUTTING.encode(doc).ids.tolist()
