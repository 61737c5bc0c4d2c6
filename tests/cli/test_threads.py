"""Every command that runs a network takes --threads."""

import pytest
import torch

from rhetorica.models.neural.engines.on_onnx import OnnxEngine


@pytest.mark.parametrize("command", ["query", "view", "measure", "summarize"])
def test_on_onnx_runtime(run, save, fitted, monkeypatch, command):
    counts, start = [], OnnxEngine.__init__
    monkeypatch.setattr(OnnxEngine, "__init__", lambda *a: counts.append(a[3]) or start(*a))
    text = save("a.txt", "Although it rained, we went out.")
    assert (run(command, text, "--model", fitted, "--threads", 7).status, counts) == (0, [7])


@pytest.mark.parametrize("command", ["induce", "train"])
def test_on_torch(run, save, fitted, attending, monkeypatch, command):
    counts = []
    monkeypatch.setattr(torch, "set_num_threads", counts.append)
    arguments = {
        "induce": (
            save("a.edus", "We left\nas it rained."),
            "--encoder",
            attending,
            "--head",
            "1.1",
            "--stride=4",
        ),
        "train": (fitted.with_name("run.toml"), "-o", fitted),
    }
    assert (run(command, *arguments[command], "--threads", 7).status, counts[0]) == (0, 7)
