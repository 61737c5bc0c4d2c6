"""The commands, put together."""

import gc
import os
import sys
from typing import Annotated

import typer

from rhetorica._version import __version__
from rhetorica.cli import (
    analyse,
    check,
    convert,
    data,
    induce,
    parse,
    query,
    score,
    serve,
    stats,
    study,
    summarize,
    train,
    view,
)
from rhetorica.cli.console import emit, reporting_warnings, say_error
from rhetorica.cli.options import Command, CommandWithRay, with_group_spelt_out
from rhetorica.cli.process import sound_streams, stopping_cleanly
from rhetorica.errors import RhetoricaError, first_line
from rhetorica.paths import unusable

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for parsing_command in parse.parse, parse.segment:
    app.command(cls=CommandWithRay)(with_group_spelt_out(parsing_command))
for command in (
    view.view,
    query.query,
    summarize.summarize,
    serve.serve,
    induce.induce,
    convert.convert,
    check.check,
    stats.stats,
    score.score,
    analyse.analyse,
    train.train,
):
    app.command(cls=Command)(with_group_spelt_out(command))
app.command(cls=CommandWithRay)(study.study)
app.add_typer(data.app, name="data")


def _show_version(wanted: bool) -> None:
    if wanted:
        emit(f"rhetorica {__version__}\n")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Discourse parsing in Rhetorical Structure Theory."""


def main(arguments: list[str] | None = None) -> None:
    # The hub's client would put its retries and tips among our one-line messages.
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    os.environ.setdefault("HF_HUB_DISABLE_SYMLINKS_WARNING", "1")
    # Documents are many small objects without cycles, which the collector would scan in vain.
    gc.set_threshold(100_000)
    with sound_streams(), stopping_cleanly(), reporting_warnings():
        try:
            app(arguments, prog_name="rhetorica")
        except RhetoricaError as error:
            say_error(error)
            sys.exit(1)
        except OSError as error:
            # Such as an unreadable file inside a usable folder, or help for a full disk.
            say_error(
                unusable(error.filename, error)
                if error.filename
                else f"reading or writing failed ({error.strerror or first_line(error)})."
            )
            sys.exit(1)
        except KeyboardInterrupt:
            sys.exit(130)
