"""Against published corpora and figures. CONTRIBUTING.md says what the folder must hold."""

import json
from functools import cache

import pytest
from samples import heads, round_trip, written

import rhetorica
from rhetorica import InputError
from rhetorica.files.registry import format_of
from rhetorica.parsing.decoding.shift_reduce import State, in_reduction_order, oracle
from rhetorica.tree.binary import Split, binarize, splits_of, tree_of

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")]

RELEASES = {"V7.3.0": 150, "V8.0.0": 175, "V11.1.0": 255}
MALFORMED_DIS = {
    "V7.3.0": {"interview_messina", "voyage_fortlee", "whow_parachute", "whow_skittles"},
    "V8.0.0": {"voyage_fortlee"},
    "V11.1.0": set(),
}
REFUSED = {
    "empty.rs3": "no <segment>",
    "invalidFile_invalidRelation.rs3": "no <segment>",
    "invalidFile_invalidTagInHeader.rs3": "no <segment>",
    "invalidFile_noBody.rs3": "no <segment>",
    "invalidFile_noHeader.rs3": "no <segment>",
    "onlyRelations.rs3": "no <segment>",
    "invalidFile_segmentWithoutText.rs3": "has no text",
    "invalidFile_wrongXmlRoot.rs3": "not <rst>",
    "paper.rs3": "crossing spans",
    "bare-ampersand.rs3": "line 2: column 18",
}


@cache
def annotated(folder):
    return list(rhetorica.read_many(folder / "rst" / "rstweb"))


def columns(table, *wanted):
    return [[line.split("\t")[i] for i in wanted] for line in table.splitlines() if line]


@pytest.mark.parametrize("release", RELEASES)
def test_gum_dependencies(treebanks, release):
    folder = treebanks / "gum" / release
    assert len(annotated(folder)) == RELEASES[release]
    for doc in annotated(folder):
        published = (folder / "rst" / "dependencies" / f"{doc.id}.rsd").read_text("utf-8")
        assert columns(written(doc, "rsd"), 0, 6, 7) == columns(published, 0, 6, 7), doc.id


@pytest.mark.parametrize("release", RELEASES)
def test_gum_binary_trees(treebanks, release):
    folder = treebanks / "gum" / release
    for doc in annotated(folder):
        path = folder / "rst" / "lisp_binary" / f"{doc.id}.dis"
        if doc.id.removeprefix("GUM_") in MALFORMED_DIS[release]:
            with pytest.raises(InputError, match=rf"{doc.id}.dis, line \d+: .*states the span"):
                rhetorica.read(path)
        else:
            assert rhetorica.read(path).tree == binarize(doc.tree), doc.id


@pytest.mark.parametrize("release", RELEASES)
def test_the_shift_reduce_oracle_rebuilds_every_gum_tree(treebanks, release):
    for doc in annotated(treebanks / "gum" / release):
        splits, state = splits_of(doc.tree), State(len(doc.edus))
        for action in oracle(splits):
            assert action in state.legal_actions()
            state.apply(action)
        relations = (split.relation for split in in_reduction_order(splits))
        built = (
            Split(node.first, left.last, node.last, node.nuclearity, relation)
            for (node, left, _), relation in zip(state.reductions, relations, strict=True)
        )
        assert tree_of(built) == binarize(doc.tree), doc.id


def test_gum_text_is_that_of_the_sentence_comments(treebanks):
    folder = treebanks / "gum" / "V11.1.0"
    for doc in rhetorica.read_many(folder, split="dev"):
        lines = (folder / "dep" / f"{doc.id}.conllu").read_text("utf-8").splitlines()
        sentences = [line[9:] for line in lines if line.startswith("# text = ")]
        assert doc.genre == "reddit" or doc.text.replace("\n\n", " ") == " ".join(sentences)


@pytest.mark.parametrize(
    ("baseline", "span", "uas"), [("right-branching", 9.4, 41.7), ("left-branching", 1.5, 12.2)]
)
def test_huber_and_careninis_baselines(treebanks, run, baseline, span, uas):
    gum = treebanks / "gum" / "V7.3.0"
    assert run("parse", gum, "--split", "test", "--model", baseline, "-o", "out").status == 0
    result = json.loads(run("score", gum, "out", "--split", "test", "--json").out)
    assert (result["documents"], round(result["span"], 1), round(result["uas"], 1)) == (
        20,
        span,
        uas,
    )


def test_liu_and_zeldess_counts(treebanks, run):
    def sizes(groups):
        return {name: (group["documents"], group["edus"]) for name, group in groups.items()}

    gum = treebanks / "gum" / "V8.0.0"
    whole = json.loads(run("stats", gum, "--json").out)
    # Tables 1 and 12, which are one EDU short for academic and whow, and two for reddit.
    assert (whole["documents"], whole["edus"]) == (193, 23_111)
    assert {name: size[0] for name, size in sizes(whole["by_split"]).items()} == {
        "train": 145, "dev": 24, "test": 24,
    }  # fmt: skip
    assert sizes(whole["by_genre"]) == {
        "academic": (18, 1970), "bio": (20, 2066), "fiction": (19, 2458), "whow": (19, 2368),
        "interview": (19, 2404), "news": (23, 1760), "reddit": (18, 2233), "voyage": (18, 1785),
        "conversation": (9, 1878), "speech": (10, 1249), "textbook": (10, 1397), "vlog": (10, 1543),
    }  # fmt: skip
    # Table 17.
    train = sizes(json.loads(run("stats", gum, "--split", "train", "--json").out)["by_genre"])
    assert sizes(whole["by_split"])["train"] == (145, 17_610)
    without = {
        "academic": (131, 16_088), "bio": (129, 15_901), "fiction": (130, 15_640),
        "interview": (130, 15_599), "news": (126, 16_252), "reddit": (131, 15_892),
        "voyage": (131, 16_133), "whow": (130, 15_672),
    }  # fmt: skip
    assert {
        genre: (145 - train[genre][0], 17_610 - train[genre][1]) for genre in without
    } == without
    assert [sum(train[genre][i] for genre in without) for i in (0, 1)] == [122, 13_703]


def test_rels_equals_disrpts_own(treebanks):
    published = (treebanks / "other/disrpt/2025/zho.rst.gcdt_dev.rels").read_text("utf-8")
    wanted = (0, 1, 2, 11, 13, 14)
    documents = rhetorica.read_many(treebanks / "other/gcdt/rs3/dev")
    ours = [row for doc in documents for row in columns(written(doc, "rels"), *wanted)[1:]]
    assert sorted(ours) == sorted(columns(published, *wanted)[1:])


def test_every_other_file_reads_and_survives_or_is_refused_for_its_cause(treebanks):
    paths = [*(treebanks / "other").rglob("*.*"), *(treebanks / "reports").iterdir()]
    paths = [path for path in paths if format_of(path) and path.suffix not in (".txt", ".md")]
    assert len(paths) > 900
    for path in paths:
        format = format_of(path).name
        if cause := "this is rs2" if format == "rs2" else REFUSED.get(path.name):
            with pytest.raises(InputError, match=cause):
                list(rhetorica.read_many(path))
            continue
        for doc in rhetorica.read_many(path):
            assert round_trip(doc, "json") == doc, path
            back = round_trip(doc, format)
            if format == "edus":
                assert [edu.text for edu in back.edus] == [edu.text for edu in doc.edus], path
            else:
                assert back == doc, path


def test_reported_trees(treebanks):
    assert heads(rhetorica.read(treebanks / "reports/no-span-group.rs3").tree) == [2, 0, 2, 3]
    assert heads(rhetorica.read(treebanks / "reports/two-satellites.dis").tree) == [0, 1, 1]
