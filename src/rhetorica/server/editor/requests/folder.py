"""The texts of the annotator's folder."""

from dataclasses import replace
from functools import partial
from io import BufferedReader
from pathlib import Path

from rhetorica._support.paths import is_file
from rhetorica.errors import InputError, warn
from rhetorica.files.corpora.choices import Choice
from rhetorica.files.formats.json import write_jsonl
from rhetorica.files.source import unreadable
from rhetorica.server.editor.editor import Editor, Request
from rhetorica.server.folder.listed import Added
from rhetorica.server.folder.originals import MOST_TEXTS
from rhetorica.server.folder.questions import OpenedFile, Question
from rhetorica.server.folder.store import FolderStore, Owner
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
        return store.listing_with_files()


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


class Remove(FolderRequest):
    key: str
    added: Added

    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        store.remove(self.key, self.added)
        return None


class ReadAs(FolderRequest):
    """The keys of a file's texts, if it can be read with this choice, or else a `Question`."""

    key: str
    choice: Choice

    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        source, options = store.source_of(self.key), store.originals.options.as_chosen(self.choice)
        found = OpenedFile(source, partial(_open, source), options, source)
        if store.describes_files(self.key) and not self.choice.text_field:
            return found.which_column(
                f"{self.key} names some of the folder's files, so it is taken to describe them. "
                "Once you choose a column of texts, it describes no file, in any command."
            )
        if isinstance(question := found.documents_or_question(MOST_TEXTS), Question):
            return question
        return store.read_as(source, self.choice)


def _open(path: Path) -> BufferedReader:
    if not is_file(path):
        # Opening a pipe would wait for a writer.
        raise InputError(f"{path.name} is no file by now. Reload the page.")
    try:
        return path.open("rb")
    except OSError as error:
        raise unreadable(path, error) from error
