"""The commands, put together."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from pkgutil import resolve_name
from typing import Annotated

import typer

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import unusable
from rhetorica._support.version import __version__
from rhetorica.cli.command import Command
from rhetorica.cli.console import emit, reporting_warnings, say_error
from rhetorica.cli.process import sound_streams, stopping_cleanly
from rhetorica.cli.wildcards import expanded
from rhetorica.errors import RhetoricaError, first_line
from rhetorica.models.neural.runtime.libraries import explaining_dll_failures

# Each is the function of this name, in the module of this name.
_COMMANDS = (
    "parse",
    "segment",
    "signals",
    "view",
    "query",
    "sentences",
    "measure",
    "compare",
    "sample",
    "estimate",
    "summarize",
    "serve",
    "annotate",
    "agree",
    "adapt",
    "induce",
    "convert",
    "check",
    "stats",
    "score",
    "analyse",
    "models",
    "train",
    "study",
    "data",
)


def make_app(names: Sequence[str] = _COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
        callback=_options,
    )
    for name in names:
        command = resolve_name(f"rhetorica.cli.{name}:{name}")
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(cls=Command)(spelt_out(command))
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        emit(f"rhetorica {__version__}\n")
        raise typer.Exit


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
    # Nor need it scan every module as the process ends.
    atexit.register(gc.freeze)
    arguments = expanded(sys.argv[1:]) if arguments is None else arguments
    # Setting up the other commands would take a tenth of a second.
    wanted = arguments[:1]
    with sound_streams(), stopping_cleanly(), reporting_warnings():
        try:
            with explaining_dll_failures():
                app = make_app([name for name in wanted if name in _COMMANDS] or _COMMANDS)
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
