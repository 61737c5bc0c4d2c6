"""`rhetorica summarize`."""

import re
from typing import Annotated, Unpack

import typer

from rhetorica.analysis import salience
from rhetorica.api.summarize import write_summaries
from rhetorica.cli import options
from rhetorica.cli.streams import target
from rhetorica.cli.trees import trees_of
from rhetorica.tree.node import EduRange


def summarize(
    paths: options.Inputs,
    words: Annotated[
        int | None,
        typer.Option(
            metavar="N", min=1, help=f"The most words, {salience.DEFAULT_WORDS} if not given."
        ),
    ] = None,
    central: Annotated[bool, typer.Option("--central", help="Only the central unit.")] = False,
    ranks: Annotated[bool, typer.Option("--ranks", help="Each EDU's salience rank.")] = False,
    span: Annotated[
        str | None, typer.Option(metavar="FIRST-LAST", help="Only these EDUs, counted from 1.")
    ] = None,
    to: options.RowsTo = None,
    output: options.RowsOutput = None,
    **shared: Unpack[options.Parsing],
) -> None:
    """Extract each text's most salient EDUs. Raw text is parsed first."""
    if central + ranks + (words is not None) > 1:
        raise typer.BadParameter("give only one of --words, --central and --ranks.")
    edus = _edu_range(span) if span else None
    trees = trees_of(paths, shared)
    budget = None if central else words or salience.DEFAULT_WORDS
    write_summaries(trees, target(output), to, edus, budget, ranks)


def _edu_range(span: str) -> EduRange:
    if not (match := re.fullmatch(r"\s*(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?\s*", span)):
        raise typer.BadParameter("--span takes the numbers of two EDUs, as in --span 3-12.")
    return int(match[1]) - 1, int(match[2] or match[1]) - 1
