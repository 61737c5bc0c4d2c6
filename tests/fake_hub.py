"""A hub on the loopback interface, and a way to parse with a model whose encoder is on it."""

import hashlib
import json
import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

COMMIT = "c" * 40
RAIN = "Although it rained, we went out."
XET_HASH = "ab" * 32


@contextmanager
def fake_hub(encoder, model, folder):
    """`model` is changed to name the hub. `refusals` are the next answers, with their headers.

    With `stalls`, the weights stop at the "headers" or in the "body" until the client hangs up.
    """
    state = SimpleNamespace(requests=0, cut_short=None, refusals=[], xet=False, home=folder / "hub")
    state.stalls, state.stalled, state.hung_up = None, threading.Event(), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def stall(self):
            state.stalled.set()
            with suppress(ConnectionError):
                self.rfile.read()
            state.hung_up.set()

        def do_HEAD(self):
            state.requests += 1
            if state.stalls == "headers" and self.path.endswith(".safetensors"):
                return self.stall()
            path = encoder / self.path.rpartition("/")[2]
            content = path.read_bytes() if path.is_file() and not state.refusals else b""
            status, headers = (
                state.refusals.pop() if state.refusals else (200 if content else 404, {})
            )
            if state.xet and path.suffix == ".safetensors":
                headers = {"X-Xet-Hash": XET_HASH, "X-Xet-Refresh-Route": f"{address}/token"}
            self.send_response(status)
            self.send_header("X-Repo-Commit", COMMIT)
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", len(content))
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            return content

        def do_GET(self):
            content = self.do_HEAD()
            cut_short = self.stall if state.stalls == "body" else state.cut_short
            if cut_short and self.path.endswith(".safetensors"):
                self.wfile.write(content[: len(content) // 2])
                cut_short()
            else:
                self.wfile.write(content)

        def log_message(self, *_):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    address = f"http://127.0.0.1:{server.server_port}"
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    manifest = json.loads((model / "model.json").read_text())
    manifest["encoder"] |= {"name": "tests/tiny", "revision": COMMIT}
    (model / "model.json").write_text(json.dumps(manifest))
    (folder / "rain.txt").write_text(RAIN)

    def start(preamble="", arguments=("parse", "rain.txt", "--model", model), **variables):
        # The hub's client runs as it does for users, whatever this machine has set for it.
        plain = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
        settings = {
            "HF_ENDPOINT": address,
            "HF_HOME": str(state.home),
            "HF_HUB_CACHE": str(state.home),
            "HF_HUB_DISABLE_PROGRESS_BARS": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "no_proxy": "127.0.0.1",
        }
        script = f"{preamble}\nfrom rhetorica.cli import main; main()"
        return subprocess.Popen(
            [sys.executable, "-c", script, *arguments],
            cwd=folder,
            env=plain | settings | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    state.start = start
    try:
        yield state
    finally:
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
