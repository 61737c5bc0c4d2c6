"""From a draft to the state of a text that the page shows and saves."""

from dataclasses import replace
from typing import Literal, NamedTuple

import msgspec

from rhetorica.editing.draft import Draft
from rhetorica.editing.edits import Edit
from rhetorica.editing.filling import left_open
from rhetorica.errors import unwarned
from rhetorica.files.formats.json import write_jsonl
from rhetorica.server.editor.editor import Editor
from rhetorica.server.editor.settings import is_suggesting, settings_of
from rhetorica.tree.document import Document, Level
from rhetorica.tree.node import EduRange
from rhetorica.tree.pins import inner_nodes, pins_in, stretch_of
from rhetorica.views.palette import colour_of
from rhetorica.views.typesetting import is_right_to_left

Patience = Literal["wait", "if ready", "later"]
"""When the parser fills in. Until it has, the earlier nodes stay wherever the pins allow."""


class Revision(msgspec.Struct, rename="camel"):
    stored: str
    colours: dict[str, str]
    right_to_left: bool
    model: str
    language: str | None
    suggest: bool
    awaits_parser: bool
    is_redrawn: bool
    """Whether merely opening the text has changed its tree or its inventory for good."""


class Filled(NamedTuple):
    document: Document
    awaits_parser: bool = False

    def revision(self, editor: Editor, is_redrawn: bool = False) -> Revision:
        document, settings = self.document, settings_of(self.document)
        nodes = document.tree.walk() if document.tree else ()
        names = {kind.name for kind in document.relation_types}
        names.update(node.relation for node in nodes if node.relation)
        names.update(edge.relation for edge in document.secondary_edges)
        return Revision(
            write_jsonl(document),
            {name: colour_of(name) for name in sorted(names)},
            is_right_to_left(document.text),
            settings.model,
            document.language,
            is_suggesting(document, editor),
            self.awaits_parser,
            is_redrawn,
        )


def filled(
    draft: Draft, earlier: Document, editor: Editor, parser: Patience, edit: Edit | None = None
) -> Filled:
    """`edit` is what made the draft of the `earlier` document."""
    if not is_suggesting(draft.document, editor):
        return Filled(left_open(draft))
    if parser != "later":
        model = settings_of(draft.document).model
        with editor.assistants.helping(model, draft.document, parser == "wait") as assistant:
            if assistant:
                return Filled(assistant.filled(draft, earlier))
    if edit and draft.document.edus != earlier.edus:
        with unwarned():
            earlier = left_open(edit.on(_wholly_pinned(earlier)))
    return Filled(left_open(draft, earlier), awaits_parser=True)


def is_filled_in(document: Document) -> bool:
    """Whether every node is a person's or a model's. Early releases did not name the model."""
    if not document.tree or document.tree.is_forest:
        return False
    if document.model:
        return True
    pins, nodes = pins_in(document), inner_nodes(document)
    unsure = (pins.get(stretch_of(node)) for node in nodes if node.confidence is None)
    return all(pin and (pin.relations or pin.gaps[3:]) for pin in unsure)


def _wholly_pinned(document: Document) -> Document:
    """An edit of this keeps as much of the tree as it can."""
    nodes = inner_nodes(document)
    decided: dict[EduRange, Level] = {(node.first, node.last): "relation" for node in nodes}
    return replace(document, decided=decided)
