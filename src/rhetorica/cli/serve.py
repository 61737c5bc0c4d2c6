"""`rhetorica serve`."""

from pathlib import Path
from typing import Annotated

import typer

from rhetorica.batch.corpus_run import load_parser
from rhetorica.cli import options
from rhetorica.cli.console import say
from rhetorica.cli.progress import progress_in_lines
from rhetorica.errors import require_extra
from rhetorica.parsers.loading import ParserChoice
from rhetorica.server.limits import Limits


def serve(
    port: options.Port = 8000,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="With any other, other machines can connect.")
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
    model: options.Model = None,
    inventory: options.ModelInventory = None,
    encoder: options.Encoder = None,
    device: options.Device = None,
    precision: options.NumberType = None,
    threads: options.LocalThreads = None,
) -> None:
    """Serve a page that parses texts and edits their trees, and a JSON API."""
    require_extra("serve", "serve")
    from rhetorica.server.app import make_app
    from rhetorica.server.listening import is_private, listen, server_of, url_of
    from rhetorica.server.menus import Menus, models_near

    # The port comes first, so that a taken one is refused before the model is loaded.
    with listen(host, port) as listener:
        choice = ParserChoice(model, encoder, device, precision, threads, inventory)
        parser = load_parser(choice, progress_in_lines())
        if not (private := is_private(listener)):
            say("warning: other machines can reach this server, and it asks for no password.")
        # Strangers must not start downloads, nor see what else lies on this machine.
        models = models_near(choice, [Path()]) if private else {}
        app = make_app(parser, Limits(max_characters, max_bytes, queue), private, Menus(models))
        say(f"serving at {url_of(listener)} until Ctrl+C")
        server_of(app).run([listener])
