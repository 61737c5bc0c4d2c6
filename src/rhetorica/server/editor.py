"""What the editor's page asks of the server.

The page holds the document, as its JSON text, and sends it with each request. So the server keeps
only the parser's readings, and a restart costs the page nothing.
"""

import io
from dataclasses import replace
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

import msgspec

from rhetorica.corpora.folder import ReadOptions
from rhetorica.editing import edits
from rhetorica.editing.adjudication import disagreements, respaced
from rhetorica.editing.draft import Draft
from rhetorica.editing.filling import left_open, used_relations
from rhetorica.editing.taking import Take
from rhetorica.errors import (
    EncodingError,
    InputError,
    RhetoricaError,
    TooLargeError,
    warn,
    without_errors,
)
from rhetorica.formats.json import read_json, write_jsonl
from rhetorica.formats.source import Source, open_source
from rhetorica.output import header_of, output_format, render
from rhetorica.parsers.assistant import Assistant
from rhetorica.parsers.base import Parser, with_warning
from rhetorica.server.assistants import Assistants
from rhetorica.server.limits import Limits
from rhetorica.server.menus import SIGNAL_TYPES, Menus
from rhetorica.server.store import FolderStore, Owner
from rhetorica.tree.document import Document, tree_required, unanalysed, with_constituents
from rhetorica.tree.node import EduRange
from rhetorica.tree.pins import inner_nodes, is_undecided, pins_in, stretch_of
from rhetorica.views.drawing import Layout, check_drawable, draw
from rhetorica.views.page import view
from rhetorica.views.palette import colour_of
from rhetorica.views.typesetting import is_right_to_left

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
MOST_IN_AN_UPLOAD = 1000


class OtherOwnerError(RhetoricaError):
    """The page was opened for another annotator or folder than the server has now."""


class Editor:
    """Without a `store`, the browser keeps the documents."""

    def __init__(
        self, parser: Parser, limits: Limits, menus: Menus, store: FolderStore | None
    ) -> None:
        self.limits, self.menus, self._store = limits, menus, store
        self.assistants = Assistants(parser, menus.models)

    def store_of(self, owner: Owner) -> FolderStore:
        if self._store and self._store.owner == owner:
            return self._store
        now = "keeps no files"
        if self._store and self._store.owner.place == owner.place:
            now = f"saves the work of {self._store.annotator}"
        elif self._store:
            now = "has another folder open"
        work = f"the work of {owner.annotator} on {owner.folder}"
        raise OtherOwnerError(f"this tab has {work}, and Rhetorica now {now}.")

    def setup(self) -> dict[str, Any]:
        return {
            "owner": self._store and self._store.owner,
            "blind": self.menus.blind,
            "models": list(self.menus.models),
            "inventories": self.menus.inventories(),
            "meanings": self.menus.meanings(),
            "signalTypes": {name: kinds.split() for name, kinds in SIGNAL_TYPES.items()},
            "mostBytes": self.limits.request_bytes,
        }

    def checked(self, document: Document) -> Document:
        if len(document.text) > self.limits.characters:
            raise TooLargeError(
                f"{document.id} has {len(document.text):,} characters, and the limit is "
                f"{self.limits.characters:,}. Split it, for instance by chapter."
            )
        check_drawable(document, None)
        return document

    def read(self, stored: str) -> Document:
        content = stored.encode(errors="replace")
        return self.checked(read_json(Source("the document", "text", content)))


class Request(msgspec.Struct, tag_field="ask", forbid_unknown_fields=True):
    def answer(self, editor: Editor) -> object:
        raise NotImplementedError


class Setup(Request):
    def answer(self, editor: Editor) -> object:
        return editor.setup()


class Upload(Request):
    """A file's documents, which are not parsed until they are opened."""

    name: str
    content: bytes
    format: str | None = None
    encoding: str | None = None
    column: str | None = None

    def answer(self, editor: Editor) -> object:
        path = PurePosixPath(self.name.replace("\\", "/"))
        options = ReadOptions(self.format, self.encoding, text_field=self.column)
        file: io.BufferedReader = io.BufferedReader(io.BytesIO(self.content))
        outcomes = list(islice(options.read(path.name, path, file), MOST_IN_AN_UPLOAD + 1))
        if len(outcomes) > MOST_IN_AN_UPLOAD:
            raise TooLargeError(f"{path.name} has over {MOST_IN_AN_UPLOAD:,} texts. Open a sample.")
        errors = [outcome for outcome in outcomes if isinstance(outcome, InputError)]
        # A wrong encoding spoils only some rows, and must not pass for a few bad ones.
        for error in errors:
            if len(errors) == len(outcomes) or isinstance(error, EncodingError):
                raise error
        readable = without_errors(outcomes, lambda error: warn(error.problem, error.remedy))
        documents = list(map(editor.checked, readable))
        place = path.parent / path.stem
        return [
            {"name": str(place / d.id if documents[1:] else place), "stored": write_jsonl(d)}
            for d in documents
        ]


class Change(Request):
    """With no `edit`, the document is only made ready for editing.

    `model` is for a text that has none yet or, if the user `switches` to it, for any.
    """

    stored: str
    suggest: bool
    model: str | None = None
    edit: AnyEdit | None = None
    switches: bool = False

    def answer(self, editor: Editor) -> object:
        document, suggest = editor.read(self.stored), self.suggest and not editor.menus.blind
        # Where the parser does not help, the text's own model need not be fetched.
        find = editor.assistants.chosen if self.switches else editor.assistants.for_text
        is_needed, earlier = suggest or not document.edus, document.model
        assistant = find(document, self.model) if is_needed else editor.assistants.first
        if not self.edit:
            document = _ready(document, assistant, editor.menus)
        if self.edit or not (suggest and _is_filled_in(document)):
            draft = (self.edit or edits.Refill()).on(document)
            document = assistant.filled(draft, document) if suggest else left_open(draft)
        if earlier and document.model not in (earlier, None) and not self.switches:
            warn(f"{earlier} parsed this text, and what is not pinned is now {document.model}'s.")
        return {
            "stored": write_jsonl(document),
            "colours": {kind.name: colour_of(kind.name) for kind in document.relation_types},
            "rightToLeft": is_right_to_left(document.text),
        }


def _ready(document: Document, assistant: Assistant, menus: Menus) -> Document:
    """With EDUs, an inventory, and a record of who decided what."""
    if (document := with_constituents(document)).dependencies:
        tree_required(document, "editing")
    document = with_warning(assistant.segmented(document))
    draft = Draft.of(document)
    inventory = menus.inventory or document.relation_types or assistant.inventory(document)
    return replace(
        document,
        relation_types=tuple(dict.fromkeys((*inventory, *used_relations(draft)))),
        decided=draft.decided(),
    )


def _is_filled_in(document: Document) -> bool:
    pins, nodes = pins_in(document), inner_nodes(document)
    is_open = any(is_undecided(node) and stretch_of(node) not in pins for node in nodes)
    return bool(document.tree and not document.tree.is_forest and not is_open)


class Suggest(Request):
    stored: str
    span: EduRange
    after: int
    model: str | None = None

    def answer(self, editor: Editor) -> object:
        if editor.menus.blind:
            return {"splits": [], "relations": []}
        assistant = editor.assistants.for_text(document := editor.read(self.stored), self.model)
        splits, relations = assistant.alternatives(document, self.span, self.after)
        return {
            "splits": [split._asdict() for split in splits],
            "relations": [relation._asdict() for relation in relations],
        }


class Export(Request):
    stored: str
    to: str
    layout: Layout | None = None

    def answer(self, editor: Editor) -> object:
        document, to = editor.read(self.stored), output_format(self.to)
        if to in ("svg", "html"):
            return draw(document, self.layout) if to == "svg" else view(document, None, self.layout)
        return header_of(to) + render(document, to)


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


class Annotators(FolderRequest):
    key: str
    stored: str

    def answer_from(self, store: FolderStore, editor: Editor) -> object:
        if editor.menus.blind:
            return []
        return list(store.annotations_of(self.key, editor.read(self.stored)))


class Disagreements(FolderRequest):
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
        return {"disagreements": found, "agreed": agreed}


AnyRequest = (
    Setup
    | Upload
    | Change
    | Suggest
    | Export
    | List
    | Load
    | Save
    | Add
    | Annotators
    | Disagreements
)
