import subprocess
import sys
from itertools import count, islice

import numpy as np
import pytest
import safetensors.torch
from samples import every_score, states_of
from tiny import DOCUMENTS, load_on_torch, train_project, write_encoder, write_project

import rhetorica
from rhetorica import Document, InputError, RhetoricaError, RhetoricaWarning
from rhetorica.models.neural.encoders.int8 import quantize_weights
from rhetorica.models.neural.engines.on_onnx import OnnxEngine
from rhetorica.models.neural.engines.on_torch import TorchEngine
from rhetorica.models.neural.runtime.graph import Graph
from rhetorica.models.neural.runtime.session import Session
from rhetorica.models.neural.runtime.threads import Threads

LONG = Document.from_edus(
    [text for doc in DOCUMENTS * 3 for text in [*(e.text for e in doc.edus), ""]]
)


def model_on(folder, kind, change_weights=None, **settings):
    config = write_project(folder, epochs=3)
    path = write_encoder(folder / "encoder", kind=kind, **settings) / "model.safetensors"
    if change_weights:
        changed = dict(change_weights(*item) for item in safetensors.torch.load_file(path).items())
        safetensors.torch.save_file(changed, path.with_name("changed"))
        path.with_name("changed").replace(path)
    return train_project(config)


def with_old_names(name, tensor):
    return f"bert.{name}".replace("Norm.weight", "Norm.gamma").replace(
        "Norm.bias", "Norm.beta"
    ), tensor


@pytest.mark.parametrize(
    ("kind", "change_weights"),
    [
        ("roberta", None),
        ("roberta", lambda name, tensor: (name, tensor.bfloat16())),
        ("xlm-roberta", None),
        ("camembert", None),
        ("bert", with_old_names),
    ],
)
def test_both_engines_give_the_same_scores(tmp_path, monkeypatch, kind, change_weights):
    for limit in "_PIECES_PER_CALL", "_EDUS_PER_CALL":
        monkeypatch.setattr(f"rhetorica.models.architectures.splitter.pooling.{limit}", 7)
    model = model_on(tmp_path, kind, change_weights)
    on_onnx = rhetorica.load(model, precision="float32")
    assert isinstance(on_onnx._engine, OnnxEngine)
    expected = every_score(load_on_torch(model), LONG)
    np.testing.assert_allclose(every_score(on_onnx, LONG), expected, atol=1e-4)


def test_the_heads_of_format_1_are_built_as_torch_runs_them(stored_models, monkeypatch):
    monkeypatch.chdir(stored_models)
    expected = every_score(load_on_torch(stored_models / "splitter"), LONG)
    monkeypatch.setattr("rhetorica.models.architectures.splitter.pooling._EDUS_PER_CALL", 7)
    built = rhetorica.load("splitter", precision="float32")
    assert isinstance(built._engine, OnnxEngine)
    np.testing.assert_allclose(every_score(built, LONG), expected, atol=1e-4)


@pytest.mark.parametrize(
    ("kind", "settings"), [("distilbert", {"hidden_dim": 32}), ("bert", {"hidden_act": "relu"})]
)
def test_other_encoders_run_on_torch(tmp_path, monkeypatch, kind, settings):
    model = model_on(tmp_path, kind, **settings)
    parser = rhetorica.load(model)
    assert isinstance(parser._engine, TorchEngine) and parser.parse(LONG).tree
    with pytest.raises(InputError, match="float32 only"):
        rhetorica.load(model, precision="int8")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(RhetoricaError, match=r"needs torch.*\[train\]"):
        rhetorica.load(model)


@pytest.mark.parametrize(
    ("module", "arguments", "extra"),
    [
        ("torch", ("train", "run.toml", "-o", "model"), "train"),
        ("torch", ("parse", "a.txt", "--device", "cuda"), "train"),
        ("ray", ("parse", "--ray", "a.txt"), "ray"),
        ("pyarrow", ("parse", "a.txt", "--from", "parquet"), "parquet"),
    ],
)
def test_a_missing_extra_is_named(run, save, monkeypatch, module, arguments, extra):
    save("a.txt", "Hello.")
    monkeypatch.setitem(sys.modules, module, None)
    outcome = run(*arguments)
    (line,) = outcome.err.splitlines()
    assert outcome.status == 1 and f"pip install '.[{extra}]'" in line


def test_int8_that_distorts_gives_way_to_float32(fitted, cache, monkeypatch):
    def coarse(weight):
        whole, steps = quantize_weights(weight)
        return whole // 127, steps * 127

    monkeypatch.setattr("rhetorica.models.neural.encoders.int8.quantize_weights", coarse)
    with pytest.warns(RhetoricaWarning, match="runs in float32"):
        parser = rhetorica.load(fitted)
    exact = rhetorica.load(fitted, precision="float32")
    assert np.array_equal(states_of(parser, [LONG.text]), states_of(exact, [LONG.text]))


@pytest.mark.parametrize("tokens", [1, 9])
def test_the_largest_inputs_do_not_saturate(tmp_path, tokens):
    random = np.random.default_rng(0)
    weight = random.uniform(0.5, 1, (40, 63)) * random.choice([-1, 1], (40, 1))
    whole, _ = quantize_weights(weight.astype(np.float32))
    graph = Graph(tmp_path / "product.onnx")
    inputs = graph.input(np.float32)
    graph.save(graph("DynamicQuantizeMatMul", inputs, whole.T, np.float32(1)))
    (product,) = Session(tmp_path / "product.onnx")(np.full((tokens, 63), 255, np.float32))
    assert (product == 255 * whole.astype(int).sum(axis=1)).all()


def test_threads_keep_the_order_and_read_only_a_little_ahead():
    taken = count()
    with Threads(2) as threads:
        results = threads.map(lambda job: -job, ((number, number) for number in taken))
        assert list(islice(results, 50)) == [(number, -number) for number in range(50)]
    assert next(taken) < 60


def test_threads_work_after_the_main_thread_has_ended():
    script = """
import threading
from rhetorica.models.neural.runtime.threads import Threads

def work():
    threading.main_thread().join()
    print(*Threads(2).map(abs, [("tag", -1)]))

threading.Thread(target=work).start()
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "('tag', 1)\n"


@pytest.mark.parametrize("setting", [{"precision": "int4"}, {"threads": 0}])
def test_impossible_settings(setting):
    with pytest.raises(InputError, match=next(iter(setting))):
        rhetorica.load(**setting)
