"""`rhetorica summarize`."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Annotated

import typer

from rhetorica.analysis import salience
from rhetorica.analysis.phrases import count_words
from rhetorica.analysis.query import Columns, Row
from rhetorica.cli import options
from rhetorica.cli.inputs import Inputs, tree_options
from rhetorica.cli.rows import RowWriter
from rhetorica.cli.trees import Trees
from rhetorica.formats.lines import one_line
from rhetorica.parsers.loading import ParserChoice
from rhetorica.tree.document import Document
from rhetorica.tree.node import EduRange

_EXTRACTS: Columns = {"document": str, "words": int, "edus": str, "text": str}
_RANKS: Columns = {"document": str, "edu": int, "rank": int, "start": int, "end": int, "text": str}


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
    reading = tree_options(from_, encoding, paragraphs, text_field, id_field)
    choice = ParserChoice(model, encoder, threads=threads)
    inputs = Inputs(paths, reading, split, choice.files())
    writer = RowWriter(output, to, inputs)
    budget = None if central else words or salience.DEFAULT_WORDS
    rows_of = partial(_ranks, edus) if ranks else partial(_extract, edus, budget)
    rows = _rows(inputs, Trees(choice, paragraphs), rows_of)
    if ranks or to or writer.format != "table":
        writer.write(rows, _RANKS if ranks else _EXTRACTS)
    else:
        named = inputs.has_folder or inputs.may_be_several
        writer.write_text(
            (f"== {one_line(row['document'])} ==\n" if named else "") + f"{row['text']}\n"
            for row in rows
        )
    inputs.exit_if_failed()


def _edu_range(span: str) -> EduRange:
    if not (match := re.fullmatch(r"\s*(\d{1,9})(?:\s*[-–]\s*(\d{1,9}))?\s*", span)):
        raise typer.BadParameter("--span takes the numbers of two EDUs, as in --span 3-12.")
    return int(match[1]) - 1, int(match[2] or match[1]) - 1


def _rows(inputs: Inputs, trees: Trees, rows_of: Callable[[Document], list[Row]]) -> Iterator[Row]:
    for item in trees.of(inputs):
        with inputs.reporting_errors():
            yield from rows_of(inputs.names.placed(item.entry, item.document))


def _extract(span: EduRange | None, words: int | None, document: Document) -> list[Row]:
    edus = salience.extract(document, words, span) if words else salience.central(document, span)
    text, numbers = salience.joined(document, edus), " ".join(str(edu + 1) for edu in edus)
    return [dict(zip(_EXTRACTS, (document.id, count_words(text), numbers, text), strict=True))]


def _ranks(span: EduRange | None, document: Document) -> list[Row]:
    rows = []
    for index, rank in enumerate(salience.salience(document, span), span[0] if span else 0):
        edu = document.edus[index]
        values = document.id, index + 1, rank, edu.start, edu.end, edu.text
        rows.append(dict(zip(_RANKS, values, strict=True)))
    return rows
