"""A format is added by its own module and the registry, here in a copy of the package."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rhetorica

TOY = """
from rhetorica.files.format import EDUS, Format, whole
from rhetorica.tree.document import Document

START = b"%PDF-"


def read_toy(source):
    edus = source.content.removeprefix(START).decode().split("|")
    return Document.from_edus(edus, id=source.stem)


def write_toy(document):
    return "|".join(edu.text for edu in document.edus)


TOY = Format(
    "toy",
    "edus",
    whole(read_toy),
    write_toy,
    holds=(EDUS,),
    needs=(EDUS,),
    aliases=("plaything",),
    leading_bytes=(START,),
    header=START.decode(),
)
"""
CONTENT = "%PDF-We left|because it rained."


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    copy = tmp_path_factory.mktemp("package") / "rhetorica"
    weights = shutil.ignore_patterns("*.safetensors")
    shutil.copytree(Path(rhetorica.__file__).parent, copy, ignore=weights)
    (copy / "files/formats/toy.py").write_text(TOY)
    registry = copy / "files/registry.py"
    listed = "from rhetorica.files.formats import toy\n_LISTED = (\n    toy.TOY,"
    registry.write_text(registry.read_text().replace("_LISTED = (", listed))
    return copy


@pytest.fixture
def python(package, tmp_path):
    def run_python(*arguments):
        variables = os.environ | {"PYTHONPATH": str(package.parent)}
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True)

    return run_python


@pytest.fixture
def command(python):
    return lambda line: python("-m", "rhetorica", *line.split())


def test_it_is_read_and_written_under_any_of_its_extensions(python, save, tmp_path):
    save("a.toy", CONTENT)
    done = python("-c", "import rhetorica as r; r.write(r.read('a.toy'), 'b.plaything')")
    assert (done.stderr, (tmp_path / "b.plaything").read_text()) == ("", CONTENT)


def test_it_is_converted_with_a_word_on_what_it_needs_and_loses(command, save):
    save("a.toy", CONTENT)
    assert command("convert a.toy --to edus").stdout == "We left\nbecause it rained.\n"
    parsed = command("parse a.toy --model left-branching --to toy")
    assert (parsed.stdout, "toy cannot hold relations" in parsed.stderr) == (CONTENT, True)
    save("raw.txt", "We left.")
    assert "no EDUs, which toy needs" in command("convert raw.txt --to toy").stderr


def test_it_is_checked_beside_a_folders_other_files(command, save):
    save("in/a.toy", CONTENT)
    save("in/b.plaything", CONTENT)
    assert command("check in").stdout == "2 documents read, 0 errors\n"
    save("in/c.txt", "We left.")
    assert command("check in").stdout == "3 documents read, 0 errors\n"


def test_its_leading_bytes_under_another_extension_point_to_it(command, save):
    save("a.txt", CONTENT)
    assert "not text. Use --from toy or pdf." in command("check a.txt").stderr
    assert command("check a.txt --from toy").returncode == 0
