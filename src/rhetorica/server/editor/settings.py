"""The settings that a text gets when it is first opened, and those that a project insists on."""

from dataclasses import replace

from rhetorica.editing.draft import Draft
from rhetorica.editing.finishing import used_relations
from rhetorica.errors import warn
from rhetorica.parsing.languages import with_language
from rhetorica.server.editor.editor import Editor
from rhetorica.server.editor.menus import is_same_inventory
from rhetorica.tree.document import Document, RelationType, Settings
from rhetorica.tree.pins import inner_nodes, is_unjoined


def settings_of(document: Document) -> Settings:
    """Of a document that `with_settings` gave."""
    assert document._settings
    return document._settings


def is_suggesting(document: Document, editor: Editor) -> bool:
    """Blind annotation holds while its server runs, and leaves the text's own setting alone."""
    return settings_of(document).suggest and not editor.menus.blind


def with_relations(
    document: Document, relations: tuple[RelationType, ...], editor: Editor
) -> Document:
    """If they are one of its model's inventories, that one fills the text in."""
    settings = settings_of(document)
    settings = replace(settings, model=editor.assistants.suited(settings.model, relations))
    return replace(document, relation_types=relations, _settings=settings)


def with_settings(
    document: Document, editor: Editor, model: str | None = None, suggest: bool = True
) -> Document:
    """`model` and `suggest` are for a text that has no settings yet."""
    was_worked_on = bool(document._settings or document.decided)
    if not document._settings:
        document = _with_first_settings(document, editor, model, suggest)
    project = editor.menus.inventory
    if not project or is_same_inventory(project, document.relation_types):
        return document
    if was_worked_on:
        warn("this text now has the project's relations. What you have pinned stays as it is.")
    return with_relations(document, project, editor)


def _with_first_settings(
    document: Document, editor: Editor, for_new_texts: str | None, suggest: bool
) -> Document:
    document = with_language(document)
    model = editor.assistants.name_for(document, for_new_texts)
    model = editor.assistants.suited(model, editor.menus.inventory or document.relation_types)
    # Work without settings, as in an exported rs3 file, shows by itself whether the parser helped.
    if is_unjoined(document):
        suggest = False
    elif document.decided and any(node.confidence is not None for node in inner_nodes(document)):
        suggest = True
    elif editor.menus.blind:
        suggest = False
    if suggest and not editor.menus.blind and document.model not in (None, model):
        warn(f"{document.model} parsed this text, and {model} will fill in what is not pinned.")
    inventory = document.relation_types or editor.assistants.inventory(model)
    offered = dict.fromkeys((*inventory, *used_relations(Draft.of(document))))
    return replace(document, relation_types=tuple(offered), _settings=Settings(model, suggest))
