"""`rhetorica view`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from rhetorica.batch.inputs import InputOptions, read_options
from rhetorica.batch.trees import Trees
from rhetorica.batch.viewing import write_views
from rhetorica.cli import options
from rhetorica.cli.console import say_error
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source, target
from rhetorica.parsers.loading import ParserChoice
from rhetorica.views.drawing import Layout


def view(
    paths: options.Inputs,
    output: options.Output = None,
    against: Annotated[
        Path | None,
        options.path_option("OTHER", "Another analysis, to mark where the two differ."),
    ] = None,
    layout: Annotated[
        Layout | None, typer.Option(help="What to draw as svg, or what the page opens with.")
    ] = None,
    to: Annotated[
        Literal["html", "svg"] | None, typer.Option(help="The format, if no extension tells.")
    ] = None,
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
    """Make a page for exploring each tree, or a drawing. Raw text is parsed first."""
    if Path(output or "").suffix.lower() in (".pdf", ".png", ".jpg", ".eps"):
        raise typer.BadParameter("view writes html or svg. Convert an svg with rsvg-convert.")
    how = read_options(from_, encoding, paragraphs, text_field, id_field)
    reading = InputOptions(how, split, progress_in_lines(), say_error)
    trees = Trees(map(source, paths), reading, ParserChoice(model, encoder, threads=threads))
    write_views(trees, target(output), to, layout, against and source(against))
