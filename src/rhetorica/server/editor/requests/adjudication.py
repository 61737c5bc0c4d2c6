"""Other annotators' work on the open text."""

import msgspec

from rhetorica.editing.adjudication import Disagreement, Version, disagreements, respaced
from rhetorica.errors import InputError, unwarned
from rhetorica.files.formats.json import read_json
from rhetorica.files.source import open_source
from rhetorica.server.editor.editor import Editor, TextRequest


class Annotators(TextRequest):
    key: str

    def answer(self, editor: Editor) -> list[str]:
        document = self.document(editor)
        with editor.store_of(self.owner) as store:
            return [] if editor.menus.blind else list(store.annotations_of(self.key, document))


class Adjudication(msgspec.Struct):
    disagreements: list[Disagreement]
    agreed: Version


class Disagreements(TextRequest):
    key: str
    annotators: tuple[str, str]

    def answer(self, editor: Editor) -> Adjudication:
        document = self.document(editor)
        if editor.menus.blind:
            raise InputError("in blind annotation, other people's trees are not shown.")
        if len(set(self.annotators)) == 1:
            raise InputError("both sides are the same annotator. Choose two.")
        with editor.store_of(self.owner) as store:
            files = store.annotations_of(self.key, document)
        if missing := [name for name in self.annotators if name not in files]:
            raise InputError(f"{missing[0]} has no annotation of {self.key}.")
        sides = (read_json(open_source(files[name])) for name in self.annotators)
        found, take = disagreements(*(respaced(side, document.text) for side in sides))
        agreed = Version([], take)
        if inventory := editor.menus.inventory:
            for version in agreed, *(side for each in found for side in each.sides):
                with unwarned():
                    kept = version.take.within(inventory)
                version.kept = None if kept == version.take else kept
        return Adjudication(found, agreed)
