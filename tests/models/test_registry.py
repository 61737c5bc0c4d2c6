"""An architecture is one folder, and what it declares of itself is true."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
from places import ROOT
from tiny import (
    DOCUMENTS,
    other_config,
    train_project,
    write_project,
    write_signaller_project,
    write_summariser_project,
)

import rhetorica
from rhetorica import ModelError
from rhetorica.models import registry
from rhetorica.parsing.parser import ParserOfEdus

SOURCE = Path(rhetorica.__file__).parent
TREES = [doc.tree for doc in DOCUMENTS]


def toy_project(folder, epochs):
    config = write_project(folder, epochs)
    head, _, rest = config.read_text().partition("[network]")
    config.write_text(f'architecture = "toy"\n{head}{rest[rest.index("[training]") :]}')
    return config


def parses_without_torch(model):
    script = f"""
import sys
sys.modules["torch"] = None
import rhetorica
from rhetorica.parsing.parser import ParserOfEdus
from rhetorica.models import registry
registry.ARCHITECTURES["toy"] = "toy"
rain = rhetorica.Document.from_edus(["Although it rained,", "we went out."])
print(rhetorica.load({str(model)!r}).parse(rain).tree.nuclearity)
"""
    done = subprocess.run(
        [sys.executable, "-c", script],
        cwd=ROOT / "tests",
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 or "needs torch" in done.stderr, done.stderr
    return done.stdout.strip()


@pytest.fixture
def toy(monkeypatch):
    monkeypatch.setitem(registry.ARCHITECTURES, "toy", "toy")


def test_one_folder_and_one_line_train_save_load_and_parse(toy, tmp_path, run):
    model = train_project(toy_project(tmp_path, epochs=40))
    assert [parsed.tree for parsed in rhetorica.load(model).parse_many(DOCUMENTS)] == TREES
    assert parses_without_torch(model) == "SN"
    assert "concession" in run("parse", "trees/dev/rain.json", "--model", model).out


def test_a_head_that_would_be_exported_wrongly_stops_training_at_once(toy, tmp_path, monkeypatch):
    from toy.network import Toy

    gaps = Toy.gaps
    monkeypatch.setattr(Toy, "gaps", lambda self, rows: gaps(self, rows[: int(rows.shape[0])]))
    with pytest.raises(RuntimeError, match="wrong for other inputs"):
        train_project(toy_project(tmp_path, epochs=1))
    assert not (tmp_path / "model" / "model.json").exists()


@pytest.mark.slow
@pytest.mark.parametrize("name", registry.ARCHITECTURES)
def test_its_abilities_are_real(name, tmp_path, attending, fitted, monkeypatch):
    monkeypatch.setattr("rhetorica.models.training.calibration.FEWEST_DEV_EDUS", 5)
    architecture, config = registry.architecture_named(name), write_project(tmp_path, 1)
    if name == "summariser":
        config = write_summariser_project(tmp_path, attending, 1)
    elif name == "signaller":
        config = write_signaller_project(tmp_path, fitted, 1)
    elif name == "two-stage":
        config.write_text('architecture = "two-stage"\ndata.corpus = "trees"')
    else:
        config.write_text(other_config(name, "adapters", 1))
    model, can = train_project(config), architecture.can
    assert architecture.name == name == registry.read_manifest(model).architecture
    assert can("take hints") == ("stacking" in architecture.config.__struct_fields__)
    assert can("attend over EDUs") == ("attention" in architecture.parts)
    assert can("find signals") == ("finder" in architecture.parts)
    if not can("parse"):
        with pytest.raises(ModelError, match=r"builds? no trees"):
            rhetorica.load(model)
        return
    parser = rhetorica.load(model)
    assert can("give confidence") == (parser.parse(DOCUMENTS[1]).expected_full is not None)
    assert can("run without torch") == bool(parses_without_torch(model))
    assert can("segment") != isinstance(parser, ParserOfEdus)
    assert can("carry signal heads") == hasattr(parser, "_finder")
    if can("take constraints"):
        assert parser.read(DOCUMENTS[1]).parse([TREES[1]]).tree == TREES[1]
    else:
        with pytest.raises(ModelError, match="takes no constraints"):
            parser.read(DOCUMENTS[1])


def names_of_architectures_in(code):
    if not any(name in code for name in registry.ARCHITECTURES):
        return set()
    constants = (node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant))
    return {node.value for node in constants} & registry.ARCHITECTURES.keys()


def test_nothing_outside_its_folder_names_an_architecture():
    """The import contracts keep its types inside, and this its name."""
    found = {
        path.relative_to(SOURCE).as_posix(): names
        for path in SOURCE.rglob("*.py")
        # A migration must say what each architecture stored at the time.
        if path.parent.name != "migrations"
        and (names := names_of_architectures_in(path.read_text("utf-8")))
    }
    assert found.pop("models/registry.py") == registry.ARCHITECTURES.keys()
    for place, names in found.items():
        if place.startswith("models/architectures/"):
            assert names == {place.split("/")[2].replace("_", "-")}, place
        else:
            # A joint-training study calls one of its `parsers` so.
            assert place.startswith("studies/generalisation/") and names == {"tagger"}, place
