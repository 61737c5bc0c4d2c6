"""`rhetorica summarize`."""

import re
from typing import Annotated

import typer

from rhetorica.analysis import salience
from rhetorica.batch.inputs import InputOptions, read_options
from rhetorica.batch.summaries import write_summaries
from rhetorica.batch.trees import Trees
from rhetorica.cli import options
from rhetorica.cli.console import say_error
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source, target
from rhetorica.parsers.loading import ParserChoice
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
    """Extract each text's most salient EDUs. Raw text is parsed first."""
    if central + ranks + (words is not None) > 1:
        raise typer.BadParameter("give only one of --words, --central and --ranks.")
    edus = _edu_range(span) if span else None
    how = read_options(from_, encoding, paragraphs, text_field, id_field)
    reading = InputOptions(how, split, progress_in_lines(), say_error)
    trees = Trees(map(source, paths), reading, ParserChoice(model, encoder, threads=threads))
    budget = None if central else words or salience.DEFAULT_WORDS
    write_summaries(trees, target(output), to, edus, budget, ranks)


def _edu_range(span: str) -> EduRange:
    if not (match := re.fullmatch(r"\s*(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?\s*", span)):
        raise typer.BadParameter("--span takes the numbers of two EDUs, as in --span 3-12.")
    return int(match[1]) - 1, int(match[2] or match[1]) - 1
