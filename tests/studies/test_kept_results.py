"""The results in the repository, against the definitions beside them."""

import json
import shutil

import pytest
from places import ROOT

from rhetorica import run_study
from rhetorica.migrations.training_runs import run_keys
from rhetorica.studies.study import read_study

SHIPPED = ROOT / "studies"
UNPUBLISHED = "summarised.jsonl"
RUN_ON_UNPUBLISHED = "f1ad7aafd05acf35"


def copy_of(corpus, name, treebanks):
    if corpus.corpus.endswith(UNPUBLISHED):
        # Any texts with summaries will do, since nothing is trained.
        return treebanks / "gum" / "V11.1.0"
    return treebanks / (f"gum/{corpus.version}" if corpus.version else f"other/{name}/rst")


def earlier_keys(plan):
    """A run's key covers its texts, so Sum's results keep the one that they had in format 1."""
    return [RUN_ON_UNPUBLISHED] if plan.config.data.corpus.endswith(UNPUBLISHED) else run_keys(plan)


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
@pytest.mark.filterwarnings("ignore:the 5 draws of the cohort C1 give only 1 set")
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
    monkeypatch.setattr("rhetorica.analysis.report._png", lambda figure: b"")
    monkeypatch.setattr("rhetorica.studies.generalisation.study.write_predictions", lambda *_: None)
    monkeypatch.setattr("rhetorica.migrations.study_results.run_keys", earlier_keys)
    study = read_study(SHIPPED / f"{path.name}.toml")
    data = {name: copy_of(corpus, name, treebanks) for name, corpus in study.corpora.items()}
    run_study(SHIPPED / f"{path.name}.toml", tmp_path, data=data, device="cpu")
    assert exact_part(tmp_path) == exact_part(path) != []
