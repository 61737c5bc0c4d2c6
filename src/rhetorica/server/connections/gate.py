"""What a request must pass before any work is done for it."""

import asyncio
import ipaddress
from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rhetorica.server.connections.access import Token
from rhetorica.server.limits import Limits

TOO_SLOW = "the request took too long to arrive. Send it again."
_NO_TOKEN = (
    "this server needs the token that it printed at its start. "
    "Add ?token=TOKEN to the address, or send the header 'Authorization: Bearer TOKEN'."
)
_NO_TOKEN_FOR_THE_PAGE = (
    "This address lacks Rhetorica's token, or has one from before a restart.\n"
    "Open the whole address that Rhetorica printed in the terminal. Your saved work is there.\n"
)
_SECONDS_TO_DISCARD = 5


class Gate:
    """A request holds its place from before its body is read, so that memory has a bound.

    A `private` server answers only under a loopback name. Otherwise a web site could reach it, by
    pointing a name of its own at this machine.
    """

    def __init__(self, app: ASGIApp, limits: Limits, private: bool, token: Token | None) -> None:
        self._app, self._limits, self._private, self._token = app, limits, private, token
        self._admitted = Counter[bool]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = _Upload(scope, receive)
        send = self._with_headers(request, send)
        try:
            self._check_sender(request)
            if not self._may_enter(request):
                await request.discard()
                await _asking_for_the_token(request)(scope, receive, send)
            elif request.method != "POST":
                await self._app(scope, receive, send)
            else:
                await self._admit(request, send)
        except HTTPException as refusal:
            await request.discard()
            answer = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            await answer(scope, receive, send)
        except ClientDisconnect:
            return

    def _with_headers(self, request: Request, send: Send) -> Send:
        # An address may hold the token.
        added = {"Referrer-Policy": "no-referrer"}
        if self._token and _is_for_the_page(request) and self._token.is_in(request):
            added["Set-Cookie"] = self._token.cookie(request)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(added)
            await send(message)

        return send_with_headers

    def _may_enter(self, request: Request) -> bool:
        if not (token := self._token) or token.is_in(request):
            return True
        return _is_for_the_page(request) and token.has_pass(request)

    def _check_sender(self, request: Request) -> None:
        host = request.headers.get("host", "")
        if self._private and not _is_loopback(host):
            raise HTTPException(403, "this server answers only as 127.0.0.1 or localhost.")
        origin = request.headers.get("origin")
        if request.method == "POST" and origin and origin.partition("://")[2] != host:
            raise HTTPException(403, "this server takes no requests from other sites' pages.")

    async def _admit(self, request: "_Upload", send: Send) -> None:
        self._check_size(int(request.headers.get("content-length", 0)))
        is_the_pages = request.scope["path"] == "/editor"
        places = self._limits.page_places if is_the_pages else self._limits.api_places
        if self._admitted[is_the_pages] >= places:
            problem = "the server's queue is full. Try again, or start it with a higher --queue."
            raise HTTPException(503, problem, {"Retry-After": "1"})
        self._admitted[is_the_pages] += 1
        try:
            unread: list[Message] = [{"type": "http.request", "body": await self._body(request)}]

            async def replay() -> Message:
                return unread.pop() if unread else await request.receive()

            await self._app(request.scope, replay, send)
        finally:
            self._admitted[is_the_pages] -= 1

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
                "Split it, or start the server with a higher --max-bytes.",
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


def _is_for_the_page(request: Request) -> bool:
    path: str = request.scope["path"]
    return request.method == "GET" and (path == "/" or path.startswith("/static/"))


def _asking_for_the_token(request: Request) -> ASGIApp:
    headers = {"WWW-Authenticate": "Bearer"}
    if _is_for_the_page(request):
        return PlainTextResponse(_NO_TOKEN_FOR_THE_PAGE, 401, headers)
    return JSONResponse({"detail": _NO_TOKEN}, 401, headers)


def _is_loopback(host: str) -> bool:
    try:
        name = urlsplit(f"//{host}").hostname or ""
        return name == "localhost" or ipaddress.ip_address(name).is_loopback
    except ValueError:
        return False
