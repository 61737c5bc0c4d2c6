"""Worker processes, when nothing interrupts them."""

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
