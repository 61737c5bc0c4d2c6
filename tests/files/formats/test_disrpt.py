import pytest
from samples import chain, document, read_all, read_text, round_trip, texts, written

import rhetorica
from rhetorica import InputError, RhetoricaWarning


def row(id, form, misc="_"):
    return "\t".join([str(id), form, *"_" * 7, misc])


@pytest.mark.parametrize(
    ("header", "begin", "other"),
    [
        ("newdoc_id", "BeginSeg=Yes", "_"),
        ("newdoc_id", "Seg=B-seg", "Seg=O"),
        ("newdoc id", "Seg=B-seg", "Seg=O"),
        ("newdoc\xa0id", "Seg=B-seg", "Seg=O"),
    ],
)
def test_each_generation_of_tok(header, begin, other):
    lines = [f"# {header} = one", row(1, "We", begin), row("2-3", "can't"), row(2, "ca", other)]
    lines += [row(3, "n't", other), row(4, "#sorry", begin), "", f"# {header} = two"]
    first, second = read_all("tok", "\r\n".join([*lines, row(1, "Fine", begin)]))
    assert (first.id, texts(first), first.sentence_starts) == ("one", ["We ca n't", "#sorry"], ())
    assert (second.id, texts(second)) == ("two", ["Fine"])


def test_conllu_gives_the_untokenised_text():
    lines = ["# newpar", row(1, "I", "Discourse=ROOT:1:0"), row("2-3", "can't", "SpaceAfter=No")]
    lines += [row(2, "ca"), row(3, "n't"), row("3.1", "go"), row(4, "."), ""]
    lines += ["# newpar", "# newpar_block = p", row("1-2", "Du"), row(1, "De", "A=b|Seg=B-seg")]
    doc = read_text("conllu", "\n".join([*lines, row(2, "le"), row(3, "pain")]))
    assert doc.text == "I can't.\n\nDe le pain"
    assert texts(doc) == ["I can't.", "De le pain"]
    assert doc.sentence_starts == doc.paragraph_starts == (0, 10)
    with pytest.warns(RhetoricaWarning, match="multiword tokens"):
        assert round_trip(doc, "conllu") == doc


def test_unmarked_tokens_have_no_edus():
    assert read_text("tok", f"{row(1, 'a')}\n{row(2, 'b')}").edus == ()


def test_tok_is_written_in_the_newest_form():
    assert written(document("1", ["We left"]), "tok").splitlines() == [
        "# newdoc id = doc",
        row(1, "We", "Seg=B-seg"),
        row(2, "left", "Seg=O"),
        "",
    ]


def test_an_unmarked_first_token_is_reported():
    with pytest.warns(RhetoricaWarning, match="first token is not marked"):
        assert texts(read_text("tok", f"{row(1, 'a')}\n{row(2, 'b', 'Seg=B-seg')}")) == ["a", "b"]


def test_sentences_of_raw_text_are_guessed():
    with pytest.warns(RhetoricaWarning, match="guessed"):
        doc = round_trip(read_text("txt", "Ask Dr. Lee. She knows."), "conllu")
    assert doc.sentence_starts == (0, 13)


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_rels_of_a_text_without_stops_grows_linearly():
    assert len(written(chain(2000), "rels")) < 12 * len(written(chain(200), "rels"))


def test_a_short_row_is_named():
    with pytest.raises(InputError, match="line 2: expected a token"):
        read_text("conllu", row(1, "a") + "\n2\tb\n")


INTERRUPTED = document(
    "(N (N:same-unit (N 1 S:elaboration-attribute 2) N:same-unit 3) S:causal-result 4)",
    ["The bus", '" which was full', "left .", "We walked ."],
)


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_rels_joins_the_fragments_of_a_unit():
    header, *rows = (line.split("\t") for line in written(INTERRUPTED, "rels").splitlines())
    first, second = (dict(zip(header, cells, strict=True)) for cells in rows)
    assert len(header) == 15
    assert (first["unit1_toks"], first["unit1_txt"]) == ("1-2,7-8", "The bus <*> left .")
    assert (first["s1_toks"], first["dir"], first["label"]) == ("1-8", "1<2", "elaboration")
    assert (second["unit2_toks"], second["orig_label"]) == ("9-11", "causal-result")


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
@pytest.mark.parametrize("dropped", [(), ("u1_raw", "u2_raw", "rel_type")])
def test_rels_of_12_or_15_columns_reads_as_dependencies(dropped):
    rows = [line.split("\t") for line in written(INTERRUPTED, "rels").splitlines()]
    kept = [index for index, name in enumerate(rows[0]) if name not in dropped]
    doc = read_text("rels", "\n".join("\t".join(cells[i] for i in kept) for cells in rows))
    assert texts(doc) == texts(INTERRUPTED)
    assert [(arc.head, arc.relation) for arc in doc.dependencies] == [
        (None, None),
        (0, "elaboration-attribute"),
        (0, "same-unit"),
        (0, "causal-result"),
    ]


def test_columns_of_rels_that_are_not_kept_are_named():
    with pytest.warns(RhetoricaWarning):
        content = written(INTERRUPTED, "rels").replace("\tnone\t", "\texplicit\t")
    assert read_text("rels", content).unread == ("the rel_type column",)


def test_rows_of_rels_that_disagree_on_a_token():
    with pytest.warns(RhetoricaWarning):
        content = written(INTERRUPTED, "rels").replace("bus", "tram", 1)
    with pytest.raises(InputError, match="line 2: token 2 is 'bus' here, but 'tram'"):
        read_text("rels", content)


def test_a_second_head_in_rels_is_reported():
    with pytest.warns(RhetoricaWarning):
        content = written(INTERRUPTED, "rels")
    with pytest.warns(RhetoricaWarning, match="second head"):
        read_text("rels", content + content.splitlines()[-1])


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
@pytest.mark.parametrize(
    ("format", "good", "bad"),
    [
        ("rels", "Two", "Two more"),
        ("rels", "Two", "Two\t"),
        ("tok", "Two\t", "Two"),
        ("conllu", "Two\t", "Two"),
    ],
)
def test_a_bad_row_costs_only_its_document(run, save, format, good, bad):
    docs = [
        document("(N 1 S:cause 2)", [id, "fell."], id.lower()) for id in ("One", "Two", "Three")
    ]
    rhetorica.write(docs, path := save(f"in.{format}", ""))
    path.write_text(path.read_text().replace(good, bad, 1))
    outcome = run("convert", path, "-o", "out.jsonl")
    assert (outcome.status, "The document 'two' is not read" in outcome.err) == (1, True)
    assert [doc.id for doc in rhetorica.read_many("out.jsonl")] == ["one", "three"]


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
@pytest.mark.parametrize("how", ["--to rs3", "--to dis", "--to json --binary"])
def test_rels_becomes_a_tree(run, save, how):
    doc = document("(N 1 S:cause 2)")
    outcome = run("convert", save("in.rels", written(doc, "rels")), *how.split())
    assert read_text(how.split()[1], outcome.out).tree == doc.tree
    assert "neither nuclearity" in outcome.err
    assert run("view", "in.rels", "--layout", "diagram", "-o", "a.svg").status == 0


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_rels_from_rels_is_said_to_be_no_submission(run, save):
    path = save("in.rels", written(document("(N 1 S:cause 2)"), "rels"))
    assert "no DISRPT submission" in run("convert", path, "--to", "rels").err


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_a_row_that_lost_its_first_tab_is_blamed_on_its_document(run, save):
    content = written(document("(N (N 1 S:cause 2) S:result 3)", id="two"), "rels")
    outcome = run("check", save("in.rels", content.replace("two\t", "two ", 1)))
    assert (outcome.out, "'two' is not read" in outcome.err) == (
        "0 documents read, 1 error\n",
        True,
    )
