"""`rhetorica view`."""

from pathlib import Path
from typing import Annotated, Literal, Unpack

import typer

from rhetorica.api.view import write_views
from rhetorica.cli import options
from rhetorica.cli.streams import source, target
from rhetorica.cli.trees import trees_of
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
    signals: options.Signals = False,
    **shared: Unpack[options.Parsing],
) -> None:
    """Make a page for exploring each tree, or a drawing. Raw text is parsed first."""
    if Path(output or "").suffix.lower() in (".pdf", ".png", ".jpg", ".eps"):
        raise typer.BadParameter("view writes html or svg. Convert an svg with rsvg-convert.")
    trees = trees_of(paths, shared, signals=signals)
    write_views(trees, target(output), to, layout, against and source(against))
