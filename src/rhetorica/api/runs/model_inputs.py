"""The inputs of a run that parses whatever has no tree."""

from dataclasses import replace

from rhetorica._support.progress import OnProgress
from rhetorica.api.runs.inputs import Inputs, Paths
from rhetorica.errors import OnError
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.models.loading import ParserChoice


def inputs_for(
    paths: Paths,
    options: ReadOptions,
    choice: ParserChoice,
    on_progress: OnProgress | None,
    on_error: OnError | None,
) -> Inputs:
    """A model that the user names gets the sources, whatever another has made of them."""
    options = replace(options, standing="all" if choice.model is None else "persons")
    return Inputs(paths, options, on_progress, on_error, choice.files())
