"""`rhetorica annotate`."""

import getpass
import os
import sys
import webbrowser
from pathlib import Path
from typing import Annotated, Unpack

import typer

from rhetorica.batch.corpus_run import load_parser
from rhetorica.cli import options
from rhetorica.cli.console import say
from rhetorica.cli.progress import progress_in_lines
from rhetorica.corpora.folder import ReadOptions
from rhetorica.corpora.inventories import load_definitions, load_inventory
from rhetorica.errors import counted, require_extra
from rhetorica.parsers.loading import ParserChoice
from rhetorica.paths import file_stem
from rhetorica.server.limits import Limits

_HOST = "127.0.0.1"


def annotate(
    folder: Annotated[Path, options.path_argument("A folder of texts or trees, or one file.")],
    annotator: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose work this is. By default, your login name."),
    ] = None,
    inventory: options.Inventory = None,
    blind: Annotated[
        bool, typer.Option("--blind", help="Show neither the parser's trees nor other people's.")
    ] = False,
    port: options.Port = 8000,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    model: options.Model = None,
    encoder: options.Encoder = None,
    threads: options.LocalThreads = None,
    **reading: Unpack[options.ReadingSources],
) -> None:
    """Correct trees in your browser, with the parser helping.

    Every edit is saved at once in FOLDER/annotations/NAME. Your files are never changed.
    """
    require_extra("serve", "annotate")
    from rhetorica.server.app import make_app
    from rhetorica.server.listening import listen, server_of, url_of
    from rhetorica.server.menus import Menus, models_near
    from rhetorica.server.store import FolderStore

    choice, name = ParserChoice(model, encoder, threads=threads), annotator or _login_name()
    if (choice := choice.with_inventory_if_own(inventory)).inventory:
        offered, definitions = choice.relation_types(), {}
    else:
        offered, definitions = load_inventory(inventory), load_definitions(inventory)
    with listen(_HOST, port) as listener:
        store = FolderStore(folder, name, ReadOptions(**reading))
        count = counted(len(store.listing()), "text")
        menus = Menus(models_near(choice, [store.folder, Path()]), offered, definitions, blind)
        app = make_app(load_parser(choice, progress_in_lines()), Limits(), True, menus, store)
        say(f"{count}, saved in {store.own_folder}. Annotate at {url_of(listener)} until Ctrl+C")
        if browser and _has_a_screen():
            webbrowser.open(url_of(listener))
        server_of(app).run([listener])


def _login_name() -> str:
    try:
        return file_stem(getpass.getuser())
    except (OSError, KeyError, ImportError):
        return "annotator"


def _has_a_screen() -> bool:
    """Without one, a text browser would take over the terminal."""
    is_desktop = sys.platform in ("win32", "darwin") or {"DISPLAY", "WAYLAND_DISPLAY"} & {
        *os.environ
    }
    return bool(is_desktop) and sys.stderr.isatty()
