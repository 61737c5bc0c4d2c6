"""The documents of a study, with their trees. A mistyped field is refused before any is parsed."""

from collections.abc import Callable, Iterator
from itertools import chain, islice

from rhetorica._support.progress import Progress
from rhetorica.analysis.design import Design
from rhetorica.analysis.selection import FILE, check_design, is_origin
from rhetorica.api.runs.inputs import Item
from rhetorica.api.runs.recurring import Screening
from rhetorica.api.runs.trees import Trees
from rhetorica.errors import warn
from rhetorica.tree.document import Document
from rhetorica.tree.fields import fields_of, value_in

_READ_AHEAD = 1000


def studied(
    trees: Trees, design: Design | None, screening: Screening, on_read: Callable[[Document], object]
) -> Iterator[Document]:
    """`on_read` sees each document as it is in its file, under the name that it has in a table."""
    inputs = trees.inputs

    def noted(item: Item) -> Item:
        on_read(inputs.names.placed(*item))
        return item

    items = map(noted, inputs.items(quietly=True))
    if not (ahead := list(islice(items, _READ_AHEAD))):
        inputs.raise_if_failed()
    fields = [(inputs.names.placed(*item).id, fields_of(item.document)) for item in ahead]
    if design and len(ahead) < _READ_AHEAD:
        check_design(design, fields)
    elif design:
        for field in design.by, *design.other_fields:
            if not (
                is_origin(field)
                or field == FILE
                or any(value_in(each, field) for _, each in fields)
            ):
                warn(f"so far, no document has the field {field!r}. The work goes on.")
    total = len(ahead) if len(ahead) < _READ_AHEAD else inputs.expected_documents()
    for done, document in enumerate(trees.to_be_measured(screening, chain(ahead, items)), 1):
        of_all = f" of {total:,}" if total else ""
        inputs.on_progress(Progress(f"document {done:,}{of_all}", done / total if total else None))
        yield document
