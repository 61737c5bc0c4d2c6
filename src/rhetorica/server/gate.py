"""What a request must pass before any work is done for it."""

import asyncio
import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rhetorica.server.limits import Limits

TOO_SLOW = "the request took too long to arrive. Send it again."
_SECONDS_TO_DISCARD = 5


class Gate:
    """A request holds its place from before its body is read, so that memory has a bound.

    A `private` server answers only under a loopback name. Otherwise a web site could reach it, by
    pointing a name of its own at this machine.
    """

    def __init__(self, app: ASGIApp, limits: Limits, private: bool) -> None:
        self._app, self._limits, self._private = app, limits, private
        self._admitted = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = _Upload(scope, receive)
        try:
            self._check_sender(request)
            if request.method != "POST":
                await self._app(scope, receive, send)
            else:
                await self._admit(request, send)
        except HTTPException as refusal:
            await request.discard()
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await answer(scope, receive, send)
        except ClientDisconnect:
            return

    def _check_sender(self, request: Request) -> None:
        host = request.headers.get("host", "")
        if self._private and not _is_loopback(host):
            raise HTTPException(403, "this server answers only as 127.0.0.1 or localhost.")
        origin = request.headers.get("origin")
        if request.method == "POST" and origin and origin.partition("://")[2] != host:
            raise HTTPException(403, "this server takes no requests from other sites' pages.")

    async def _admit(self, request: "_Upload", send: Send) -> None:
        self._check_size(int(request.headers.get("content-length", 0)))
        if self._admitted > self._limits.queue:
            problem = "the server is busy, and its queue is full. Try again, or raise --queue."
            raise HTTPException(503, problem, {"Retry-After": "1"})
        self._admitted += 1
        try:
            unread: list[Message] = [{"type": "http.request", "body": await self._body(request)}]

            async def replay() -> Message:
                return unread.pop() if unread else await request.receive()

            await self._app(request.scope, replay, send)
        finally:
            self._admitted -= 1

    async def _body(self, request: "_Upload") -> bytes:
        body = bytearray()
        try:
            async with asyncio.timeout(self._limits.upload_seconds):
                while not request.is_read:
                    body += await request.next_chunk()
                    self._check_size(len(body))
        except TimeoutError:
            request.is_read = True
            raise HTTPException(408, TOO_SLOW) from None
        return bytes(body)

    def _check_size(self, size: int) -> None:
        if size > self._limits.request_bytes:
            raise HTTPException(
                413,
                f"the request is larger than {self._limits.request_bytes:,} bytes. "
                "Split it, or raise --max-bytes.",
            )


class _Upload(Request):
    is_read = False

    async def next_chunk(self) -> bytes:
        message = await self.receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        self.is_read = not message.get("more_body")
        return bytes(message.get("body", b""))

    async def discard(self) -> None:
        """Many clients read no answer until they have sent everything, and would see a reset."""
        if "expect" in self.headers:
            return
        with suppress(TimeoutError, ClientDisconnect):
            async with asyncio.timeout(_SECONDS_TO_DISCARD):
                while not self.is_read:
                    await self.next_chunk()


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
