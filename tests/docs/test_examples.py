"""The examples of the README, the tutorial and the guides work, and print what they show.

Each page is followed from top to bottom in a scratch folder. A `console` or `python` block is run.
A `toml` or `csv` block is saved under the name that the paragraph before it gives. A `text` block
shows what the last block printed.

After a change to a model or to some output, this rewrites the `text` blocks and the diagram:

    RHETORICA_REFRESH_DOCS=1 pytest tests/docs

Then read the diff, since the prose may speak of them.
"""

import asyncio
import os
import re
import shutil
import tomllib
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
import typer
from docs import own_files
from docs.pages import blocks_of, refreshed, rewrite, shows
from places import ROOT

from rhetorica.cli.app import make_app

REFRESH = bool(os.environ.get("RHETORICA_REFRESH_DOCS"))
DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.glob("*.md")), *sorted(DOCS.glob("guides/*.md"))]
# The other pages are left to the slow tests.
QUICK = {"README", "install", "constraints"}

OWN_FILES = {
    "annotating": [own_files.annotated_essays, own_files.partial_tree],
    "designs": [own_files.rated_and_paired_essays],
    "languages": [own_files.commentary],
    "large-runs": [own_files.collection],
    "parsing": [own_files.answers],
    "signals": [own_files.my_trees],
    "studies": [own_files.my_trees, own_files.tiny_bert],
    "training": [own_files.my_trees, own_files.tiny_roberta],
    "treebanks": [own_files.my_trees, own_files.gum],
}
NOT_RUN = {
    "*pip install *": "It would change the environment that the tests run in.",
    "py* -m venv .venv": "It is only there for pip to install into.",
    "source .venv/bin/activate": "It needs a shell, and that environment.",
    "make test": "It would run this test again.",
    "rhetorica data get *": "It downloads a treebank.",
    "rhetorica train configs/*": "It needs a downloaded treebank, and takes hours.",
    "rhetorica study studies/*": "It needs a downloaded treebank.",
}
ADDED_OPTIONS = {
    # The usual port may be taken.
    "serve": ["--port", "0"],
    "annotate": ["--port", "0", "--no-browser"],
    # The default model would take most of a minute.
    "adapt": ["--model", "en-small", "--epochs", "1"],
}


def is_run(words):
    return not any(fnmatchcase(" ".join(words), pattern) for pattern in NOT_RUN)


def commands_of(page):
    return [words for block in blocks_of(page) for words in block.commands()]


@pytest.fixture
def served(monkeypatch):
    """A server answers one request for its page, and stops. This list gets each status."""
    import uvicorn
    from servers import ask

    token, statuses = "a-token-for-the-manual", []

    async def answer_once(server):
        address, port = server.servers[0].sockets[0].getsockname()
        assert address == "127.0.0.1"
        statuses.append((await asyncio.to_thread(ask, port, "/", token=token)).status)

    monkeypatch.setenv("RHETORICA_TOKEN", token)
    monkeypatch.setattr(uvicorn.Server, "main_loop", answer_once)
    return statuses


def run_command(run, words):
    _, command, *arguments = words
    outcome = run(command, *arguments, *ADDED_OPTIONS.get(command, []))
    assert outcome.status == 0, f"{' '.join(words)}\n{outcome.err}"
    if "-o" in arguments and "--dry-run" not in arguments:
        assert Path(arguments[arguments.index("-o") + 1]).exists()
    return outcome.out


def check_settings(path):
    from rhetorica.models.training.config import read_config
    from rhetorica.studies.study import read_study

    (read_study if "kind" in tomllib.loads(path.read_text("utf-8")) else read_config)(path)


@pytest.mark.parametrize(
    "page",
    [pytest.param(p, id=p.stem, marks=[pytest.mark.slow] * (p.stem not in QUICK)) for p in PAGES],
)
def test_the_examples_work_and_print_what_the_page_shows(page, run, served, capsys):
    shutil.copytree(ROOT / "examples", "examples")
    for make in OWN_FILES.get(page.stem, []):
        make()
    names, printed, outputs = {}, "", {}
    for block in blocks_of(page):
        if block.language == "console":
            printed = "".join(run_command(run, words) for words in filter(is_run, block.commands()))
        elif block.language == "python":
            capsys.readouterr()
            exec(compile("\n" * block.start + block.content, page, "exec"), names)
            printed = capsys.readouterr().out
        elif block.language == "text":
            outputs[block] = printed
        else:
            Path(block.file_name()).write_text(block.content, "utf-8")
            if block.language == "toml":
                check_settings(Path(block.file_name()))
    assert served == [200 for words in commands_of(page) if words[1] in ("serve", "annotate")]
    if REFRESH:
        rewrite(page, {block: refreshed(block.content, real) for block, real in outputs.items()})
        return
    for block, real in outputs.items():
        assert shows(block.content, real), f"{page.name}:{block.start} should show:\n{real}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_example_is_run_or_has_a_reason(page):
    kinds = {block.language for block in blocks_of(page)}
    assert kinds <= {"console", "python", "text", "toml", "csv"}
    programs = {Path(words[0]).name for words in commands_of(page) if is_run(words)}
    assert programs <= {"rhetorica"}


def test_every_reason_is_still_needed():
    commands = [" ".join(words) for page in PAGES for words in commands_of(page)]
    assert [each for each in NOT_RUN if not any(fnmatchcase(c, each) for c in commands)] == []


def not_run(program):
    every = (words for page in PAGES for words in commands_of(page))
    return [words for words in every if program in words and not is_run(words)]


@pytest.mark.parametrize("words", not_run("rhetorica"), ids=" ".join)
def test_a_command_that_is_not_run_is_well_formed(words):
    command, arguments = typer.main.get_command(make_app(words[1:2])), words[1:]
    while hasattr(command, "commands"):
        command, arguments = command.commands[arguments[0]], arguments[1:]
    command.make_context("rhetorica", list(arguments))
    assert all((ROOT / word).exists() for word in arguments if "/" in word)


def test_the_extras_to_install_exist():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = project["optional-dependencies"].keys() - {"dev"}
    wanted = {extra for words in not_run("pip") for extra in re.findall(r"\w+", words[-1])}
    assert wanted and wanted <= extras
    listed = re.findall(r"^\| `(\w+)` \|", (DOCS / "install.md").read_text("utf-8"), re.M)
    assert set(listed) == extras


def test_the_targets_to_make_exist():
    prose = "".join(page.read_text("utf-8") for page in PAGES)
    wanted = set(re.findall(r"(?:`|^)make ([\w-]+)(?:`|  +#)", prose, re.M))
    targets = set(re.findall(r"^([\w-]+):", (ROOT / "Makefile").read_text("utf-8"), re.M))
    assert "test" in wanted and wanted <= targets


def test_the_diagram_is_what_the_readmes_command_draws(run):
    image = DOCS / "images" / "library.svg"
    drawn = run("parse", ROOT / "examples" / "library.txt", "--to", "svg").out
    if REFRESH:
        image.write_text(drawn, "utf-8", newline="\n")
    # Other CPUs move a confidence by a point or two.
    assert re.sub(r"\d\d%", "", drawn) == re.sub(r"\d\d%", "", image.read_text("utf-8"))


@pytest.mark.parametrize(
    ("shown", "printed", "is_shown"),
    [
        ("cause (NS, 37%)  14.60\n", "cause (NS, 40%)   14.2\n", True),
        ("cause (NS, 37%)\n", "cause (NS, 73%)\n", False),
        ("cause 14.60\n", "cause 7.30\n", False),
        ("cause 14.60\n", "result 14.60\n", False),
        ("(10, 28)\n", "(10, 29)\n", False),
        ("   └─S 2\n", "└─S 2\n", False),
        ("a\nb\n", "b\na\n", False),
        ("a\n", "a\nb\n", False),
        ("c\na\n...\n", "a\nb\nc\n", True),
        ("d\n...\n", "a\nb\nc\n", False),
    ],
)
def test_shown_output_may_differ_only_by_rounding(shown, printed, is_shown):
    assert shows(shown, printed) == is_shown
