"""How the server was started, and the models that it is loading."""

import msgspec

from rhetorica._support.progress import Progress
from rhetorica.files.corpora.inventories import Inventory
from rhetorica.parsing.languages import language_names
from rhetorica.server.editor.editor import Editor, Request
from rhetorica.server.editor.menus import BY_LANGUAGE, SIGNAL_TYPES, Meaning
from rhetorica.server.folder.store import Owner


class Workplace(msgspec.Struct, rename="camel"):
    """`by_language` is the entry of `models`, if any, that means the model of a text's language."""

    owner: Owner | None
    blind: bool
    models: list[str]
    by_language: str
    languages: dict[str, str]
    inventories: dict[str, Inventory]
    fixed_inventory: bool
    meanings: dict[str, Meaning]
    signal_types: dict[str, list[str]]
    most_bytes: int


class Setup(Request):
    def answer(self, editor: Editor) -> Workplace:
        return Workplace(
            owner=editor.owner,
            blind=editor.menus.blind,
            models=list(editor.menus.models),
            by_language=BY_LANGUAGE,
            languages=language_names(),
            inventories=editor.menus.inventories(),
            fixed_inventory=bool(editor.menus.inventory),
            meanings=editor.menus.meanings(),
            signal_types={name: kinds.split() for name, kinds in SIGNAL_TYPES.items()},
            most_bytes=editor.limits.request_bytes,
        )


class Loads(Request):
    """How far each model is that is being loaded. `stop` names one to give up first."""

    stop: str | None = None

    def answer(self, editor: Editor) -> dict[str, Progress]:
        if self.stop:
            editor.jobs.stop_loading(self.stop)
        return editor.jobs.loads()
