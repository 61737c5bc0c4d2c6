"""What a worker needs of a Ray cluster."""

import ray

from rhetorica.errors import RhetoricaError, first_line


def needs_of(threads: int, device: str | None) -> dict[str, int]:
    return {"CPU": threads} | ({"GPU": 1} if (device or "").startswith("cuda") else {})


def room_for_workers(needs: dict[str, int]) -> int:
    resources = ray.cluster_resources()
    room = min(int(resources.get(need, 0)) // count for need, count in needs.items())
    if not room:
        wanted = " and ".join(f"{count} {need}" for need, count in needs.items())
        raise RhetoricaError(
            f"a worker needs {wanted}, which this Ray cluster does not have. "
            "Add a machine, or change --threads or --device."
        )
    return room


def failure(error: Exception) -> RhetoricaError:
    return RhetoricaError(
        f"the run failed on Ray ({first_line(error)}). Check that every machine has this "
        "version of Rhetorica, and run the same command to go on."
    )
