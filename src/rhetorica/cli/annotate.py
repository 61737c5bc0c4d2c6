"""`rhetorica annotate`."""

import getpass
import os
import sys
import webbrowser
from contextlib import ExitStack
from pathlib import Path
from typing import Annotated, Unpack

import typer

from rhetorica._support.paths import file_stem
from rhetorica._support.progress import tell_the_watcher
from rhetorica.cli import options
from rhetorica.cli.console import say
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.serve import load_ahead
from rhetorica.errors import counted, require_extra, some_of
from rhetorica.files.corpora.corpus import give_account
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.inventories import load_definitions, load_inventory
from rhetorica.models.loading import ParserChoice, preparing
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
    threads: options.Threads = None,
    **reading: Unpack[options.ReadingSources],
) -> None:
    """Correct trees in your browser, with the parser helping.

    Every edit is saved at once in FOLDER/annotations/NAME. Your files are never changed.
    The address has a token, which keeps this machine's other users out.
    """
    require_extra("serve", "annotate")
    from rhetorica.server.app import make_app
    from rhetorica.server.connections.access import Token, page_leading_to
    from rhetorica.server.connections.listening import listen, server_of, url_of
    from rhetorica.server.editor.menus import Menus, models_near
    from rhetorica.server.folder.store import FolderStore

    choice, name = ParserChoice(model, encoder, threads=threads), annotator or _login_name()
    if (choice := choice.with_inventory_if_own(inventory)).inventory:
        offered, definitions = choice.relation_types(), {}
    else:
        offered, definitions = load_inventory(inventory), load_definitions(inventory)
    token = Token.fixed() or Token.random()
    with listen(_HOST, port) as listener, ExitStack() as until_the_end:
        store = FolderStore(folder, name, ReadOptions(**reading))
        count = counted(len(store.listing()), "text")
        give_account(store.originals.unused, say)
        if changed := list(store.changed_sources()):
            say(f"changed since you worked on them: {some_of(changed)}. Both versions are listed.")
        menus = Menus(models_near(choice, [store.folder, Path()]), offered, definitions, blind)
        parser, url = choice.deferred(preparing(tell_the_watcher)), url_of(listener)
        app = make_app(parser, Limits(), True, menus, store, token, progress_in_lines())
        address = token.address_to_print(url)
        say(f"{count}, saved in {store.own_folder}. Annotate at {address} until Ctrl+C")
        if browser and _has_a_screen():
            webbrowser.open(until_the_end.enter_context(page_leading_to(token.address(url))))
        # With no model named, it is for the texts to say which is needed.
        server_of(app, lambda: None if choice.is_routed else load_ahead(parser)).run([listener])


def _login_name() -> str:
    try:
        return file_stem(getpass.getuser())
    except (OSError, KeyError, ImportError):
        return "annotator"


def _has_a_screen() -> bool:
    """Without one, a text browser would take over the terminal."""
    has_display = "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
    return (has_display or sys.platform in ("win32", "darwin")) and sys.stderr.isatty()
