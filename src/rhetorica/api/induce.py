"""Inducing the trees of files from a transformer's attention."""

from rhetorica._support.paths import StrPath
from rhetorica.api.runs.corpus_run import CorpusRun
from rhetorica.api.runs.destination import Destination
from rhetorica.api.runs.inputs import Inputs
from rhetorica.api.runs.output_formats import TREE
from rhetorica.api.runs.reports import WriteReport
from rhetorica.api.runs.streams import Sink
from rhetorica.errors import Remedy, UsageError
from rhetorica.files.format import CONSTITUENTS
from rhetorica.models.attention.induction import InductionChoice
from rhetorica.parsing.task import Task


def induce_files(
    choice: InductionChoice, inputs: Inputs, output: StrPath | Sink, to: str | None, overwrite: bool
) -> WriteReport:
    destination = Destination(inputs, output, to, TREE, "json", overwrite=overwrite)
    if choice.decoder != "cky" and CONSTITUENTS in destination.format.needs:
        raise UsageError(
            f"{choice.decoder} gives dependencies, which {destination.format.name} cannot hold.",
            Remedy("Write rsd or json, or use {decoder}.", decoder="cky"),
        )
    task = Task(paragraphs=inputs.call.options.paragraphs)
    return CorpusRun(choice, task, inputs, destination).run()
