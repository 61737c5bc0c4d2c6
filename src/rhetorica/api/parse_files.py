"""Parsing and segmenting files."""

from dataclasses import replace
from typing import Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, files_named
from rhetorica.api.runs.arguments import ParseArguments, call_and_model
from rhetorica.api.runs.corpus_run import CorpusRun
from rhetorica.api.runs.destination import Destination
from rhetorica.api.runs.inputs import Inputs, Paths
from rhetorica.api.runs.output_formats import TREE
from rhetorica.api.runs.reports import WriteReport
from rhetorica.api.runs.streams import Sink, path_of
from rhetorica.errors import UsageError
from rhetorica.files.corpora.inventories import load_inventory
from rhetorica.parsing.task import Task
from rhetorica.tree.document import Leaves
from rhetorica.tree.relations import TYPED_INVENTORIES


@spelt_out
def parse_files(
    paths: Paths,
    output: StrPath | Sink,
    *,
    to: str | None = None,
    binary: bool = False,
    complete: bool = False,
    signals: bool = False,
    leaves: Leaves = "edus",
    segment_only: bool = False,
    inventory: StrPath | None = None,
    overwrite: bool = False,
    ray: str | None = None,
    **arguments: Unpack[ParseArguments],
) -> WriteReport:
    """Build the tree of each text in some files and write it, as `rhetorica parse` does.

    Input that has EDUs keeps them. A bad file or record does not stop the rest. After an
    interruption, the same call goes on from where it stopped; after a finished run, it starts
    anew. The model is loaded when the first document needs it.

    Args:
        paths: A file, a folder or a treebank's release, or several.
        output: A folder, which gets a file for each document, or one file such as "all.jsonl".
        to: The format to write, if no extension tells. It is otherwise json, or edus when
            segmenting.
        binary: Whether to write binary trees.
        complete: Whether to keep what a person has decided of each tree, and fill in the rest.
        signals: Whether to find the words that signal each relation too.
        leaves: With "sentences", the trees relate whole sentences.
        segment_only: Whether only to cut the texts into new EDUs, as `rhetorica segment` does.
        inventory: Which of the model's sets of relations to use, as for `load`. When segmenting, it
            may instead be any that rs3 and rs4 are to declare, as for `write`.
        overwrite: Whether to replace even files that hold a person's decisions.
        ray: A Ray cluster to parse on: "HOST:PORT", "auto", or "local" for a new one. Ray takes
            its settings from environment variables, so this option sets some.
        **arguments: The model, how to read paths, and whom to tell of progress and errors.

    Returns:
        A report with the number of `documents` written, the `output` and its `format`, and the
        `errors` and their `error_count`. It has `to_dict()` and `to_table()`.

    Raises:
        InputError: An argument is unknown or does not fit the others, or the output is an input.
        PersonsWorkError: The output is one file, which holds a person's decisions.
        ModelError: A model cannot be found or loaded. What is done by then is kept.
        RhetoricaError: The output cannot be written, or another run is writing it.
    """
    if (binary or complete or signals or leaves != "edus") and segment_only:
        raise UsageError("binary, complete, signals and leaves are for parsing. Leave it out.")
    call, choice = call_and_model(arguments)
    paragraphs = call.options.paragraphs
    task = Task(segment_only, binary, paragraphs, complete, "too" if signals else None, leaves)
    call = call.reading(standing="persons" if complete else "none", excluded_folder=path_of(output))
    if inventory and not segment_only:
        choice = replace(choice, inventory=str(inventory))
    else:
        choice = choice.with_inventory_if_own(inventory)
    declared = None if choice.inventory else inventory
    also_read = choice.files() + files_named(declared, TYPED_INVENTORIES)
    inputs = Inputs(paths, call, also_read)
    defaults = ("edus", "edus") if segment_only else (TREE, "json")
    destination = Destination(
        inputs, output, to, *defaults, overwrite=overwrite, keeps_decisions=complete
    )
    destination.inventory = load_inventory(declared)
    if segment_only and not declared and destination.format.declares_relations:
        destination.inventory = choice.relation_types()
    return CorpusRun(choice, task, inputs, destination, ray).run()
