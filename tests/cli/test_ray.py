"""Real Ray instances, started by these tests on the loopback interface."""

import ipaddress
import json
import socket
import subprocess
import sys
import types
from pathlib import Path
from unittest import mock

import psutil
import pyarrow
import pyarrow.parquet
import pytest
from places import ROOT

EXAMPLE = (ROOT / "examples" / "footbridge.txt").read_text("utf-8")
CLUSTER = """
import sys
from rhetorica._support.cluster.connection import connected

with connected("local"):
    import ray

    print(ray.get_runtime_context().gcs_address, flush=True)
    sys.stdin.read()
"""
IN_SMALL_ROUNDS = """
import os
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
from rhetorica.cli import main
from rhetorica.api.runs import on_ray as parsing

parsing._BATCH_DOCUMENTS, parsing._BATCHES_PER_WORKER = 3, 2
main()
"""
# A kill from outside may find a worker with nothing left to do, so one kills itself as it works.
LOSING_A_WORKER = """
import os
os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
import pickle, signal
from pathlib import Path
from rhetorica.cli import main
from rhetorica.api.runs import on_ray as parsing

attempts = Path("attempts").resolve()

class DiesOnce:
    def __init__(self, choice, task):
        # This runs in the worker's process, where the class has not been replaced.
        self.worker = parsing._Worker(choice, task)

    def __call__(self, row):
        if any("doomed" in document.text for document in pickle.loads(row["batch"])):
            with attempts.open("a") as file:
                print(os.getpid(), file=file)
            if len(attempts.read_text().split()) == 1:
                os.kill(os.getpid(), signal.SIGKILL)
        return self.worker(row)

parsing._Worker = DiesOnce
main()
"""


@pytest.fixture(autouse=True)
def own_token(monkeypatch):
    """Without one, Ray saves a token in the user's home."""
    monkeypatch.setenv("RAY_AUTH_TOKEN", "a" * 64)


def started_by(process):
    found = {}
    for child in psutil.Process(process.pid).children(recursive=True):
        try:
            found[child] = " ".join(child.cmdline())
        except psutil.Error:
            continue
    return found


def listening_addresses(process):
    pids = {process.pid, *(child.pid for child in started_by(process))}
    sockets = (s for s in psutil.net_connections() if s.pid in pids and s.status == "LISTEN")
    addresses = (ipaddress.ip_address(s.laddr.ip) for s in sockets)
    return [getattr(address, "ipv4_mapped", None) or address for address in addresses]


@pytest.mark.skipif(sys.platform != "linux", reason="lists sockets as Linux allows")
@pytest.mark.slow
def test_a_killed_worker_changes_nothing(run, save):
    texts = [EXAMPLE.replace("two", str(n)) * (1 + n % 5) for n in range(48)]
    texts[30] += "This batch is doomed."
    for shard in range(2):
        save(f"in/{shard}.jsonl", "\n".join(json.dumps({"text": text}) for text in texts[shard::2]))
    arguments = "in", "--to", "jsonl", "--model", "en-small"
    alone = run("parse", *arguments).out
    command = [sys.executable, "-c", LOSING_A_WORKER, "parse", "--ray", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        # The rest overflows the pipe, which keeps Ray up until it is read.
        spread = process.stdout.readline()
        children = started_by(process)
        addresses = listening_addresses(process)
        spread += process.stdout.read()
    assert (process.returncode, len(alone.splitlines()), spread.decode()) == (0, 48, alone)
    killed, successor = Path("attempts").read_text().split()
    assert killed != successor
    assert addresses and all(address.is_loopback for address in addresses)
    assert not [name for name in children.values() if "dashboard.py" in name]


@pytest.mark.slow
def test_parquet_shards_on_a_running_cluster(run, model_copy):
    Path("in").mkdir()
    for shard in range(2):
        texts = [f"Although it rained {n} times, we went out." if n else None for n in range(9)]
        table = pyarrow.table({"body": texts, "shard": [shard] * 9})
        pyarrow.parquet.write_table(table, f"in/{shard}.parquet")
    arguments = ["parse", "in", "--text-field", "body", "--model", model_copy.name]
    alone = run(*arguments, "-o", "alone.jsonl")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], cwd="in", **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        assert address.startswith("127.0.0.1:")
        command = [sys.executable, "-c", IN_SMALL_ROUNDS, *arguments, "--ray", address]
        spread = subprocess.run([*command, "-o", "spread.jsonl"], capture_output=True, text=True)
    assert Path("spread.jsonl").read_bytes() == Path("alone.jsonl").read_bytes()
    errors = [[m for m in err.splitlines() if "error" in m] for err in (spread.stderr, alone.err)]
    assert (spread.returncode, len(errors[0]), errors[0]) == (1, 2, errors[1])


def test_a_worker_loads_its_model_once(fitted, monkeypatch):
    import pickle

    from rhetorica import Document
    from rhetorica.api.runs.on_ray import _Worker
    from rhetorica.models.loading import ParserChoice
    from rhetorica.parsing.task import Task

    loads, load = [], ParserChoice.load
    monkeypatch.setattr(ParserChoice, "load", lambda self: loads.append(self) or load(self))
    worker = _Worker(ParserChoice(fitted), Task())
    for _ in range(2):
        answer = worker({"batch": pickle.dumps([Document("a", "We went out.")])})["answer"]
        (parsed,), stop = pickle.loads(answer)
        assert parsed.tree and not stop
    assert len(loads) == 1


def test_ray_is_not_started_where_it_would_listen_beyond_loopback(run, save, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", types.ModuleType("ray"))
    monkeypatch.setattr("rhetorica._support.cluster.connection.require_extra", lambda *_: None)
    monkeypatch.delenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", raising=False)
    assert "imported too early" in run("parse", "--ray", save("a.txt", "Hello.")).err


def test_an_address_where_nothing_answers(run, save):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        outcome = run("parse", "--ray", address, save("a.txt", "Hello."))
    assert (outcome.status, f"no Ray cluster answers at {address}" in outcome.err) == (1, True)


@pytest.mark.parametrize(
    ("device", "gpus", "reserved", "loaded_on"),
    [
        ("auto", 2, 1, "auto"),
        ("auto", 0, None, "auto"),
        ("cuda:1", 2, 1, "cuda"),
        (None, 2, None, None),
    ],
)
def test_each_worker_gets_a_gpu_of_its_own(monkeypatch, device, gpus, reserved, loaded_on):
    from rhetorica import Document
    from rhetorica.api.runs import on_ray as parsing
    from rhetorica.models.loading import ParserChoice
    from rhetorica.parsing.task import Task

    # No Ray is started: this one only notes what is asked of it.
    data = mock.MagicMock()
    monkeypatch.setattr(parsing.ray, "data", data)
    monkeypatch.setattr(parsing.ray, "cluster_resources", lambda: {"CPU": 8, "GPU": gpus})
    list(parsing.run_on_ray(ParserChoice(device=device), Task(), [Document("a", "We went out.")]))
    asked = data.from_items().map.call_args.kwargs
    assert (asked["num_gpus"], asked["fn_constructor_args"][0].device) == (
        reserved,
        loaded_on,
    )
