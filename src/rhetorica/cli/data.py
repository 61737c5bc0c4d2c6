"""`rhetorica data`."""

from typing import Annotated, Literal

import typer

from rhetorica.cli.console import emit, say
from rhetorica.cli.progress import showing_progress
from rhetorica.files.corpora.gum import DEFAULT_GUM_VERSION

data = typer.Typer(help="Download treebanks.", no_args_is_help=True)


@data.command()
def get(
    corpus: Annotated[
        Literal["gum", "rrg", "gcdt", "pcc", "persian"],
        typer.Argument(
            metavar="CORPUS",
            help="gum (English), rrg (Russian), gcdt (Chinese), pcc (German) or persian.",
        ),
    ],
    version: Annotated[
        str, typer.Option(metavar="TAG", help="GUM's release.")
    ] = DEFAULT_GUM_VERSION,
) -> None:
    """Download a treebank into the cache, and print its folder."""
    from rhetorica.files.corpora.download import get_data, terms_of

    with showing_progress(at_once=True) as show:
        folder = get_data(
            corpus, version=None if version == DEFAULT_GUM_VERSION else version, on_progress=show
        )
    say(terms_of(corpus))
    emit(f"{folder}\n")
