"""Fetching an encoder and preparing a model, with all that can go wrong on the way."""

import os
import shutil
import signal

import pytest
import safetensors.numpy
from fake_hub import error_of, fake_hub, messages_of_success
from tiny import DOCUMENTS

import rhetorica
from rhetorica import ModelError, RhetoricaWarning

RAIN = DOCUMENTS[0]
# Python would save half a module's bytecode, and so break every later run.
FULL_DISK = """
import resource, sys
sys.dont_write_bytecode = True
resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))
"""
KILLED_WHILE_PREPARING = """
import os, signal, rhetorica.models.neural.encoders.export as export
export.int8_linear = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")


@pytest.fixture
def hub(fitted, model_copy, cache, tmp_path):
    with fake_hub(fitted.with_name("encoder"), model_copy, tmp_path) as state:
        yield state


def test_two_processes_prepare_once_and_a_third_needs_nothing_else(hub):
    first, second = hub.start(), hub.start()
    assert (messages_of_success(first) + messages_of_success(second)).count("joining") == 1
    shutil.rmtree(hub.home)
    hub.requests = 0
    assert (messages_of_success(hub.start()), hub.requests) == ("", 0)


def test_an_interrupted_download(hub):
    process = hub.start()
    hub.cut_short = process.kill
    process.communicate()
    assert process.returncode == -signal.SIGKILL
    hub.cut_short = None
    messages = messages_of_success(hub.start())
    assert "fetching model.safetensors" in messages and "tokenizer.json" not in messages


@pytest.mark.slow
def test_a_damaged_download(hub, cache):
    messages_of_success(hub.start())
    shutil.rmtree(cache)
    (path,) = hub.home.rglob("model.safetensors")
    content = path.read_bytes()
    path.write_bytes(content[:20_000] + b"oops" + content[20_004:])
    assert "is damaged, so it is being fetched again" in messages_of_success(hub.start())
    shutil.rmtree(cache)
    assert "damaged" not in messages_of_success(hub.start())


@pytest.mark.slow
def test_a_full_disk(hub, cache, fitted):
    size = (fitted.with_name("encoder") / "model.safetensors").stat().st_size
    assert f"Set HF_HOME to a writable folder with {size / 1e3:.0f} KB free" in error_of(
        hub.start(FULL_DISK)
    )
    messages_of_success(hub.start())
    shutil.rmtree(cache)
    assert "Set RHETORICA_CACHE" in error_of(hub.start(FULL_DISK))
    assert not list(cache.glob("models/*/"))
    messages_of_success(hub.start())


def test_a_kill_while_preparing(hub, cache):
    hub.start(KILLED_WHILE_PREPARING).communicate()
    assert [path.suffix for path in cache.glob("models/*/")] == [".partial"]
    messages_of_success(hub.start())
    assert [path.suffix for path in cache.glob("models/*/")] == [""]


@pytest.mark.parametrize("name", ["encoder.onnx", "tokenizer.json", "checksums.json"])
@pytest.mark.parametrize("damage", ["flipped", "missing"])
def test_a_damaged_cache_is_made_again(fitted, cache, name, damage):
    rhetorica.load(fitted)
    (path,) = cache.rglob(name)
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.unlink()
    if damage == "flipped":
        path.write_bytes(content)
    with pytest.warns(RhetoricaWarning, match="damaged, so it is being prepared again"):
        assert rhetorica.load(fitted).parse(RAIN).tree == RAIN.tree
    rhetorica.load(fitted)


def test_a_cache_that_cannot_be_written(fitted, cache):
    cache.write_text("A file in the way stops even root.")
    with pytest.raises(ModelError, match=r"cannot be prepared.*Set RHETORICA_CACHE"):
        rhetorica.load(fitted)
    cache.unlink()
    assert rhetorica.load(fitted).parse(RAIN).tree == RAIN.tree


def test_a_prepared_model_is_only_read(fitted, cache):
    def snapshot():
        return {path: path.stat().st_mtime_ns for path in cache.rglob("*")}

    rhetorica.load(fitted)
    for lock in cache.rglob("*.lock"):
        lock.unlink()
    before = snapshot()
    rhetorica.load(fitted)
    assert snapshot() == before


def test_new_weights_or_a_new_version_are_prepared_anew(model_copy, cache, monkeypatch):
    assert len(rhetorica.load(model_copy).segment(RAIN.text).edus) == 2
    weights = safetensors.numpy.load_file(model_copy / "weights.safetensors")
    weights["boundary.bias"] = weights["boundary.bias"] + 100
    safetensors.numpy.save_file(weights, model_copy / "weights.safetensors")
    (model_copy / "checksums.json").unlink()
    assert len(rhetorica.load(model_copy).segment(RAIN.text).edus) == 6
    monkeypatch.setattr("rhetorica.models.neural.engines.caching.__version__", "99")
    rhetorica.load(model_copy)
    assert len(list(cache.glob("models/*/"))) == 3
