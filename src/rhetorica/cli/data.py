"""`rhetorica data`."""

from typing import Annotated, Literal

import typer

from rhetorica.cli.console import emit, say
from rhetorica.cli.progress import showing_progress
from rhetorica.corpora.gum import DEFAULT_GUM_VERSION

data = typer.Typer(help="Download treebanks.", no_args_is_help=True)


@data.command()
def get(
    corpus: Annotated[Literal["gum"], typer.Argument(metavar="CORPUS", help="gum")],
    version: Annotated[str, typer.Option(metavar="TAG", help="The release.")] = DEFAULT_GUM_VERSION,
) -> None:
    """Download a release into the cache, and print its folder."""
    from rhetorica.corpora.download import download_gum

    with showing_progress(at_once=True) as show:
        folder = download_gum(version, show)
    say("Some of GUM's texts are for non-commercial use only. Its LICENSE.txt has the terms.")
    emit(f"{folder}\n")
