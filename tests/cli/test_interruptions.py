"""Stopping a conversion that runs on worker processes."""

import os
import random
import signal
import subprocess
import sys
import time

import psutil
import pytest
from samples import chain, written

import rhetorica
from rhetorica._support.workers import map_in_processes

# However many cores this machine has, and even if the tests were started with Ctrl+C ignored.
ON_TWO_CORES = """
import os, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
os.cpu_count, os.sched_getaffinity = lambda: 2, lambda process: {0, 1}
from rhetorica.cli import main
main()
"""
WAYS = {
    "SIGINT to the group": (lambda run, worker: os.killpg(run.pid, signal.SIGINT), 130),
    "SIGTERM": (lambda run, worker: run.terminate(), 143),
    "a killed worker": (lambda run, worker: worker.kill(), 1),
    "SIGTERM to the group": (lambda run, worker: os.killpg(run.pid, signal.SIGTERM), 143),
    "SIGKILL": (lambda run, worker: run.kill(), -9),
}
PATIENCE = 60

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name != "posix", reason="uses signals")]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Far more than is converted before any interruption."""
    folder = tmp_path_factory.mktemp("many")
    (folder / "0.rs3").write_text(written(chain(1000), "rs3"))
    for number in range(1, 1000):
        (folder / f"{number}.rs3").hardlink_to(folder / "0.rs3")
    return folder


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("way", "seed"),
    [(way, seed) for rank, way in enumerate(WAYS) for seed in range(6 if rank < 3 else 2)],
)
def test_it_ends_with_no_hang_traceback_or_process(folder, tmp_path, way, seed):
    interrupt, status = WAYS[way]
    chance, output, messages = random.Random(seed), tmp_path / "out", tmp_path / "messages"
    command = [sys.executable, "-c", ON_TWO_CORES, "convert", folder, "--to", "json", "-o", output]
    with messages.open("w") as stderr:
        run = subprocess.Popen(command, stderr=stderr, start_new_session=True)
    workers = []
    try:
        wait_until(lambda: len(psutil.Process(run.pid).children()) >= 2)
        workers = psutil.Process(run.pid).children()
        # While the workers start, or in the thick of their work.
        if seed % 3:
            wait_until(lambda: any(output.glob("[!.]*")))
        time.sleep(chance.uniform(0, 0.1))
        interrupt(run, chance.choice(workers))
        assert run.wait(PATIENCE) == status
        if way == "SIGKILL":
            wait_until(lambda: not any(map(is_alive, workers)))
        assert not any(map(is_alive, workers))
    finally:
        for process in run, *filter(is_alive, workers):
            process.kill()
    said = [line.split(" ended")[0] for line in messages.read_text().splitlines()]
    assert said == (["error: a worker process"] if status == 1 else [])
    assert way == "SIGKILL" or not list(output.glob(".*"))
    assert all(len(rhetorica.read(path).edus) == 1000 for path in output.glob("[!.]*"))


def test_a_worker_that_dies_in_the_middle_of_a_result_is_an_error():
    # The pipe takes only the start of a result that is too far ahead to be read.
    dying = "__import__('signal').alarm(1), bytes(10**7)"
    with map_in_processes(eval, ["__import__('os').getpid()", *"1" * 16, dying], 1) as results:
        worker = psutil.Process(next(results))
        wait_until(lambda: not is_alive(worker))
        with pytest.raises(rhetorica.RhetoricaError, match="a worker process ended"):
            list(results)
