"""Parsing and segmenting files."""

from dataclasses import replace

from rhetorica._support.paths import StrPath, files_named
from rhetorica._support.progress import OnProgress
from rhetorica.api.runs.corpus_run import CorpusRun
from rhetorica.api.runs.destination import Destination
from rhetorica.api.runs.inputs import Inputs, Paths
from rhetorica.api.runs.reports import WriteReport
from rhetorica.api.runs.streams import Sink, path_of
from rhetorica.errors import OnError, Remedy, UsageError, unwarned
from rhetorica.files.corpora.folder import ReadOptions
from rhetorica.files.corpora.inventories import load_inventory
from rhetorica.files.format import CONSTITUENTS
from rhetorica.files.formats.rs3 import RS4
from rhetorica.files.source import TextFields
from rhetorica.models.attention.induction import InductionChoice
from rhetorica.models.job import Job
from rhetorica.models.loading import ParserChoice
from rhetorica.models.storage.settings import Precision
from rhetorica.tree.document import Document
from rhetorica.tree.relations import TYPED_INVENTORIES
from rhetorica.tree.text import ParagraphRule
from rhetorica.views.output import TREE, output_format_of


def parse_files(
    paths: Paths,
    output: StrPath | Sink,
    *,
    model: StrPath | None = None,
    to: str | None = None,
    binary: bool = False,
    complete: bool = False,
    signals: bool = False,
    segment_only: bool = False,
    inventory: StrPath | None = None,
    overwrite: bool = False,
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    paragraphs: ParagraphRule | None = None,
    text_field: TextFields = None,
    id_field: str | None = None,
    metadata: StrPath | None = None,
    annotator: str | None = None,
    encoder: StrPath | None = None,
    device: str | None = None,
    precision: Precision | None = None,
    threads: int | None = None,
    ray: str | None = None,
    on_progress: OnProgress | None = None,
    on_error: OnError | None = None,
) -> WriteReport:
    """Build the tree of each text in some files and write it, as `rhetorica parse` does.

    Input that has EDUs keeps them. A bad file or record does not stop the rest. After an
    interruption, the same call goes on from where it stopped; after a finished run, it starts
    anew. The model is loaded when the first document needs it.

    Args:
        paths: A file, a folder or a treebank's release, or several.
        output: A folder, which gets a file for each document, or one file such as "all.jsonl".
        model: A model's name or folder, as for `load`.
        to: The format to write, if no extension tells. It is otherwise json, or edus when
            segmenting.
        binary: Whether to write binary trees.
        complete: Whether to keep what a person has decided of each tree, and fill in the rest.
        signals: Whether to find the words that signal each relation too.
        segment_only: Whether only to cut the texts into new EDUs, as `rhetorica segment` does.
        inventory: Which of the model's sets of relations to use, as for `load`. When segmenting, it
            may instead be any that rs3 and rs4 are to declare, as for `write`.
        overwrite: Whether to replace even files that hold a person's decisions.
        split, format, encoding, paragraphs, text_field, id_field: What to read and how, as for
            `read_many`.
        metadata, annotator: The sheet that describes the files, and whose trees to read, as for
            `read_many`.
        encoder, device, precision, threads: How to run the model, as for `load`.
        ray: A Ray cluster to parse on: "HOST:PORT", "auto", or "local" for a new one. Ray takes
            its settings from environment variables, so this option sets some.
        on_progress: Called with a `Progress` as the work goes on.
        on_error: Called with each bad file's or record's `InputError`, in its turn.

    Returns:
        A report with the number of `documents` written, the `output` and its `format`, and the
        `errors` and their `error_count`. It has `to_dict()` and `to_table()`.

    Raises:
        InputError: An argument is unknown or does not fit the others, or the output is an input.
        PersonsWorkError: The output is one file, which holds a person's decisions.
        ModelError: A model cannot be found or loaded. What is done by then is kept.
        RhetoricaError: The output cannot be written, or another run is writing it.
    """
    if (binary or complete or signals) and segment_only:
        raise UsageError("binary, complete and signals are for parsing. Leave it out.")
    options = ReadOptions(
        format,
        encoding,
        split,
        paragraphs,
        text_field,
        id_field,
        metadata,
        annotator,
        standing="persons" if complete else "none",
    )
    options = replace(options, excluded_folder=path_of(output))
    choice = ParserChoice(model, encoder, device, precision, threads)
    if inventory and not segment_only:
        choice = replace(choice, inventory=str(inventory))
    else:
        choice = choice.with_inventory_if_own(inventory)
    declared = None if choice.inventory else inventory
    also_read = choice.files() + files_named(declared, TYPED_INVENTORIES)
    inputs = Inputs(paths, options, on_progress, on_error, also_read)
    defaults = ("edus", "edus") if segment_only else (TREE, "json")
    destination = Destination(
        inputs, output, to, *defaults, overwrite=overwrite, keeps_decisions=complete
    )
    destination.inventory = load_inventory(declared)
    if segment_only and not declared and destination.format.declares_relations:
        destination.inventory = choice.relation_types()
    job = Job(choice, segment_only, binary, paragraphs, complete, "too" if signals else None)
    return CorpusRun(job, inputs, destination, ray).run()


def add_signals(
    paths: Paths,
    output: StrPath | Sink,
    *,
    model: StrPath | None = None,
    to: str | None = None,
    replace: bool = False,
    overwrite: bool = False,
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    metadata: StrPath | None = None,
    annotator: str | None = None,
    encoder: StrPath | None = None,
    device: str | None = None,
    precision: Precision | None = None,
    threads: int | None = None,
    on_progress: OnProgress | None = None,
    on_error: OnError | None = None,
) -> WriteReport:
    """Add signals and secondary edges to the trees in some files, as `rhetorica signals` does.

    The trees stay as they are, and those that are not in English gain nothing. It goes on after a
    bad file or an interruption, as `parse_files` does.

    Args:
        paths, output: What to read and where to write, as for `parse_files`.
        model: A model's name or folder, as for `load`.
        to: The format to write, if no extension tells. It is otherwise rs4, or json if rs4
            would lose anything of the input.
        replace: Whether to drop the signals and secondary edges that the trees have.
        overwrite: Whether to replace even files that hold other decisions of a person's.
        split, format, encoding: What to read and how, as for `read_many`.
        metadata, annotator: The sheet that describes the files, and whose trees to read, as for
            `read_many`.
        encoder, device, precision, threads: How to run the model, as for `load`.
        on_progress: Called with a `Progress` as the work goes on.
        on_error: Called with each bad file's or record's `InputError`, in its turn.

    Returns:
        A report, as for `parse_files`.

    Raises:
        InputError: An argument is unknown, or the output is an input.
        ModelError: The model cannot be found or loaded, or is a baseline.
        RhetoricaError: The output cannot be written, or another run is writing it.
    """
    options = ReadOptions(
        format,
        encoding,
        split,
        metadata=metadata,
        annotator=annotator,
        excluded_folder=path_of(output),
    )
    choice = ParserChoice(model, encoder, device, precision, threads)
    inputs = Inputs(paths, options, on_progress, on_error, choice.files())
    job = Job(choice, signals="replaced" if replace else "added")
    is_open = not to and (path := path_of(output)) and not output_format_of(path)
    lossless = "rs4" if is_open and _fits_rs4(inputs) else "json"
    destination = Destination(
        inputs, output, to, TREE, lossless, overwrite=overwrite, keeps_decisions=True
    )
    return CorpusRun(job, inputs, destination, None).run()


def _fits_rs4(inputs: Inputs) -> bool:
    """A pipe can be read only once, so there is no telling."""
    if inputs.has_stream or not all(entry.path.is_file() for entry in inputs.entries):
        return False
    with unwarned():
        outcomes = (outcome for entry in inputs.entries for outcome in entry.outcomes())
        return not any(RS4.loses(each) for each in outcomes if isinstance(each, Document))


def induce_files(
    choice: InductionChoice,
    inputs: Inputs,
    output: StrPath | Sink,
    to: str | None,
    overwrite: bool = False,
) -> WriteReport:
    destination = Destination(inputs, output, to, TREE, "json", overwrite=overwrite)
    if choice.decoder != "cky" and CONSTITUENTS in destination.format.needs:
        raise UsageError(
            f"{choice.decoder} gives dependencies, which {destination.format.name} cannot hold.",
            Remedy("Write rsd or json, or use {decoder}.", decoder="cky"),
        )
    job = Job(choice, paragraphs=inputs.options.paragraphs)
    return CorpusRun(job, inputs, destination, None).run()
