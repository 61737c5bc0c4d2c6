"""Editing the open text, and what the parser suggests for it."""

from dataclasses import replace

from rhetorica.editing import edits
from rhetorica.editing.draft import Draft
from rhetorica.editing.filling import left_open, used_relations
from rhetorica.editing.taking import Take
from rhetorica.errors import (
    warn,
)
from rhetorica.formats.json import write_jsonl
from rhetorica.parsers.assistant import Assistant
from rhetorica.parsers.base import with_warning
from rhetorica.server.editor import Editor, Request
from rhetorica.server.menus import Menus
from rhetorica.tree.document import Document, tree_required, with_constituents
from rhetorica.tree.node import EduRange
from rhetorica.tree.pins import inner_nodes, is_undecided, pins_in, stretch_of
from rhetorica.views.palette import colour_of
from rhetorica.views.typesetting import is_right_to_left

AnyEdit = (
    edits.Refill
    | edits.SplitEdu
    | edits.MergeEdus
    | edits.Divide
    | edits.Attach
    | edits.Group
    | edits.Ungroup
    | edits.Label
    | edits.Confirm
    | edits.Release
    | edits.AddSignal
    | edits.RemoveSignal
    | edits.SetEdge
    | Take
)


class Change(Request):
    """With no `edit`, the document is only made ready for editing.

    `model` is for a text that has none yet or, if the user `switches` to it, for any.
    """

    stored: str
    suggest: bool
    model: str | None = None
    edit: AnyEdit | None = None
    switches: bool = False

    def answer(self, editor: Editor) -> object:
        document, suggest = editor.read(self.stored), self.suggest and not editor.menus.blind
        # Where the parser does not help, the text's own model need not be fetched.
        find = editor.assistants.chosen if self.switches else editor.assistants.for_text
        is_needed, earlier = suggest or not document.edus, document.model
        assistant = find(document, self.model) if is_needed else editor.assistants.first
        if not self.edit:
            document = _ready(document, assistant, editor.menus)
        if self.edit or not (suggest and _is_filled_in(document)):
            draft = (self.edit or edits.Refill()).on(document)
            document = assistant.filled(draft, document) if suggest else left_open(draft)
        if earlier and document.model not in (earlier, None) and not self.switches:
            warn(f"{earlier} parsed this text, and what is not pinned is now {document.model}'s.")
        return {
            "stored": write_jsonl(document),
            "colours": {kind.name: colour_of(kind.name) for kind in document.relation_types},
            "rightToLeft": is_right_to_left(document.text),
        }


def _ready(document: Document, assistant: Assistant, menus: Menus) -> Document:
    """With EDUs, an inventory, and a record of who decided what."""
    if (document := with_constituents(document)).dependencies:
        tree_required(document, "editing")
    document = with_warning(assistant.segmented(document))
    draft = Draft.of(document)
    inventory = menus.inventory or document.relation_types or assistant.inventory(document)
    return replace(
        document,
        relation_types=tuple(dict.fromkeys((*inventory, *used_relations(draft)))),
        decided=draft.decided(),
    )


def _is_filled_in(document: Document) -> bool:
    pins, nodes = pins_in(document), inner_nodes(document)
    is_open = any(is_undecided(node) and stretch_of(node) not in pins for node in nodes)
    return bool(document.tree and not document.tree.is_forest and not is_open)


class Suggest(Request):
    stored: str
    span: EduRange
    after: int
    model: str | None = None

    def answer(self, editor: Editor) -> object:
        if editor.menus.blind:
            return {"splits": [], "relations": []}
        assistant = editor.assistants.for_text(document := editor.read(self.stored), self.model)
        splits, relations = assistant.alternatives(document, self.span, self.after)
        return {
            "splits": [split._asdict() for split in splits],
            "relations": [relation._asdict() for relation in relations],
        }
