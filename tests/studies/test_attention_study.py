import json
import random
import shutil
from pathlib import Path

import pytest
from hypothesis import given
from places import ROOT
from samples import document, trees
from scipy import stats
from tiny import DOCUMENTS, write_attending_encoder, write_summariser_project

import rhetorica
from rhetorica import Document, run_study
from rhetorica.models.training.config import read_config
from rhetorica.studies.attention.paper import check_rows
from rhetorica.studies.attention.redundancy import compare
from rhetorica.studies.attention.structures import code_of_document, items_of
from rhetorica.studies.runner import fingerprint
from rhetorica.studies.study import read_study
from rhetorica.tree.binary import Split, splits_of, tree_of
from rhetorica.tree.document import edus_at
from rhetorica.tree.layout import space_tokenized

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")

SHIPPED = ROOT / "studies"
HEADS = ["1.1", "1.2", "2.1", "2.2"]
STUDY = r"""
[corpora.own]
corpus = "trees"
paper = "GUM"

[corpora.summaries]
corpus = "summaries"
evaluate = false

[corpora.absent]
corpus = "absent"

[[models]]
name = "One"
encoder = "one"
stride = 4
family = "Tiny"
paper = "BERT"

[[models]]
name = 'Two $\frac$'
encoder = "two"
stride = 4
family = "Tiny"
dev = false

[[models]]
name = "One, coarse"
encoder = "one"
stride = 14
dev = false

[[models]]
name = "Missing"
encoder = "trees"

[[models]]
name = "Skipping"
encoder = "one"
stride = 99

[[baselines]]
name = "Too deep"
train = "sum.toml"
corpus = "summaries"
layer = 3

[[baselines]]
name = "Right"
parser = "right-branching"

[[baselines]]
name = "Two-Stage"
train = "two-stage.toml"
corpus = "own"
supervised = true

[[baselines]]
name = "Sum"
train = "sum.toml"
corpus = "summaries"
layer = 2
"""


def random_document(seed):
    chance = random.Random(seed)
    edus = chance.sample([edu.text for doc in DOCUMENTS for edu in doc.edus], 9)
    splits, pending = [], [(0, len(edus) - 1)]
    for first, last in pending:
        if first < last:
            middle = chance.randrange(first, last)
            splits.append(Split(first, middle, last, chance.choice(["NS", "SN", "NN"]), "cause"))
            pending += [(first, middle), (middle + 1, last)]
    plain = Document.from_edus(edus, id=f"doc{seed}")
    return Document(plain.id, plain.text, plain.edus, tree_of(splits))


SPLITS = {
    "train": [random_document(seed) for seed in range(3)],
    "dev": [random_document(seed) for seed in range(3, 6)],
    "test": [*(random_document(seed) for seed in range(6, 9)), DOCUMENTS[0]],
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    for seed, name in enumerate(["one", "two"]):
        write_attending_encoder(folder / name, seed=seed)
    for split, documents in SPLITS.items():
        for doc in documents:
            rhetorica.write(doc, folder / "trees" / split / f"{doc.id}.rs3")
    write_summariser_project(folder, Path("one"), epochs=1)
    (folder / "two-stage.toml").write_text('architecture = "two-stage"\n[data]\ncorpus = "trees"')
    (folder / "study.toml").write_text(STUDY)
    run_study(folder / "study.toml", folder / "out", device="cpu")
    return folder


def table(project, title):
    tables = json.loads((project / "out" / "results.json").read_text())["tables"]
    found = next(each for each in tables if each["title"].startswith(title))
    return [dict(zip(found["columns"], row, strict=True)) for row in found["rows"]]


def parsed(project, heads, split, metric="span"):
    decoder = "cky" if metric == "span" else "eisner"
    parser = rhetorica.load_attention(project / "one", heads, stride=4, decoder=decoder)
    return list(parser.parse_many(SPLITS[split]))


def scored(project, heads, split, metric):
    return getattr(rhetorica.score(SPLITS[split], parsed(project, heads, split, metric)), metric)


def head_in(cell):
    return cell.removeprefix("L").replace("H", ".")


def spans(documents):
    return {(doc.id, split.first, split.last) for doc in documents for split in splits_of(doc.tree)}


@pytest.mark.parametrize(("metric", "name"), [("span", "Span"), ("uas", "UAS")])
def test_the_scores_are_those_of_the_scorer(project, metric, name):
    test, dev = ({h: scored(project, h, s, metric) for h in HEADS} for s in ("test", "dev"))
    rows = {row["System"]: row for row in table(project, "Best heads")}
    one, by_dev = rows["One"], max(dev, key=dev.get)
    assert (head_in(one[f"{name} head"]), head_in(one[f"{name} dev head"])) == (
        max(test, key=test.get),
        by_dev,
    )
    assert one[name] == pytest.approx(max(test.values()), abs=0.01)
    assert one[f"{name} by dev"] == pytest.approx(test[by_dev], abs=0.01)
    assert one[f"{name} (paper)"] == {"span": 33.0, "uas": 45.2}[metric]
    right = rhetorica.load("right-branching").parse_many(SPLITS["test"])
    expected = getattr(rhetorica.score(SPLITS["test"], right), metric)
    assert rows["Right"][name] == pytest.approx(expected, abs=0.01)
    spread = table(project, f"{name} over all heads")[0]
    assert spread["mean"] == pytest.approx(sum(test.values()) / 4, abs=0.01)

    ranked = sorted(dev, key=dev.get, reverse=True)
    heads = max((ranked[:n] for n in (2, 3, 4)), key=lambda h: scored(project, h, "dev", metric))
    (row,) = [row for row in table(project, "Ensembles") if row["Metric"] == name]
    assert row["Heads"] == ", ".join(heads)
    assert row["Ensemble on test"] == pytest.approx(
        scored(project, heads, "test", metric), abs=0.01
    )


def test_overlap_and_what_the_supervised_parser_misses(project):
    best = table(project, "Best heads")[0]
    ours, gold = spans(parsed(project, head_in(best["Span head"]), "test")), spans(SPLITS["test"])
    (folder,) = [
        f.parent for f in project.glob("out/models/*/model.json") if "two-stage" in f.read_text()
    ]
    theirs = spans(rhetorica.load(folder).parse_many(SPLITS["test"]))
    overlap = table(project, "Overlap on own, Span")[0]
    assert (overlap["One"], overlap["Gold"]) == (100, best["Span"])
    assert overlap["Two-Stage"] == pytest.approx(100 * len(ours & theirs) / len(ours), abs=0.01)
    missed = 100 * len(ours & gold - theirs) / len(ours & gold)
    assert table(project, "Percentage of correct")[0]["Span"] == pytest.approx(missed, abs=0.01)


def test_redundancy_pairs_heads_and_models(project):
    head, model = table(project, "Redundancy in Tiny")[:2]
    assert [row[f"Pairs, {k}"] for row in (head, model) for k in ("same", "other")] == [
        4,
        24,
        12,
        16,
    ]
    other = (rhetorica.load_attention(project / "two", h, stride=4) for h in HEADS)
    pairs = [
        (spans(parsed(project, name, "test")), spans(parser.parse_many(SPLITS["test"])))
        for name, parser in zip(HEADS, other, strict=True)
    ]
    expected = sum(100 * len(one & two) / len(one) for one, two in pairs) / 4
    assert head["Mean, same"] == pytest.approx(expected, abs=0.01)


def test_the_statistical_tests_and_too_few_pairs():
    same, other = [60, 70, 80], [10, 20, 30]
    *means, _, _, levene, t, p, _ = compare(same, other)
    assert (means, levene) == ([70, 20], 1)
    assert t == pytest.approx(50 / (100 * 2 / 3) ** 0.5)
    assert p == pytest.approx(2 * stats.t.sf(t, 4))
    assert compare([50], []) == [50] + [None] * 7


def test_what_is_missing_is_reported_and_the_rest_is_drawn(project):
    results = json.loads((project / "out" / "results.json").read_text())
    assert set(results["not_run"]) == {"Missing", "Skipping", "Too deep", "the corpus absent"}
    assert [row["Stride"] for row in table(project, "One and longer strides")] == [4, 14]
    page = (project / "out" / "report.html").read_text()
    assert "Not run" in page and page.count("<img") == len(list(project.glob("out/figures/*"))) == 6
    assert not any("rained" in path.read_text() for path in project.glob("out/*.json"))


def test_the_summariser_is_trained_without_the_test_documents(project):
    cards = [path.read_text() for path in project.glob("out/models/*/README.md")]
    assert any("2 training documents with summaries" in card for card in cards)


def test_a_rerun_elsewhere_needs_only_the_json(project, run, tmp_path, monkeypatch, cache):
    moved = shutil.copytree(project, tmp_path / "moved", ignore=shutil.ignore_patterns("models"))
    (moved / "out" / "report.html").unlink()
    monkeypatch.delattr("rhetorica.models.attention.encoder.AttentionEncoder.read")
    outcome = run("study", moved / "study.toml", "-o", moved / "out", "--device", "cpu")
    assert outcome.status == 0 and "Not run: the corpus absent; Too deep; Missing;" in outcome.out
    assert table(moved, "Best heads") == table(project, "Best heads")
    assert (moved / "out" / "report.html").exists() and not (moved / "out" / "models").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("stride = 14", "strides = 14", "unknown field `strides`"),
        ('name = "Right"', 'name = "One"', "'One' is taken"),
        ('corpus = "own"', 'corpus = "other"', "which `corpora` lacks"),
        ('parser = "right-branching"', "", "needs either `parser`"),
        ('paper = "BERT"', 'paper = "Bert"', "no row 'Bert'"),
        ("[corpora.own]", 'kind = "other"\n[corpora.own]', "unknown kind"),
        ('"two-stage.toml"', '"none.toml"', "none.toml"),
        ('corpus = "trees"', 'corpus = "nowhere"', "does not exist"),
    ],
)
def test_a_faulty_definition_gives_one_line(project, run, old, new, message):
    (project / "faulty.toml").write_text(STUDY.replace(old, new))
    outcome = run("study", project / "faulty.toml", "-o", "out")
    assert (outcome.status, len(outcome.err.splitlines()), message in outcome.err) == (1, 1, True)


def test_a_plain_folder_stands_in_for_the_first_corpus(project, run, save):
    study = save(
        "s.toml",
        '[corpora.gum]\ncorpus = "gum"\n[[baselines]]\nname = "L"\nparser = "left-branching"',
    )
    rhetorica.write(document("(N (N 1 S:cause 2) S:cause 3)"), study.with_name("mine") / "a.dis")
    assert run("study", study, "-o", "out", "--data", "mine").out.split()[-7:-4] == [
        "L",
        "100.0",
        "0.0",
    ]
    assert run("study", study, "-o", "out", "--data", "gun=mine").status == 2


@given(trees())
def test_a_tree_keeps_its_spans_as_a_code(tree):
    plain = Document.from_edus(["word"] * (tree.last + 1))
    code = code_of_document(Document("doc", plain.text, plain.edus, tree), "span")
    assert items_of(code, "span") == {(split.first, split.last) for split in splits_of(tree)}


@pytest.mark.parametrize(
    "path",
    [*sorted(SHIPPED.glob("attention-*.toml")), SHIPPED / "huber-carenini-2022.toml"],
    ids=lambda path: path.stem,
)
def test_the_shipped_definitions_are_sound(path):
    study = read_study(path)
    check_rows(system.paper for system in (*study.models, *study.baselines))
    assert all(read_config(Path(b.train)) for b in study.baselines if b.train)
    assert study.corpora["gum"].version == "V7.3.0"


def test_a_tokenized_model_reads_the_tokens(project, run, save, tmp_path):
    text = "We went,because it rained."
    tokens = (0, 2), (3, 7), (7, 8), (8, 15), (16, 18), (19, 25), (25, 26)
    edus = edus_at(text, [(0, 8), (8, 26)])
    rhetorica.write(
        Document("a", text, edus, DOCUMENTS[0].tree, tokens=tokens), tmp_path / "a.json"
    )
    model = f'[[models]]\nencoder = "{(project / "one").as_posix()}"\nstride = 4\ndev = false\n'
    study = (
        f'[corpora.a]\ncorpus = "a.json"\n{model}name = "A"\n{model}name = "B"\ntokenized = true'
    )
    assert run("study", save("s.toml", study), "-o", "out").status == 0
    jobs = [json.loads(path.read_text()) for path in tmp_path.glob("out/*each-head*")]
    spaced = space_tokenized(rhetorica.read(tmp_path / "a.json"))
    assert {job["job"][0]: job["data"] == fingerprint([spaced]) for job in jobs} == {
        "A": False,
        "B": True,
    }


def test_a_run_that_fails_leaves_the_earlier_report(project, run, save):
    baseline = '[corpora.a]\ncorpus = "a"\n[[baselines]]\nname = "B"\nparser = "{}"'
    options = "-o", "out", "--data", project / "trees"
    assert run("study", save("s.toml", baseline.format("left-branching")), *options).status == 0
    earlier = Path("out/results.json").read_text()
    assert run("study", save("s.toml", baseline.format("absent")), *options).status == 1
    assert Path("out/results.json").read_text() == earlier
