"""What a worker needs of a Ray cluster."""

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
