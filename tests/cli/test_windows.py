"""What differs on Windows, as far as another system can imitate it."""

import errno
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from places import ROOT
from samples import document, rs3

import rhetorica


@pytest.mark.parametrize("is_classic", [False, True])
def test_the_classic_console_gets_no_colour_codes(run, save, monkeypatch, is_classic):
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_classic)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    out = run("convert", save("a.rs3", rs3("s 1, s 2 1 cause")), "--to", "tree").out
    assert ("unit 2" in out, "\x1b[" in out) == (True, not is_classic)


def test_no_id_becomes_the_name_of_a_device(run):
    names = {"con": "con_", "NUL.2": "NUL_.2", "com1": "com1_", "aux ": "aux_ ", "cone": "cone"}
    rhetorica.write([document("1", id=id) for id in names], "in.jsonl")
    assert run("convert", "in.jsonl", "--to", "json", "-o", "out").status == 0
    assert {rhetorica.read(path).id: path.stem for path in Path("out").iterdir()} == names


@pytest.mark.parametrize(
    ("code", "written"),
    [(errno.EINVAL, ["b.json"]), (errno.ENOENT, ["b.json"]), (errno.ENOSPC, [])],
)
def test_a_long_id_costs_one_document_and_a_full_disk_the_run(run, monkeypatch, code, written):
    def refusing_long_names(path, target):
        if len(target.name) > 100:
            raise OSError(code, "refused")
        return real(path, target)

    rhetorica.write([document("1", id="a" * 200), document("1", id="b")], "in.jsonl")
    real = Path.replace
    monkeypatch.setattr(Path, "replace", refusing_long_names)
    assert run("convert", "in.jsonl", "--to", "json", "-o", "out").status == 1
    assert [path.name for path in Path("out").iterdir()] == written


@pytest.mark.skipif(not shutil.which("make"), reason="there is no make on PATH")
@pytest.mark.parametrize(("system", "scripts"), [("Windows_NT", "Scripts"), ("", "bin")])
def test_the_demo_needs_only_the_plain_install(system, scripts):
    command = ["make", "--dry-run", "--always-make", "demo", f"OS={system}"]
    steps = subprocess.check_output(command, cwd=ROOT, text=True)
    assert f".venv/{scripts}/pip install --no-compile --editable .\n" in steps
    assert f".venv/{scripts}/rhetorica parse" in steps
