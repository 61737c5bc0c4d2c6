"""What other parsers write, and graphs for NetworkX."""

import json
from dataclasses import replace

import pytest
from samples import document, signalled, tree

import rhetorica
from rhetorica import InputError, RhetoricaWarning
from rhetorica.files.corpora.corpus import unmasked
from rhetorica.tree.relations import built_in_map, relabel

EDUS = ["It (really) rained,", "so we stayed", "and read ."]
TREE = "(S:Cause 1 N (N:Joint 2 N:Joint 3))"
DMRST = "(1:Satellite=Cause:1,2:Nucleus=span:3) (2:Nucleus=Joint:2,3:Nucleus=Joint:3)\n"
BRACKETS = (
    "((1, 1), 'Satellite', 'Cause')\n((2, 2), 'Nucleus', 'Joint')\n"
    "((3, 3), 'Nucleus', 'Joint')\n((2, 3), 'Nucleus', 'span')\n"
)
MERGE = "".join(
    f"0\t1\t{word}\t_\t_\t_\t0\tO\t_\t{number}\n"
    for number, edu in enumerate(EDUS, 1)
    for word in edu.split()
)
FOUND = (
    "(ROOT (satellite:Cause (text 0)) "
    "(nucleus:span (nucleus:Joint (text 1)) (nucleus:Joint (text 2))))"
)
FILES = {
    "a.dmrst": DMRST,
    "a.brackets": BRACKETS,
    "a.hilda": f"ParseTree('Cause[S][N]', [{EDUS[0]!r},\n ParseTree('Joint[N][N]', "
    f"""["{EDUS[1]}", u'{EDUS[2]} <s> <P>'])])""",
    "a.stagedp": "(SN-Cause\n (EDU _!<P>_<S>_It_-LRB-really-RRB-_rained,!_)\n"
    " (NN-Joint (EDU _!so_we_stayed!_) (EDU _!and_read_.!_)))",
    "a.rstfinder.json": json.dumps(
        {"edu_tokens": [edu.split() for edu in EDUS], "scored_rst_trees": [{"tree": FOUND}]}
    ),
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_each_gives_its_tree_and_words(name, saved, save):
    save("a.edus", saved("\n".join(EDUS)))
    save("a.merge", saved(MERGE))
    doc = rhetorica.read(save(name, saved(FILES[name])))
    assert (doc.id, doc.tree, [edu.text for edu in doc.edus]) == ("a", tree(TREE), EDUS)


@pytest.mark.filterwarnings("ignore:.*numbered EDUs")
@pytest.mark.parametrize("name", FILES)
def test_one_that_is_cut_short_is_refused(name, save):
    content = FILES[name].strip()
    for length in 0, 9, len(content) // 2 + 3, len(content) - 1:
        with pytest.raises(InputError, match=name):
            rhetorica.read(save(name, content[:length]))


@pytest.mark.parametrize(
    ("name", "content", "problem"),
    [
        ("a.dmrst", "(1:Nucleus=span:1,2:Satellite=Cause:999999999)", "do not cover"),
        ("a.dmrst", "(1:Satellite=Cause:1,2:Satellite=Cause:2)", "needs one nucleus"),
        ("a.hilda", "ParseTree('A[N][S]', ['a', __import__('os')])", "not part of a HILDA tree"),
        ("a.stagedp", "(NS-Cause (EDU _!a!_))", "does not have two children"),
        ("a.merge", MERGE.replace("\t2\n", "\t5\n"), "line 4: expected EDU 2"),
    ],
)
def test_a_broken_one_is_refused_with_its_fault(name, content, problem, save):
    with pytest.raises(InputError, match=problem):
        rhetorica.read(save(name, content))


def test_a_tree_without_its_words_can_still_be_scored(save):
    with pytest.warns(RhetoricaWarning, match=r"beside it in a \.edus file"):
        bare = rhetorica.read(save("a.dmrst", repr([DMRST.strip()])))
    assert rhetorica.score(document(TREE, EDUS), bare).full == 100
    with pytest.raises(InputError, match="no words to align them by"):
        rhetorica.score(document("(N 1 S:Cause 2)", EDUS[:2]), bare)
    save("a.edus", "One EDU")
    with pytest.raises(InputError, match="its tree has 3 EDUs"):
        rhetorica.read(save("a.dmrst", DMRST))


def test_dmrst_is_written_with_its_own_classes(tmp_path):
    def written(doc):
        rhetorica.write(doc, tmp_path / "a.dmrst")
        return (tmp_path / "a.dmrst").read_text("utf-8")

    ours = document("(S:causal-cause 1 N (N:joint-list 2 N:joint-list 3))", EDUS)
    assert written(ours) == written(document(TREE, EDUS)) == DMRST
    heading = document("(S:organization-heading 1 N 2)", EDUS[:2])
    assert written(heading) == "(1:Satellite=TextualOrganization:1,2:Nucleus=span:2)\n"
    assert written(document("1", EDUS[:1])) == "NONE\n"
    with pytest.warns(RhetoricaWarning, match="none of DMRST's 18 classes"):
        assert "=Grund:" in written(document("(N 1 S:Grund 2)", EDUS[:2]))


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_real_samples_and_gum_survive(treebanks, tmp_path):
    for path in (treebanks / "faults/other-parsers").iterdir():
        if path.suffix != ".merge":
            found = rhetorica.read(path).tree
            assert found.nuclearity == "NS" and found.children[1].relation.lower() == "explanation"
    classes = built_in_map("gum-to-rstdt"), built_in_map("rstdt-classes")
    for gold in unmasked(rhetorica.read_many(treebanks / "gum/V11.1.0", split="dev")):
        rhetorica.write(gold, tmp_path / "a.dmrst")
        back = relabel(rhetorica.read(tmp_path / "a.dmrst"), classes[1])
        assert back.tree == relabel(gold.binarized(), classes[0]).tree


def test_a_graph_has_the_tree_or_its_dependencies_and_the_secondary_edges():
    doc = signalled(document(TREE, EDUS), ((2, 0, "Result"), "orphan/orphan", "and"))
    graph = rhetorica.to_networkx(doc)
    assert graph.nodes[1, 1] == {"text": "so we stayed"} and len(graph) == 5
    assert graph[0, 2][0, 0][0] == {"relation": "Cause", "role": "satellite", "secondary": False}
    assert graph[0, 0][2, 2][0]["secondary"]
    arcs = rhetorica.to_networkx(doc, dependencies="li").edges(data="relation")
    assert sorted(arcs) == [(0, 2, "Result"), (1, 0, "Cause"), (1, 2, "Joint")]
    with pytest.raises(InputError, match="has no tree"):
        rhetorica.to_networkx(replace(doc, tree=None, signals=(), secondary_edges=()))
