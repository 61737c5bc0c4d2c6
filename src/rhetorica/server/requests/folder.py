"""The texts of the annotator's folder."""

from dataclasses import replace

from rhetorica.errors import (
    warn,
)
from rhetorica.formats.json import write_jsonl
from rhetorica.server.editor import Editor, Request
from rhetorica.server.store import FolderStore, Owner
from rhetorica.tree.document import unanalysed


class FolderRequest(Request):
    """A tab may outlive its server, and the next one on that port may be someone else's."""

    owner: Owner

    def answer(self, editor: Editor) -> object:
        return self.answer_from(editor.store_of(self.owner), editor)

    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        raise NotImplementedError


class List(FolderRequest):
    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        return store.listing()


class Load(FolderRequest):
    """A page that has the text open sends that, since its key may be another's by now."""

    key: str
    stored: str | None = None

    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        if self.stored:
            document, version, key = store.load_again(self.key, editor.read(self.stored))
        else:
            document, version, key = store.load(self.key)
        if editor.menus.blind and not version and (document.tree or document.dependencies):
            warn("this is blind annotation, so only the file's EDUs are shown, and not its tree.")
            document = replace(unanalysed(document), relation_types=document.relation_types)
        return {"key": key, "stored": write_jsonl(editor.checked(document)), "version": version}


class Save(FolderRequest):
    key: str
    stored: str
    version: str
    overwrite: bool = False

    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        saved = store.save(self.key, editor.read(self.stored), self.version, self.overwrite)
        return {"key": saved.key, "version": saved.version}


class Add(FolderRequest):
    documents: list[tuple[str, str]]
    """Each one's name and JSON text."""

    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        return store.add([(name, editor.read(stored)) for name, stored in self.documents])
