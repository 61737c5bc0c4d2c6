"""Joining a Ray cluster, or starting one that talks to nobody outside this machine."""

import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock
from urllib.parse import urlsplit

from rhetorica.errors import Remedy, RhetoricaError, first_line, require_extra

LOCAL = "local"

_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_SECONDS_TO_ANSWER = 10
_CLUSTER_MODE = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"


@contextmanager
def connected(address: str) -> Iterator[None]:
    """`address` is "local" for a new instance, "auto" for this machine's, or a HOST:PORT."""
    require_extra("ray", "running on Ray")
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Ray's compiled core would put its notes among our messages.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    if address == LOCAL or (address != "auto" and _reach(address) in _LOOPBACK):
        # Despite its name, this is what keeps Ray's ports on the loopback interface on Linux too.
        # Ray reads it as it is imported.
        if "ray" in sys.modules and os.environ.get(_CLUSTER_MODE) != "0":
            raise RhetoricaError(
                "Ray was imported too early to be kept on the loopback interface. "
                f"Set {_CLUSTER_MODE}=0 before the program starts."
            )
        os.environ[_CLUSTER_MODE] = "0"
    import ray

    if ray.is_initialized():
        yield
        return
    try:
        # Even with the dashboard and statistics off, Ray starts the dashboard's process, which
        # asks cloud metadata addresses where it runs. No setting prevents that.
        with mock.patch("ray._private.node.Node.start_api_server"):
            ray.init(
                address, include_dashboard=False, log_to_driver=False, logging_level=logging.ERROR
            )
    except (ConnectionError, ray.exceptions.RayError, RuntimeError, OSError) as error:
        raise RhetoricaError(
            f"Ray cannot be used at {address} ({first_line(error)}). "
            "Check the cluster with `ray status`."
        ) from error
    try:
        yield
    finally:
        ray.shutdown()


def _reach(address: str) -> str:
    """The address's host. Ray itself would go on trying a wrong one for many minutes."""
    if "://" in address:
        raise RhetoricaError(
            f"Rhetorica does not run through a client address such as {address}.",
            Remedy("Run this on one of the cluster's machines, with {ray}.", ray="auto"),
        )
    try:
        place = urlsplit(f"//{address}")
        if not (place.hostname and place.port):
            raise ValueError("it is not of the form HOST:PORT")
        socket.create_connection((place.hostname, place.port), _SECONDS_TO_ANSWER).close()
    except (OSError, ValueError) as error:
        raise RhetoricaError(
            f"no Ray cluster answers at {address} ({first_line(error)}). "
            "Give the address that `ray start --head` printed."
        ) from error
    return place.hostname
