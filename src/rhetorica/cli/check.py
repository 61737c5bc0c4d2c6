"""`rhetorica check`."""

from rhetorica.cli import options
from rhetorica.cli.console import emit
from rhetorica.cli.inputs import Inputs, Item, read_options
from rhetorica.errors import counted, warn
from rhetorica.formats.format import CONSTITUENTS
from rhetorica.formats.registry import format_of
from rhetorica.formats.rs3.reader import PARAGRAPH_MARK
from rhetorica.tree.dependencies import tree_of_arcs


def check(
    paths: options.Inputs,
    from_: options.From = None,
    encoding: options.Encoding = None,
    split: options.Split = None,
) -> None:
    """Read every file, and report each fault and each irregularity."""
    inputs = Inputs(paths, read_options(from_, encoding), split)
    documents = irregular = 0
    for item in inputs:
        documents += 1
        if any(edu.text.startswith(PARAGRAPH_MARK) for edu in item.document.edus):
            warn(
                f"some EDUs start with {PARAGRAPH_MARK}, which is read as text. In rs3, "
                "convert --paragraphs marks makes it a paragraph break."
            )
        if remark := _remark(item):
            irregular += 1
            name = (
                f"{item.entry.path}, {item.document.id}" if item.entry.several else item.entry.path
            )
            warn(f"{name}: {remark}.")
    remarks = f" ({irregular:,} without one whole tree)" if irregular else ""
    emit(f"{counted(documents, 'document')} read{remarks}, {counted(inputs.failures, 'error')}\n")
    inputs.exit_if_failed()


def _remark(item: Item) -> str | None:
    document = item.document
    if document.tree and document.tree.is_forest:
        return f"it is a forest of {len(document.tree.children)} separate trees"
    format = format_of(item.entry.path)
    is_loose = format and format.loose_relations
    if document.dependencies and not is_loose and not tree_of_arcs(document.dependencies):
        return "its dependencies have no constituent form"
    if not document.tree and format and CONSTITUENTS in format.needs:
        return "it has segments but no tree"
    return None
