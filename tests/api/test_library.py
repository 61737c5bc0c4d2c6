"""The functions that work through files, as parts of someone else's program."""

import ast
import gc
import inspect
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from samples import document, written

import rhetorica
from rhetorica import InputError, ModelError, Progress
from rhetorica.models.loading import ParserChoice

DOCUMENT = document("(N 1 S:cause 2)")
BASELINE = "left-branching"
CALLS = {
    "parse_files": lambda **more: rhetorica.parse_files("in", "out", **{"model": BASELINE} | more),
    "convert": lambda **more: rhetorica.convert("in", "out", **{"to": "json"} | more),
    "check": lambda **more: rhetorica.check("in", **more),
    "stats": lambda **more: rhetorica.stats("in", **more),
    "score": lambda **more: rhetorica.score("in", "in", **more),
    "query": lambda **more: list(rhetorica.query("in", **more)),
}
FOR_COMMANDS_ONLY = {
    *("print", "exit", "quit", "input", "os._exit", "sys.exit"),
    *("sys.stdin", "sys.stdout", "sys.stderr", "sys.__stdout__", "sys.__stderr__"),
    *("contextlib.redirect_stdout", "contextlib.redirect_stderr", "rich.console.Console"),
    *("gc.set_threshold", "signal.signal"),
}


@pytest.fixture(autouse=True)
def folder(save, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in "abc":
        save(f"in/{name}.rs3", written(DOCUMENT, "rs3"))


def uses_of_the_process(module):
    found, attributes = set(), {name.rpartition(".")[2] for name in FOR_COMMANDS_ONLY}
    for node in ast.walk(module):
        if isinstance(node, ast.Name):
            found.add(node.id)
        elif isinstance(node, ast.Attribute) and node.attr in attributes:
            found.add(ast.unparse(node))
        elif isinstance(node, ast.ImportFrom):
            found.update(f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Raise) and "SystemExit" in ast.unparse(node):
            found.add("sys.exit")
    return found & FOR_COMMANDS_ONLY


@pytest.mark.parametrize(
    "source", ["print(1)", "sys.stderr.write('')", "from sys import exit", "raise SystemExit(1)"]
)
def test_printing_and_exiting_are_recognised(source):
    assert uses_of_the_process(ast.parse(source))


def test_only_the_commands_print_or_exit():
    package, found = Path(rhetorica.__file__).parent, {}
    for path in set(package.rglob("*.py")) - set(package.glob("cli/*.py")):
        module = ast.parse(path.read_text("utf-8"))
        if path == package / "_support/workers.py":
            # A worker process's own main.
            module.body = [part for part in module.body if getattr(part, "name", "") != "serve"]
        if uses := uses_of_the_process(module):
            found[path.relative_to(package)] = uses
    assert found == {}


def test_importing_takes_in_nothing_heavy():
    heavy = "{'numpy', 'torch', 'typer', 'rich', 'matplotlib'}"
    script = f"import sys, rhetorica; print(*{heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


@pytest.mark.parametrize("name", CALLS)
def test_progress_is_reported_and_the_process_is_left_as_it_was(name, capfd):
    def state():
        return gc.get_threshold(), dict(os.environ), signal.getsignal(signal.SIGTERM), sys.stdout

    before, steps = state(), []
    CALLS[name](on_progress=lambda step: steps.append((step, state())))
    assert len(steps) >= 3
    assert all(isinstance(step, Progress) and during == before for step, during in steps)
    assert max(step.share or 0 for step, _ in steps) > 0.5
    assert (state(), capfd.readouterr()) == (before, ("", ""))


@pytest.mark.parametrize(
    ("name", "argument"),
    [
        *((name, argument) for name in CALLS for argument in ("format", "encoding")),
        *((name, "paragraphs") for name in ("parse_files", "convert", "query")),
        *(("parse_files", argument) for argument in ("to", "precision")),
        *(("convert", argument) for argument in ("to", "scheme", "relations", "inventory")),
        *(("score", argument) for argument in ("variant", "labels", "average", "relations")),
    ],
)
def test_an_unknown_argument_is_named_before_anything_is_written(name, argument):
    with pytest.raises(InputError, match="'nonsense'"):
        CALLS[name](**{argument: "nonsense"})
    assert not Path("out").exists()


def test_shared_arguments_are_shown_and_checked_as_a_function_s_own():
    for function in rhetorica.read_many, rhetorica.query:
        assert inspect.signature(function).parameters["id_field"].default is None
        assert "\n    id_field: The column or field" in inspect.getdoc(function)
        # `standing` is an option that only the library sets.
        for misspelt in "id_feld", "standing", "arguments":
            with pytest.raises(TypeError, match=f"{function.__name__}.. got an .* '{misspelt}'"):
                function("in", **{misspelt: "all"})


def test_a_sheet_is_checked_by_its_column_of_texts(save):
    report = rhetorica.check(save("posts.csv", "body\nWe left.\nIt rained.\n"), text_field="body")
    assert (report.documents, report.error_count) == (2, 0)


def test_reprs_do_not_grow_with_the_input(save):
    long = document("(N 1 S:cause 2)", ["word " * 500, "more"], id="name " * 500)
    report = rhetorica.check(save("bad.jsonl", "{\n" * 50))
    assert repr(report) == "CheckReport(documents=0, error_count=50)"
    shown = long, *long.edus, rhetorica.stats(long), rhetorica.agree(long, long)
    assert max(len(repr(each)) for each in shown) < 150


def test_arguments_that_do_not_fit_together():
    for call, message in (
        (lambda: rhetorica.convert("in", "out.rs3"), "several documents"),
        (lambda: rhetorica.convert("in", "out"), "name the format"),
        (lambda: rhetorica.convert("in/a.rs3", "in/a.rs3"), "is an input"),
        (lambda: rhetorica.check([]), "no path"),
        (lambda: rhetorica.check(DOCUMENT), "no path"),
        (lambda: CALLS["parse_files"](segment_only=True, binary=True), "are for parsing"),
        (lambda: CALLS["parse_files"](inventory="gum"), "no inventories"),
    ):
        with pytest.raises(InputError, match=message):
            call()
    with pytest.raises(TypeError, match="only documents or only paths"):
        rhetorica.stats([DOCUMENT, "in"])


def test_a_misfit_that_shows_late_stops_the_run_as_a_usage_error(run):
    rhetorica.convert("in", "all.jsonl")
    outcome = run("convert", "all.jsonl", "-o", "one.rs3")
    assert (outcome.status, Path("one.rs3").exists()) == (2, False)
    assert outcome.err.startswith("Usage: rhetorica convert")


@pytest.mark.parametrize("name", CALLS)
def test_on_error_can_stop_the_work_by_raising(name, save):
    save("in/b.rs3", "<rst>")
    seen = []

    def stop(error):
        seen.append(error)
        raise error

    with pytest.raises(InputError, match=r"b\.rs3"):
        CALLS[name](on_error=stop)
    assert len(seen) == 1


def test_a_report_counts_the_errors_that_it_does_not_keep(save, monkeypatch):
    monkeypatch.setattr("rhetorica.api.runs.inputs._MOST_ERRORS_KEPT", 2)
    report = rhetorica.check(save("bad.jsonl", "{\n" * 5))
    assert (len(report.errors), report.error_count) == (2, 5)


def test_an_interrupted_call_goes_on_and_loads_no_model_for_what_is_done(monkeypatch):
    def interrupt(step):
        if step.share == 1:
            raise KeyboardInterrupt

    def refuse(*_):
        raise ModelError("loaded")

    with pytest.raises(KeyboardInterrupt):
        rhetorica.parse_files("in", "out.jsonl", model=BASELINE, on_progress=interrupt)
    monkeypatch.setattr(ParserChoice, "load", refuse)
    steps = []
    report = rhetorica.parse_files("in", "out.jsonl", model=BASELINE, on_progress=steps.append)
    assert [doc.id for doc in rhetorica.read_many(report.output)] == ["a", "b", "c"]
    assert ["going on" in step.message for step in steps if step.lasting] == [True]
    with pytest.raises(ModelError):
        rhetorica.parse_files("in", "out.jsonl", model=BASELINE)


@pytest.mark.parametrize("name", ["parse_files", "convert", "stats"])
def test_a_caller_with_no_callback_is_warned_of_bad_files(name, save):
    save("in/bad.rs3", "<rst>")
    with pytest.warns(rhetorica.RhetoricaWarning, match=r"bad\.rs3"):
        assert CALLS[name]().error_count == 1


def test_what_only_files_can_do_is_refused_for_documents():
    with pytest.raises(InputError, match="use write or parse_many"):
        rhetorica.convert([DOCUMENT], "out", to="rs3")
    for function in rhetorica.stats, lambda *given, **split: list(rhetorica.query(*given, **split)):
        with pytest.raises(InputError, match="have no splits"):
            function([DOCUMENT], split="train")
    with pytest.raises(TypeError, match="has parse_many"):
        rhetorica.parse_files("in", "out", model=rhetorica.load(BASELINE))


def test_relations_are_renamed_by_a_dictionary():
    assert rhetorica.relabel(DOCUMENT, {"Cause": "why"}) == document("(N 1 S:why 2)")
    with pytest.raises(InputError, match="the dictionary: 'cause' cannot become 'span'"):
        rhetorica.relabel(DOCUMENT, {"cause": "span"})
