"""`rhetorica adapt`."""

from pathlib import Path
from typing import Annotated, Unpack

import typer

from rhetorica._support.memory import keep_freed_memory
from rhetorica.api import adapt as api
from rhetorica.cli import options
from rhetorica.cli.console import emit_report
from rhetorica.cli.progress import showing_progress


def adapt(
    trees: Annotated[Path, options.path_argument("A folder with corrected trees.")],
    output: Annotated[Path, options.output_option("FOLDER", "Where the new model goes.")],
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME|FOLDER",
            help="The model to start from. By default it goes by the language.",
        ),
    ] = None,
    held_out: Annotated[
        float, typer.Option(metavar="SHARE", help="Of the trees, to measure the gain on.")
    ] = 0.2,
    epochs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="How often each tree is shown, if not 8.")
    ] = None,
    json: options.Json = False,
    device: options.AnyDevice = None,
    threads: options.Threads = None,
    **reading: Unpack[options.Reading],
) -> None:
    """Adapt a model to the trees that you have corrected, and show what it gained."""
    keep_freed_memory()
    with showing_progress(at_once=True) as show:
        report = api.adapt(
            trees,
            output,
            model=model,
            held_out=held_out,
            epochs=epochs,
            device=device,
            threads=threads,
            on_progress=show,
            **reading,
        )
    emit_report(report, json)
