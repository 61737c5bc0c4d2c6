"""Opening and editing a text, and what the parser suggests for it."""

from dataclasses import replace

import msgspec

from rhetorica.editing import edits
from rhetorica.editing.draft import Draft
from rhetorica.editing.edits import drafted
from rhetorica.editing.taking import Take
from rhetorica.parsing.assistant import Relation, Split
from rhetorica.parsing.parser import with_warning
from rhetorica.server.editor.editor import Editor, TextRequest
from rhetorica.server.editor.menus import is_same_inventory
from rhetorica.server.editor.revisions import Filled, Patience, Revision, filled, is_filled_in
from rhetorica.server.editor.settings import is_suggesting, settings_of, with_settings
from rhetorica.tree.document import Document, tree_required, with_constituents
from rhetorica.tree.node import EduRange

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


class Change(TextRequest):
    """With no `edit`, the document is only made ready for editing.

    The answer is then None if there is no tree to show without waiting for the `parser`.
    `model` and `suggest` are for a text that has no settings yet.
    """

    edit: AnyEdit | None = None
    parser: Patience = "wait"
    model: str | None = None
    suggest: bool = True

    def answer(self, editor: Editor) -> Revision | None:
        stored = self.document(editor)
        document = with_settings(stored, editor, self.model, self.suggest)
        if self.edit:
            draft = drafted(self.edit, document, editor.menus.inventory)
            return filled(draft, document, editor, self.parser, self.edit).revision(editor)
        is_relabelled = not is_same_inventory(document.relation_types, stored.relation_types)
        is_relabelled &= bool(editor.menus.inventory)
        if not (opened := self._opened(document, is_relabelled, editor)):
            return None
        is_redrawn = is_relabelled or opened.document.tree != stored.tree
        # The parser's nodes are only hidden from a blind annotator.
        return opened.revision(editor, is_redrawn and not editor.menus.blind)

    def _opened(self, document: Document, is_relabelled: bool, editor: Editor) -> Filled | None:
        settings, may_wait = settings_of(document), self.parser == "wait"
        suggest = is_suggesting(document, editor)
        if (document := with_constituents(document)).dependencies:
            tree_required(document, "editing")
        if not may_wait and not document.tree and (suggest or not document.edus):
            return None
        if not document.edus:
            with editor.assistants.helping(settings.model, document, wait=True) as assistant:
                assert assistant
                document = assistant.segmented(document)
        # The warning's remedy depends on the model, which a text does not name until it has a tree.
        with_warning(replace(document, model=document.model or settings.model))
        draft = Draft.of(document)
        if suggest and is_filled_in(document) and not is_relabelled:
            return Filled(replace(document, decided=draft.decided()))
        return filled(draft, document, editor, self.parser)


class Suggestions(msgspec.Struct):
    splits: list[Split]
    relations: list[Relation]


class Suggest(TextRequest):
    """The answer is None while the text's model is not ready."""

    span: EduRange
    after: int

    def answer(self, editor: Editor) -> Suggestions | None:
        document = with_settings(self.document(editor), editor)
        if not is_suggesting(document, editor):
            return Suggestions([], [])
        with editor.assistants.helping(settings_of(document).model, document, False) as assistant:
            if not assistant:
                return None
            return Suggestions(*assistant.alternatives(document, self.span, self.after))
