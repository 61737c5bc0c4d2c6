"""Converting files, on several cores if they are many, with messages in the order of one."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Unpack

from rhetorica._support.keywords import spelt_out
from rhetorica._support.paths import StrPath, files_named
from rhetorica._support.progress import Progress
from rhetorica._support.workers import map_in_processes, usable_cores
from rhetorica.api.runs.call import Call, CallArguments
from rhetorica.api.runs.destination import Destination
from rhetorica.api.runs.inputs import Inputs, Item, Paths
from rhetorica.api.runs.reports import WriteReport
from rhetorica.api.runs.streams import Sink, path_of
from rhetorica.errors import (
    InputError,
    RhetoricaWarning,
    check_choice,
    pass_on,
    warn,
    warnings_to,
    without_errors,
)
from rhetorica.files.corpora.corpus import Entry
from rhetorica.files.corpora.inventories import Inventory, declaring, load_inventory
from rhetorica.files.corpora.names import as_filed
from rhetorica.files.format import Format
from rhetorica.files.omissions import Omissions
from rhetorica.files.tables import load_relation_map
from rhetorica.files.writing import check_scheme, render
from rhetorica.tree.dependencies import Scheme
from rhetorica.tree.document import Document, Leaves
from rhetorica.tree.pins import left_undecided
from rhetorica.tree.relations import (
    MAP_NAMES,
    TYPED_INVENTORIES,
    RelationMap,
    relabel,
    relations_of,
)
from rhetorica.tree.sentence_trees import folded

# Below this many files for each, starting a process costs more than it saves.
_FILES_PER_WORKER = 32
_MOST_WORKERS = 8


class Rendered(NamedTuple):
    """A file's documents, as pairs of id and text, and what was said while making them."""

    texts: list[tuple[str, str]]
    warnings: list[RhetoricaWarning]
    errors: list[InputError]

    def save(self, entry: Entry, inputs: Inputs, destination: Destination) -> None:
        for warning in self.warnings:
            pass_on(warning)
        by_id = dict(self.texts)
        for id in by_id:
            with inputs.reporting_errors():
                destination.save_in_folder(entry, id, by_id.__getitem__)
        for error in self.errors:
            inputs.report(error)


@spelt_out
def convert(
    paths: Paths,
    output: StrPath | Sink,
    *,
    to: str | None = None,
    binary: bool = False,
    leaves: Leaves = "edus",
    scheme: Scheme | None = None,
    relations: StrPath | None = None,
    inventory: StrPath | None = None,
    overwrite: bool = False,
    **arguments: Unpack[CallArguments],
) -> WriteReport:
    """Write files in another format, as `rhetorica convert` does.

    Whatever the format cannot hold is named in a `RhetoricaWarning`. A bad file or record does
    not stop the rest. Many files are converted on several cores.

    Args:
        paths: A file, a folder or a treebank's release, or several.
        output: A folder, which gets a file for each document, or one file.
        to: The format to write, if no extension tells.
        binary: Whether to write binary trees.
        leaves: With "sentences", each tree is folded into one whose leaves are its sentences.
        scheme: For rsd and rels, where later nuclei attach, as for `write`. It is "li" if not set.
        relations: A map to rename relations by, as for `relabel`.
        inventory: The relations that rs3 and rs4 declare, as for `write`.
        overwrite: Whether to replace even files that hold a person's decisions. Otherwise one is
            replaced only if the input or the new file has them all.
        **arguments: How to read paths, and whom to tell of progress and errors.

    Returns:
        A report with the number of `documents` written, the `output` and its `format`, and the
        `errors` and their `error_count`. It has `to_dict()` and `to_table()`.

    Raises:
        InputError: An argument is unknown or does not fit the others, or the output is an input.
        PersonsWorkError: The one output holds a person's decisions that would be lost. In a folder,
            that is the error of one file.
        RhetoricaError: The output cannot be written.
    """
    check_choice("kind of leaves", leaves, Leaves)
    relation_map = load_relation_map(relations) if relations else None
    call = Call.of(**arguments, excluded_folder=path_of(output))
    tables = files_named(relations, MAP_NAMES) + files_named(inventory, TYPED_INVENTORIES)
    inputs = Inputs(paths, call, tables)
    with Destination(
        inputs, output, to, scheme=scheme or "li", overwrite=overwrite, keeps_decisions=True
    ) as destination:
        target = destination.format
        check_scheme(target, scheme)
        sources = (call.options.format_of(entry.path) for entry in inputs.entries)
        if target.rewrite_warning and target in sources:
            warn(target.rewrite_warning)
        offered = load_inventory(inventory)
        conversion = Conversion(target, scheme or "li", binary, leaves, relation_map, offered)
        workers = min(usable_cores(), _MOST_WORKERS, len(inputs.entries) // _FILES_PER_WORKER)
        if destination.is_folder and workers > 1 and not inputs.has_stream:
            conversion.in_parallel(inputs, destination, workers)
        else:
            conversion.one_by_one(inputs.items(), inputs, destination)
    return destination.report()


@dataclass(frozen=True)
class Conversion:
    format: Format
    scheme: Scheme
    binary: bool
    leaves: Leaves
    relation_map: RelationMap | None
    inventory: Inventory

    def changed(self, document: Document) -> Document:
        if self.leaves == "sentences":
            if not document.edus:
                raise InputError(
                    f"{document.id} has no tree to fold. Use `rhetorica parse --leaves sentences`."
                )
            document = folded(document)
        if self.binary and (document.tree or document.dependencies):
            document = left_undecided(document).binarized()
        if self.relation_map:
            self.relation_map.warn_of_unmapped(relations_of(document))
            document = relabel(document, self.relation_map)
        return declaring(document, self.inventory)

    def one_by_one(self, items: Iterable[Item], inputs: Inputs, destination: Destination) -> None:
        for entry, document in items:
            with inputs.reporting_errors():
                destination.write(Item(entry, self.changed(document)))

    def in_parallel(self, inputs: Inputs, destination: Destination, workers: int) -> None:
        total, omissions = len(inputs.entries), Omissions()
        with (
            map_in_processes(self.rendered, inputs.entries, workers) as results,
            omissions.gathering(),
        ):
            for done, (entry, rendered) in enumerate(zip(inputs.entries, results, strict=True), 1):
                if destination.has_names_for(entry, [id for id, _ in rendered.texts]):
                    rendered.save(entry, inputs, destination)
                else:
                    # A document that gets another id has to be rendered anew.
                    documents = without_errors(entry.outcomes(), inputs.report)
                    self.one_by_one((Item(entry, d) for d in documents), inputs, destination)
                inputs.on_progress(Progress(f"file {done:,} of {total:,}", done / total))
        omissions.tell()

    def rendered(self, entry: Entry) -> Rendered:
        made = Rendered([], [], [])
        with warnings_to(made.warnings.append):
            for document in without_errors(entry.outcomes(), made.errors.append):
                try:
                    filed = as_filed(entry, self.changed(document))
                    made.texts.append((document.id, render(filed, self.format, self.scheme)))
                except InputError as error:
                    made.errors.append(error)
        return made
