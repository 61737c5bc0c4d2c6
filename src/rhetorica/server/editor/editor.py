"""What the editor's requests are answered from.

The page holds the document, as its JSON text, and sends it with each request. So the server keeps
only the parser's readings, and a restart costs the page nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock

import msgspec

from rhetorica.errors import InputError, RhetoricaError, TooLargeError
from rhetorica.files.formats.json import read_json
from rhetorica.files.source import Source
from rhetorica.parsing.parser import Parser
from rhetorica.server.editor.assistants import Assistants
from rhetorica.server.editor.menus import Menus
from rhetorica.server.folder.store import FolderStore, Owner
from rhetorica.server.jobs import Jobs
from rhetorica.server.limits import Limits
from rhetorica.tree.document import Document
from rhetorica.views.drawing import check_drawable


class OtherOwnerError(RhetoricaError):
    """The page was opened for another annotator or folder than the server has now."""


class Editor:
    """Without a `store`, the browser keeps the documents."""

    def __init__(
        self, parser: Parser, limits: Limits, menus: Menus, store: FolderStore | None, jobs: Jobs
    ) -> None:
        self.limits, self.menus, self.jobs, self._store = limits, menus, jobs, store
        self.owner, self._turn = store.owner if store else None, Lock()
        self.assistants = Assistants(parser, menus.models)

    @contextmanager
    def store_of(self, owner: Owner | None) -> Iterator[FolderStore]:
        """It is the caller's alone within the block."""
        self.check_owner(owner)
        if not self._store:
            raise InputError("Rhetorica has no folder open. Start it with `rhetorica annotate`.")
        with self._turn:
            yield self._store

    def check_owner(self, owner: Owner | None) -> None:
        if owner == self.owner:
            return
        if not owner:
            raise OtherOwnerError(
                "this tab keeps its texts in the browser, and Rhetorica now has a folder open."
            )
        now = "keeps no files"
        if self.owner and self.owner.place == owner.place:
            now = f"saves the work of {self.owner.annotator}"
        elif self.owner:
            now = "has another folder open"
        work = f"the work of {owner.annotator} on {owner.folder}"
        raise OtherOwnerError(f"this tab has {work}, and Rhetorica now {now}.")

    def checked(self, document: Document) -> Document:
        if len(document.text) > self.limits.characters:
            raise TooLargeError(
                f"{document.id} has {len(document.text):,} characters, and the limit is "
                f"{self.limits.characters:,}. Split it, for instance by chapter."
            )
        check_drawable(document, None)
        return document

    def read(self, stored: str) -> Document:
        return self.checked(_document_in(stored))


@lru_cache(maxsize=4)
def _document_in(stored: str) -> Document:
    """An edit's result comes back to be saved, for suggestions, and with the next edit."""
    return read_json(Source("the document", "text", stored.encode(errors="replace")))


class Request(msgspec.Struct, tag_field="ask", forbid_unknown_fields=True, kw_only=True):
    """The browser's types are made from its fields, and from the type that `answer` returns.

    The `owner` is the one that `Setup` gave the tab, which may outlive its server.
    """

    owner: Owner | None = None

    def answer(self, editor: Editor) -> object:
        raise NotImplementedError


class TextRequest(Request):
    """Its answer depends on how the server was started, so it is for that owner's tabs alone."""

    stored: str

    def document(self, editor: Editor) -> Document:
        editor.check_owner(self.owner)
        return editor.read(self.stored)
