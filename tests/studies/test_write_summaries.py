"""The script that makes the Sum baseline's corpus, up to the point where it needs BART."""

import json
import runpy
from types import SimpleNamespace

import pytest
from places import ROOT

SCRIPT = ROOT / "studies" / "write_summaries.py"
PARAGRAPH = "The river rose again. " * 30 + "Nobody left."


@pytest.fixture(scope="module")
def script():
    return SimpleNamespace(**runpy.run_path(str(SCRIPT)))


def saved(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def story(number, paragraphs):
    return {"id": f"s{number}", "text": "\n\n".join([f"Day {number}."] + [PARAGRAPH] * paragraphs)}


def test_texts_are_cut_at_a_paragraph_and_short_ones_are_left_out(script, tmp_path):
    texts = [saved(tmp_path / "texts.jsonl", [story(1, 1), story(2, 2), story(30, 5)])]
    assert script.sample(texts, 2) == [story(2, 2), story(30, 2)]
    with pytest.raises(SystemExit, match="Only 2 texts"):
        script.sample(texts, 3)


def test_a_rerun_goes_on_only_with_the_same_sample(script, tmp_path):
    records, output = [story(number, 2) for number in range(4)], tmp_path / "summaries.jsonl"
    assert script.count_done(output, records) == 0
    saved(output, [record | {"summary": "It rose."} for record in records[:2]])
    assert script.count_done(output, records) == 2
    for other in records[1:], records[:1]:
        with pytest.raises(SystemExit, match="another sample"):
            script.count_done(output, other)
