"""`rhetorica models`."""

from rhetorica.cli import options
from rhetorica.cli.console import emit_report


def models(json: options.Json = False) -> None:
    """List the models, with their scores, speed and size."""
    # Imported late, so that the help starts without NumPy.
    from rhetorica.models.catalogue import list_models

    emit_report(list_models(), json)
