"""`rhetorica models`."""

from typing import Annotated

import typer

from rhetorica.cli.console import emit, emit_json


def models(json: Annotated[bool, typer.Option("--json", help="Write JSON.")] = False) -> None:
    """List the models, with their scores, speed and size."""
    # Imported late, so that the help starts without NumPy.
    from rhetorica.models.catalogue import list_models

    if json:
        emit_json(list_models().to_dict())
    else:
        emit(list_models().to_table())
