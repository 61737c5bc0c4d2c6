"""`rhetorica query`."""

from typing import Annotated, Unpack

import typer

from rhetorica.analysis.query import Search
from rhetorica.api.query import write_hits
from rhetorica.cli import options
from rhetorica.cli.console import say
from rhetorica.cli.streams import target
from rhetorica.cli.trees import trees_of

Names = list[str] | None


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
    where: Annotated[
        Names,
        typer.Option(metavar="FIELD=VALUE", help="A value of a document's field, as in folder=L1."),
    ] = None,
    signal: Annotated[
        Names, typer.Option(metavar="NAME", help="A type or subtype of signal, such as dm.")
    ] = None,
    marker: Annotated[
        Names, typer.Option(metavar="WORDS", help="A marker that signals it, such as because.")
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
        typer.Option(
            metavar="KEY",
            help="Count the hits by document, relation, class, nuclearity, marker, signal, "
            f"{options.FIELDS}.",
        ),
    ] = None,
    to: options.RowsTo = None,
    output: options.RowsOutput = None,
    signals: options.Signals = False,
    **shared: Unpack[options.Parsing],
) -> None:
    """List the relations that pass every filter. Raw text is parsed first.

    An option that takes a name may be repeated, or take several with commas between them.
    """
    with options.checking_arguments():
        search = Search(
            relation=_names(relation),
            relation_class=_names(relation_class),
            nuclearity=_names(nuclearity),
            words=(nucleus, satellite),
            genre=_names(genre),
            where=_values_by_field(where),
            signal=_names(signal),
            marker=_names(marker),
            edus=(min_edus, max_edus),
            confidence=(min_confidence, max_confidence),
            secondary=secondary,
            count_by=_names(count_by),
        )
    trees = trees_of(paths, shared, signals=signals, text_signals=search.needs_signals)
    if not write_hits(trees, search, target(output), to):
        say("no relation passes the filters.")


def _values_by_field(conditions: Names) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, _, value in (condition.partition("=") for condition in conditions or ()):
        if not (name.strip() and value.strip()):
            raise typer.BadParameter("--where takes a field and its value, as in folder=L1.")
        found.setdefault(name.strip(), []).append(value)
    return found


def _names(values: Names) -> list[str]:
    if any(not value.strip(", ") for value in values or ()):
        raise typer.BadParameter("a name is empty. Give one, or leave its option out.")
    return [name.strip() for value in values or () for name in value.split(",") if name.strip()]
