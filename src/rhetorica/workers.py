"""The one way to run worker processes on this machine.

A worker is a new interpreter with pipes of its own. So it is the same on every system, it never
runs the user's script again, and its death cannot leave a lock or a shared queue stuck.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from queue import SimpleQueue
from threading import Semaphore, Thread
from typing import Any, TypeVar

from rhetorica.errors import RhetoricaError

Item = TypeVar("Item")
Result = TypeVar("Result")

_RESULTS_AHEAD = 16
_COMMAND = "-P", "-c", "from rhetorica.workers import serve; serve()"
# A worker gets no Ctrl+C from the terminal. Its parent ends it.
if sys.platform == "win32":
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _APART: dict[str, Any] = {"process_group": 0}
_ENDED = object()


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return allowed or 1


@contextmanager
def map_in_processes(
    work: Callable[[Item], Result], items: Sequence[Item], count: int
) -> Iterator[Iterator[Result]]:
    """The results in order, from `count` workers. None of them outlives the block.

    `work` and the items are pickled, so they must come from modules that can be imported.
    """
    with ExitStack() as running:
        workers = [running.enter_context(_started(work, items[n::count])) for n in range(count)]
        yield (workers[index % count].next_result() for index in range(len(items)))


class _Worker:
    def __init__(self, process: "subprocess.Popen[bytes]", task: bytes) -> None:
        self._process, self._task = process, task
        self._results: SimpleQueue[Any] = SimpleQueue()
        self.room = Semaphore(_RESULTS_AHEAD)

    def listen(self) -> None:
        """Runs in a thread, so that a worker need not wait while another's result is due."""
        assert self._process.stdin and self._process.stdout
        try:
            # A worker may end at any byte of a message.
            with suppress(OSError, EOFError, pickle.UnpicklingError), self._process.stdout as pipe:
                with self._process.stdin as orders:
                    orders.write(self._task)
                while self.room.acquire() and self._process.returncode is None:
                    self._results.put(pickle.load(pipe))
        finally:
            self._results.put(_ENDED)

    def next_result(self) -> Any:
        if (result := self._results.get()) is _ENDED:
            raise RhetoricaError(
                "a worker process ended before its work was done. The system may have stopped it "
                "for lack of memory. Run the same command again."
            )
        self.room.release()
        return result


@contextmanager
def _started(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[_Worker]:
    process = subprocess.Popen(
        [sys.executable, *_COMMAND],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        **_APART,
    )
    worker = _Worker(process, pickle.dumps((work, items)))
    try:
        Thread(target=worker.listen, daemon=True).start()
        yield worker
    finally:
        process.kill()
        process.wait()
        worker.room.release()


def serve() -> None:
    """A worker's life. If its parent is killed, the next use of a pipe ends it."""
    results, sys.stdout = sys.stdout, sys.stderr
    # Buffered whatever PYTHONUNBUFFERED says, since a raw write may take only a part.
    pipe = open(results.fileno(), "wb", closefd=False)  # noqa: SIM115
    try:
        work, items = pickle.load(sys.stdin.buffer)
    except (EOFError, pickle.UnpicklingError):
        return
    for item in items:
        result = pickle.dumps(work(item))
        try:
            pipe.write(result)
            pipe.flush()
        except OSError:
            os._exit(1)
