"""From a draft to a document with a whole tree: by a parser, or with the rest left undecided."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import cast

from rhetorica.editing.draft import Draft
from rhetorica.editing.finishing import finished
from rhetorica.tree.binary import Nuclearity
from rhetorica.tree.constraints import Constraint, Given, Join, Part
from rhetorica.tree.document import Document, RelationType
from rhetorica.tree.node import SPAN, Node, attached, branch, fold, leaf, with_children
from rhetorica.tree.pins import (
    UNDECIDED,
    Pin,
    Pinned,
    Stretch,
    edus_in,
    inner_nodes,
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
        if not children:
            return node
        pin = draft.pins.get(stretch_of(node))
        # How sure the parser is means nothing where it had no say.
        confidence = None if pin and (pin.relations or pin.gaps[3:]) else node.confidence
        if rename and not (pin and pin.relations):
            for number, child in enumerate(children):
                name = rename(str(child.relation), child.role == "nucleus")
                children[number] = attached(child, child.role, name)
                confidence = None if name == UNDECIDED else confidence
        if confidence == node.confidence:
            return with_children(node, tuple(children))
        return Node(node.first, node.last, node.role, node.relation, tuple(children), confidence)

    tree = fold(parsed.tree, rebuilt)
    is_open = any(node.relation == UNDECIDED for node in tree.walk())
    offered = inventory if rename else (*inventory, *parsed.relation_types)
    document = replace(
        draft.document,
        relation_types=offered,
        expected_full=None if is_open else parsed.expected_full,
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
        kept = _fitting(draft, map(Pin.of, inner_nodes(earlier)))
        shape = replace(draft, pins={**draft.pins, **{pin.stretch: pin for pin in kept}})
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


def _fitting(draft: Draft, candidates: Iterable[Pin]) -> Iterator[Pin]:
    """Pins nest. So what clashes with any does with the smallest around one of its own gaps."""
    around: list[Pin | None] = [None] * (len(draft.document.edus) + 1)
    for start, end in sorted(draft.pins, key=lambda stretch: stretch[0] - stretch[1]):
        around[start + 1 : end] = [draft.pins[start, end]] * (end - start - 1)
    for new in candidates:
        near = draft.pins.get(new.stretch), *(around[gap] for gap in new.gaps)
        if replace(draft, pins={pin.stretch: pin for pin in near if pin}).fits(new):
            yield new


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
