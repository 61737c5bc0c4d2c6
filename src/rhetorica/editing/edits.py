"""The edits. Each takes a document and gives a draft, and changes nothing else.

They can be sent as JSON, with their class's name under "edit". A span is its first and last EDU.
An edit names a node or a part by its span, and never by its place among others.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace
from typing import Annotated

import msgspec

from rhetorica.editing.attaching import with_satellite
from rhetorica.editing.draft import Draft, lives_on, run_of
from rhetorica.errors import InputError, listed, warn
from rhetorica.tree.document import Document, Edu, RelationType, SecondaryEdge, Signal, edus_at
from rhetorica.tree.node import SPAN, EduRange, Node
from rhetorica.tree.pins import (
    UNDECIDED,
    Pin,
    Stretch,
    inner_nodes,
    numbered,
    relations_for,
    stretch_of,
)
from rhetorica.tree.text import has_words

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]
_SPACE = re.compile(r"\s*")


class Edit(msgspec.Struct, frozen=True, tag_field="edit", forbid_unknown_fields=True):
    def on(self, document: Document) -> Draft:
        raise NotImplementedError

    def within(self, inventory: tuple[RelationType, ...]) -> "Edit":
        """As much of it as adds no relation to these."""
        return self


class Refill(Edit, frozen=True):
    """Nothing changes but what is not pinned."""

    def on(self, document: Document) -> Draft:
        return Draft.of(document)


class SplitEdu(Edit, frozen=True):
    """A new EDU starts at this character. The two halves stay together in the tree, for now."""

    offset: int

    def on(self, document: Document) -> Draft:
        return split_at(Draft.of(document), self.offset)


class MergeEdus(Edit, frozen=True):
    """The EDU takes in the next one, and keeps its own place in the tree."""

    edu: int

    def on(self, document: Document) -> Draft:
        return merged(Draft.of(document), self.edu)


class Divide(Edit, frozen=True):
    """The span is a node of two parts, of which the first ends with the EDU `after`."""

    span: EduRange
    after: int

    def on(self, document: Document) -> Draft:
        return _divided(Draft.of(document), self.span, self.after)


class Attach(Edit, frozen=True):
    """The `satellite` supports the `nucleus`, along with whatever stands between the two.

    The nucleus keeps the satellites that are pinned to it, and its own place in a pinned relation.
    """

    satellite: EduRange
    nucleus: EduRange

    def on(self, document: Document) -> Draft:
        return with_satellite(Draft.of(document), _stretch(self.satellite), _stretch(self.nucleus))


class Group(Edit, frozen=True):
    """The span is a node. With `flat`, the largest nodes inside it are its parts, as in a list."""

    span: EduRange
    flat: bool = False

    def on(self, document: Document) -> Draft:
        draft, (start, end) = Draft.of(document), _stretch(self.span)
        draft.check(start, end - 1, end)
        if not self.flat:
            return draft.pinned(Pin((start, end)))
        inside = (stretch_of(node) for node in inner_nodes(document))
        ends = dict(
            sorted((a, b) for a, b in inside if start <= a and b <= end and b - a < end - start)
        )
        gaps = [start]
        while gaps[-1] < end:
            gaps.append(ends.get(gaps[-1], gaps[-1] + 1))
        return draft.pinned(Pin(tuple(gaps), "N" * (len(gaps) - 1)))


class Ungroup(Edit, frozen=True):
    """The node's parts become its parent's. Unless their labels fit there, all are undecided."""

    span: EduRange

    def on(self, document: Document) -> Draft:
        draft, node = Draft.of(document), _inner_node(document, self.span)
        own = draft.pin_of(node)
        if not (parent := _parent(document, self.span)):
            return draft.without([own.stretch])
        spliced, was = _spliced(draft.pin_of(parent), own), (own.stretch, stretch_of(parent))
        lost = (pin for pin in map(draft.pins.get, was) if pin and not lives_on(pin, spliced))
        return draft.without(was).pinned(spliced).overruling(*lost)


class Label(Edit, frozen=True):
    """`nucleus` is one of the node's parts, or None if all are nuclei.

    With no `relation`, that stays as it is if it can. With a `part`, only that satellite gets it.
    With `after`, the node is first divided in two after that EDU.
    """

    span: EduRange
    nucleus: EduRange | None
    relation: Name | None = None
    part: EduRange | None = None
    after: int | None = None

    def on(self, document: Document) -> Draft:
        draft = Draft.of(document)
        old = draft.pin_of(_inner_node(document, self.span))
        if self.after is not None and old.gaps[1:-1] != (self.after + 1,):
            draft = _divided(draft, self.span, self.after)
            old = draft.pins[old.stretch]
        nucleus, part = _place_of(self.nucleus, old), _place_of(self.part, old)
        roles = "".join("N" if nucleus in (None, n) else "S" for n in range(len(old.parts)))
        relations = relations_for(roles, checked_relation(self.relation)) if self.relation else ()
        if old.relations and ("S" in roles) == ("S" in old.roles):
            kept = _kept_relations(old, nucleus)
            pairs = enumerate(zip(relations or kept, kept, strict=True))
            is_for_all = part is None or "S" not in roles
            relations = tuple(new if is_for_all or n == part else was for n, (new, was) in pairs)
        return _labelled(draft.offering(self._kinds()), Pin(old.gaps, roles, relations))

    def within(self, inventory: tuple[RelationType, ...]) -> Edit:
        for kind in set(self._kinds()) - set(inventory):
            raise _not_on_offer(
                kind.name, "between nuclei" if kind.multinuclear else "of a satellite"
            )
        return self

    def _kinds(self) -> list[RelationType]:
        name = self.relation and checked_relation(self.relation)
        return [RelationType(name, self.nucleus is None)] if name else []


class Confirm(Edit, frozen=True):
    """The node is right as it stands and, if `below`, so is all under it."""

    span: EduRange
    below: bool = False

    def on(self, document: Document) -> Draft:
        draft = Draft.of(document)
        pins = _vouched_for(draft, _nodes_at(document, self.span, self.below))
        return replace(draft, pins={**draft.pins, **pins})


class Release(Edit, frozen=True):
    """The node and, if `below`, all under it are no longer pinned."""

    span: EduRange
    below: bool = False

    def on(self, document: Document) -> Draft:
        freed = _nodes_at(document, self.span, self.below)
        return Draft.of(document).without(map(stretch_of, freed))


class AddSignal(Edit, frozen=True):
    """A signal vouches for its relation, which is pinned with it."""

    signal: Signal

    def on(self, document: Document) -> Draft:
        if self.signal not in document.signals:
            # The document itself checks the signal's node and anchors.
            document = replace(document, signals=(*document.signals, self.signal))
        draft = Draft.of(document)
        parent = None if self.signal.secondary_target else _parent(document, self.signal.source)
        return replace(draft, pins={**draft.pins, **_vouched_for(draft, filter(None, [parent]))})


class RemoveSignal(Edit, frozen=True):
    signal: Signal

    def on(self, document: Document) -> Draft:
        if self.signal not in (signals := list(document.signals)):
            raise InputError("that signal has been moved or removed already.")
        signals.remove(self.signal)
        return replace(Draft.of(document), signals=tuple(signals))


class SetEdge(Edit, frozen=True):
    """A secondary edge. With no `relation` it is removed, along with its signals."""

    source: EduRange
    target: EduRange
    relation: Name | None

    def on(self, document: Document) -> Draft:
        draft, ends = Draft.of(document), (self.source, self.target)
        edges = tuple(edge for edge in draft.edges if (edge.source, edge.target) != ends)
        if not self.relation:
            signals = tuple(s for s in draft.signals if (s.source, s.secondary_target) != ends)
            return replace(draft, edges=edges, signals=signals)
        if self.source == self.target:
            raise InputError("a secondary edge joins two different nodes. Choose another.")
        for end in ends:
            draft = draft.pinned(Pin(_stretch(end)))
        name = checked_relation(self.relation)
        if all(kind.name != name for kind in document.relation_types):
            draft = draft.offering([RelationType(name, False)])
        return replace(draft, edges=(*edges, SecondaryEdge(*ends, name)))

    def within(self, inventory: tuple[RelationType, ...]) -> Edit:
        if self.relation and all(kind.name != self.relation for kind in inventory):
            raise _not_on_offer(self.relation, "of any kind")
        return self


def drafted(edit: Edit, document: Document, fixed: tuple[RelationType, ...] = ()) -> Draft:
    """If some relations are `fixed`, no other can be pinned. What was pinned before stays."""
    if not fixed:
        return edit.on(document)
    if document.relation_types != fixed:
        document = replace(document, relation_types=fixed)
    return edit.within(fixed).on(document)


def left_unpinned(names: Iterable[str], outcome: str = "that stays open") -> None:
    """Tell of relations that an edit passed over."""
    if some := [f"“{name}”" for name in dict.fromkeys(names)]:
        warn(f"the relations on offer do not include {listed(some, 'or')}, so {outcome}.")


def _not_on_offer(name: str, kind: str) -> InputError:
    return InputError(f"the project has no relation “{name}” {kind}. Choose one of its own.")


def checked_relation(name: str) -> str:
    if not has_words(name) or (name := " ".join(name.split())).lower() in (SPAN, UNDECIDED):
        raise InputError(f"{name!r} cannot be a relation's name. Choose another.")
    return name


def split_at(draft: Draft, offset: int) -> Draft:
    document, text = draft.document, draft.document.text
    index = bisect_right([edu.start for edu in document.edus], offset) - 1
    edu, space = document.edus[index], _SPACE.match(text, max(0, offset))
    start, end = (
        space.end() if space else offset,
        edu.start + len(text[edu.start : offset].rstrip()),
    )
    if index < 0 or not (has_words(text[edu.start : end]) and has_words(text[start : edu.end])):
        raise InputError("an EDU can only be split between two of its words.")
    first, second = edus_at(text, [(edu.start, end), (start, edu.end)])
    edus = (*document.edus[:index], replace(first, confidence=edu.confidence), second)
    tokens = document.tokens
    if tokens and tokens[place := bisect_left(tokens, (end,)) - 1][1] > end:
        halves = (tokens[place][0], end), (start, tokens[place][1])
        tokens = (*tokens[:place], *halves, *tokens[place + 1 :])
        draft = replace(draft, document=replace(document, tokens=tokens, syntax=()))
    return draft.with_edus(
        (*edus, *document.edus[index + 1 :]), lambda gap: gap + (gap > index), index, index + 1
    )


def merged(draft: Draft, index: int) -> Draft:
    edus = draft.document.edus
    if not 0 <= index < len(edus) - 1:
        raise InputError("there is no next EDU to merge this one with.")
    first, end = edus[index], edus[index + 1].end
    joined = Edu(first.start, end, draft.document.text[first.start : end], first.confidence)
    return draft.with_edus(
        (*edus[:index], joined, *edus[index + 2 :]), lambda gap: gap - (gap > index + 1), index
    )


def _stretch(span: EduRange) -> Stretch:
    return span[0], span[1] + 1


def _inner_node(document: Document, span: EduRange) -> Node:
    for node in inner_nodes(document):
        if (node.first, node.last) == span:
            return node
    raise InputError(f"{numbered(span)} is no node with parts. Choose one that is.")


def _place_of(part: EduRange | None, pin: Pin) -> int | None:
    if part and _stretch(part) not in pin.parts:
        raise InputError(f"{numbered(part)} is no longer a part of that node. Choose one that is.")
    return pin.parts.index(_stretch(part)) if part else None


def _parent(document: Document, span: EduRange) -> Node | None:
    nodes = inner_nodes(document)
    return next((n for n in nodes if any((c.first, c.last) == span for c in n.children)), None)


def _nodes_at(document: Document, span: EduRange, below: bool) -> list[Node]:
    if not below:
        return [_inner_node(document, span)]
    return [
        node for node in inner_nodes(document) if span[0] <= node.first and node.last <= span[1]
    ]


def _vouched_for(draft: Draft, nodes: Iterable[Node]) -> dict[Stretch, Pin]:
    pairs = [(node, draft.pin_of(node)) for node in nodes]
    unlabelled = (Pin.of(node) for node, pin in pairs if not pin.relations)
    left_unpinned(kind.name for pin in unlabelled for kind in pin.kinds)
    return {pin.stretch: pin for _, pin in pairs}


def _divided(draft: Draft, span: EduRange, after: int) -> Draft:
    """Between two of a pinned node's parts, those on either side stay joined as they were."""
    new = Pin((span[0], after + 1, span[1] + 1))
    old, draft = draft.pins.get(new.stretch), draft.pinned(new)
    for part in new.parts:
        if old and after + 1 in old.gaps and (run := run_of(old, part)).roles:
            draft = draft.pinned(run)
    return draft


def _kept_relations(pin: Pin, nucleus: int | None) -> tuple[str, ...]:
    """The old nucleus gets the relation of the satellite that takes its place."""
    relations = list(pin.relations)
    if nucleus is not None:
        relations[pin.roles.index("N")], relations[nucleus] = relations[nucleus], SPAN
    return tuple(relations)


def _spliced(outer: Pin, inner: Pin) -> Pin:
    """The outer node with the inner one's parts in its place."""
    place = outer.parts.index(inner.stretch)
    gaps = (*outer.gaps[:place], *inner.gaps, *outer.gaps[place + 2 :])
    if not outer.relations:
        return Pin(gaps)
    if "S" not in outer.roles and "S" not in inner.roles:
        return Pin(gaps, "N" * (len(gaps) - 1), (outer.relations[place],) * (len(gaps) - 1))
    if outer.relations[place] != SPAN or SPAN not in inner.relations:
        return Pin(gaps)
    roles = outer.roles[:place] + inner.roles + outer.roles[place + 1 :]
    return Pin(
        gaps, roles, (*outer.relations[:place], *inner.relations, *outer.relations[place + 1 :])
    )


def _labelled(draft: Draft, pin: Pin) -> Draft:
    """A list is built by attaching one item after another, and is one node in the end."""
    own, joined = draft.pins.get(pin.stretch), []
    if own and not own.relations and pin.relations and "S" not in pin.roles:
        for part in filter(None, map(draft.pins.get, pin.parts)):
            if part.kinds == pin.kinds:
                pin = _spliced(pin, part)
                joined.append(part)
    replaced = [own] if own and own.depth <= pin.depth else []
    draft = draft.without(old.stretch for old in (*replaced, *joined)).pinned(pin)
    return replace(draft, widened=tuple((pin.stretch, part) for part in joined))
