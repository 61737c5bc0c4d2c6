"""From rs3's parent pointers to a tree. docs/reference/formats.md states each reading."""

from collections import Counter
from operator import attrgetter

import msgspec

from rhetorica.files.remarks import Remarks
from rhetorica.files.source import Source
from rhetorica.tree.binary import FOREST_RELATION
from rhetorica.tree.document import RelationType
from rhetorica.tree.node import SPAN, EduRange, Node, attached, branch, leaf
from rhetorica.tree.siblings import join_siblings

_FIRST = attrgetter("first")


class Unit(msgspec.Struct, eq=False):
    """A segment or a group. Only a segment has an `edu`."""

    id: str
    kind: str
    parent: str | None
    relation: str | None
    line: int
    edu: int | None = None
    children: list["Unit"] = []


class TreeBuilder:
    def __init__(
        self, source: Source, remarks: Remarks, relation_types: tuple[RelationType, ...]
    ) -> None:
        self._source, self._remarks = source, remarks
        multinuclear = {r.name.lower() for r in relation_types if r.multinuclear}
        mononuclear = {r.name.lower() for r in relation_types if not r.multinuclear}
        self._only_multinuclear = multinuclear - mononuclear
        self._of_one_type = multinuclear ^ mononuclear
        self._built: dict[Unit, Node] = {}
        self.ranges: dict[str, EduRange] = {}
        """The node that each id stands for, once `build` has run."""
        self.groups: dict[str, EduRange] = {}
        """What each group covers, without its satellites. Inner ones come first."""

    def build(self, units: dict[str, Unit]) -> Node:
        roots = self._link(units)
        ordered = list(roots)
        for unit in ordered:
            ordered.extend(unit.children)
        if len(ordered) < len(units):
            self._refuse_cycle(units, set(ordered))
        for unit in reversed(ordered):
            self._build_unit(unit)
        trees = sorted((self._built[r] for r in roots if r in self._built), key=_FIRST)
        return trees[0] if len(trees) == 1 else branch(trees)

    def _link(self, units: dict[str, Unit]) -> list[Unit]:
        """The roots. rstWeb gives a relname even to those that are not linked yet."""
        roots = []
        for unit in units.values():
            if unit.parent is None:
                roots.append(unit)
            elif unit.parent not in units:
                raise self._source.error(
                    f"node {unit.id} has the parent {unit.parent}, which does not exist. "
                    "Correct or remove the parent.",
                    unit.line,
                )
            elif not unit.relation:
                raise self._source.error(
                    f"node {unit.id} has a parent but no relname. Name its relation.", unit.line
                )
            else:
                units[unit.parent].children.append(unit)
        return roots

    def _refuse_cycle(self, units: dict[str, Unit], reached: set[Unit]) -> None:
        unit = next(unit for unit in units.values() if unit not in reached)
        while unit not in reached:
            reached.add(unit)
            unit = units[str(unit.parent)]
        raise self._source.error(
            f"node {unit.id} is its own ancestor (a cycle). Correct its parent.", unit.line
        )

    def _build_unit(self, unit: Unit) -> None:
        # Most units are a bare segment or a span group around one child, and need no sorting out.
        if unit.edu is not None and not unit.children:
            node: Node | None = leaf(unit.edu)
        elif unit.kind == SPAN and [child.relation for child in unit.children] == [SPAN]:
            node = self._built.get(unit.children[0])
        else:
            node = None
        if node:
            self._built[unit] = node
            self.ranges[unit.id] = (node.first, node.last)
            if unit.edu is None:
                self.groups[unit.id] = (node.first, node.last)
        else:
            self._join_children(unit)

    def _join_children(self, unit: Unit) -> None:
        children = [child for child in unit.children if child in self._built]
        children.sort(key=lambda child: self._built[child].first)
        if unit.edu is None and not children:
            self._warn(unit, "has no text below it and was left out")
            return
        core_units = self._core_units(unit, children)
        if unit.edu is not None:
            nuclei = [Node(unit.edu, unit.edu, "nucleus", SPAN)]
        else:
            nuclei = [self._nucleus(child, len(core_units)) for child in core_units]
            self.groups[unit.id] = (nuclei[0].first, nuclei[-1].last)
        in_core = set(core_units)
        satellites = [self._satellite(child) for child in children if child not in in_core]
        siblings = sorted(nuclei + satellites, key=_FIRST)
        if sum(n.last - n.first + 1 for n in siblings) != siblings[-1].last - siblings[0].first + 1:
            raise self._source.error(
                f"node {unit.id} and the nodes attached to it cover segments that are not adjacent "
                "(crossing spans). Attach the segments in between.",
                unit.line,
            )
        whole = self._built[unit] = join_siblings(siblings, self._source.place(unit.line))
        # A relation of its own holds for the unit together with its satellites.
        if unit.parent is not None and unit.relation != SPAN:
            self.ranges[unit.id] = (whole.first, whole.last)
        else:
            beside_satellites = (n for n in whole.children if satellites and n.relation == SPAN)
            core = next(beside_satellites, whole)
            self.ranges[unit.id] = (core.first, core.last)

    def _core_units(self, unit: Unit, children: list[Unit]) -> list[Unit]:
        """The children that make up the unit, as opposed to its satellites."""
        if unit.edu is not None:
            return []
        spans = [child for child in children if child.relation == SPAN]
        if len(spans) > 1:
            self._warn(unit, f"has several span children, now nuclei of '{FOREST_RELATION}'")
        is_span = spans and unit.kind != "multinuc"
        core = spans if is_span else self._members(children) or spans
        if not core:
            self._warn(unit, "has no nucleus, so its children were read as its nuclei")
        elif len(core) == 1 and core[0].relation != SPAN:
            self._warn(unit, "has only one member, whose '{name}' was left out", core[0].relation)
        elif (unit.kind == "multinuc") == (core is spans):
            self._warn(unit, "has the type {name}, but was read as its children say", unit.kind)
        return core or children

    def _members(self, children: list[Unit]) -> list[Unit]:
        names = {child: str(child.relation).lower() for child in children if child.relation != SPAN}
        if len(set(names.values())) == 1 and self._only_multinuclear.issuperset(names.values()):
            return list(names)
        certain = {name for name in names.values() if name in self._only_multinuclear}
        # A name with both types, or with none, could be a satellite's. Members share theirs.
        doubtful = Counter(name for name in names.values() if name not in self._of_one_type)
        chosen = certain
        if sum(name in certain for name in names.values()) < 2 and doubtful:
            most = max(doubtful.values())
            chosen = certain | {name for name, count in doubtful.items() if count == most}
        return [child for child, name in names.items() if name in chosen]

    def _nucleus(self, unit: Unit, nucleus_count: int) -> Node:
        named = FOREST_RELATION if unit.relation == SPAN else unit.relation
        return attached(self._built[unit], "nucleus", SPAN if nucleus_count == 1 else named)

    def _satellite(self, unit: Unit) -> Node:
        if unit.relation == SPAN:
            raise self._source.error(
                f"node {unit.id} has the relname 'span', but its parent {unit.parent} is not a "
                "span group. Correct the relname or the parent.",
                unit.line,
            )
        if str(unit.relation).lower() in self._only_multinuclear:
            self._remarks.add(
                unit.line,
                "node {id} has the multinuclear relation '{name}' but no multinuc parent, so it "
                "was read as a satellite",
                id=unit.id,
                name=unit.relation,
            )
        return attached(self._built[unit], "satellite", unit.relation)

    def _warn(self, group: Unit, what: str, name: str | None = None) -> None:
        self._remarks.add(group.line, f"group {{id}} {what}", id=group.id, name=name)
