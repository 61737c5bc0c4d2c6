"""A command and its function give the same result."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from samples import contents, document, rs3, written

import rhetorica
from rhetorica import InputError, RhetoricaWarning, read_many

CAUSE = document("(N 1 S:causal-cause 2)", ["We left", "because it rained."])
LIST = document("(N (N:joint-list 1 N:joint-list 2 N:joint-list 3) S:causal-cause 4)")
BASELINE = "left-branching"

pytestmark = pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")


def printed(errors):
    return [f"error: {error}" for error in errors]


def errors_of(outcome):
    return [line for line in outcome.err.splitlines() if line.startswith("error: ")]


def rows(outcome):
    return [json.loads(line) for line in outcome.out.splitlines()]


@pytest.fixture(autouse=True)
def folders(run, save):
    for folder in "gold", "mixed":
        save(f"{folder}/a.rs3", written(CAUSE, "rs3"))
        save(f"{folder}/c.rs3", written(LIST, "rs3"))
    save("mixed/b.rs3", "<rst>")
    run("parse", "gold", "--model", BASELINE, "-o", "predicted")


@pytest.mark.parametrize("output", ["", "all.jsonl"])
@pytest.mark.parametrize(
    ("command", "function", "settings"),
    [
        (f"parse --binary --model {BASELINE}", "parse_files", {"binary": True, "model": BASELINE}),
        ("convert --to jsonl --binary", "convert", {"to": "jsonl", "binary": True}),
    ],
)
def test_files_are_written_alike_past_a_bad_one(run, command, function, settings, output):
    outcome, seen = run(*command.split(), "mixed", "-o", f"one/{output}"), []
    write = getattr(rhetorica, function)
    report = write("mixed", f"other/{output}", on_error=seen.append, **settings)
    assert contents("one") == contents("other") != {}
    assert printed(report.errors) == printed(seen) == errors_of(outcome)
    assert (report.documents, report.error_count, report.output) == (2, 1, Path("other", output))
    assert json.loads(json.dumps(report.to_dict()))["errors"] == [str(seen[0])]
    assert report.to_table() == f"2 documents written to {report.output}, 1 error\n{seen[0]}\n"


def test_convert_takes_the_options_of_its_command(run):
    options = "--to rsd --scheme chain --relations gum-classes"
    run("convert", "gold/a.rs3", "gold/c.rs3", *options.split(), "-o", "one")
    paths = Path("gold").glob("*.rs3")
    rhetorica.convert(paths, "other", to="rsd", scheme="chain", relations="gum-classes")
    assert contents("one") == contents("other")
    assert b"\t2\tjoint_m" in contents("other")[Path("c.rsd")]


def test_segmenting(run, save, stored_models):
    save("texts/a.txt", "Although it rained, we went out.")
    model, encoder = stored_models / "splitter", stored_models / "encoder"
    run("segment", "texts", "--model", model, "--encoder", encoder, "--to", "rs3", "-o", "one")
    rhetorica.parse_files(
        "texts", "other", model=model, encoder=encoder, to="rs3", segment_only=True
    )
    assert contents("one") == contents("other")
    assert b"<rel name" in contents("other")[Path("a.rs3")]


def test_check(run, save):
    save("mixed/forest.rs3", rs3("s 1, s 2, s 3 2 cause"))
    outcome, report = run("check", "mixed"), rhetorica.check("mixed")
    assert (report.to_table(), printed(report.errors)) == (outcome.out, errors_of(outcome))
    (remark,) = report.to_dict()["irregular"]
    assert f"warning: {remark}\n" in outcome.err
    assert (report.documents, report.error_count) == (3, 1)


def test_stats(run):
    outcome, report = run("stats", "mixed", "--json"), rhetorica.stats("mixed")
    assert (report.to_dict(), printed(report.errors)) == (
        json.loads(outcome.out),
        errors_of(outcome),
    )
    assert report.to_table() == run("stats", "mixed").out
    faultless = report.to_dict() | {"errors": [], "error_count": 0}
    assert rhetorica.stats(read_many("gold")).to_dict() == faultless
    assert rhetorica.stats(LIST).to_dict()["edus"] == 4


def test_relabel(run):
    converted = run("convert", "gold/c.rs3", "--relations", "gum-classes", "--to", "json")
    renamed = rhetorica.relabel(rhetorica.read("gold/c.rs3"), "gum-classes")
    assert written(renamed, "json") == converted.out
    assert renamed.tree.children[1].relation == "causal"
    with pytest.warns(RhetoricaWarning, match="no entry for 'own'"):
        rhetorica.relabel(document("(N 1 S:own 2)"), "gum-classes")


def test_analyse(run):
    pytest.importorskip("matplotlib")
    outcome = run("analyse", "gold", "predicted", "-o", "one")
    report = rhetorica.analyse("gold", "predicted", "other")
    assert contents("one") == contents("other")
    assert report.to_dict() == json.loads(Path("one/results.json").read_text("utf-8"))
    assert outcome.out == f"{report.to_table()}The report is {Path('one/report.html')}.\n"
    in_memory = rhetorica.analyse(read_many("gold"), read_many("predicted"))
    assert in_memory.to_dict()["tables"] == report.to_dict()["tables"]


def test_a_score_with_every_table(run):
    groupings = "genre", "relation", "level", "document"
    options = ["--intervals", "--against", "gold", *(f"--by={name}" for name in groupings)]
    added = {"by": groupings, "intervals": True, "against": rhetorica.score("gold", "gold")}
    score, outcome = (
        rhetorica.score("gold", "predicted"),
        run("score", "gold", "predicted", *options),
    )
    with pytest.warns(RhetoricaWarning, match="mark no") as caught:
        assert score.to_table(**added) == outcome.out
    assert [f"warning: {each.message}" for each in caught] == outcome.err.splitlines()
    assert score.to_dict(**added) == json.loads(
        run("score", "gold", "predicted", "--json", *options).out
    )


@pytest.mark.parametrize(
    ("gold_ids", "predicted_ids"),
    [("ab", "xy"), ("xy", "xy"), ("xx", "xx"), ("ab", "ba"), (["text"] * 2, "ab")],
)
def test_scores_of_files_whose_ids_are_not_their_stems(run, gold_ids, predicted_ids):
    parser = rhetorica.load(BASELINE)
    for stem, doc, gold_id, id in zip("ab", (CAUSE, LIST), gold_ids, predicted_ids, strict=True):
        rhetorica.write(replace(doc, id=gold_id), f"one/{stem}.json")
        rhetorica.write(replace(parser.parse(doc), id=id), f"other/{stem}.json")
    expected = json.loads(run("score", "one", "other", "--json", "--by", "document").out)
    for sides in (
        ("one", "other"),
        (read_many("one"), read_many("other")),
        ("one", parser.parse_many(read_many("other"))),
    ):
        assert rhetorica.score(*sides).to_dict(by="document") == expected
    assert [doc.id for doc in read_many("other")] == list(predicted_ids)


def test_ids_that_pair_still_do_whatever_the_files_are_called():
    for side, stems in ("one", "ab"), ("other", "21"):
        for stem, doc, id in zip(stems, (CAUSE, LIST), "xy", strict=True):
            rhetorica.write(replace(doc, id=id), f"{side}/{stem}.json")
    score = rhetorica.score(read_many("one"), read_many("other"))
    assert (score.full, list(score.by("document"))) == (100, ["x", "y"])


def test_masked_documents_with_no_prediction_are_left_out_alike(run, save):
    save("gold/hidden.rs3", written(document("(N 1 S:causal-cause 2)", ["__", "___"]), "rs3"))
    expected = json.loads(run("score", "gold", "predicted", "--json").out)
    assert rhetorica.score(read_many("gold"), read_many("predicted")).to_dict() == expected


@pytest.mark.parametrize("name", ["score", "analyse"])
def test_there_is_no_figure_over_only_the_readable_files(run, save, name):
    pytest.importorskip("matplotlib")
    save("mixed/d.rs3", "<")
    outcome, seen = run(name, "mixed", "gold", *(["-o", "out"] * (name == "analyse"))), []
    with pytest.raises(InputError, match=r"b\.rs3.* 1 other error"):
        getattr(rhetorica, name)("mixed", "gold", on_error=seen.append)
    assert (outcome.status, outcome.out, outcome.err.splitlines()) == (1, "", printed(seen))


@pytest.mark.parametrize("count_by", [[], ["document"]])
def test_query_tells_files_of_one_name_apart(run, save, count_by):
    for name, doc in ("2020/speech", CAUSE), ("2021/speech", LIST), ("2021/toast", CAUSE):
        save(f"years/{name}.rs3", written(doc, "rs3"))
    expected = rows(run("query", "years", "--to", "jsonl", *(f"--count-by={k}" for k in count_by)))
    assert {row["document"] for row in expected} == {"2020/speech", "2021/speech", "2021/toast"}
    for documents in "years", ["years/2020", "years/2021"], read_many("years"):
        assert list(rhetorica.query(documents, count_by=count_by)) == expected
    assert [doc.id for doc in read_many("years")] == ["speech", "speech", "toast"]
    parsed = rhetorica.load(BASELINE).parse_many(read_many("years"))
    assert next(rhetorica.query(parsed))["document"] == "2020/speech"
    own = replace(next(read_many("years")), id="mine")
    assert next(rhetorica.query(own))["document"] == "mine"


def test_rows_of_documents_keep_their_ids_where_no_names_clash(run, save):
    save("years/2020/speech.rs3", written(CAUSE, "rs3"))
    assert next(rhetorica.query(read_many("years")))["document"] == "speech"
    assert list(rhetorica.query("years")) == rows(run("query", "years", "--to", "jsonl"))


def test_query_parses_files_that_have_no_tree(run, save):
    path = save("a.edus", "We left\nbecause it rained.")
    expected = rows(run("query", path, "--model", BASELINE, "--to", "jsonl"))
    assert list(rhetorica.query(path, model=BASELINE)) == expected != []


def test_query_goes_on_past_a_bad_file_and_read_many_does_not(run):
    outcome, seen, found = run("query", "mixed", "--to", "jsonl"), [], []
    assert list(rhetorica.query("mixed", on_error=seen.append)) == rows(outcome)
    assert printed(seen) == errors_of(outcome) != []
    with pytest.raises(InputError, match=r"b\.rs3"):
        found.extend(rhetorica.query("mixed"))
    assert found == rows(outcome)
    with pytest.raises(InputError, match=r"b\.rs3"):
        rhetorica.stats(read_many("mixed"))
