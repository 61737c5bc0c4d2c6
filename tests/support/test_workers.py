"""Worker processes, when nothing interrupts them."""

import subprocess
import sys

import pytest

from rhetorica._support.workers import map_in_processes


def test_results_come_in_order_and_an_error_in_its_turn():
    with map_in_processes(int, [*map(str, range(100)), "x", "1"], 3) as results:
        assert [next(results) for _ in range(100)] == list(range(100))
        with pytest.raises(ValueError, match="invalid literal"):
            next(results)


def test_what_a_worker_prints_is_no_result(save, tmp_path, monkeypatch):
    save("sitecustomize.py", "print('Welcome', end='')")
    monkeypatch.syspath_prepend(tmp_path)
    with map_in_processes(print, ["a", "b"], 1) as results:
        assert list(results) == [None, None]


def test_a_script_without_a_main_guard_runs_once(save):
    script = """
from rhetorica._support.workers import map_in_processes
with map_in_processes(abs, [-1, -2], 2) as results:
    print(*results)
"""
    done = subprocess.run([sys.executable, save("script.py", script)], capture_output=True)
    assert (done.stdout.split(), done.stderr) == ([b"1", b"2"], b"")


def test_a_result_comes_before_the_rest_are_done_and_leaving_ends_the_work():
    with map_in_processes(eval, ["1", "__import__('threading').Event().wait()"], 1) as results:
        assert next(results) == 1
