"""Running independent calls on the connected Ray cluster."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ray

from rhetorica._support.cluster.resources import failure, needs_of, room_for_workers
from rhetorica.errors import RhetoricaError


def run_tasks(
    work: Callable[..., None], tasks: Sequence[tuple[Any, ...]], threads: int, device: str
) -> Iterator[int]:
    """Call `work` with each tuple of arguments, and yield the number done as it grows.

    Ray calls it again for a worker that dies.
    """
    if not tasks:
        return
    needs = needs_of(threads, device)
    room_for_workers(needs)
    remote = ray.remote(num_cpus=needs["CPU"], num_gpus=needs.get("GPU", 0))(_answer)
    waiting = [remote.remote(work, arguments) for arguments in tasks]
    while waiting:
        yield len(tasks) - len(waiting)
        (finished,), waiting = ray.wait(waiting)
        try:
            refusal = ray.get(finished)
        except ray.exceptions.RayError as error:
            raise failure(error) from error
        if refusal:
            raise refusal


def _answer(work: Callable[..., None], arguments: tuple[Any, ...]) -> RhetoricaError | None:
    try:
        work(*arguments)
    except RhetoricaError as error:
        # Raised here, it would reach the user inside Ray's traceback.
        return error
    return None
