"""Training and parsing on a GPU, where there is one."""

import numpy as np
import pytest
import torch
from samples import every_score
from tiny import DOCUMENTS, other_config, write_project, write_summariser_project

import rhetorica
from rhetorica import Constraint

pytestmark = [
    pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device"),
]


def trained(folder, architecture, tuning, more=""):
    config = write_project(folder, 40)
    config.write_text(other_config(architecture, tuning, 40) + more)
    return rhetorica.train(config, folder / "model", device="cuda").folder


def assert_it_fits_on_both(model):
    for device in "cuda", "cpu":
        parsed = rhetorica.load(model, device=device).parse_many(DOCUMENTS)
        assert rhetorica.score(DOCUMENTS, parsed).full == 100


@pytest.mark.parametrize("tuning", ["adapters", "frozen", "full"])
@pytest.mark.parametrize("architecture", ["splitter", "bottom-up", "top-down"])
def test_a_model_trained_there_fits_and_runs_on_the_cpu(tmp_path, architecture, tuning):
    assert_it_fits_on_both(trained(tmp_path, architecture, tuning))


def test_a_stacked_parser(tmp_path):
    tagger = trained(tmp_path / "tagger", "tagger", "frozen").as_posix()
    assert_it_fits_on_both(
        trained(tmp_path, "bottom-up", "frozen", f'[stacking]\nmodel = "{tagger}"')
    )


def test_a_summariser(tmp_path, attending):
    config = write_summariser_project(tmp_path, attending, 30)
    report = rhetorica.train(config, tmp_path / "model", device="cuda")
    assert report.kept["rouge_2"] == 100
    assert rhetorica.load(report.folder, device="cuda").parse(DOCUMENTS[2]).tree


def test_a_reading_by_a_model_with_its_own_encoder_and_second_heads(tmp_path, monkeypatch):
    monkeypatch.setattr("rhetorica.models.training.calibration.FEWEST_DEV_EDUS", 5)
    first = trained(tmp_path, "splitter", "adapters", "[storage]\nown_encoder = true\nbits = 8")
    settings = {
        "start_from": first,
        "data": {"corpus": tmp_path / "trees"},
        "second_heads": {"layers": [1]},
    }
    model = rhetorica.train(settings, tmp_path / "second", device="cuda").folder
    there, here = rhetorica.load(model, device="cuda"), rhetorica.load(model, precision="float32")
    bus = DOCUMENTS[2]
    np.testing.assert_allclose(every_score(there, bus), every_score(here, bus), atol=0.02)
    parsed = there.read(bus.text).parse([Constraint(1, 2, relation="list")])
    assert parsed == here.read(bus.text).parse([Constraint(1, 2, relation="list")])
    assert parsed.expected_full
