"""Paths that cannot be used, in every argument and setting that takes one."""

import os
import re
import sys
from pathlib import Path
from typing import get_type_hints

import pytest
import typer
from hypothesis import given, settings
from hypothesis import strategies as st
from miniatures import gum_files
from places import STORED
from samples import rs3

import rhetorica
from rhetorica.cli.app import make_app

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses links, pipes and permissions")

TREE = rs3("s 1, s 2 1 cause")
CHECKED = (STORED / "samples" / "format-1.csv").read_text("utf-8")
ESSAY = "We stayed at home because it rained, and/or snowed.\nThen we left. " * 20
LINES = [
    *(
        f"{name} {{}}"
        for name in (
            "parse",
            "segment",
            "view",
            "query",
            "sentences",
            "measure",
            "summarize",
            "check",
            "stats",
        )
    ),
    *(
        f"{name} a.txt {rest}"
        for name in ("parse", "segment", "view", "query", "sentences", "measure", "summarize")
        for rest in ("--model {}", "--model MODEL --encoder {}", "--model MODEL --output {}/a.txt")
        if (name, rest[-3:]) != ("view", "txt")
    ),
    *(
        f"{line} --metadata {{}}"
        for line in (
            *(
                f"{name} a.rs3"
                for name in ("view", "query", "sentences", "measure", "summarize", "check", "stats")
            ),
            *(f"{name} a.rs3 --model MODEL" for name in ("parse", "segment", "signals")),
            *(f"{name} a.rs3 a.rs3" for name in ("score", "agree")),
            "analyse a.rs3 a.rs3 -o report",
            "compare groups --by folder --model MODEL",
            "sample a.rs3 --relation cause -o new.csv",
            "estimate a.rs3 --answers check.csv",
            "annotate groups --port 0 --model MODEL",
            "adapt TREES -o model --model MODEL",
            "induce a.rs3 --encoder ENCODER --head 1.1",
            "convert a.rs3 --to rsd",
        )
    ),
    "signals {}",
    "signals a.rs3 --model {}",
    "signals a.rs3 --model MODEL --encoder {}",
    "signals a.rs3 --model MODEL --output {}/a.rs4",
    "compare {} --by folder",
    "compare groups --by folder --model {}",
    "compare groups --by folder --model MODEL --encoder {}",
    "compare groups --by folder --model MODEL --output {}/report",
    "sample {} --relation cause -o new.csv",
    "sample a.txt --relation cause -o new.csv --model {}",
    "sample a.txt --relation cause -o new.csv --model MODEL --encoder {}",
    "sample a.rs3 --relation cause --output {}/new.csv",
    "estimate {} --answers check.csv",
    "estimate a.rs3 --answers {}",
    "view a.rs3 --output {}/a.html",
    "view a.rs3 --against {}",
    "segment a.txt --inventory {}",
    "serve --port 0 --model {}",
    "serve --port 0 --model MODEL --encoder {}",
    "annotate {} --port 0",
    "annotate groups --port 0 --inventory {}",
    "annotate groups --port 0 --model {}",
    "annotate groups --port 0 --model MODEL --encoder {}",
    "agree {} a.rs3",
    "agree a.rs3 {}",
    "agree a.rs3 a.rs3 --output {}/a.csv",
    "adapt {} -o model --model MODEL",
    "adapt TREES -o model --model {}",
    "adapt TREES --model MODEL --output {}/model",
    "induce {} --encoder ENCODER --head 1.1",
    "induce a.rs3 --encoder {} --head 1.1",
    "induce a.rs3 --encoder ENCODER --head 1.1 --output {}/a.json",
    "convert {} --to rsd",
    "convert a.rs3 --to rsd --output {}/a",
    "convert a.rs3 --to rsd --relations {}",
    "convert a.rs3 --to rs3 --inventory {}",
    "score {} a.rs3",
    "score a.rs3 {}",
    "score a.rs3 a.rs3 --against {}",
    "score a.rs3 a.rs3 --relations {}",
    "analyse {} a.rs3 -o report",
    "analyse a.rs3 {} -o report",
    "analyse a.rs3 a.rs3 --output {}/report",
    "analyse a.rs3 a.rs3 -o report --relations {}",
    "train {} -o model",
    "train RUN --output {}/model",
    "train RUN -o model --data {}",
    "study {} -o results",
    "study study.toml --output {}/results",
    "study study.toml -o results --data {}",
]
ATTENTION = 'corpora.own.corpus = "TREES"\n'
TRANSFER = """kind = "transfer"
corpora.own.corpus = "TREES"
systems = [{ name = "s", train = "all", tests = ["all"] }]
"""
SETTINGS = [
    ("train", 'data.corpus = "{}"'),
    ("train", 'data.corpus = "TREES"\nencoder.name = "{}"'),
    ("train", 'data.corpus = "TREES"\nstart_from = "{}"'),
    ("train", 'architecture = "bottom-up"\ndata.corpus = "TREES"\nstacking.model = "{}"'),
    ("train", 'architecture = "summariser"\ndata.corpus = "TREES"\nencoder.name = "{}"'),
    ("study", 'corpora.own.corpus = "{}"\nbaselines = [{ name = "b", parser = "left-branching" }]'),
    ("study", ATTENTION + 'models = [{ name = "m", encoder = "{}" }]'),
    ("study", ATTENTION + 'baselines = [{ name = "b", parser = "{}" }]'),
    ("study", ATTENTION + 'baselines = [{ name = "b", train = "{}", corpus = "own" }]'),
    ("study", TRANSFER + 'sets.all = {}\nparsers.p.encoder.name = "{}"'),
    ("study", TRANSFER + 'sets.all.relations = "{}"\nparsers.p.encoder.name = "ENCODER"'),
]
BAD_STARTS = ["~nouser/x", "x" * 300, "loop", "closed", "a.rs3/x", ESSAY]


@pytest.fixture
def attempt(run, save, fitted, as_a_user, tmp_path):
    """Run a line with a path in it, and return its messages."""
    save("a.rs3", TREE)
    save("check.csv", CHECKED)
    for name in "a", *(f"groups/{group}/{number}" for group in "AB" for number in "12"):
        save(f"{name}.txt", "We left as it rained.")
    names = {"MODEL": fitted} | {
        key: fitted.with_name(name)
        for key, name in (("ENCODER", "encoder"), ("TREES", "trees"), ("RUN", "run.toml"))
    }

    def filled(text):
        return re.sub("|".join(names), lambda found: str(names[found[0]]), text)

    save(
        "study.toml", filled(ATTENTION + 'baselines = [{ name = "b", parser = "left-branching" }]')
    )
    Path("loop").symlink_to("loop")
    (closed := tmp_path / "closed").mkdir(0)

    def run_line(line, path, setting=""):
        # As the real stream does, for names that are no text.
        sys.stderr.reconfigure(errors="backslashreplace")
        # In full, since a bare name would be looked up on the hub.
        path = path if path.startswith(("~", "We ")) else f"{tmp_path}/{path}"
        escaped = "".join(f"\\U{ord(character):08x}" for character in path)
        save("bad.toml", filled(setting).replace('"{}"', f'"{escaped}"'))
        outcome = run(*(filled(word).replace("{}", path) for word in line.split()))
        assert outcome.status == 1, (line, ascii(path))
        return [m for m in outcome.err.splitlines() if not m.startswith(("warning", "preparing"))]

    yield run_line
    closed.chmod(0o700)


def test_the_lines_cover_every_path_of_every_command():
    covered = set()
    for words in map(str.split, LINES):
        place = next(index for index, word in enumerate(words) if "{}" in word)
        covered.add((words[0], words[place - 1] if words[place - 1][:2] == "--" else place))
    wanted = {
        (name, parameter.opts[-1] if parameter.opts[0][0] == "-" else place)
        for name, command in typer.main.get_command(make_app()).commands.items()
        for place, parameter in enumerate(command.params, 1)
        if "Path" in str(get_type_hints(command.callback)[parameter.name])
        or re.search("PATH|FILE|FOLDER|MAP", parameter.metavar or "")
    }
    # It takes a model's options as `sample` does, but runs none.
    assert wanted - {("estimate", "--model"), ("estimate", "--encoder")} == covered


@pytest.mark.parametrize("line", LINES)
def test_in_every_argument(attempt, line):
    # A text is a usable name for a new folder, if no part of it is too long.
    for path in BAD_STARTS[:-1] if "--output" in line else BAD_STARTS:
        (message,) = attempt(line, path)
        assert message.startswith("error: ")


@pytest.mark.parametrize(("command", "setting"), SETTINGS)
def test_in_every_setting(attempt, command, setting):
    for number, path in enumerate([*BAD_STARTS, "a\0b"]):
        (message,) = attempt(f"{command} bad.toml -o out-{number}", path, setting)
        assert message.startswith("error: ")


def test_generated_ones(attempt):
    parts = st.sampled_from(
        ["..x", ".", " ", "\n", "é" * 200, "\udcff", "*", "con", "loop", "b.rs3"]
    )

    @settings(max_examples=100)
    @given(st.sampled_from(LINES), st.sampled_from(BAD_STARTS[:-1]), st.lists(parts, max_size=3))
    def check(line, start, rest):
        (message,) = attempt(line, "/".join([start, *rest]))
        assert message.startswith("error: ")

    check()


@pytest.mark.parametrize("text", [ESSAY, "We left.", "It froze. We left at 5.30", "雨" * 100])
def test_a_text_in_place_of_a_path(run, text):
    (message,) = run("parse", text).err.splitlines()
    assert message.endswith("| rhetorica parse -") and len(message) < 400


@pytest.mark.parametrize("path", BAD_STARTS)
def test_python_raises_its_own_errors(attempt, path):
    tree = rhetorica.read("a.rs3")
    for call in (
        lambda: rhetorica.read(path),
        lambda: list(rhetorica.read_many(path)),
        lambda: rhetorica.write(tree, f"{path}/{'x' * 300 * (path == ESSAY)}a.rs3"),
        lambda: rhetorica.load(path),
        lambda: rhetorica.load(encoder=path),
        lambda: rhetorica.score([tree], [tree], relations=path),
    ):
        with pytest.raises(rhetorica.RhetoricaError):
            call()


def test_a_tilde_is_the_home_folder_unless_a_file_has_that_name(run, save, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path / "home"))
    save("home/a.rs3", TREE)
    save("~root.rs3", TREE)
    assert run("convert", "~/a.rs3", "~root.rs3", "--to", "rsd", "-o", "~/out").status == 0
    assert sorted(path.name for path in Path("home/out").iterdir()) == ["a.rsd", "~root.rsd"]


@pytest.mark.parametrize("closed", ["in/m", "in/rst", "in/data"])
def test_a_closed_subfolder_or_a_pipe_stops_no_other_file(run, save, as_a_user, closed):
    for name in "in/a.rs3", f"{closed}/b.rs3", "in/z.rs3", "in/test/t.rs3":
        save(name, TREE)
    os.mkfifo("in/pipe.rs3")
    Path(closed).chmod(0)
    outcome = run("convert", "in", "--to", "rsd", "-o", "out")
    in_a_split = run("stats", "in", "--split", "test")
    Path(closed).chmod(0o700)
    assert sorted(path.name for path in Path("out").rglob("*.rsd")) == ["a.rsd", "t.rsd", "z.rsd"]
    assert (outcome.status, len(outcome.err.splitlines())) == (1, 2)
    assert f"{closed}: cannot be read" in outcome.err and "pipe.rs3 is a pipe" in outcome.err
    assert (in_a_split.status, closed in in_a_split.err) == (1, True)


def test_an_unreadable_argument_stops_no_other(run, save, as_a_user):
    save("a.rs3", TREE).chmod(0)
    outcome = run("check", "a.rs3", save("b.rs3", TREE))
    assert (outcome.status, outcome.out) == (1, "1 document read, 1 error\n")


def test_a_pipe_in_a_release_of_gum(run, save):
    for name, content in gum_files().items():
        save(f"gum/{name}", content)
    os.mkfifo("gum/rst/rstweb/GUM_bio_pipe.rs4")
    assert run("check", "gum").out == "3 documents read, 1 error\n"
