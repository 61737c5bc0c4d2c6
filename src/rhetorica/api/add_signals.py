"""Finding the signals of the trees in some files."""

from typing import Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath
from rhetorica.api.runs.arguments import ParseArguments, call_and_model
from rhetorica.api.runs.corpus_run import CorpusRun
from rhetorica.api.runs.destination import Destination
from rhetorica.api.runs.inputs import Inputs, Paths
from rhetorica.api.runs.output_formats import TREE, output_format_of
from rhetorica.api.runs.reports import WriteReport
from rhetorica.api.runs.streams import Sink, path_of
from rhetorica.errors import unwarned
from rhetorica.files import zips
from rhetorica.files.formats.rs3 import RS4
from rhetorica.parsing.task import Task
from rhetorica.tree.document import Document


@spelt_out
def add_signals(
    paths: Paths,
    output: StrPath | Sink,
    *,
    to: str | None = None,
    replace: bool = False,
    overwrite: bool = False,
    **arguments: Unpack[ParseArguments],
) -> WriteReport:
    """Add signals and secondary edges to the trees in some files, as `rhetorica signals` does.

    The trees stay as they are, and those that are not in English gain nothing. It goes on after a
    bad file or an interruption, as `parse_files` does.

    Args:
        paths, output: What to read and where to write, as for `parse_files`.
        to: The format to write, if no extension tells. It is otherwise rs4, or json if rs4
            would lose anything of the input.
        replace: Whether to drop the signals and secondary edges that the trees have.
        overwrite: Whether to replace even files that hold other decisions of a person's.
        **arguments: The model, how to read paths, and whom to tell of progress and errors.

    Returns:
        A report, as for `parse_files`.

    Raises:
        InputError: An argument is unknown, or the output is an input.
        ModelError: The model cannot be found or loaded, or is a baseline.
        RhetoricaError: The output cannot be written, or another run is writing it.
    """
    call, choice = call_and_model(arguments)
    call = call.reading(excluded_folder=path_of(output))
    inputs = Inputs(paths, call, choice.files())
    task = Task(signals="replaced" if replace else "added")
    is_open = not to and (path := path_of(output)) and not output_format_of(path)
    lossless = "rs4" if is_open and _fits_rs4(inputs) else "json"
    destination = Destination(
        inputs, output, to, TREE, lossless, overwrite=overwrite, keeps_decisions=True
    )
    return CorpusRun(choice, task, inputs, destination).run()


def _fits_rs4(inputs: Inputs) -> bool:
    """A pipe can be read only once, so there is no telling."""
    if inputs.has_stream or not all(zips.is_file(entry.path) for entry in inputs.entries):
        return False
    with unwarned():
        outcomes = (outcome for entry in inputs.entries for outcome in entry.outcomes())
        return not any(RS4.loses(each) for each in outcomes if isinstance(each, Document))
