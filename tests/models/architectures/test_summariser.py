import json

import numpy as np
import pytest
from miniatures import gum_files
from tiny import DOCUMENTS, write_summariser_project

import rhetorica
from rhetorica import Document, InputError
from rhetorica.analysis.scoring.rouge import best_extract, grams, rouge
from rhetorica.files.corpora.reading import open_corpus
from rhetorica.files.corpora.summaries import summarised
from rhetorica.models.attention.settings import AttentionSettings
from rhetorica.models.attention.sources import every_head, load_source


def test_rouge_by_hand():
    extract = grams(["The cat sat.", "It slept."], 2)
    references = [grams(["the cat slept"], 2), grams(["Sat it"], 2)]
    assert rouge(extract, references) == pytest.approx((2 * 1 / (3 + 2) * 100 + 0) / 2)


def test_the_best_extract_stops_when_nothing_helps():
    units = ["Rain fell all day,", "as usual,", "and the river rose.", "Rain fell."]
    assert best_extract(units, ["rain fell all day and the river rose"]) == [0, 2]
    assert best_extract(units, ["unrelated"]) == []


def test_it_learns_to_summarise_and_its_attention_parses(run, tmp_path, attending):
    outcome = run("train", write_summariser_project(tmp_path, attending, 30), "-o", "sum")
    assert "dev ROUGE-2 100.0" in outcome.out
    epochs = json.loads((tmp_path / "sum" / "training.json").read_text())["epochs"]
    assert epochs[-1]["loss"] < epochs[0]["loss"] / 2

    source = load_source(AttentionSettings(str(tmp_path / "sum")))
    wordy = Document.from_edus(["Short,", "and far longer than the encoder's window " * 3])
    for matrix in source.matrices(wordy, every_head(source)).values():
        np.testing.assert_allclose(matrix.sum(axis=1), [1, 1], rtol=1e-5)

    rhetorica.write(DOCUMENTS[2], tmp_path / "bus.json")
    common = "bus.json", "--to", "dis"
    induced = run("induce", *common, "--encoder", "sum", "--head", "1.all", "--scoring", "xiao")
    assert "unlabelled" in induced.out
    assert induced.out == run("parse", *common, "--model", "sum").out


def test_raw_records_are_segmented_first(run, save, tmp_path, attending):
    config = write_summariser_project(tmp_path, attending, 1)
    config.write_text(config.read_text().replace("[data]", '[data]\ntext_field = "article"'))
    records = (
        json.dumps({"article": d.text, "summary": [d.edus[0].text, "Yes."]}) for d in DOCUMENTS
    )
    outcome = run("train", config, "-o", "sum", "--data", save("raw.jsonl", "\n".join(records)))
    assert outcome.status == 0 and "1 of its documents are held out" in outcome.err


@pytest.mark.parametrize("summary", [None, "", [], ["Fine.", 3]])
def test_a_record_without_a_summary(save, summary):
    path = save("news.jsonl", json.dumps({"id": "first", "text": "Rain.", "summary": summary}))
    with pytest.raises(InputError, match=r"first has no summary.*summary_field"):
        list(summarised(open_corpus(path), None, "summary"))


def test_of_gums_summaries_only_those_by_people_count(save, tmp_path):
    lines = "# meta::summary1 = (human1) Storms hit.\r\n# meta::summary2 = (gpt4o) A storm.\n"
    for name, content in gum_files().items():
        save(f"gum/{name}", lines + content if name.endswith("harbour.conllu") else content)
    corpus = open_corpus(tmp_path / "gum")
    assert [item.summaries for item in summarised(corpus, "train", "summary")] == [("Storms hit.",)]
    with pytest.raises(InputError, match="no summary marked as human"):
        list(summarised(corpus, "test", "summary"))
