import json
import os
import socket
import subprocess
import sys
from itertools import count, islice

import numpy as np
import pytest
import regex
from places import ROOT
from samples import round_trip, states_of, texts
from tiny import load_on_torch

import rhetorica
from rhetorica import Document, InputError
from rhetorica.models.storage.folder import DEFAULT_MODEL, find_model
from rhetorica.tree.binary import binarize
from rhetorica.tree.text import MAX_CHARACTERS

FOLDER = find_model(DEFAULT_MODEL)
EXAMPLE = (ROOT / "examples" / "footbridge.txt").read_text("utf-8")
LONG = "\n".join(EXAMPLE.replace("May", month) for month in ("March", "June") * 3)


def analysis(doc):
    return [" ".join(text.split()) for text in texts(doc)], doc.tree


@pytest.mark.parametrize(
    ("text", "edus", "nuclearity", "relation"),
    [
        ("We stayed because it rained.", ["We stayed", "because it rained."], "NS", "cause"),
        ("We left early to find a seat.", ["We left early", "to find a seat."], "NS", "goal"),
        ("If it rains , we 'll stay .", ["If it rains ,", "we 'll stay ."], "SN", "condition"),
    ],
)
def test_plain_cases(shipped, text, edus, nuclearity, relation):
    doc = shipped.parse(text)
    assert (texts(doc), doc.tree.nuclearity) == (edus, nuclearity)
    assert doc.tree.children[nuclearity.index("S")].relation.endswith(relation)


def test_how_a_text_is_saved_does_not_matter(shipped):
    wrapped = regex.sub(r"(.{35,}?) ", r"\1\n", EXAMPLE)
    variants = [wrapped, wrapped.replace("\n", "\r\n"), EXAMPLE.replace("\n\n", "\n")]
    variants += ["\ufeff  " + EXAMPLE.replace(" ", "  ").replace("of ", "of\xa0")]
    clean = analysis(shipped.parse(EXAMPLE))
    for text in variants:
        doc = shipped.parse(text)
        assert doc.text == text.removeprefix("\ufeff")
        assert analysis(doc) == clean


def test_a_result_does_not_depend_on_its_batch(shipped):
    sources = ["Thanks", EXAMPLE, "We left early to find a seat."]
    assert list(shipped.parse_many(sources)) == [shipped.parse(source) for source in sources]


def test_int8_vectors_depend_on_neither_other_texts_nor_threads(shipped):
    alone = states_of(rhetorica.load(DEFAULT_MODEL, threads=1), [LONG])
    among_others = states_of(rhetorica.load(DEFAULT_MODEL, threads=3), ["?!" * 300, LONG, "Thanks"])
    assert np.array_equal(alone[0], among_others[1])


@pytest.mark.slow
def test_the_engines_agree(shipped):
    on_torch = load_on_torch(FOLDER)
    in_float32 = rhetorica.load(DEFAULT_MODEL, precision="float32")
    assert in_float32.parse(LONG) == on_torch.parse(LONG)
    exact, same, rounded = (states_of(p, [LONG])[0] for p in (on_torch, in_float32, shipped))
    spread = np.linalg.norm(exact - exact.mean(axis=0))
    assert np.linalg.norm(same - exact) / spread < 1e-4
    assert 1e-3 < np.linalg.norm(rounded - exact) / spread < 0.12


def test_a_prepared_model_starts_without_torch_or_the_hub(shipped):
    script = """
import os, sys, rhetorica
assert len(rhetorica.load().parse("We stayed because it rained.").edus) == 2
assert not {"torch", "transformers", "huggingface_hub", "onnx"} & set(sys.modules)
assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
"""
    unset = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run([sys.executable, "-c", script], env=unset, capture_output=True)
    assert done.returncode == 0, done.stderr


def test_parse_many_is_lazy_and_yields_everything_before_a_bad_text(shipped):
    endless = (f"Room {number}" for number in count())
    assert [doc.text for doc in islice(shipped.parse_many(endless), 2)] == ["Room 0", "Room 1"]
    results = shipped.parse_many(["Fine.", " \n", "Never reached."])
    assert next(results).text == "Fine."
    with pytest.raises(InputError, match="no text"):
        next(results)


def test_given_edus_are_kept_however_odd(shipped):
    given = Document.from_edus(
        ["Although it rained, we went.", "\x00", "", "!", "No one", "\u200b"]
    )
    doc = shipped.parse(given)
    assert (doc.edus, doc.tree.last) == (given.edus, 4)


def test_lists_are_flat_unless_binary_is_asked_for(shipped):
    text = "She opened the door, took off her coat, sat down and began to read."
    flat, binary = shipped.parse(text), shipped.parse(text, binary=True)
    assert flat.tree.nuclearity == "NNNN"
    assert binarize(flat.tree) == binary.tree


def test_segment_gives_the_edus_of_parse(shipped):
    doc = shipped.segment(EXAMPLE)
    assert (doc.edus, doc.tree) == (shipped.parse(EXAMPLE).edus, None)


def test_a_text_of_several_windows(shipped):
    doc = shipped.parse("\n".join([EXAMPLE] * 14))
    assert len(doc.edus) == 14 * len(shipped.parse(EXAMPLE).edus)


def test_refusals(shipped):
    with pytest.raises(InputError, match="limit for one document is 5,000,000"):
        shipped.parse("a" * (MAX_CHARACTERS + 1))
    with pytest.raises(InputError, match="surrogate"):
        shipped.parse("caf\udce9")
    with pytest.raises(TypeError, match="a Path or a Document, not bytes"):
        shipped.parse(b"We stayed.")
    with pytest.raises(TypeError, match="use parse"):
        shipped.parse_many("one text")


def test_segment_and_parse_from_standard_input(run):
    text = b"Although it rained, we went.\n\nNobody minded."
    edus = run("segment", "-", stdin=text).out
    assert edus == "Although it rained,\nwe went.\n\nNobody minded.\n"
    stored = json.loads(
        run("parse", "-", "--from", "edus", "--to", "json", stdin=edus.encode()).out
    )
    assert (len(stored["edus"]), len(stored["nodes"])) == (3, 5)


def test_no_network_and_no_cached_encoder_is_one_line(tmp_path, cache):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        endpoint = f"http://127.0.0.1:{closed.getsockname()[1]}"
        hub = {"HF_ENDPOINT": endpoint, "HF_HOME": str(tmp_path), "HF_HUB_CACHE": str(tmp_path)}
        done = subprocess.run(
            [sys.executable, "-m", "rhetorica", "parse", "-"],
            input="We went.",
            env=os.environ | hub | {"no_proxy": "127.0.0.1"},
            capture_output=True,
            text=True,
        )
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "is not cached" in line and "--encoder" in line


@pytest.mark.filterwarnings("ignore::rhetorica.RhetoricaWarning")
def test_reported_texts(shipped, treebanks):
    def parse(name, **options):
        return shipped.parse(rhetorica.read(treebanks / "reports" / name, **options))

    for name in "one-word.txt", "one-clause.txt", "markup.txt", "spacing.txt", "symbols.txt":
        doc = parse(name)
        assert doc.text == (treebanks / "reports" / name).read_bytes().decode()
        assert " ".join(texts(doc)).split() == doc.text.split()
        assert (len(doc.edus) == 1) == name.startswith("one-")
        for format in "json", "rs3", "rs4", "dis", "rsd":
            assert analysis(round_trip(doc, format)) == analysis(doc)
    clean = analysis(parse("paragraphs.txt"))
    assert analysis(parse("paragraphs-wrapped.txt")) == clean
    assert analysis(parse("paragraphs-one-per-line.txt")) == clean
    assert "café" in parse("windows-1252.txt", encoding="cp1252").text
    assert round_trip(parse("colour-codes.txt"), "rs3").tree
    own = parse("own-units.edus")
    assert (len(own.edus), len(own.paragraph_starts)) == (3, 2)
