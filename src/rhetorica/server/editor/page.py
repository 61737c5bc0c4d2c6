"""The editor's page: its files, and the one route by which it talks to the server.

That route is the page's own, and no part of the public API.
"""

import asyncio
from collections.abc import AsyncIterator, Callable
from functools import partial
from pathlib import Path

import msgspec
from fastapi import FastAPI, HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from rhetorica._support.progress import Progress, StoppedError
from rhetorica.errors import InputError, RhetoricaError
from rhetorica.server.editor.editor import Editor
from rhetorica.server.editor.requests import AnyRequest
from rhetorica.server.jobs import AwaitingLoad, Jobs
from rhetorica.server.messages import caught_warnings, for_the_page
from rhetorica.views.page import script_source

_STATIC = Path(__file__).parents[1] / "static"
# Python would ask Windows's registry, which may call a script plain text.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_LINES = "application/x-ndjson"


class Loads(msgspec.Struct, tag_field="ask", forbid_unknown_fields=True):
    """How far each model is that is being loaded. `stop` names one to give up first."""

    stop: str | None = None


def add_page(app: FastAPI, editor: Editor, jobs: Jobs) -> None:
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
            asked = msgspec.json.decode(await request.body(), type=AnyRequest | Loads)
        except (msgspec.DecodeError, ValueError) as error:
            raise InputError(
                f"the page's request is not understood ({error}). Reload it."
            ) from None
        return StreamingResponse(_lines(partial(answer, asked), jobs), 200, headers, _LINES)

    def answer(asked: AnyRequest | Loads) -> object:
        if not isinstance(asked, Loads):
            return asked.answer(editor)
        if asked.stop:
            jobs.stop_loading(asked.stop)
        return jobs.loads()


async def _lines(work: Callable[[], object], jobs: Jobs) -> AsyncIterator[bytes]:
    """Lines of progress, and then the outcome. The work stops if the page no longer listens.

    A line with `loading` tells the page that there are `Loads` to follow.
    """
    loop, news = asyncio.get_running_loop(), asyncio.Queue[object]()

    def tell(progress: Progress) -> None:
        line = {"loading": True} if isinstance(progress, AwaitingLoad) else {"progress": progress}
        loop.call_soon_threadsafe(news.put_nowait, line)

    job = jobs.start(partial(_outcome, work), tell)
    running = asyncio.wrap_future(job.outcome)
    running.add_done_callback(lambda _: news.put_nowait(None))
    try:
        while line := await news.get():
            yield msgspec.json.encode(line) + b"\n"
        if outcome := running.result():
            yield msgspec.json.encode(outcome | {"loading": bool(jobs.loads())}) + b"\n"
    finally:
        job.stop.set()
        running.cancel()


def _outcome(work: Callable[[], object]) -> dict[str, object] | None:
    try:
        with caught_warnings() as warnings:
            result = work()
    except StoppedError:
        return None
    except RhetoricaError as error:
        return for_the_page(error)
    return {"result": result, "warnings": list(map(for_the_page, warnings))}
