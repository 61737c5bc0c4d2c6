"""A row of measures for each of some documents or files."""

from typing import Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath
from rhetorica.analysis.measures import Counting, Measured, check_counting, tally_of
from rhetorica.analysis.query import Row
from rhetorica.api.runs.arguments import ParseArguments, call_and_model
from rhetorica.api.runs.inputs import Sources, sorted_out
from rhetorica.api.runs.recurring import Screening
from rhetorica.api.runs.rows import RowFormat, RowWriter
from rhetorica.api.runs.streams import Sink
from rhetorica.api.runs.trees import Trees, from_memory
from rhetorica.errors import some_of
from rhetorica.parsing.languages import with_language

# No screen has room for a column for each relation.
_FOR_READING = ("document", "edus", "words", "edu_length", "depth_mean", "dependency_distance")


@spelt_out
def measure(
    documents: Sources,
    *,
    counts: Counting | None = None,
    signals: bool = False,
    **arguments: Unpack[ParseArguments],
) -> list[Row]:
    """Describe each document's tree in numbers, as `rhetorica measure` does.

    Matter that recurs across the documents, such as a prompt, is left out unless `whole` is set.

    Args:
        documents: One document with a tree or several, or else one path or several. Files of raw
            text are parsed first.
        counts: Whether relations are counted as the parser "expected" them, or in each "tree". By
            default it is the first, for each document that has such an estimate.
        signals: Whether to find signals for files of raw text, and for files of trees with none.
        **arguments: The model, how to read paths, and whom to tell of progress and errors.

    Returns:
        A dictionary for each document, all with the same keys, which pandas takes as rows.
        docs/reference/measures.md defines them.

    Raises:
        InputError: An argument is unknown, a document has no tree, or a file is bad and there is
            no `on_error`.
        ModelError: Raw text needs a model that cannot be found or loaded.
    """
    check_counting(counts)
    call, choice = call_and_model(arguments)
    paths, in_memory = sorted_out(documents, call.options.split)
    screening = Screening(call.options.whole)
    if not paths:
        found = screening.documents(from_memory(in_memory, signals))
        tallies = [tally_of(with_language(each)) for each in found]
    else:
        trees = Trees(paths, call, choice, signals)
        tallies = [tally_of(document, signals) for document in trees.to_be_measured(screening)]
        if not call.on_error:
            trees.inputs.raise_if_failed()
    return Measured(tallies, counts).rows()


def write_measures(
    trees: Trees, counts: Counting | None, output: StrPath | Sink, to: RowFormat | None
) -> None:
    writer = RowWriter(output, to, trees.inputs)
    documents = trees.to_be_measured(Screening(trees.inputs.call.options.whole))
    measured = Measured([tally_of(each, trees.signals) for each in documents], counts)
    rows, columns = measured.rows(), measured.columns
    if writer.format == "table" and isinstance(output, Sink) and output.is_terminal:
        trees.inputs.tell(f"for all {len(columns)} columns, add -o measures.csv")
        varied = (name for name in measured.origins if len({row[name] for row in rows}) > 1)
        shown = [*_FOR_READING, *varied]
        rows = [{name: row[name] for name in shown} for row in rows]
        columns = {name: columns[name] for name in shown}
    elif plain := measured.counted_as_they_stand:
        trees.inputs.tell(
            f"counted as they stand, for having no expected counts: {some_of(plain)}. "
            "To count all so, add --counts tree"
        )
    writer.write(iter(rows), columns)
    trees.inputs.raise_if_failed()
