"""Parsing and segmenting files."""

from dataclasses import replace

from rhetorica.attention.induction import InductionChoice
from rhetorica.batch.corpus_run import CorpusRun
from rhetorica.batch.destination import Destination
from rhetorica.batch.inputs import Inputs, Paths
from rhetorica.batch.reports import WriteReport
from rhetorica.batch.streams import Sink, path_of
from rhetorica.corpora.folder import ReadOptions
from rhetorica.corpora.inventories import load_inventory
from rhetorica.errors import OnError, UsageError
from rhetorica.formats.format import CONSTITUENTS
from rhetorica.models.settings import Precision
from rhetorica.output import TREE
from rhetorica.parsers.job import Job
from rhetorica.parsers.loading import ParserChoice
from rhetorica.paths import StrPath, files_named
from rhetorica.progress import OnProgress
from rhetorica.tree.relations import TYPED_INVENTORIES
from rhetorica.tree.text import ParagraphRule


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
    split: str | None = None,
    format: str | None = None,
    encoding: str | None = None,
    paragraphs: ParagraphRule | None = None,
    text_field: str | None = None,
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
        ModelError: The model cannot be found or loaded.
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
        raw_texts=True,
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
    destination = Destination(inputs, output, to, *defaults)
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

    The trees stay as they are. It goes on after a bad file or an interruption, as `parse_files`.

    Args:
        paths, output: What to read and where to write, as for `parse_files`.
        model: A model's name or folder, as for `load`.
        to: The format to write, if no extension tells. It is otherwise rs4.
        replace: Whether to drop the signals and secondary edges that the trees have.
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
        ModelError: The model cannot be found or loaded, or has no signal heads.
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
    return CorpusRun(job, inputs, Destination(inputs, output, to, TREE, "rs4"), None).run()


def induce_files(
    choice: InductionChoice, inputs: Inputs, output: StrPath | Sink, to: str | None
) -> WriteReport:
    destination = Destination(inputs, output, to, TREE, "json")
    if choice.decoder != "cky" and CONSTITUENTS in destination.format.needs:
        raise UsageError(
            f"{choice.decoder} gives dependencies, which {destination.format.name} cannot hold. "
            "Write rsd or json, or use --decoder cky."
        )
    job = Job(choice, paragraphs=inputs.options.paragraphs)
    return CorpusRun(job, inputs, destination, None).run()
