import pytest
from samples import document, heads, read_text, round_trip, texts, tree

from rhetorica import InputError, RhetoricaWarning
from rhetorica.tree.binary import binarize

TREEBANK_STYLE = """( Root (span 1 3)
  ( Nucleus (leaf 1) (rel2par span) (text _!Prices rose (again_!) )
  ( Satellite (leaf 2) (rel2par Consequence-s-e) (text _!so we saved.<P>_!) )//TT_ERR
  ( Satellite (leaf 3)
    (rel2par comment)
    (text
      _!It helped :)_!))
)
"""


def dis(*children):
    leaves = (
        f"( {role} (leaf {n}) (rel2par {relation}) (text _!unit {n}_!) )"
        for n, (role, relation) in enumerate((child.split() for child in children), 1)
    )
    return f"( Root (span 1 {len(children)})\n" + "\n".join(leaves) + "\n)"


def test_the_treebanks_dialect():
    doc = read_text("dis", TREEBANK_STYLE)
    assert texts(doc) == ["Prices rose (again", "so we saved.", "It helped :)"]
    assert doc.paragraph_starts == (0, doc.edus[2].start)
    assert heads(doc.tree) == [0, 1, 1]
    assert binarize(doc.tree) == tree("(N (N 1 S:Consequence-s-e 2) S:comment 3)")
    assert round_trip(doc, "dis") == doc


def test_a_paragraph_mark_inside_an_edu_survives():
    doc = read_text("dis", TREEBANK_STYLE.replace("so we", "so <P> we"))
    assert len(doc.paragraph_starts) == 3
    assert round_trip(doc, "dis") == doc


def test_a_paragraph_mark_at_the_very_end_is_no_break():
    doc = read_text("dis", dis("Nucleus span", "Satellite a").replace("unit 2", "unit 2<P>"))
    assert doc == document("(N 1 S:a 2)")


def test_wrapped_text_and_colons():
    content = dis("Nucleus span", "Satellite act:goal").replace("unit 2", "<s><EDU>go</EDU></s>")
    assert read_text("dis", content) == document("(N 1 S:act:goal 2)", ["unit 1", "go"])


def test_a_satellite_beside_several_nuclei():
    doc = read_text("dis", dis("Nucleus list", "Nucleus list", "Satellite cause"))
    assert doc.tree == tree("(N (N:list 1 N:list 2) S:cause 3)")


def test_a_lone_nucleus_with_a_relation():
    with pytest.warns(RhetoricaWarning, match="line 1: .*only one nucleus"):
        assert read_text("dis", dis("Nucleus list", "Satellite a")).tree == tree("(N 1 S:a 2)")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (
            TREEBANK_STYLE.replace("span 1 3", "span 1 4"),
            "line 1: .*span 1-4, but its leaves are 1-3",
        ),
        (TREEBANK_STYLE.replace("leaf 2", "leaf 5"), "line 3: .*5-5"),
        (TREEBANK_STYLE.rstrip(")\n") + "))", "line 1: this node is never closed"),
        (TREEBANK_STYLE + TREEBANK_STYLE, "line 9: .*text after the tree"),
        (TREEBANK_STYLE + "stray", "line 9: .*text after the tree"),
        (TREEBANK_STYLE.replace("(again_!", "(again"), "line 2"),
        (dis("Satellite a", "Satellite b"), "no nucleus"),
        (dis("Nucleus span", "Satellite span"), "line 3: this satellite has no relation"),
        (dis("Nucleus span", "Satellite a").replace("unit 2", " "), "line 3: .*no text"),
        ("", "no tree"),
    ],
)
def test_faults(content, message):
    with pytest.raises(InputError, match=message):
        read_text("dis", content)


def test_a_forest_is_joined_and_that_is_reported():
    with pytest.warns(RhetoricaWarning, match="needs one tree"):
        joined = round_trip(document("(R 1 R (N 2 S:a 3))"), "dis")
    assert joined.tree == tree("(N:virtual-root 1 N:virtual-root (N 2 S:a 3))")


def test_text_that_looks_like_markup_is_reported():
    with pytest.warns(RhetoricaWarning, match="EDU 2 has text that readers of dis will take for"):
        round_trip(document("(N 1 S:a 2)", ["type", "a <P> tag"]), "dis")


def test_text_that_would_break_the_tree_is_refused():
    with pytest.raises(InputError, match=r"EDU 2 has text that would break.*Write rs3"):
        round_trip(document("(N 1 S:a 2)", ["type", "(text _!a_!) (leaf 3)"]), "dis")
