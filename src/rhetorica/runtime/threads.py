"""A lazy, ordered map over threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from rhetorica.workers import usable_cores

Tag = TypeVar("Tag")
Job = TypeVar("Job")
Result = TypeVar("Result")

# Enough that no thread waits while the caller finishes a document.
_JOBS_PER_THREAD = 4
# A container may see a hundred cores and be allowed two, and each thread takes memory.
_MOST_THREADS_UNASKED = 16


def default_threads() -> int:
    return min(usable_cores(), _MOST_THREADS_UNASKED)


def map_in_threads(
    work: Callable[[Job], Result], jobs: Iterable[tuple[Tag, Job]], threads: int
) -> Iterator[tuple[Tag, Result]]:
    """Each job's tag and result. An error from `jobs` comes after the results that precede it."""
    # A pool for each call, since one that outlived a fork would have no threads.
    pool = ThreadPoolExecutor(threads)
    running: deque[tuple[Tag, Callable[[], Result]]] = deque()
    remaining, failure = iter(jobs), None

    def start(job: Job) -> Callable[[], Result]:
        try:
            return pool.submit(work, job).result
        except RuntimeError:
            # Once the main thread has ended, pools take no work, though other threads go on.
            return partial(work, job)

    def finish_down_to(count: int) -> Iterator[tuple[Tag, Result]]:
        while len(running) > count:
            tag, finish = running.popleft()
            yield tag, finish()

    try:
        while True:
            try:
                tag, job = next(remaining)
            except StopIteration:
                break
            except Exception as error:
                failure = error
                break
            running.append((tag, start(job)))
            yield from finish_down_to(threads * _JOBS_PER_THREAD)
        yield from finish_down_to(0)
        if failure:
            raise failure
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
