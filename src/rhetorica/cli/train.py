"""`rhetorica train`."""

from pathlib import Path
from typing import Annotated

from rhetorica._support.memory import keep_freed_memory
from rhetorica.api import train as api
from rhetorica.cli import options
from rhetorica.cli.console import emit
from rhetorica.cli.progress import showing_progress


def train(
    config: Annotated[Path, options.path_argument("The run's settings.", "CONFIG.toml")],
    output: Annotated[Path, options.output_option("FOLDER", "Where the model goes.")],
    data: Annotated[
        Path | None,
        options.path_option("FOLDER", "The treebank, instead of the one in the settings."),
    ] = None,
    device: options.AnyDevice = None,
    threads: options.Threads = None,
) -> None:
    """Train a model. After an interruption, the same command goes on from where it stopped."""
    keep_freed_memory()
    with showing_progress(at_once=True) as show:
        report = api.train(
            config, output, data=data, device=device, threads=threads, on_progress=show
        )
    emit(report.to_table())
