"""Reading, parsing and writing for the server. No file is opened here."""

import io
import json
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
from rhetorica.server.schema import Pairs
from rhetorica.tree.document import Document, Leaves
from rhetorica.tree.sentence_trees import folded
from rhetorica.views.drawing import Layout


@dataclass(frozen=True)
class Order:
    """What to make of a document."""

    to: str
    layout: Layout | None = None
    binary: bool = False
    signals: bool = False
    leaves: Leaves = "edus"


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
        _check_size(len(document.text), most_characters)
        if not (document.tree or document.dependencies):
            document = parser.parse(
                document, binary=order.binary, signals=order.signals, leaves=order.leaves
            )
        else:
            document = folded(document) if order.leaves == "sentences" else document
            document = document.binarized() if order.binary else document
            document = parser.add_signals(document) if order.signals else document
        text = as_file(document, order.to, order.layout)
    return text, list(map(in_api_terms, warnings))


def relate_pairs(body: Pairs, parser: Parser, most_characters: int) -> tuple[str, list[str]]:
    """The answer in JSON, and any warnings."""
    if (body.first, body.second).count(None) != (0 if body.pairs is None else 2):
        raise InputError('send either "first" and "second", or "pairs".')
    pairs = [(str(body.first), str(body.second))] if body.pairs is None else body.pairs
    _check_size(sum(len(text) for pair in pairs for text in pair), most_characters)
    with caught_warnings() as warnings:
        found = [parser.relate(*pairs[0])] if body.pairs is None else parser.relate(pairs)
    lists = [[each._asdict() for each in relations[: body.top]] for relations in found]
    return json.dumps(lists[0] if body.pairs is None else lists), list(map(in_api_terms, warnings))


def _check_size(characters: int, most: int) -> None:
    if characters > most:
        raise HTTPException(
            413,
            f"the text has {characters:,} characters, and the limit is {most:,}. "
            "Split it, or start the server with a higher --max-characters.",
        )
