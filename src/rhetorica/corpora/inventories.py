"""Choosing the relations that a file declares, and that an annotation tool then offers."""

from dataclasses import replace

from rhetorica.corpora.reading import read
from rhetorica.errors import InputError
from rhetorica.paths import StrPath, given_path
from rhetorica.tree.document import Document, RelationType
from rhetorica.tree.relations import TYPED_INVENTORIES, relation_types_in

Inventory = tuple[RelationType, ...]


def load_inventory(name: StrPath | None) -> Inventory:
    if name is None:
        return ()
    if name in TYPED_INVENTORIES:
        return relation_types_in(str(name))
    if not given_path(name).is_file() or not (declared := read(name).relation_types):
        raise InputError(
            f"{str(name)!r} is no inventory. Give an rs3 file that declares its relations, or one "
            f"of: {', '.join(TYPED_INVENTORIES)}."
        )
    return declared


def declaring(document: Document, inventory: Inventory) -> Document:
    return replace(document, relation_types=inventory) if inventory else document
