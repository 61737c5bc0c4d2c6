"""The inputs of the commands that work on trees, and parse raw text first."""

from pathlib import Path

from rhetorica.api.runs.arguments import call_and_model
from rhetorica.api.runs.trees import Trees
from rhetorica.cli.console import say_error
from rhetorica.cli.options import Parsing
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source
from rhetorica.tree.document import Leaves


def trees_of(
    paths: list[Path],
    shared: Parsing,
    signals: bool = False,
    text_signals: bool = False,
    leaves: Leaves = "edus",
) -> Trees:
    call, choice = call_and_model(dict(shared, on_progress=progress_in_lines(), on_error=say_error))
    return Trees(map(source, paths), call, choice, signals, text_signals, leaves=leaves)
