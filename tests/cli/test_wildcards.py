"""Patterns in arguments, which on Windows the program must expand itself."""

import os
import sys
from pathlib import Path

import pytest

from rhetorica.cli import main, wildcards

NAMES = "essay[1].txt", "essay1.txt", "class[a]/b.txt", "classa/c.txt"


@pytest.fixture(autouse=True)
def on_windows(save, tmp_path, monkeypatch):
    monkeypatch.setattr(wildcards, "_IS_LEFT_TO_US", True)
    monkeypatch.chdir(tmp_path)
    for name in NAMES:
        save(name, f"This is {name}.")


@pytest.mark.parametrize(
    ("argument", "names"),
    [
        ("essay[1].txt", ["essay[1].txt"]),
        ("essay*.txt", ["essay1.txt", "essay[1].txt"]),
        ("essay?.txt", ["essay1.txt"]),
        ("class[a]/*.txt", ["class[a]/b.txt"]),
        ("**/c.txt", ["classa/c.txt"]),
        ("*.docx", ["*.docx"]),
        # An output that is not there yet must not become a file that is.
        ("class[a]/c.txt", ["class[a]/c.txt"]),
    ],
)
def test_only_stars_and_question_marks_are_wildcards(argument, names):
    assert list(map(Path, wildcards.expanded([argument]))) == list(map(Path, names))


def test_a_name_that_exists_is_not_searched_for_variables(save, monkeypatch):
    monkeypatch.setenv("PLACE", "classa")
    assert wildcards.expanded(["$PLACE"]) == ["classa"]
    save("$PLACE", "")
    assert wildcards.expanded(["$PLACE"]) == ["$PLACE"]


@pytest.mark.parametrize(("argument", "name"), [("essay[1].txt",) * 2, ("e*1.txt", "essay1.txt")])
def test_the_command_reads_the_file_that_was_meant(argument, name, monkeypatch, capsys):
    class AsOnWindows:
        name = "nt"

        def __getattr__(self, attribute):
            return getattr(os, attribute)

    monkeypatch.setattr("typer.core.os", AsOnWindows())
    monkeypatch.setattr(sys, "argv", ["rhetorica", "convert", argument, "--to", "txt"])
    with pytest.raises(SystemExit):
        main()
    assert capsys.readouterr().out.strip() == f"This is {name}."
