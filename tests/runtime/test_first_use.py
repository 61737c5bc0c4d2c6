"""Fetching an encoder and preparing a model, with all that can go wrong on the way."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import safetensors.numpy
from tiny import DOCUMENTS

import rhetorica
from rhetorica import ModelError, RhetoricaWarning

COMMIT = "c" * 40
RAIN = DOCUMENTS[0]
FULL_DISK = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000))"
KILLED_WHILE_PREPARING = """
import os, signal, rhetorica.runtime.export as export
export.int8_linear = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
"""

pytestmark = pytest.mark.skipif(os.name != "posix", reason="uses signals and resource limits")


@pytest.fixture
def hub(fitted, model_copy, cache, tmp_path):
    """A hub on the loopback interface, and a way to parse with a model whose encoder is on it."""
    state = SimpleNamespace(requests=0, cut_short=None, home=tmp_path / "hub")

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            state.requests += 1
            path = fitted.with_name("encoder") / self.path.rpartition("/")[2]
            content = path.read_bytes() if path.is_file() else b""
            self.send_response(200 if content else 404)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", len(content))
            self.end_headers()
            return content

        def do_GET(self):
            content = self.do_HEAD()
            if state.cut_short and self.path.endswith(".safetensors"):
                self.wfile.write(content[: len(content) // 2])
                state.cut_short()
            else:
                self.wfile.write(content)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    manifest = json.loads((model_copy / "model.json").read_text())
    manifest["encoder"] |= {"name": "tests/tiny", "revision": COMMIT}
    (model_copy / "model.json").write_text(json.dumps(manifest))
    (tmp_path / "rain.txt").write_text(RAIN.text)

    def start(preamble=""):
        settings = {
            "HF_ENDPOINT": f"http://127.0.0.1:{server.server_port}",
            "HF_HOME": str(state.home),
            "HF_HUB_CACHE": str(state.home),
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "no_proxy": "127.0.0.1",
        }
        script = f"{preamble}\nfrom rhetorica.cli import main; main()"
        return subprocess.Popen(
            [sys.executable, "-B", "-c", script, "parse", "rain.txt", "--model", model_copy],
            cwd=tmp_path,
            env=os.environ | settings,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    state.start = start
    yield state
    server.shutdown()
    server.server_close()


def messages_of_success(process):
    out, err = process.communicate()
    assert (process.returncode, out.split("\n")[0]) == (0, "concession"), err
    return err


def error_of(process):
    *steps, last = process.communicate()[1].splitlines()
    assert process.returncode == 1 and all(step.startswith("preparing") for step in steps)
    return last


def test_two_processes_prepare_once_and_a_third_needs_nothing_else(hub):
    first, second = hub.start(), hub.start()
    assert (messages_of_success(first) + messages_of_success(second)).count("merging") == 1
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


def test_a_damaged_download(hub, cache):
    messages_of_success(hub.start())
    shutil.rmtree(cache)
    (path,) = hub.home.rglob("model.safetensors")
    path.write_bytes(path.read_bytes()[:-4] + b"oops")
    assert "model.safetensors is damaged" in messages_of_success(hub.start())
    shutil.rmtree(cache)
    assert "damaged" not in messages_of_success(hub.start())


def test_a_full_disk(hub, cache):
    assert "Set HF_HOME" in error_of(hub.start(FULL_DISK))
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
    assert len(rhetorica.load(model_copy).segment(RAIN.text).edus) == 6
    monkeypatch.setattr("rhetorica.parsers.saved.__version__", "99")
    rhetorica.load(model_copy)
    assert len(list(cache.glob("models/*/"))) == 3
