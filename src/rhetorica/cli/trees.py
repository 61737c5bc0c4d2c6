"""The inputs of the commands that work on trees, and parse raw text first."""

from pathlib import Path

from rhetorica.api.runs.arguments import reading_and_model
from rhetorica.api.runs.trees import Trees
from rhetorica.cli.console import say_error
from rhetorica.cli.options import Parsing
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source


def trees_of(
    paths: list[Path], shared: Parsing, signals: bool = False, text_signals: bool = False
) -> Trees:
    options, choice = reading_and_model(shared)
    show = progress_in_lines()
    return Trees(map(source, paths), options, choice, show, say_error, signals, text_signals)
