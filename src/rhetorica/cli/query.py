"""`rhetorica query`."""

from typing import Annotated

import typer

from rhetorica.analysis.query import GROUPINGS, Columns, Filters, Row, Search
from rhetorica.cli import options
from rhetorica.cli.console import say
from rhetorica.cli.inputs import Inputs, tree_options
from rhetorica.cli.rows import RowWriter
from rhetorica.cli.trees import Trees
from rhetorica.errors import InputError
from rhetorica.parsers.loading import ParserChoice

Names = list[str] | None

_FOR_READING: Columns = dict.fromkeys(
    ("document", "relation", "offsets", "nucleus", "satellite"), str
)


def query(
    paths: options.Inputs,
    relation: Annotated[
        Names,
        typer.Option(
            metavar="NAME", help="A relation or, of GUM's, either half of it, such as concession."
        ),
    ] = None,
    relation_class: Annotated[
        Names, typer.Option("--class", metavar="NAME", help="A class of GUM or RST-DT.")
    ] = None,
    nuclearity: Annotated[
        Names, typer.Option(metavar="NS|SN|NN", help="In the text's order.")
    ] = None,
    nucleus: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Words that a nucleus has.")
    ] = None,
    satellite: Annotated[
        str | None, typer.Option(metavar="WORDS", help="Words that the satellite has.")
    ] = None,
    genre: Annotated[Names, typer.Option(metavar="NAME", help="The document's genre.")] = None,
    signal: Annotated[
        Names, typer.Option(metavar="NAME", help="A type or subtype of signal, such as dm.")
    ] = None,
    min_edus: Annotated[
        int | None, typer.Option(metavar="N", help="The fewest EDUs, on both sides together.")
    ] = None,
    max_edus: Annotated[int | None, typer.Option(metavar="N", help="The most.")] = None,
    min_confidence: Annotated[
        float | None, typer.Option(metavar="P", help="The least confidence, from 0 to 1.")
    ] = None,
    max_confidence: Annotated[float | None, typer.Option(metavar="P", help="The most.")] = None,
    secondary: Annotated[
        bool, typer.Option("--secondary", help="Search the secondary edges too.")
    ] = False,
    count_by: Annotated[
        Names,
        typer.Option(metavar="KEY", help=f"Count the hits by any of: {', '.join(GROUPINGS)}."),
    ] = None,
    to: options.RowsTo = None,
    output: options.RowsOutput = None,
    model: options.Model = None,
    paragraphs: options.Paragraphs = None,
    from_: options.From = None,
    encoding: options.Encoding = None,
    text_field: options.TextField = None,
    id_field: options.IdField = None,
    split: options.Split = None,
    encoder: options.Encoder = None,
    threads: options.LocalThreads = None,
) -> None:
    """List the relations that pass every filter. Raw text is parsed first.

    An option that takes a name may be repeated, or take several with commas between them.
    """
    filters = Filters(
        relation=_names(relation),
        relation_class=_names(relation_class),
        nuclearity=_names(nuclearity),
        nucleus=nucleus,
        satellite=satellite,
        genre=_names(genre),
        signal=_names(signal),
        min_edus=min_edus,
        max_edus=max_edus,
        min_confidence=min_confidence,
        max_confidence=max_confidence,
        secondary=secondary,
    )
    try:
        search = Search(filters, _names(count_by))
    except InputError as error:
        raise typer.BadParameter(str(error)) from None
    reading = tree_options(from_, encoding, paragraphs, text_field, id_field)
    choice = ParserChoice(model, encoder, threads=threads)
    inputs = Inputs(paths, reading, split, choice.files())
    writer = RowWriter(output, to, inputs)
    items = Trees(choice, paragraphs).of(inputs)
    documents = (inputs.names.placed(item.entry, item.document) for item in items)
    rows, columns = search.rows(documents), search.columns
    if writer.format == "table" and not count_by:
        rows, columns = map(_for_reading, rows), _FOR_READING
    elif writer.format == "table":
        # The table rounds, and rounding twice could be one off.
        rows = (row | {"per_100_edus": 100 * row["count"] / row["edus"]} for row in rows)
    if not writer.write(rows, columns) and not inputs.failures:
        say("no relation passes the filters.")
    inputs.exit_if_failed()


def _names(values: Names) -> list[str]:
    if any(not value.strip(", ") for value in values or ()):
        raise typer.BadParameter("a name is empty. Give one, or leave its option out.")
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]


def _for_reading(row: Row) -> Row:
    notes = [row["nuclearity"], *(["secondary"] if row["secondary"] else [])]
    notes += [] if row["confidence"] is None else [f"{row['confidence']:.0%}"]
    offsets = (f"{row[f'{side}_start']}-{row[f'{side}_end']}" for side in ("nucleus", "satellite"))
    shorter = {"relation": f"{row['relation']} ({', '.join(notes)})", "offsets": " ".join(offsets)}
    return {name: shorter.get(name) or row[name] for name in _FOR_READING}
