"""The other forms in which training shows a document."""

import random

from hypothesis import given
from hypothesis import strategies as st
from samples import document, texts, tree, trees

from rhetorica import Document
from rhetorica.models.storage.configs import DataSettings
from rhetorica.models.training.variations import as_lists, as_transcript, excerpts, vary
from rhetorica.tree.binary import binarize

RECIPE = document(
    "(S:heading 1 N (N (N:list 2 N:list (N 3 S:purpose 4)) S:result (N:list 5 N:list 6)))",
    ["Toast", "", "Cut bread.", "", "Heat it", "to brown it.", "", "Done!", "Eat it."],
)


def test_a_transcript_keeps_the_marks_inside_words():
    doc = document("(N 1 S:a 2 S:b 3)", ["“Don't re-use 2.5%,”", "—", "", "Ann said—ÉH?"])
    spoken = as_transcript(doc)
    assert [" ".join(text.split()) for text in texts(spoken)] == [
        "don't re-use 2.5",
        "—",
        "ann said éh",
    ]
    assert spoken.tree == doc.tree and spoken.paragraph_starts == (0, spoken.edus[2].start)


def test_lists_are_made_of_short_paragraphs():
    doc = document(
        "(N 1 S:a 2 S:b 3 S:c 4 S:d 5 S:e 6)",
        ["Toast.", "For Ann.", "", "Cut bread.", "", "Heat it", "to brown it.", "", "Eat"],
    )
    assert as_lists(doc, "{}. ", spaced=True).text == (
        "Toast. For Ann.\n\n1. Cut bread.\n\n2. Heat it to brown it.\n\n3. Eat"
    )
    assert as_lists(doc, "- ", spaced=False).text == (
        "Toast. For Ann.\n\n- Cut bread. - Heat it to brown it. - Eat"
    )


def test_excerpts_are_nodes_of_whole_sentences():
    found = {each.text: each for each in excerpts(RECIPE, 99, random.Random(0))}
    assert found["Heat it to brown it."].tree == tree("(N 1 S:purpose 2)")
    assert found["Done!"].tree == tree("1")
    assert "Heat it" not in found and "Heat it to brown it.\n\nDone!" not in found
    two = found["Cut bread.\n\nHeat it to brown it."]
    assert (two.tree, two.paragraph_starts) == (
        tree("(N:list 1 N:list (N 2 S:purpose 3))"),
        (0, 12),
    )
    assert found[RECIPE.text].tree == binarize(RECIPE.tree)


@given(trees(), st.randoms(use_true_random=False))
def test_every_form_keeps_the_tree_and_the_words(root, chance):
    words = [chance.choice(["So.", "and", "“Why?”", "..."]) for _ in range(root.last + 1)]
    plain = Document.from_edus(part for word in words for part in ["", word][chance.randrange(2) :])
    doc = Document("d", plain.text, plain.edus, root, paragraph_starts=plain.paragraph_starts)
    shown = vary(doc, DataSettings("trees", list_share=0.9, transcript_share=0.5), chance)
    assert shown.tree == root
    pairs = zip(words, texts(shown), strict=True)
    assert all(word.lower().strip("“”?.") in text.lower() for word, text in pairs)
