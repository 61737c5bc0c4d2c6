"""The editor's page: its files, and the one route by which it talks to the server.

That route is the page's own, and no part of the public API.
"""

import asyncio
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from rhetorica._support.progress import Progress, StoppedError
from rhetorica.errors import InputError, RhetoricaError
from rhetorica.server.editor.editor import Editor
from rhetorica.server.editor.requests import AnyRequest
from rhetorica.server.jobs import AwaitingLoad
from rhetorica.server.messages import Said, caught_warnings, for_the_page
from rhetorica.views.page import script_source

_STATIC = Path(__file__).parents[1] / "static"
# Python would ask Windows's registry, which may call a script plain text.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_LINES = "application/x-ndjson"


class Line(msgspec.Struct, omit_defaults=True):
    """Of an answer. The last has a `refusal`, or else the `result` and its `warnings`.

    While a model is `loading`, there are `Loads` to follow.
    """

    progress: Progress | None = None
    loading: bool = False
    refusal: Said | None = None
    result: Any = msgspec.UNSET
    warnings: list[Said] | None = None


def add_page(app: FastAPI, editor: Editor) -> None:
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
        return StreamingResponse(_lines(asked, editor), 200, headers, _LINES)


async def _lines(asked: AnyRequest, editor: Editor) -> AsyncIterator[bytes]:
    """Lines of progress, and then the outcome. The work stops if the page no longer listens."""
    loop, news = asyncio.get_running_loop(), asyncio.Queue[Line | None]()

    def tell(progress: Progress) -> None:
        line = Line(loading=True) if isinstance(progress, AwaitingLoad) else Line(progress)
        loop.call_soon_threadsafe(news.put_nowait, line)

    job = editor.jobs.start(partial(_outcome, asked, editor), tell)
    running = asyncio.wrap_future(job.outcome)
    running.add_done_callback(lambda _: news.put_nowait(None))
    try:
        while line := await news.get():
            yield msgspec.json.encode(line) + b"\n"
        if outcome := running.result():
            outcome.loading = bool(editor.jobs.loads())
            yield msgspec.json.encode(outcome) + b"\n"
    finally:
        job.stop.set()
        running.cancel()


def _outcome(asked: AnyRequest, editor: Editor) -> Line | None:
    try:
        with caught_warnings() as warnings:
            result = asked.answer(editor)
    except StoppedError:
        return None
    except RhetoricaError as error:
        return Line(refusal=for_the_page(error))
    return Line(result=result, warnings=list(map(for_the_page, warnings)))
