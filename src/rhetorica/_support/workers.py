"""The one way to run worker processes on this machine.

A worker is a new interpreter with pipes of its own. So it is the same on every system, it never
runs the user's script again, and its death cannot leave a lock or a shared queue stuck.

The pools of loky and the standard library share one pipe among their workers, and hang if one is
killed while it writes. Their workers also outlive a killed parent.
"""

import gc
import os
import pickle
import subprocess
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from queue import Empty, SimpleQueue
from threading import Lock, Semaphore, Thread
from typing import Any, TypeVar

from rhetorica._support.progress import (
    SECONDS_BETWEEN_LOOKS,
    Progress,
    is_watched,
    stop_if_asked,
    tell_the_watcher,
    unwatched,
    watching,
)
from rhetorica.errors import InputError, RhetoricaError

Item = TypeVar("Item")
Result = TypeVar("Result")

_RESULTS_AHEAD = 16
_COMMAND = "-P", "-c", "from rhetorica._support.workers import serve; serve()"
# A worker gets no Ctrl+C from the terminal. Its parent ends it.
if sys.platform == "win32":
    _APART: dict[str, Any] = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _APART: dict[str, Any] = {"process_group": 0}
_ENDED = object()
# Whatever a site's own set-up prints as Python starts comes before this line.
_RESULTS_FOLLOW = b"rhetorica: results follow\n"


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return allowed or 1


def check_threads(threads: int | None) -> None:
    if threads is not None and threads < 1:
        raise InputError("the number of threads must be at least 1.")


@contextmanager
def map_in_processes(
    work: Callable[[Item], Result], items: Sequence[Item], count: int
) -> Iterator[Iterator[Result]]:
    """The results in order, from `count` workers. None of them outlives the block.

    `work` and the items are pickled, so they must come from modules that can be imported. The
    caller's watcher hears of their progress, and can stop them whatever they are doing.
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
                while (line := pipe.readline()) and not line.endswith(_RESULTS_FOLLOW):
                    pass
                while self.room.acquire() and self._process.returncode is None:
                    self._results.put(pickle.load(pipe))
        finally:
            self._results.put(_ENDED)

    def next_result(self) -> Any:
        while isinstance(result := self._next_message(), Progress):
            tell_the_watcher(result)
        if result is _ENDED:
            raise RhetoricaError(
                "a worker process ended before its work was done. The system may have stopped it "
                "for lack of memory. Run the same command again."
            )
        value, error = result
        if error:
            raise error
        return value

    def _next_message(self) -> Any:
        while True:
            stop_if_asked()
            with suppress(Empty):
                message = self._results.get(timeout=SECONDS_BETWEEN_LOOKS)
                self.room.release()
                return message


@contextmanager
def _started(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[_Worker]:
    task = pickle.dumps((work, items, gc.get_threshold(), is_watched()))
    process = subprocess.Popen(
        [sys.executable, *_COMMAND],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
        **_APART,
    )
    worker = _Worker(process, task)
    try:
        Thread(target=worker.listen, daemon=True).start()
        yield worker
    finally:
        process.kill()
        process.wait()
        worker.room.release()


def serve() -> None:
    """A worker's life. If its parent is killed, the next use of a pipe ends it."""
    sys.stdout.flush()
    results = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    sending = Lock()

    def send(message: object) -> None:
        with sending:
            results.write(pickle.dumps(message))
            results.flush()

    try:
        work, items, collector, has_watcher = pickle.load(sys.stdin.buffer)
        gc.set_threshold(*collector)
        results.write(_RESULTS_FOLLOW)
        with watching(send if has_watcher else unwatched):
            for item in items:
                send(_attempt(work, item))
    except (OSError, EOFError, pickle.UnpicklingError):
        # At a normal exit, Python would report what is left unwritten.
        os._exit(1)


def _attempt(work: Callable[[Item], Result], item: Item) -> tuple[Result | None, Exception | None]:
    try:
        return work(item), None
    except Exception as error:
        error.add_note(f"In a worker:\n{traceback.format_exc()}")
        return None, error
