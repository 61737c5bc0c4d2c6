"""Other annotators' work on the open text."""

from rhetorica.editing.adjudication import disagreements, respaced
from rhetorica.editing.taking import Take
from rhetorica.errors import InputError, unwarned
from rhetorica.files.formats.json import read_json
from rhetorica.files.source import open_source
from rhetorica.server.editor.editor import Editor
from rhetorica.server.editor.requests.folder import FolderRequest
from rhetorica.server.folder.store import FolderStore


class Annotators(FolderRequest):
    key: str
    stored: str

    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        if editor.menus.blind:
            return []
        return list(store.annotations_of(self.key, editor.read(self.stored)))


class Disagreements(FolderRequest):
    """Beside each edit, the answer has what is `kept` of it within the project's relations."""

    key: str
    stored: str
    annotators: tuple[str, str]

    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        if editor.menus.blind:
            raise InputError("in blind annotation, other people's trees are not shown.")
        if len(set(self.annotators)) == 1:
            raise InputError("both sides are the same annotator. Choose two.")
        files = store.annotations_of(self.key, document := editor.read(self.stored))
        if missing := [name for name in self.annotators if name not in files]:
            raise InputError(f"{missing[0]} has no annotation of {self.key}.")
        sides = (read_json(open_source(files[name])) for name in self.annotators)
        found, agreed = disagreements(*(respaced(side, document.text) for side in sides))

        def offer(take: Take) -> dict[str, object]:
            with unwarned():
                kept = take.within(inventory) if (inventory := editor.menus.inventory) else take
            return {"take": take, "kept": None if kept == take else kept}

        return {
            "disagreements": [
                {
                    "start": each.start,
                    "end": each.end,
                    "sides": [{"rows": side.rows, **offer(side.take)} for side in each.sides],
                }
                for each in found
            ],
            "agreed": offer(agreed),
        }
