"""`rhetorica serve`."""

from itertools import islice
from pathlib import Path
from typing import Annotated, Unpack

import typer

from rhetorica._support.progress import tell_the_watcher
from rhetorica.cli import options
from rhetorica.cli.console import for_commands, say
from rhetorica.cli.progress import progress_in_lines
from rhetorica.errors import RhetoricaError, require_extra
from rhetorica.models.loading import ParserChoice, preparing
from rhetorica.parsing.parser import Parser
from rhetorica.server.limits import Limits
from rhetorica.tree.document import UNNAMED, Document


def serve(
    port: options.Port = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="With any other, requests need a token.")
    ] = "127.0.0.1",
    max_characters: Annotated[
        int, typer.Option(metavar="N", min=1, help="The longest text to take.")
    ] = Limits.characters,
    max_bytes: Annotated[
        int, typer.Option(metavar="N", min=1, help="The largest request to take.")
    ] = Limits.request_bytes,
    queue: Annotated[
        int, typer.Option(metavar="N", min=0, help="How many requests may wait for their turn.")
    ] = Limits.queue,
    inventory: options.ModelInventory = None,
    **running: Unpack[options.Running],
) -> None:
    """Serve a page that parses texts and edits their trees, and a JSON API."""
    require_extra("serve", "serve")
    from rhetorica.server.app import make_app
    from rhetorica.server.connections.access import Token
    from rhetorica.server.connections.listening import is_private, listen, server_of, url_of
    from rhetorica.server.editor.menus import Menus, models_near

    with listen(host, port) as listener:
        private, url = is_private(listener), url_of(listener)
        token = Token.fixed() or (None if private else Token.random())
        choice = ParserChoice(**running, inventory=inventory)
        parser = choice.deferred(preparing(tell_the_watcher))
        # Other machines' users must not see what else lies on this one, nor start downloads.
        models = models_near(choice, [Path()] if private else [])
        menus = Menus(models if private else dict(islice(models.items(), 1)))
        limits = Limits(max_characters, max_bytes, queue)
        app = make_app(parser, limits, private, menus, None, token, progress_in_lines())
        say(f"serving at {token.address_to_print(url) if token else url} until Ctrl+C")
        server_of(app, lambda: load_ahead(parser)).run([listener])


def load_ahead(parser: Parser) -> None:
    """The named model, or that for English, so that the first answer is quick."""
    try:
        parser._for(Document(UNNAMED, "", language="en"))
    except RhetoricaError as error:
        say(f"no model is loaded yet: {for_commands(error)}")
