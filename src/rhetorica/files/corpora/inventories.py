"""Choosing the relations that a file declares, and that an annotation tool then offers."""

from dataclasses import replace

from rhetorica._support.paths import StrPath, given_path
from rhetorica.errors import FieldError, InputError
from rhetorica.files.corpora.reading import read, read_many
from rhetorica.files.registry import format_of
from rhetorica.tree.document import Document, RelationType
from rhetorica.tree.fields import fields_of, folded, value_in
from rhetorica.tree.relations import TYPED_INVENTORIES, relation_types_in

Inventory = tuple[RelationType, ...]

_IS_MULTINUCLEAR = {"rst": False, "multinuc": True}


def load_inventory(name: StrPath | None) -> Inventory:
    if name is None:
        return ()
    if name in TYPED_INVENTORIES:
        return relation_types_in(str(name))
    if rows := _rows_of(name):
        return tuple(dict.fromkeys(kind for kind, _ in rows))
    if not given_path(name).is_file() or not (declared := read(name).relation_types):
        raise InputError(
            f"{str(name)!r} is no inventory. Give an rs3 file that declares its relations, a "
            f"sheet of them, or one of: {', '.join(TYPED_INVENTORIES)}."
        )
    return declared


def load_definitions(name: StrPath | None) -> dict[str, str]:
    """Those that an inventory's sheet has."""
    rows = [] if name is None or name in TYPED_INVENTORIES else _rows_of(name)
    return {kind.name: definition for kind, definition in rows if definition}


def _rows_of(name: StrPath) -> list[tuple[RelationType, str]]:
    """Each relation with its definition, if the file is a sheet."""
    format = format_of(path := given_path(name))
    if not (format and format.kind == "sheet" and path.is_file()):
        return []
    rows = []
    try:
        for record in read_many(path, text_field="relation"):
            fields = fields_of(record)
            if (kind := folded(value_in(fields, "type") or "")) not in _IS_MULTINUCLEAR:
                raise InputError(
                    f"{path}: the type of {record.text!r} must be rst, for a satellite's relation, "
                    "or multinuc. Give it in a column named type."
                )
            relation = RelationType(record.text, _IS_MULTINUCLEAR[kind])
            rows.append((relation, value_in(fields, "definition") or ""))
    except FieldError as error:
        # No option names the column here.
        raise FieldError(f"{error.problem} Rename it.") from None
    return rows


def declaring(document: Document, inventory: Inventory) -> Document:
    return replace(document, relation_types=inventory) if inventory else document
