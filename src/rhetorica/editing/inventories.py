"""Editing within a project's own relations."""

from dataclasses import replace

from rhetorica.editing.draft import Draft
from rhetorica.editing.edits import Edit
from rhetorica.tree.document import Document, RelationType


def drafted(edit: Edit, document: Document, fixed: tuple[RelationType, ...] = ()) -> Draft:
    """If some relations are `fixed`, no other can be pinned. What was pinned before stays."""
    if not fixed:
        return edit.on(document)
    if document.relation_types != fixed:
        document = replace(document, relation_types=fixed)
    return edit.within(fixed).on(document)
