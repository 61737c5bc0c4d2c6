from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
import regex
import tokenizers
from hypothesis import given
from hypothesis import strategies as st
from tiny import write_encoder

from rhetorica import Document
from rhetorica.models.neural.encoders.pieces import find_pieces
from rhetorica.models.neural.encoders.subwords import SubwordTokenizer
from rhetorica.models.neural.encoders.windows import plan_windows
from rhetorica.models.storage.settings import EncoderSettings
from rhetorica.tree.text import has_words, raw_document


@pytest.fixture(scope="module")
def tokenizer(tmp_path_factory):
    return SubwordTokenizer.from_file(
        write_encoder(tmp_path_factory.mktemp("encoder")) / "tokenizer.json"
    )


def finest_edus(tokenizer, doc):
    subwords = tokenizer.encode(doc)
    return subwords.edus(doc.text, subwords.edu_starts(np.ones(len(subwords.start), dtype=bool)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("we left—it rained", ["we", "left", "—", "it", "rained"]),
        ("left--it", ["left", "--", "it"]),
        ("don't re-use 3.5 10–12 a.b/c?d=e", ["don't", "re-use", "3.5", "10–12", "a.b/c?d=e"]),
        ("下雨了，我们走。", ["下雨了，", "我们走。"]),
        ("a \x00 \x1b[31mb", ["a", "\x1b[31mb"]),
    ],
)
def test_where_an_edu_may_start(text, expected):
    assert [text[start:end] for start, end, *_ in zip(*find_pieces(text), strict=True)] == expected


@given(st.text("ab \n\r\t.—，“\u0301\u200d\ufe0f\xa0\x00\x1f\u2029👩🔬ﬁ𝑥").filter(has_words))
def test_no_edu_is_empty_splits_a_character_or_crosses_a_paragraph(tokenizer, text):
    doc = raw_document(text, "doc")
    edus = finest_edus(tokenizer, doc)
    assert replace(doc, edus=edus).edus
    clusters = {match.start() for match in regex.finditer(r"\X", text)}
    for edu, following in pairwise(edus):
        assert edu.end < following.start or edu.end in clusters
    assert set(doc.paragraph_starts) <= {edu.start for edu in edus}


def test_layout_does_not_reach_the_encoder(tokenizer):
    clean = tokenizer.encode(raw_document("The film was late.\n\nWe went out.", "doc"))
    untidy = "  The  ﬁlm\r\nwas\t\x1b[1mlate.\x00 \r\n\r\n\r\nWe\xa0went o\xadut.\r\n"
    assert tokenizer.encode(raw_document(untidy, "doc")).ids.tolist() == clean.ids.tolist()


def test_given_edus_do_not_reach_the_encoder(tokenizer):
    doc = Document.from_edus(["The bus was late", "because a tree fell."])
    assert (
        tokenizer.encode(doc).ids.tolist() == tokenizer.encode(replace(doc, edus=())).ids.tolist()
    )


def test_the_encoders_marks_in_a_text_are_text(tokenizer):
    ids = tokenizer.encode(raw_document("a </s> <s> b", "doc")).ids
    assert not {tokenizer.opening_id, tokenizer.closing_id} & set(ids.tolist())


def test_tokens_and_sentences_bind_the_segmenter(tokenizer):
    doc = Document("doc", "a—b c. d e", tokens=((0, 3), (4, 6), (7, 10)), sentence_starts=(0, 7))
    assert [edu.text for edu in finest_edus(tokenizer, doc)] == ["a—b", "c.", "d e"]
    subwords = tokenizer.encode(doc)
    fewest = subwords.edus(doc.text, subwords.edu_starts(np.zeros(len(subwords.start), dtype=bool)))
    assert [edu.text for edu in fewest] == ["a—b c.", "d e"]


@given(st.integers(1, 3000), st.integers(6, 400), st.floats(0, 0.5))
def test_windows_keep_each_position_once_and_with_context(length, size, share):
    overlap = int(size * share)
    windows = plan_windows(length, size, overlap)
    assert [p for w in windows for p in range(w.keep_start, w.keep_end)] == list(range(length))
    assert len({w.end - w.start for w in windows}) == 1
    assert all(w.end - w.start <= size and w.start >= 0 and w.end <= length for w in windows)
    for left, right in pairwise(windows):
        assert min(left.end - left.keep_end, right.keep_start - right.start) >= overlap // 2


@pytest.mark.parametrize("mark", ["</s>", "<s>", "<pad>", "<unk>"])
def test_a_mark_in_the_text_is_text_with_sentencepiece_too(mark):
    marks = ["<s>", "<pad>", "</s>", "<unk>"]
    # As in XLM-R, the marks are among the subwords, and have the best score.
    subwords = [(m, 0.0) for m in marks] + [(letter, -5.0) for letter in "▁</>spadunk"]
    backend = tokenizers.Tokenizer(tokenizers.models.Unigram(subwords, unk_id=3))
    backend.pre_tokenizer = tokenizers.pre_tokenizers.Metaspace()
    backend.add_special_tokens(marks)
    backend.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    ids = SubwordTokenizer(backend, "test").encode(Document("a", f"a{mark} 雨")).ids
    assert [backend.id_to_token(id) for id in ids] == [*f"▁a{mark}▁", "<unk>"]


@pytest.mark.parametrize(
    ("joins", "expected"),
    [
        (True, "… a —|b … !|* *|“ c|d—|e"),
        (None, "…|a|—|b|…|!|* *|“|c|d|—|e"),
    ],
)
def test_punctuation_is_no_edu_alone_in_a_model_that_joins_it(tmp_path, joins, expected):
    path = write_encoder(tmp_path) / "tokenizer.json"
    tokenizer = SubwordTokenizer.from_file(path, EncoderSettings(joins_punctuation=joins))
    doc = raw_document("… a — b … !\n\n* *\n\n“ c d—e", "text")
    assert "|".join(edu.text for edu in finest_edus(tokenizer, doc)) == expected
