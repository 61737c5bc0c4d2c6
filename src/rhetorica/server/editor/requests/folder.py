"""The texts of the annotator's folder."""

from dataclasses import replace
from functools import partial
from io import BufferedReader
from pathlib import Path

import msgspec

from rhetorica.errors import InputError, warn
from rhetorica.files import zips
from rhetorica.files.corpora.choices import Choice
from rhetorica.files.formats.json import write_jsonl
from rhetorica.files.source import unreadable
from rhetorica.server.editor.editor import Editor, Request, TextRequest
from rhetorica.server.folder.originals import MOST_TEXTS
from rhetorica.server.folder.questions import OpenedFile, Question
from rhetorica.server.folder.shelf import Added, Listed
from rhetorica.tree.document import unanalysed


class Saved(msgspec.Struct):
    key: str
    version: str


class Loaded(Saved):
    stored: str


class List(Request):
    def answer(self, editor: Editor) -> list[Listed]:
        with editor.store_of(self.owner) as store:
            return store.listing_with_files()


class Load(Request):
    """A page that has the text open sends that, since its key may be another's by now."""

    key: str
    stored: str | None = None

    def answer(self, editor: Editor) -> Loaded:
        shown = editor.read(self.stored) if self.stored else None
        with editor.store_of(self.owner) as store:
            document, version, key = store.load(self.key, shown)
        if editor.menus.blind and not version and (document.tree or document.dependencies):
            warn("this is blind annotation, so only the file's EDUs are shown, and not its tree.")
            document = replace(unanalysed(document), relation_types=document.relation_types)
        return Loaded(key, version, write_jsonl(editor.checked(document)))


class Save(TextRequest):
    key: str
    version: str
    overwrite: bool = False

    def answer(self, editor: Editor) -> Saved:
        with editor.store_of(self.owner) as store:
            saved = store.save(self.key, self.document(editor), self.version, self.overwrite)
        return Saved(saved.key, saved.version)


class Add(Request):
    documents: list[tuple[str, str]]
    """Each one's name and JSON text."""

    def answer(self, editor: Editor) -> list[str]:
        with editor.store_of(self.owner) as store:
            return store.add([(name, editor.read(stored)) for name, stored in self.documents])


class Remove(Request):
    key: str
    added: Added

    def answer(self, editor: Editor) -> None:
        with editor.store_of(self.owner) as store:
            store.remove(self.key, self.added)


class ReadAs(Request):
    """The keys of a file's texts, if it can be read with this choice, or else a `Question`."""

    key: str
    choice: Choice

    def answer(self, editor: Editor) -> list[str] | Question:
        with editor.store_of(self.owner) as store:
            source = store.source_of(self.key)
            options = store.originals.options.as_chosen(self.choice)
            found = OpenedFile(source, partial(_open, source), options, source)
            if store.describes_files(self.key) and not self.choice.text_field:
                return found.which_column(
                    f"{self.key} names some of the folder's files, so it is taken to describe "
                    "them. Once you choose a column of texts, it describes no file, in any command."
                )
            if isinstance(question := found.documents_or_question(MOST_TEXTS), Question):
                return question
            return store.read_as(source, self.choice)


def _open(path: Path) -> BufferedReader:
    if not zips.is_file(path):
        # Opening a pipe would wait for a writer.
        raise InputError(f"{path.name} is no file by now. Reload the page.")
    try:
        return zips.opened(path)
    except OSError as error:
        raise unreadable(path, error) from error
