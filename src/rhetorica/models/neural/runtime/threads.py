"""Lazy, ordered maps over threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextvars import copy_context
from typing import Self, TypeVar

from rhetorica._support.workers import usable_cores

Tag = TypeVar("Tag")
Job = TypeVar("Job")
Result = TypeVar("Result")

# Enough that no thread waits while the caller finishes a document.
_JOBS_PER_THREAD = 4
# A container may see a hundred cores and be allowed two, and each thread takes memory.
_MOST_THREADS_UNASKED = 16


def default_threads() -> int:
    return min(usable_cores(), _MOST_THREADS_UNASKED)


class Threads:
    """A pool that several maps can share. Make one for each task, since a fork would empty it."""

    def __init__(self, count: int) -> None:
        self._count, self._pool = count, ThreadPoolExecutor(count)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def map(
        self, work: Callable[[Job], Result], jobs: Iterable[tuple[Tag, Job]]
    ) -> Iterator[tuple[Tag, Result]]:
        """Each job's tag and result. An error from `jobs` follows the results that precede it."""
        running: deque[tuple[Tag, Future[Result]]] = deque()
        remaining, failure = iter(jobs), None

        def finish_down_to(count: int) -> Iterator[tuple[Tag, Result]]:
            while len(running) > count or (running and running[0][1].done()):
                tag, future = running.popleft()
                yield tag, future.result()

        while True:
            try:
                tag, job = next(remaining)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            running.append((tag, self._start(work, job)))
            yield from finish_down_to(self._count * _JOBS_PER_THREAD)
        yield from finish_down_to(0)
        if failure:
            raise failure

    def _start(self, work: Callable[[Job], Result], job: Job) -> Future[Result]:
        try:
            # With the caller's watcher, who may stop it.
            return self._pool.submit(copy_context().run, work, job)
        except RuntimeError:
            # Once the main thread has ended, pools take no work, though other threads go on.
            done: Future[Result] = Future()
            done.set_result(work(job))
            return done
