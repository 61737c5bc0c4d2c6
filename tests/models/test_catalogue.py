"""`rhetorica models`."""

import json
import os
import re
import subprocess
import sys

import pytest

import rhetorica
from rhetorica.models.loading import ParserChoice
from rhetorica.models.neural.encoders.files import _shipped_checksum
from rhetorica.models.storage.folder import find_model, shipped_models


def test_it_lists_every_shipped_model_with_the_scores_of_its_card(run):
    models = rhetorica.list_models()
    assert sorted(model.name for model in models) == shipped_models()
    assert json.loads(run("models", "--json").out) == models.to_dict()
    rows = run("models").out.splitlines()[1 : 1 + len(shipped_models())]
    for model, line in zip(models, rows, strict=True):
        languages = "en, ru, zh, de, fa" if model.name == "multilingual" else "en"
        assert re.split(" {2,}", line)[:3] == [model.name, languages, str(model.full)]
        assert f"| {model.full} |" in (find_model(model.name) / "README.md").read_text("utf-8")


def test_a_folder_named_after_a_shipped_model_is_an_error_only_if_that_name_is_given(
    tmp_path, monkeypatch, recwarn
):
    (tmp_path / "multilingual").mkdir()
    (tmp_path / "multilingual" / "model.json").touch()
    monkeypatch.chdir(tmp_path)
    rhetorica.list_models()
    assert _shipped_checksum("no/such-encoder", None) is None
    assert not recwarn
    with pytest.raises(rhetorica.ModelError, match="names both") as refusal:
        rhetorica.load("multilingual")
    assert refusal.value.remedy.options == {"model": "./multilingual"}
    assert ParserChoice().identity()


def test_a_model_is_ready_once_it_is_downloaded_or_prepared(shipped, tmp_path):
    def is_ready(**empty):
        command = [sys.executable, "-m", "rhetorica", "models", "--json"]
        found = json.loads(subprocess.check_output(command, env=os.environ | empty))
        return {model["name"]: model["ready"] for model in found["models"]}["gum-en"]

    no_download, not_prepared = {"HF_HUB_CACHE": str(tmp_path)}, {"RHETORICA_CACHE": str(tmp_path)}
    assert is_ready(**no_download) and is_ready(**not_prepared)
    assert not is_ready(**no_download, **not_prepared)
