"""The editor's page: its files, and the one route by which it talks to the server.

That route is the page's own, and no part of the public API.
"""

import asyncio
import threading
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor
from pathlib import Path

import msgspec
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from rhetorica.errors import InputError, RhetoricaError
from rhetorica.progress import OnProgress, Progress, watching_the_encoder
from rhetorica.server.editor import Editor
from rhetorica.server.messages import caught_warnings, for_the_page
from rhetorica.server.requests import AnyRequest
from rhetorica.views.page import script_source

_STATIC = Path(__file__).with_name("static")
# Python would ask Windows's registry, which may call a script plain text.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}


class _SupersededError(Exception):
    pass


def add_page(app: FastAPI, editor: Editor, worker: Executor) -> None:
    files = {p.name: p for p in _STATIC.iterdir() if p.suffix in _MEDIA_TYPES}
    headers = {
        # The frame that shows a tree inherits this policy, so its script is named too.
        "Content-Security-Policy": "default-src 'none'; style-src 'self' 'unsafe-inline'; "
        f"img-src data:; connect-src 'self'; script-src 'self' {script_source()}; "
        "frame-ancestors 'none'; form-action 'none'",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-cache",
    }

    @app.get("/", include_in_schema=False)
    async def page() -> Response:
        return await static("index.html")

    @app.get("/static/{name}", include_in_schema=False)
    async def static(name: str) -> Response:
        if name not in files:
            raise HTTPException(404)
        return Response(files[name].read_bytes(), 200, headers, _MEDIA_TYPES[files[name].suffix])

    @app.post("/editor", include_in_schema=False)
    async def ask(request: Request) -> Response:
        try:
            asked = msgspec.json.decode(await request.body(), type=AnyRequest)
        except (msgspec.DecodeError, ValueError) as error:
            raise InputError(
                f"the page's request is not understood ({error}). Reload it."
            ) from None
        lines = _lines(lambda: asked.answer(editor), worker)
        return StreamingResponse(lines, 200, headers, "application/x-ndjson")


async def _lines(work: Callable[[], object], worker: Executor) -> AsyncIterator[bytes]:
    """Lines of progress, and then the outcome. The work stops if the page no longer listens."""
    loop, news, left = asyncio.get_running_loop(), asyncio.Queue[object](), threading.Event()

    def tell(progress: Progress) -> None:
        if left.is_set():
            raise _SupersededError
        loop.call_soon_threadsafe(news.put_nowait, {"progress": progress})

    running = loop.run_in_executor(worker, _outcome, work, tell)
    running.add_done_callback(lambda _: news.put_nowait(None))
    try:
        while line := await news.get():
            yield msgspec.json.encode(line) + b"\n"
        yield msgspec.json.encode(running.result()) + b"\n"
    finally:
        left.set()
        running.cancel()


def _outcome(work: Callable[[], object], tell: OnProgress) -> dict[str, object]:
    try:
        with caught_warnings() as warnings, watching_the_encoder(tell):
            result = work()
    except _SupersededError:
        return {}
    except RhetoricaError as error:
        return for_the_page(error)
    return {"result": result, "warnings": list(map(for_the_page, warnings))}
