"""Other annotators' work on the open text."""

import msgspec

from rhetorica.editing.adjudication import Row, disagreements, respaced
from rhetorica.editing.taking import Take
from rhetorica.errors import InputError, unwarned
from rhetorica.files.formats.json import read_json
from rhetorica.files.source import open_source
from rhetorica.server.editor.editor import Editor, TextRequest


class Annotators(TextRequest):
    key: str

    def answer(self, editor: Editor) -> list[str]:
        store, document = editor.store_of(self.owner), self.document(editor)
        return [] if editor.menus.blind else list(store.annotations_of(self.key, document))


class Offer(msgspec.Struct):
    """Something is `kept` if the project's relations leave only that much of the edit."""

    take: Take
    kept: Take | None


class Side(Offer):
    rows: list[Row]


class Dispute(msgspec.Struct):
    start: int
    end: int
    sides: list[Side]


class Adjudication(msgspec.Struct):
    disagreements: list[Dispute]
    agreed: Offer


class Disagreements(TextRequest):
    key: str
    annotators: tuple[str, str]

    def answer(self, editor: Editor) -> Adjudication:
        store, document = editor.store_of(self.owner), self.document(editor)
        if editor.menus.blind:
            raise InputError("in blind annotation, other people's trees are not shown.")
        if len(set(self.annotators)) == 1:
            raise InputError("both sides are the same annotator. Choose two.")
        files = store.annotations_of(self.key, document)
        if missing := [name for name in self.annotators if name not in files]:
            raise InputError(f"{missing[0]} has no annotation of {self.key}.")
        sides = (read_json(open_source(files[name])) for name in self.annotators)
        found, agreed = disagreements(*(respaced(side, document.text) for side in sides))

        def kept(take: Take) -> Take | None:
            with unwarned():
                part = take.within(inventory) if (inventory := editor.menus.inventory) else take
            return None if part == take else part

        disputes = [
            Dispute(each.start, each.end, [Side(s.take, kept(s.take), s.rows) for s in each.sides])
            for each in found
        ]
        return Adjudication(disputes, Offer(agreed, kept(agreed)))
