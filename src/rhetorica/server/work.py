"""Reading, parsing and writing for the server. No file is opened here."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePosixPath

from starlette.exceptions import HTTPException

from rhetorica.api.runs.output_formats import as_file
from rhetorica.errors import InputError
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.parsing.parser import Parser
from rhetorica.server.messages import caught_warnings, in_api_terms
from rhetorica.tree.document import Document
from rhetorica.views.drawing import Layout


@dataclass(frozen=True)
class Order:
    """What to make of a document."""

    to: str
    layout: Layout | None = None
    binary: bool = False
    signals: bool = False


def uploaded(content: bytes, name: str, options: ReadOptions) -> Document:
    """`name` gives the format and the id, and is never looked up."""
    path = PurePosixPath(name.replace("\\", "/"))
    if (kind := options.format_of(path)) and kind.is_binary_table:
        raise InputError(
            f"the format {kind.name} is for corpora. Use `rhetorica parse`, or send one text."
        )
    file: io.BufferedReader = io.BufferedReader(io.BytesIO(content))
    first, *others = islice(options.read(path.name, path, file), 2)
    if isinstance(first, InputError):
        raise first
    if others:
        raise InputError(f"{path.name} holds several documents. Send one at a time.")
    return first


def carry_out(
    order: Order, read: Callable[[], Document], parser: Parser, most_characters: int
) -> tuple[str, list[str]]:
    """The answer, and any warnings."""
    with caught_warnings() as warnings:
        document = read()
        if len(document.text) > most_characters:
            raise HTTPException(
                413,
                f"the text has {len(document.text):,} characters, and the limit is "
                f"{most_characters:,}. "
                "Split it, or start the server with a higher --max-characters.",
            )
        if not (document.tree or document.dependencies):
            document = parser.parse(document, binary=order.binary, signals=order.signals)
        else:
            document = document.binarized() if order.binary else document
            document = parser.add_signals(document) if order.signals else document
        text = as_file(document, order.to, order.layout)
    return text, list(map(in_api_terms, warnings))
