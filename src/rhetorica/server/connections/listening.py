"""The server's socket, and running an app on it."""

import asyncio
import ipaddress
import json
import socket
from collections.abc import Callable

import h11
import uvicorn
from fastapi import FastAPI
from uvicorn.protocols.http.h11_impl import H11Protocol

from rhetorica.errors import Remedy, RhetoricaError
from rhetorica.server.connections.gate import TOO_SLOW
from rhetorica.server.jobs import Jobs

_TIMED_OUT = (
    "HTTP/1.1 408 Request Timeout\r\nContent-Type: application/json\r\nConnection: close\r\n\r\n"
    + json.dumps({"detail": TOO_SLOW})
).encode()


def listen(host: str, port: int) -> socket.socket:
    # To a socket, an empty address means every one.
    if not host.strip():
        raise RhetoricaError(
            "the address is empty.", Remedy("Give one with {host}, or leave that out.", host=None)
        )
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise RhetoricaError(
            f"cannot listen at {host}, port {port} ({cause}).",
            Remedy("Choose another {port} or {host}.", port=None, host=None),
        ) from error


def is_private(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _timing_headers(seconds: float) -> type[H11Protocol]:
    """uvicorn would wait for ever for a request's headers. The gate times only its body."""

    class Protocol(H11Protocol):
        def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
            super().connection_made(transport)
            self._header_timer = self.loop.call_later(seconds, self._give_up)

        def on_response_complete(self) -> None:
            self._header_timer.cancel()
            self._header_timer = self.loop.call_later(seconds, self._give_up)
            super().on_response_complete()

        def connection_lost(self, error: Exception | None) -> None:
            self._header_timer.cancel()
            super().connection_lost(error)

        def _give_up(self) -> None:
            if self.transport.is_closing() or (self.cycle and not self.cycle.response_complete):
                return
            if self.conn.their_state is h11.IDLE:
                self.transport.write(_TIMED_OUT)
            self.transport.close()

    return Protocol


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, jobs: Jobs, at_start: Callable[[], object]) -> None:
        super().__init__(config)
        self._jobs, self._at_start = jobs, at_start

    async def serve(self, sockets: list[socket.socket] | None = None) -> None:
        try:
            self._jobs.start(self._at_start)
            await super().serve(sockets)
        finally:
            self._jobs.stop_all()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # uvicorn waits for every answer, and one may wait for a download.
        self._jobs.stop_all()
        await super().shutdown(sockets)


def server_of(app: FastAPI, at_start: Callable[[], object] = lambda: None) -> uvicorn.Server:
    """`at_start` is done beside the first requests."""
    config = uvicorn.Config(
        app,
        http=_timing_headers(app.state.limits.upload_seconds),
        log_level="warning",
        proxy_headers=False,
        ws="none",
        lifespan="off",
    )
    return _Server(config, app.state.jobs, at_start)
