"""The results in the repository, against the definitions beside them."""

import json
import shutil
from pathlib import Path

import pytest

from rhetorica import run_study
from rhetorica.studies.study import read_study

SHIPPED = Path(__file__).parents[2] / "studies"


def exact_part(folder):
    """p-values may move with SciPy's and NumPy's versions."""
    results = json.loads((folder / "results.json").read_text("utf-8"))
    assert not results["not_run"]
    return [
        [
            [
                cell
                for name, cell in zip(table["columns"], row, strict=True)
                if "p" not in name.split()
            ]
            for row in table["rows"]
        ]
        for table in results["tables"]
        if not table["columns"][-1].endswith((" p", "Heads"))
    ]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*text masked by underscores")
@pytest.mark.parametrize(
    "path", sorted(p.parent for p in SHIPPED.glob("results/*/results.json")), ids=lambda p: p.name
)
def test_they_are_whole_and_give_the_kept_tables(path, treebanks, tmp_path, monkeypatch):
    for job in path.glob("*-*.json"):
        shutil.copy(job, tmp_path)
    for work in (
        "runner._write",
        "attention.jobs.Decoding._work",
        "attention.baselines.carry_out",
        "generalisation.jobs.carry_out",
    ):
        monkeypatch.delattr(f"rhetorica.studies.{work}")
    monkeypatch.setattr("rhetorica.studies.report._png", lambda figure: b"")
    monkeypatch.setattr("rhetorica.studies.generalisation.study.write_predictions", lambda *_: None)
    study = read_study(SHIPPED / f"{path.name}.toml")
    data = {
        name: treebanks / ("gum" if corpus.version else "other") / (corpus.version or f"{name}/rst")
        for name, corpus in study.corpora.items()
    }
    run_study(SHIPPED / f"{path.name}.toml", tmp_path, data=data, device="cpu")
    assert exact_part(tmp_path) == exact_part(path) != []
