"""From a draft to a document with a whole tree: by a parser, or with the rest left undecided."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import cast

from rhetorica.editing.draft import Draft
from rhetorica.editing.finishing import finished
from rhetorica.editing.finishing import used_relations as used_relations
from rhetorica.tree.binary import Nuclearity
from rhetorica.tree.constraints import Constraint, Given, Join, Part
from rhetorica.tree.document import Document, RelationType
from rhetorica.tree.node import SPAN, Node, attached, branch, fold, leaf
from rhetorica.tree.pins import (
    UNDECIDED,
    Pin,
    Pinned,
    Stretch,
    edus_in,
    inner_nodes,
    is_undecided,
    stretch_of,
)
from rhetorica.tree.relations import built_in_map, relation_class

Decode = Callable[[Sequence[Given]], Document]
"""Gives the draft's document with a tree that keeps these constraints."""


def filled_by(decode: Decode, draft: Draft, own_relations: bool = False) -> Document:
    """With `own_relations`, the parser's are put into the draft's inventory, or left undecided."""
    parsed = decode(list(map(_constraint, draft.pins.values())))
    assert parsed.tree
    inventory = draft.document.relation_types
    rename = translator(inventory) if own_relations and inventory else None

    def rebuilt(node: Node, children: list[Node]) -> Node:
        pin = draft.pins.get(stretch_of(node))
        # How sure the parser is means nothing where it had no say.
        confidence = None if pin and (pin.relations or pin.gaps[3:]) else node.confidence
        if rename and not (pin and pin.relations):
            names = [rename(str(child.relation), child.role == "nucleus") for child in children]
            children = [attached(c, c.role, name) for c, name in zip(children, names, strict=True)]
            confidence = None if UNDECIDED in names else confidence
        if confidence == node.confidence and all(
            a is b for a, b in zip(children, node.children, strict=True)
        ):
            return node
        return Node(node.first, node.last, node.role, node.relation, tuple(children), confidence)

    tree = fold(parsed.tree, rebuilt)
    offered = inventory if rename else (*inventory, *parsed.relation_types)
    document = replace(
        draft.document,
        relation_types=offered,
        expected_full=None if any(map(is_undecided, tree.walk())) else parsed.expected_full,
        caution=parsed.caution,
        _estimate=parsed._estimate,
        language=parsed.language,
        model=parsed.model,
        model_version=parsed.model_version,
    )
    return finished(document, tree, draft)


def left_open(draft: Draft, earlier: Document | None = None) -> Document:
    """What no pin joins is a forest at the top, and undecided below.

    The nodes of an `earlier` tree over the same EDUs stay wherever the pins allow.
    """
    shape = draft
    if earlier and earlier.edus == draft.document.edus:
        pins = dict(draft.pins)
        pins |= {p.stretch: p for p in map(Pin.of, inner_nodes(earlier)) if draft.fits(p)}
        shape = replace(draft, pins=pins)
    return finished(draft.document, _skeleton(shape.pins, len(draft.document.edus)), draft)


def translator(inventory: Iterable[RelationType]) -> Callable[[str, bool], str]:
    """From a model's relation, and whether it is multinuclear, to the inventory's nearest name."""
    names = {(kind.name.lower(), kind.multinuclear): kind.name for kind in inventory}

    @cache
    def translate(relation: str, multinuclear: bool) -> str:
        if relation == SPAN:
            return relation
        own, broad = relation.lower(), relation_class(relation)
        nearest = own, own.removeprefix(f"{broad}-"), broad, built_in_map("gum-to-rstdt")(own)
        return next(filter(None, (names.get((name, multinuclear)) for name in nearest)), UNDECIDED)

    return translate


def _constraint(pin: Pin) -> Given:
    if pin.relations or len(pin.parts) > 2:
        labelled = zip(map(edus_in, pin.parts), pin.labels(), strict=True)
        return Join(tuple(Part(*span, *label) for span, label in labelled))
    after = pin.gaps[1] - 1 if pin.parts else None
    nuclearity = cast(Nuclearity, pin.roles) or None
    return Constraint(*edus_in(pin.stretch), split_after=after, nuclearity=nuclearity)


def _skeleton(pins: Pinned, count: int) -> Node:
    stretches = {*pins, *(part for pin in pins.values() for part in pin.parts)}
    # From each EDU on, the largest node so far. Smaller ones are built first.
    largest = list(map(leaf, range(count)))

    def parts_of(stretch: Stretch) -> list[Node]:
        parts = [largest[stretch[0]]]
        while parts[-1].last + 1 < stretch[1]:
            parts.append(largest[parts[-1].last + 1])
        return parts

    for stretch in sorted(stretches, key=lambda stretch: stretch[1] - stretch[0]):
        if (parts := parts_of(stretch))[1:]:
            pin = pins.get(stretch)
            if not (pin and pin.parts):
                pin = Pin((*(part.first for part in parts), stretch[1]))
            pairs = zip(parts, pin.labels(), strict=True)
            largest[stretch[0]] = branch(attached(part, *label) for part, label in pairs)
    roots = parts_of((0, count))
    return branch(roots) if roots[1:] else roots[0]
