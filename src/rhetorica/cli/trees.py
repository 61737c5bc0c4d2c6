"""The inputs of the commands that work on trees, and parse raw text first."""

from pathlib import Path
from typing import Unpack

from rhetorica.api.runs.model_inputs import inputs_for
from rhetorica.api.runs.trees import Trees
from rhetorica.cli.console import say_error
from rhetorica.cli.options import ReadingTexts
from rhetorica.cli.progress import progress_in_lines
from rhetorica.cli.streams import source
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.models.loading import ParserChoice


def trees_of(
    paths: list[Path],
    model: str | None,
    encoder: Path | None,
    threads: int | None,
    signals: bool = False,
    text_signals: bool = False,
    **reading: Unpack[ReadingTexts],
) -> Trees:
    options, choice = ReadOptions(**reading), ParserChoice(model, encoder, threads=threads)
    inputs = inputs_for(map(source, paths), options, choice, progress_in_lines(), say_error)
    return Trees(inputs, choice, signals, text_signals)
