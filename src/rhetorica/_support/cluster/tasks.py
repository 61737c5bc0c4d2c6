"""Workers on the connected Ray cluster: what they need, and running calls on them."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import ray

from rhetorica.errors import Remedy, RhetoricaError, first_line


def device_for_workers(device: str | None) -> str | None:
    """Ray shows each worker only the GPU that it was given, and that as number 0."""
    return "cuda" if device and device.startswith("cuda:") else device


def needs_of(threads: int, device: str | None) -> dict[str, int]:
    takes_gpu = device == "cuda" or (device == "auto" and ray.cluster_resources().get("GPU"))
    return {"CPU": threads} | ({"GPU": 1} if takes_gpu else {})


def room_for_workers(needs: dict[str, int]) -> int:
    resources = ray.cluster_resources()
    room = min(int(resources.get(need, 0)) // count for need, count in needs.items())
    if not room:
        wanted = " and ".join(f"{count} {need}" for need, count in needs.items())
        raise RhetoricaError(
            f"a worker needs {wanted}, which this Ray cluster does not have.",
            Remedy("Add a machine, or change {threads} or {device}.", threads=None, device=None),
        )
    return room


def failure(error: Exception) -> RhetoricaError:
    return RhetoricaError(
        f"the run failed on Ray ({first_line(error)}). Check that every machine has this "
        "version of Rhetorica, and run the same command to go on."
    )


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
