"""Changing the open text's settings, and getting its model ready."""

from dataclasses import replace

import msgspec

from rhetorica.editing.draft import Draft
from rhetorica.editing.recutting import Start, kept_edus, recut
from rhetorica.errors import counted, warn
from rhetorica.server.editor.editor import Editor, TextRequest
from rhetorica.server.editor.menus import is_same_inventory
from rhetorica.server.editor.revisions import Revision, filled
from rhetorica.server.editor.settings import (
    is_suggesting,
    settings_of,
    with_relations,
    with_settings,
)
from rhetorica.tree.document import Document, RelationType, unsegmented
from rhetorica.tree.pins import pins_in
from rhetorica.tree.sentence_trees import folded


class Wanted(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """What is None stays as it is. To parse `afresh` is to take the model's EDUs too."""

    model: str | None = None
    language: str | None = None
    inventory: tuple[RelationType, ...] | None = None
    suggest: bool | None = None
    afresh: bool = False
    unpin: bool = False

    def on(self, document: Document, editor: Editor) -> Document:
        document = with_settings(document, editor)
        document = replace(document, language=self.language or document.language)
        old = settings_of(document)
        settings = replace(
            old,
            model=editor.assistants.named(document, self.model) if self.model else old.model,
            suggest=old.suggest if self.suggest is None or editor.menus.blind else self.suggest,
        )
        offered, assistants = document.relation_types, editor.assistants
        if assistants.inventory_in(settings.model) != assistants.inventory_in(old.model):
            offered = assistants.inventory(settings.model)
        offered = editor.menus.inventory or self.inventory or offered
        return with_relations(replace(document, _settings=settings), offered, editor)

    def draft_of(self, document: Document) -> Draft:
        draft = Draft.of(document)
        return replace(draft, pins={}) if self.unpin else draft


class Prepare(TextRequest):
    """All the waiting that the `wanted` settings need: for a download, and for the text to be read.

    It changes nothing, so the text can be edited meanwhile. For a parse afresh, the answer is where
    the model's EDUs start.
    """

    wanted: Wanted = Wanted()

    def answer(self, editor: Editor) -> list[Start] | None:
        document = self.wanted.on(self.document(editor), editor)
        settings, draft = settings_of(document), self.wanted.draft_of(document)
        if self.wanted.afresh and len(kept_edus(draft)) < len(document.edus):
            uncut = unsegmented(document)
            with editor.assistants.helping(settings.model, uncut, wait=True) as assistant:
                assert assistant
                cut = assistant.segmented(uncut)
            leaves = folded(cut).edus if document.leaves == "sentences" else cut.edus
            return [(leaf.start, leaf.confidence) for leaf in leaves]
        if is_suggesting(document, editor):
            with editor.assistants.helping(settings.model, document, wait=True):
                pass
        return None


class Configure(TextRequest):
    """It never waits. `starts` are those that `Prepare` gave."""

    wanted: Wanted
    starts: list[Start] | None = None

    def answer(self, editor: Editor) -> Revision:
        document = self.wanted.on(stored := self.document(editor), editor)
        is_relabelled = not is_same_inventory(document.relation_types, stored.relation_types)
        if is_relabelled and not (self.wanted.inventory or editor.menus.inventory):
            warn(f"this text now has the relations of {settings_of(document).model}.")
        draft = self.wanted.draft_of(document)
        if self.wanted.unpin and (count := len(pins_in(document))):
            warn(f"that took away {counted(count, 'pin')}. Undo takes it back.")
        if self.starts:
            draft = recut(draft, self.starts)
        # A parser that takes no constraints gives a tree only where there is none.
        earlier = draft.document if self.wanted.afresh or self.wanted.suggest else document
        return filled(draft, earlier, editor, "if ready").revision(editor)
