"""The server's socket, and running an app on it."""

import ipaddress
import socket

import uvicorn
from fastapi import FastAPI

from rhetorica.errors import RhetoricaError


def listen(host: str, port: int) -> socket.socket:
    # To a socket, an empty address means every one.
    if not host.strip():
        raise RhetoricaError("--host is empty. Give an address, or leave the option out.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise RhetoricaError(
            f"cannot listen at {host}, port {port} ({cause}). Choose another --port or --host."
        ) from error


def is_private(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def server_of(app: FastAPI) -> uvicorn.Server:
    config = uvicorn.Config(
        app, log_level="warning", proxy_headers=False, ws="none", lifespan="off"
    )
    return uvicorn.Server(config)
