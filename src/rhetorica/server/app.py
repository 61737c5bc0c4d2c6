"""The app, and the routes of its API: parsing, relating, converting, and health."""

import asyncio
import json
from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import FastAPI, Query, Request, Response
from fastapi.exceptions import RequestValidationError

from rhetorica._support.progress import OnProgress, StoppedError, unwatched
from rhetorica._support.version import __version__
from rhetorica.api.runs.output_formats import OUTPUT_FORMATS, output_format
from rhetorica.errors import InputError, RhetoricaError
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.parsing.parser import Parser
from rhetorica.server.connections.access import Token
from rhetorica.server.connections.gate import Gate
from rhetorica.server.editor.editor import Editor
from rhetorica.server.editor.menus import Menus
from rhetorica.server.editor.page import add_page
from rhetorica.server.folder.store import FolderStore
from rhetorica.server.jobs import Jobs
from rhetorica.server.limits import Limits
from rhetorica.server.messages import for_the_api
from rhetorica.server.schema import ANSWERS, FILE, RELATIONS, WARNINGS, Health, Pairs, Text
from rhetorica.server.work import Order, carry_out, relate_pairs, uploaded
from rhetorica.tree.document import Document, Leaves
from rhetorica.tree.json_form import json_schemas
from rhetorica.tree.text import ParagraphRule, raw_document
from rhetorica.views.drawing import Layout

To = Annotated[str, Query(description=f"The answer's format: {', '.join(OUTPUT_FORMATS)}.")]

_MEDIA_TYPES = {"json": "application/json", "svg": "image/svg+xml", "html": "text/html"}
# Clients refuse long headers.
_MOST_WARNINGS, _LONGEST_WARNING = 5, 250
_CLIENT_LEFT = 499


def make_app(
    parser: Parser,
    limits: Limits,
    private: bool = True,
    menus: Menus | None = None,
    store: FolderStore | None = None,
    token: Token | None = None,
    on_progress: OnProgress = unwatched,
) -> FastAPI:
    """`on_progress` is told the news of each model's download and preparation."""
    # FastAPI's own documentation pages fetch their scripts from other hosts.
    app = FastAPI(title="Rhetorica", version=__version__, docs_url=None, redoc_url=None)
    # Beside the page's requests run one of the API's, and whatever is done at the start.
    jobs = Jobs(limits.page_places + 2, on_progress)
    app.state.limits, app.state.jobs = limits, jobs
    app.add_middleware(Gate, limits=limits, private=private, token=token)
    app.add_exception_handler(RhetoricaError, _refuse)
    app.add_exception_handler(RequestValidationError, _refuse)
    # One at a time, since the parser uses every core.
    turn = asyncio.Lock()

    async def answer(
        request: Request, to: str, work: Callable[[], tuple[str, list[str]]]
    ) -> Response:
        async with turn:
            if await request.is_disconnected():
                return Response(status_code=_CLIENT_LEFT)
            job = jobs.start(work)
            try:
                text, warnings = await asyncio.wrap_future(job.outcome)
            except StoppedError:
                raise RhetoricaError("the server is stopping. Send the request again.") from None
        headers = {"X-Content-Type-Options": "nosniff"} | _warning_header(warnings)
        return Response(text, 200, headers, _MEDIA_TYPES.get(to, "text/plain"))

    async def fulfil(request: Request, order: Order, read: Callable[[], Document]) -> Response:
        work = partial(carry_out, order, read, parser, limits.characters)
        return await answer(request, order.to, work)

    @app.post("/api/parse", responses=ANSWERS, response_class=Response)
    async def parse(
        request: Request, body: Text, to: To = "json", layout: Layout | None = None
    ) -> Response:
        """Parse a text."""
        read = partial(raw_document, body.text, body.id, body.paragraphs)
        order = Order(output_format(to), layout, body.binary, body.signals, body.leaves)
        return await fulfil(request, order, read)

    @app.post("/api/relate", responses=RELATIONS)
    async def relate(request: Request, body: Pairs) -> Response:
        """Say how two texts are related, or the two of each of many pairs."""
        return await answer(request, "json", partial(relate_pairs, body, parser, limits.characters))

    @app.post(
        "/api/convert",
        responses=ANSWERS,
        response_class=Response,
        openapi_extra={"requestBody": FILE},
    )
    async def convert(
        request: Request,
        name: Annotated[str, Query(description="Gives the id and the format.")] = "text.txt",
        format: Annotated[str | None, Query(alias="from")] = None,
        to: To = "json",
        layout: Layout | None = None,
        binary: bool = False,
        signals: bool = False,
        leaves: Leaves = "edus",
        encoding: str | None = None,
        paragraphs: ParagraphRule | None = None,
        whole: bool = False,
        speaker: str | None = None,
    ) -> Response:
        """Write the file in the body in another format. If it has no tree, it is parsed first."""
        if request.headers.get("content-type", "").lower().startswith("multipart/"):
            raise InputError("send the file itself as the body, as curl's --data-binary does.")
        options = ReadOptions(format, encoding, paragraphs=paragraphs, whole=whole, speaker=speaker)
        read = partial(uploaded, await request.body(), name, options)
        order = Order(output_format(to), layout, binary, signals, leaves)
        return await fulfil(request, order, read)

    @app.get("/health")
    async def health() -> Health:
        """Answers at once, however long the queue."""
        return Health(version=__version__)

    add_page(app, Editor(parser, limits, menus or Menus(), store, jobs))
    app.openapi()["components"]["schemas"] |= json_schemas("#/components/schemas/{name}")
    return app


def _warning_header(warnings: list[str]) -> dict[str, str]:
    kept = [w if len(w) <= _LONGEST_WARNING else f"{w[:_LONGEST_WARNING]}…" for w in warnings]
    if (more := len(kept) - _MOST_WARNINGS) > 0:
        kept[_MOST_WARNINGS:] = [f"and {more:,} more, which `rhetorica check` lists."]
    return {WARNINGS: json.dumps(kept)} if kept else {}


def _refuse(request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        detail = f"{'.'.join(map(str, first['loc']))}: {first['msg']}. See /openapi.json."
        if first["loc"] == ("body",) or first["type"] == "json_invalid":
            is_pair = request.url.path.endswith("/relate")
            example = '{"first": "...", "second": "..."}' if is_pair else '{"text": "..."}'
            detail = f"send JSON such as {example}, with Content-Type: application/json."
        error = InputError(detail)
    assert isinstance(error, RhetoricaError)
    # Any other error is the server's own, as when it cannot fetch a model.
    status = 422 if isinstance(error, InputError) else 503
    # As ASCII, since a message may quote what is no text.
    return Response(json.dumps(for_the_api(error)), status, media_type="application/json")
