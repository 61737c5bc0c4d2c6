"""Searching documents or files for relations, and writing the hits."""

from collections.abc import Iterator, Mapping
from typing import Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath
from rhetorica.analysis.query import Columns, Names, Row, Search
from rhetorica.api.runs.arguments import ParseArguments, call_and_model
from rhetorica.api.runs.inputs import Item, Sources, sorted_out
from rhetorica.api.runs.recurring import Screening
from rhetorica.api.runs.rows import RowFormat, RowWriter
from rhetorica.api.runs.streams import Sink
from rhetorica.api.runs.trees import Trees, from_memory

_FOR_READING: Columns = dict.fromkeys(
    ("document", "relation", "offsets", "nucleus", "satellite"), str
)


@spelt_out
def query(
    documents: Sources,
    *,
    relation: Names = (),
    relation_class: Names = (),
    nuclearity: Names = (),
    nucleus: str | None = None,
    satellite: str | None = None,
    genre: Names = (),
    where: Mapping[str, Names] | None = None,
    signal: Names = (),
    marker: Names = (),
    min_edus: int | None = None,
    max_edus: int | None = None,
    min_confidence: float | None = None,
    max_confidence: float | None = None,
    secondary: bool = False,
    count_by: Names = (),
    signals: bool = False,
    **arguments: Unpack[ParseArguments],
) -> Iterator[Row]:
    """Find the relations that pass every filter, as `rhetorica query` does.

    A filter that takes a name also takes several, of which any one must fit. Rows name a file's
    document with its subfolders, as in "2020/speech". They name a `Document` by its id, unless it
    came from `read_many` of a folder in which two files share a name.

    Matter that recurs across the documents, such as a prompt, is left out unless `whole` is set.
    So thousands of them are read before the first row is given.

    Args:
        documents: One document with a tree or several, or else one path or several. Files of raw
            text are parsed first.
        relation: A relation or, of GUM's, either half of it, such as "concession".
        relation_class: A class of GUM or RST-DT.
        nuclearity: "NS", "SN" or "NN", in the order of the text.
        nucleus, satellite: Words to find on that side.
        genre: The document's genre.
        where: The values that the document's fields may have, as in {"folder": "L1"}.
        signal: A type or subtype of signal, such as "dm".
        marker: A discourse marker that signals the relation, such as "because".
        min_edus, max_edus: Bounds on the number of EDUs, on both sides together.
        min_confidence, max_confidence: Bounds on the model's confidence, from 0 to 1.
        secondary: Whether to search the secondary edges too.
        count_by: Count the hits for each "document", "genre", "relation", "class",
            "nuclearity", "marker", type of "signal", "folder" or other field of the documents, or
            for several at once.
        signals: Whether to find signals for files of raw text, and for files of trees with none.
        **arguments: The model, how to read paths, and whom to tell of progress and errors.

    Returns:
        A dictionary for each hit or count, lazily. pandas takes them as rows.

    Raises:
        InputError: An argument is unknown, or a document has no tree. After the last row, it is
            raised for a name that no document has, and for bad files if there is no `on_error`.
        ModelError: Raw text needs a model that cannot be found or loaded.
    """
    search = Search(
        relation=relation,
        relation_class=relation_class,
        nuclearity=nuclearity,
        words=(nucleus, satellite),
        genre=genre,
        where=where or {},
        signal=signal,
        marker=marker,
        edus=(min_edus, max_edus),
        confidence=(min_confidence, max_confidence),
        secondary=secondary,
        count_by=count_by,
    )
    call, choice = call_and_model(arguments)

    def rows() -> Iterator[Row]:
        paths, in_memory = sorted_out(documents, call.options.split)
        if not paths:
            yield from search.rows(
                Screening(call.options.whole).documents(from_memory(in_memory, signals))
            )
            return
        trees = Trees(paths, call, choice, signals, search.needs_signals)
        yield from _rows_in(trees, search)
        if not call.on_error:
            trees.inputs.raise_if_failed()

    return rows()


def write_hits(trees: Trees, search: Search, output: StrPath | Sink, to: RowFormat | None) -> int:
    """Returns the number of rows."""
    writer = RowWriter(output, to, trees.inputs)
    rows, columns = _rows_in(trees, search), search.columns
    if writer.format == "table" and "count" not in columns:
        rows, columns = map(_for_reading, rows), _FOR_READING
    elif writer.format == "table":
        rows = map(_unrounded, rows)
    count = writer.write(rows, columns)
    trees.inputs.raise_if_failed()
    return count


def _rows_in(trees: Trees, search: Search) -> Iterator[Row]:
    """Without `trees.signals`, they are sought only in the texts that are parsed on the way."""
    inputs, unsought = trees.inputs, set()

    def noted(item: Item) -> Item:
        document = item.document
        is_left_as_it_is = (document.tree or document.dependencies) and not trees.signals
        if search.needs_signals and is_left_as_it_is and not document.signals:
            unsought.add(inputs.names.placed(*item).id)
        return item

    items = Screening(inputs.call.options.whole).items(inputs, inputs.items())
    documents = trees.documents(map(noted, items))
    return search.rows(documents, lambda document: document.id not in unsought)


def _unrounded(row: Row) -> Row:
    """The table rounds, and rounding twice could be one off."""
    return row | {"per_100_edus": row["per_100_edus"] and 100 * row["count"] / row["edus"]}


def _for_reading(row: Row) -> Row:
    notes = [row["nuclearity"], *(["secondary"] if row["secondary"] else [])]
    notes += [] if row["confidence"] is None else [f"{row['confidence']:.0%}"]
    offsets = (f"{row[f'{side}_start']}-{row[f'{side}_end']}" for side in ("nucleus", "satellite"))
    shorter = {"relation": f"{row['relation']} ({', '.join(notes)})", "offsets": " ".join(offsets)}
    if page := row["page"]:
        shorter["document"] = f"{row['document']}, {'pp.' if '–' in page else 'p.'} {page}"
    if speaker := row["speaker"]:
        shorter["document"] = f"{shorter.get('document', row['document'])} ({speaker})"
    return {name: shorter.get(name) or row[name] for name in _FOR_READING}
