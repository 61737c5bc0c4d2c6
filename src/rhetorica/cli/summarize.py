"""`rhetorica summarize`."""

import re
from typing import Annotated, Unpack

import typer

from rhetorica.analysis import main_points, summaries
from rhetorica.api.summarize import Kind, Summarising, SummaryFormat, write_summaries
from rhetorica.cli import options
from rhetorica.cli.streams import target
from rhetorica.cli.trees import trees_of
from rhetorica.tree.document import Leaves
from rhetorica.tree.node import EduRange


def summarize(
    paths: options.Inputs,
    words: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help=f"The most words: {summaries.DEFAULT_WORDS} if not given, or "
            f"{main_points.DEFAULT_WORDS} for an outline.",
        ),
    ] = None,
    outline: Annotated[
        bool, typer.Option("--outline", help="The main points, with what supports each.")
    ] = False,
    leaves: Annotated[
        Leaves | None, typer.Option(help="Whether a summary takes sentences, the default, or EDUs.")
    ] = None,
    central: Annotated[bool, typer.Option("--central", help="Only the central unit.")] = False,
    ranks: Annotated[bool, typer.Option("--ranks", help="Each EDU's salience rank.")] = False,
    span: Annotated[
        str | None, typer.Option(metavar="FIRST-LAST", help="Only these EDUs, counted from 1.")
    ] = None,
    to: Annotated[
        SummaryFormat | None,
        typer.Option("--to", help="The output's format, if no extension tells."),
    ] = None,
    output: options.RowsOutput = None,
    **shared: Unpack[options.Parsing],
) -> None:
    """Pick each text's main sentences. Raw text is parsed first."""
    flags: dict[Kind, bool] = {"outline": outline, "central": central, "ranks": ranks}
    kind, *others = [name for name, is_given in flags.items() if is_given] or ["summary"]
    if others or (words and (central or ranks)):
        raise typer.BadParameter(
            "--central and --ranks go with neither --words nor --outline, nor with each other."
        )
    if kind != "summary" and leaves == ("edus" if outline else "sentences"):
        raise typer.BadParameter(
            f"--{kind} does not take {leaves}. Leave out --leaves. For a rank for each sentence, "
            "use `rhetorica sentences`."
        )
    summarising = Summarising(
        kind, _edu_range(span) if span else None, words, leaves or "sentences"
    )
    write_summaries(trees_of(paths, shared), summarising, target(output), to)


def _edu_range(span: str) -> EduRange:
    if not (match := re.fullmatch(r"\s*(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?\s*", span)):
        raise typer.BadParameter("--span takes the numbers of two EDUs, as in --span 3-12.")
    return int(match[1]) - 1, int(match[2] or match[1]) - 1
