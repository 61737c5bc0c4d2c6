"""Relation inventories, and the maps between them. The tables are in `inventories/`."""

import csv
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from rhetorica.errors import warn
from rhetorica.tree.document import Document, RelationType
from rhetorica.tree.node import SPAN, Node, fold

_MOSTLY = 0.85
_SAME_UNIT = {"same-unit", "sameunit", "same_unit", "same"}
_BUILT_IN_MAPS = {
    "gum-classes": ("gum", "class"),
    "rstdt-classes": ("rstdt", "class"),
    "gum-to-rstdt": ("gum", "rstdt_class"),
    "rstdt-to-gum": ("rstdt", "gum_class"),
    "gum-to-disrpt": ("gum", "disrpt_label"),
}
MAP_NAMES = tuple(_BUILT_IN_MAPS)
TYPED_INVENTORIES = "gum", "gum7"


@dataclass(frozen=True)
class RelationMap:
    """From lower-case names to new names. RST-DT's maps also see past its suffixes."""

    name: str
    targets: Mapping[str, str]
    strips_suffixes: bool = False

    def find(self, relation: str) -> str | None:
        key = relation.lower()
        return self.targets.get(without_suffixes(key) if self.strips_suffixes else key)

    def __call__(self, relation: str) -> str:
        """The relation's new name, or its own if the map has none."""
        return self.find(relation) or relation

    def warn_of_unmapped(self, relations: Collection[str]) -> None:
        for name in sorted(relations):
            if not self.find(name) and name not in self.targets.values():
                warn(f"{self.name} has no entry for {name!r}, which keeps its name.")


def without_suffixes(relation: str) -> str:
    """RST-DT marks a relation as embedded with -e, and its variants with -n or -s."""
    name = relation.removesuffix("-e")
    return name[:-2] if name.endswith(("-n", "-s")) else name


@cache
def inventory(name: str) -> tuple[dict[str, str], ...]:
    """The rows of "gum", "gum7" or "rstdt"."""
    path = Path(__file__).parent / "inventories" / f"{name}.csv"
    return tuple(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def relation_types_in(name: str) -> tuple[RelationType, ...]:
    """Those of one of `TYPED_INVENTORIES`."""
    return tuple(RelationType(r["relation"], r["type"] == "multinuc") for r in inventory(name))


def multinuclear_in(name: str) -> set[str]:
    return {kind.name for kind in relation_types_in(name) if kind.multinuclear}


@cache
def built_in_map(name: str) -> RelationMap:
    table, column = _BUILT_IN_MAPS[name]
    rows = inventory(table)
    targets = {row["relation"]: row[column] for row in rows if row[column]}
    # A class maps too, where all of its relations agree.
    for relation_class in {row["class"] for row in rows}:
        found = {row[column] for row in rows if row["class"] == relation_class}
        if len(found) == 1 and "" not in found:
            targets.setdefault(relation_class, found.pop())
    return RelationMap(name, targets, strips_suffixes=table == "rstdt")


def relation_class(relation: str) -> str:
    """The class of one of GUM's 32 relations. Any other relation is a class of its own."""
    return built_in_map("gum-classes")(relation).lower()


@lru_cache(4096)
def broad_class(relation: str) -> str:
    """A relation's class in GUM or else in RST-DT. Any other relation is a class of its own."""
    gum, rstdt = built_in_map("gum-classes"), built_in_map("rstdt-classes")
    return (gum.find(relation) or rstdt(relation)).lower()


def classes_for(relations: Collection[str]) -> RelationMap | None:
    """The classes of the inventory that has most of these relations. GUM V7's has no classes."""
    names = {relation.lower() for relation in relations}
    gum, rstdt = built_in_map("gum-classes"), built_in_map("rstdt-classes")
    in_gum7 = len(names & {row["relation"] for row in inventory("gum7")})
    in_gum, in_rstdt = (sum(bool(classes.find(name)) for name in names) for classes in (gum, rstdt))
    if in_gum > in_gum7 and in_gum >= in_rstdt:
        return gum
    # Many other schemes share half of their names with RST-DT.
    return rstdt if in_rstdt > in_gum7 and in_rstdt >= _MOSTLY * len(names) else None


def is_same_unit(relation: str | None) -> bool:
    return (relation or "").lower() in _SAME_UNIT


def relations_of(document: Document) -> set[str]:
    """The relations in the tree or the dependencies."""
    nodes = document.tree.walk() if document.tree else ()
    names = {node.relation for node in nodes} | {arc.relation for arc in document.dependencies}
    return {name for name in names if name and name != SPAN}


def relabel(document: Document, rename: RelationMap) -> Document:
    def rebuild(node: Node, children: list[Node]) -> Node:
        relation = (
            rename(node.relation) if node.relation and node.relation != SPAN else node.relation
        )
        return Node(node.first, node.last, node.role, relation, tuple(children), node.confidence)

    return replace(
        document,
        tree=document.tree and fold(document.tree, rebuild),
        dependencies=tuple(
            replace(arc, relation=arc.relation and rename(arc.relation))
            for arc in document.dependencies
        ),
        secondary_edges=tuple(
            replace(edge, relation=rename(edge.relation)) for edge in document.secondary_edges
        ),
        relation_types=tuple(
            dict.fromkeys(replace(kind, name=rename(kind.name)) for kind in document.relation_types)
        ),
        _estimate=None,
    )
