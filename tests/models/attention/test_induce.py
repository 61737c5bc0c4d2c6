import json

import literal
import pytest
from tiny import DOCUMENTS

import rhetorica
from rhetorica import InputError
from rhetorica.models.attention.settings import AttentionSettings, Head
from rhetorica.models.attention.sources import load_source
from rhetorica.tree.binary import splits_of

SHOP = DOCUMENTS[1]


@pytest.fixture
def induce(run, attending, tmp_path):
    rhetorica.write(SHOP, tmp_path / "shop.json")

    def run_induce(*rest):
        stride = () if "--stride" in rest else ("--stride", 4)
        return run("induce", "--encoder", attending, *stride, *rest)

    return run_induce


def test_the_command_decodes_the_named_head(induce, attending, tmp_path):
    source = load_source(AttentionSettings(str(attending), stride=4))
    matrix = source.matrices(SHOP, [Head(2, 1)])[Head(2, 1)].tolist()
    assert induce("shop.json", "--head", "2.1", "-o", "tree.rs3").status == 0
    splits = splits_of(rhetorica.read(tmp_path / "tree.rs3").tree)
    assert {(*s[:3], s.nuclearity == "NS") for s in splits} == literal.cky(matrix, [0] * 4)
    assert {split.relation for split in splits} == {"unlabelled"}
    rsd = induce("shop.json", "--head", "2.1", "--decoder", "eisner", "--to", "rsd").out
    heads = [int(line.split("\t")[6]) - 1 for line in rsd.strip().splitlines()]
    assert heads == literal.eisner(matrix)


def test_the_ways_to_name_an_ensemble_agree(induce, attending):
    spellings = ["1.all"], ["1.2, 1.1"], ["1.1", "--head", "1.2,1.1"]
    (stored,) = {induce("shop.json", "--to", "json", "--head", *heads).out for heads in spellings}
    parsed = rhetorica.load_attention(attending, ["1.1", "1.2"], stride=4).parse(SHOP)
    assert stored == parsed.to_json()


def test_raw_text_goes_through_the_default_segmenter(induce, save, shipped):
    text = "We stayed because it rained.\n\nThe others left, although it was late."
    outcome = induce(
        save("a.txt", text), "--head", "1.1", "--constraint", "paragraph", "--to", "json"
    )
    stored = json.loads(outcome.out)
    assert [e["start"] for e in stored["edus"]] == [e.start for e in shipped.segment(text).edus]
    assert len(stored["edus"]) == 4


@pytest.mark.filterwarnings("ignore:.*Parseval is left out")
@pytest.mark.parametrize("decoder", ["cky", "eisner", "chu-liu-edmonds"])
def test_a_folder_is_induced_and_scored(induce, run, attending, tmp_path, cache, decoder):
    for doc in DOCUMENTS:
        rhetorica.write(doc, tmp_path / "gold" / f"{doc.id}.json")
    options = "--head", "2.2", "--decoder", decoder, "--no-cache"
    assert induce("gold", *options, "-o", "induced").status == 0
    assert not (cache / "attention").exists()
    parser = rhetorica.load_attention(attending, "2.2", stride=4, decoder=decoder)
    expected = list(parser.parse_many(DOCUMENTS))
    assert [rhetorica.read(f"induced/{doc.id}.json") for doc in DOCUMENTS] == expected
    scores = json.loads(run("score", "gold", "induced", "--json").out)
    wanted = rhetorica.score(DOCUMENTS, expected, labels="fine")
    assert scores["uas"] == pytest.approx(wanted.uas, abs=0.01)


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--head", "3.1"], 1, "2 layers of 2 heads"),
        (["--head", "0.1"], 2, "counting both from 1"),
        (["--head", "9"], 2, "LAYER.HEAD"),
        (["--head", "1.1", "--root", "free"], 2, "only dependency trees"),
        (["--head", "1.1", "--decoder", "eisner", "--to", "rs3"], 2, "Write rsd or json"),
        (["--head", "1.1", "--stride", "99"], 1, "would skip text"),
    ],
)
def test_faulty_options(induce, options, status, message):
    outcome = induce("shop.json", *options)
    assert (outcome.status, message in outcome.err) == (status, True)


@pytest.mark.parametrize("name", ["long.edus", "long.txt"])
def test_a_long_text_is_refused_before_any_model_is_loaded(run, save, tmp_path, name):
    path = save(name, "This line has some words in it, as many as an EDU may have.\n" * 2500)
    outcome = run("induce", path, "--encoder", tmp_path / "absent", "--head", "1.1")
    assert (outcome.status, len(outcome.err.splitlines())) == (1, 1)
    assert "--constraint paragraph" in outcome.err


def test_python_refuses_what_the_command_would(attending):
    with pytest.raises(TypeError, match=r"would be 9\.1"):
        rhetorica.load_attention(attending, 9.10)
    for name, value in ("decoder", "viterbi"), ("stride", 0), ("constraint", "word"):
        with pytest.raises(InputError, match=f"`{name}`"):
            rhetorica.load_attention(attending, "1.1", **{name: value})


def test_a_head_as_reports_print_it(run, save, attending):
    induce = "induce", save("a.edus", "We left\nas it rained\nall day."), "--encoder", attending
    induce += "--stride", 4
    dotted, printed = run(*induce, "--head", "2.1,1.2"), run(*induce, "--head", "L2H1,l1h2")
    assert (printed.status, printed.out) == (0, dotted.out)
