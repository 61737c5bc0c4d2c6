"""A row for each sentence of some documents or files."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath
from rhetorica.analysis.query import Row
from rhetorica.analysis.sentence_rows import SENTENCE_COLUMNS, sentence_rows
from rhetorica.api.runs.arguments import ParseArguments, call_and_model
from rhetorica.api.runs.inputs import Sources, sorted_out
from rhetorica.api.runs.rows import RowFormat, RowWriter
from rhetorica.api.runs.streams import Sink
from rhetorica.api.runs.trees import Trees, from_memory
from rhetorica.tree.document import Document, renamed

_FOR_READING = ("document", "sentence", "head", "relation", "text")


@spelt_out
def sentences(documents: Sources, **arguments: Unpack[ParseArguments]) -> Iterator[Row]:
    """List each sentence with the one that it depends on, as `rhetorica sentences` does.

    Args:
        documents: One document with a tree or several, or else one path or several. Files of raw
            text are parsed first, and a tree over EDUs is folded into one over sentences.
        **arguments: The model, how to read paths, and whom to tell of progress and errors.

    Returns:
        A dictionary for each sentence, lazily. pandas takes them as rows, and
        docs/reference/sentences.md defines them. Later documents of one name are numbered, as
        in "text~2".

    Raises:
        InputError: An argument is unknown, or a document has no tree. After the last row, it is
            raised for bad files if there is no `on_error`.
        ModelError: Raw text needs a model that cannot be found or loaded.
    """
    call, choice = call_and_model(arguments)

    def rows() -> Iterator[Row]:
        paths, in_memory = sorted_out(documents, call.options.split)
        if not paths:
            yield from _rows_of(from_memory(in_memory, signals=False))
            return
        trees = Trees(paths, call, choice, leaves="sentences")
        yield from _rows_of(trees.documents())
        if not call.on_error:
            trees.inputs.raise_if_failed()

    return rows()


def write_sentences(trees: Trees, output: StrPath | Sink, to: RowFormat | None) -> None:
    writer = RowWriter(output, to, trees.inputs)
    rows, columns = _rows_of(trees.documents()), SENTENCE_COLUMNS
    if writer.format == "table":
        columns = {name: columns[name] for name in _FOR_READING}
        rows = ({name: row[name] for name in _FOR_READING} for row in rows)
    writer.write(rows, columns)
    trees.inputs.raise_if_failed()


def _rows_of(documents: Iterable[Document]) -> Iterator[Row]:
    """A `head` names a row only among those of its document, so no two may share a name."""
    uses = Counter[str]()
    for document in documents:
        name = document.id
        while uses[name]:
            uses[document.id] += 1
            name = f"{document.id}~{uses[document.id]}"
        uses[name] += 1
        yield from sentence_rows(renamed(document, name))
