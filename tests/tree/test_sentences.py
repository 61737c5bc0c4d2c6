"""Finding sentences at EDUs, and folding trees over them."""

import pickle
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import (
    chain,
    confidences,
    document,
    enhanced_documents,
    round_trip,
    signalled,
    texts,
    tree,
    with_confidence,
    written,
)

from rhetorica import Arc, Document
from rhetorica.tree.pins import is_persons
from rhetorica.tree.sentence_trees import folded
from rhetorica.tree.sentences import with_sentences


@pytest.mark.parametrize(
    "marked",
    [
        "We left | because it rained. || Nobody minded.",
        "We saw Dr. | Smith. || She was kind.",
        "As Smith et al. | (2019) | found, | it works.",
        "As Smith et al. | found, | it works.",
        "It was shown by Smith et al. || Others agree.",
        "We met at 6 p.m. | when it was dark.",
        "He was born there. | [2] [3] || He died in Rome.[4] || It is known.⁵ || So it goes.",
        "It is known.12 || So it goes.",
        "“Sorry!” | I said. || “Really?” | she asked. || “Yes.” || Then she left.",
        "2.1.3. | Methods",
        "It was lovely. || then we went home.",
        "Mix for 5 secs. | before serving.",
        "It was in PBS. || mRNA was then added.",
        "Apple Inc. | (AAPL) | rose 3%.",
        "Apple Inc. | (AAPL) rose 3%.",
        "Prices rose. | (Smith 2019) || Wages fell. | (Lee, 2020). || (They rose later.) || Fine.",
        "It kills.1,2 || So does this.14-16 || It is bad. ;) || We left.",
        "— Ты придёшь? | — спросил он. || — Да.",
        "「本当ですか？」 | と彼女は聞いた。 || ところが違った。",
        "“你去哪儿？” | 他问。",
        "“Is it over?” || Mary said nothing.",
        "i like it. || so i stayed.",
        "Well … | maybe not.",
        "Great! 👍 || See you there.",
        "Er sagte: | „Es regnet.“ || Wir blieben, lasen usw. | und gingen dann.",
        "Это было в V в. | до н. э. || Потом всё изменилось.",
        "他说：| “下雨了。” || 我们没有出门！ || 你呢？",
        "बारिश हुई। || हम घर पर रहे।",
        "We left . || It rained | as Mr . | Jones said .",
    ],
)
def test_sentences_start_at_some_edus(marked):
    sentences = marked.split("||")
    doc = Document.from_edus(edu for sentence in sentences for edu in sentence.split("|"))
    expected = [" ".join(map(str.strip, sentence.split("|"))) for sentence in sentences]
    assert [sentence.text for sentence in doc.sentences] == expected
    assert all(doc.text[start:end] == text for start, end, text in doc.sentences)


def test_a_paragraph_ends_a_sentence_and_a_greek_question_does():
    assert len(Document.from_edus(["Rain", "", "It fell"]).sentences) == 2
    doc = Document.from_edus(["Βρέχει;", "Ναι."])
    assert [len(replace(doc, language=code).sentences) for code in ("el", "en")] == [2, 1]


def test_a_long_stretch_without_punctuation_falls_into_its_edus():
    assert len(Document.from_edus(["and so we went on"] * 20).sentences) == 1
    assert len(Document.from_edus(["and so we went on"] * 21).sentences) == 21
    assert len(Document.from_edus(["and so we went on,"] * 40).sentences) == 1


def test_a_files_own_sentences_are_kept():
    doc = replace(document("(N 1 S:cause 2)", ["It rained.", "We left."]), sentence_starts=(0,))
    assert with_sentences(doc) is doc and texts(folded(doc)) == ["It rained. We left."]
    assert Document("raw", "It rained.").sentences == ()
    assert Document("raw", "A. B. ", sentence_starts=(0, 3)).sentences == (
        (0, 2, "A."),
        (3, 5, "B."),
    )


@pytest.mark.parametrize(
    ("edus", "before", "after"),
    [
        ("A b. C.", "(N (N 1 S:cause 2) S:result 3)", "(N 1 S:result 2)"),
        # The second sentence supports a clause of the first.
        ("A b. C.", "(N 1 S:cause (N 2 S:elaboration 3))", "(N 1 S:elaboration 2)"),
        # A clause reports both sentences.
        ("A b. C.", "(S:attribution 1 N (N:list 2 N:list 3))", "(N:list 1 N:list 2)"),
        (
            "A. B c. D.",
            "(S:background (N 1 S:cause 2) N (N 3 S:result 4))",
            "(S:background 1 N (N 2 S:result 3))",
        ),
        ("A. B c.", "(R 1 R (N 2 S:cause 3))", "(R 1 R 2)"),
    ],
)
def test_the_rule_for_folding(edus, before, after):
    edus = [f"{edu[0] * 2}{edu[1:]}" for edu in edus.split()]
    assert folded(document(before, edus)).tree == tree(after)


def test_what_joins_two_sentences_is_kept():
    doc = document("(N (N 1 S:cause 2) S:result 3)", ["We left", "as it rained.", "So we ran."])
    doc = signalled(doc, (1, "dm/dm", "as"), (2, "dm/dm", "So"))
    doc = with_confidence(doc, {(0, 1): 0.9, (0, 2): 0.4})
    result = folded(replace(doc, decided={(0, 1): "relation", (0, 2): "parts"}))
    assert result.signals == (replace(doc.signals[1], source=(1, 1)),)
    assert [each for each in confidences(result) if each] == [0.4]
    assert result.decided == {(0, 1): "parts"}


def test_dependencies_are_folded_too():
    arcs = Arc(), Arc(0, "cause"), Arc(1, "result")
    doc = replace(Document.from_edus(["We left", "as it rained.", "We ran."]), dependencies=arcs)
    assert folded(doc).dependencies == (Arc(), Arc(0, "result"))


@given(enhanced_documents(), st.data())
def test_any_tree_folds_into_one_tree(doc, data):
    starts = [edu.start for edu in doc.edus]
    chosen = tuple(sorted({0, *data.draw(st.sets(st.sampled_from(starts)))}))
    result = folded(replace(doc, sentence_starts=chosen))
    assert tuple(edu.start for edu in result.edus) == chosen
    assert " ".join(texts(result)) == doc.text
    assert [arc.head for arc in result.arcs()].count(None) == 1
    assert folded(result) is result
    unchanged = replace(doc, sentence_starts=tuple(starts))
    assert folded(unchanged) == unchanged


def test_a_deep_tree():
    doc = chain(3000)
    doc = replace(doc, sentence_starts=tuple(edu.start for edu in doc.edus[::2]))
    assert folded(doc).tree == chain(1500).tree


@pytest.mark.filterwarnings("ignore:.*cannot hold")
@pytest.mark.parametrize("format", ["json", "rs3", "rs4", "rsd"])
def test_a_file_tells_its_leaves_and_stays_a_persons(format):
    doc = folded(document("(N (N 1 S:cause 2) S:result 3)", ["We left", "at last.", "We ran."]))
    again = round_trip(doc, format)
    assert (again.leaves, again.tree, again.decided) == ("sentences", doc.tree, None)
    assert is_persons(again)


@pytest.mark.filterwarnings("ignore:.*cannot hold")
@pytest.mark.parametrize("format", ["json", "rs3", "rsd"])
def test_a_document_from_another_process_is_written_the_same(format):
    doc = replace(with_sentences(document("(N 1 S:cause 2)")), model="en-small")
    assert written(pickle.loads(pickle.dumps(doc)), format) == written(doc, format)
