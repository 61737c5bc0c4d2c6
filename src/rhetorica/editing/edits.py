"""The edits. Each takes a document and gives a draft, and changes nothing else.

They can be sent as JSON, with their class's name under "edit". A span is its first and last EDU.
"""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from typing import Annotated

import msgspec

from rhetorica.editing.draft import Draft
from rhetorica.errors import InputError
from rhetorica.tree.document import Document, Edu, RelationType, SecondaryEdge, Signal, edus_at
from rhetorica.tree.node import SPAN, EduRange, Node
from rhetorica.tree.pins import (
    UNDECIDED,
    Pin,
    Stretch,
    edus_in,
    inner_nodes,
    relations_for,
    stretch_of,
)
from rhetorica.tree.text import has_words

Name = Annotated[str, msgspec.Meta(min_length=1, max_length=200)]
_SPACE = re.compile(r"\s*")


class Edit(msgspec.Struct, frozen=True, tag_field="edit", forbid_unknown_fields=True):
    def on(self, document: Document) -> Draft:
        raise NotImplementedError


class Refill(Edit, frozen=True):
    """Nothing changes but what is not pinned, and perhaps the relations on offer."""

    inventory: tuple[RelationType, ...] | None = None

    def on(self, document: Document) -> Draft:
        return Draft.of(replace(document, relation_types=self.inventory or document.relation_types))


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
        return Draft.of(document).pinned(Pin((self.span[0], self.after + 1, self.span[1] + 1)))


class Attach(Edit, frozen=True):
    """The `satellite` supports the `nucleus`, along with whatever stands between the two."""

    satellite: EduRange
    nucleus: EduRange

    def on(self, document: Document) -> Draft:
        (start, end), (nucleus_start, nucleus_end) = map(_stretch, (self.satellite, self.nucleus))
        if nucleus_start < start and nucleus_end <= end:
            return Draft.of(document).pinned(Pin((nucleus_start, start, end), "NS"))
        if start <= nucleus_start and end < nucleus_end:
            return Draft.of(document).pinned(Pin((start, end, nucleus_end), "SN"))
        raise InputError("a satellite stands before or after its nucleus. Choose one beside it.")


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
        own = Pin.of(node)
        if not (parent := _parent(document, self.span)):
            return replace(draft, pins={s: p for s, p in draft.pins.items() if s != own.stretch})
        spliced, was = _spliced(Pin.of(parent), own), (own.stretch, stretch_of(parent))
        lost = sum(bool(draft.pins[s].relations) for s in was if s in draft.pins)
        return replace(draft.pinned(spliced), overruled=0 if spliced.relations else lost)


class Label(Edit, frozen=True):
    """`nucleus` counts the node's parts from 0, and is None if all are nuclei.

    With no `relation`, that stays as it is if it can. With a `part`, only that satellite gets it.
    """

    span: EduRange
    nucleus: int | None
    relation: Name | None = None
    part: int | None = None

    def on(self, document: Document) -> Draft:
        old = Pin.of(_inner_node(document, self.span))
        count = len(old.parts)
        if self.nucleus not in (None, *range(count)):
            raise InputError("the node has no such part. Open the text again.")
        roles = "".join("N" if self.nucleus in (None, n) else "S" for n in range(count))
        relations = relations_for(roles, checked_relation(self.relation)) if self.relation else ()
        if old.relations and ("S" in roles) == ("S" in old.roles):
            kept = _kept_relations(old, self.nucleus)
            pairs = enumerate(zip(relations or kept, kept, strict=True))
            is_for_all = self.part is None or "S" not in roles
            relations = tuple(
                new if is_for_all or n == self.part else was for n, (new, was) in pairs
            )
        draft = _with_lists_joined(Draft.of(document), Pin(old.gaps, roles, relations))
        if self.nucleus is None or old.roles == roles:
            return draft
        # A signal stands on the part that carries the relation, which a nucleus does not.
        satellite = old.roles.index("N") if "S" in old.roles else roles.index("S")
        moved = {edus_in(old.parts[self.nucleus]): edus_in(old.parts[satellite])}
        signals = (
            s if s.secondary_target else replace(s, source=moved.get(s.source, s.source))
            for s in draft.signals
        )
        return replace(draft, signals=tuple(signals))


class Confirm(Edit, frozen=True):
    """The node is right as it stands and, if `below`, so is all under it."""

    span: EduRange
    below: bool = False

    def on(self, document: Document) -> Draft:
        draft = Draft.of(document)
        pins = map(Pin.of, _nodes_at(document, self.span, self.below))
        return replace(draft, pins={**draft.pins, **{pin.stretch: pin for pin in pins}})


class Release(Edit, frozen=True):
    """The node and, if `below`, all under it are no longer pinned."""

    span: EduRange
    below: bool = False

    def on(self, document: Document) -> Draft:
        draft = Draft.of(document)
        freed = set(map(stretch_of, _nodes_at(document, self.span, self.below)))
        return replace(draft, pins={s: pin for s, pin in draft.pins.items() if s not in freed})


class AddSignal(Edit, frozen=True):
    """A signal vouches for its relation, which is pinned with it."""

    signal: Signal

    def on(self, document: Document) -> Draft:
        # The document itself checks the signal's node and anchors.
        draft = Draft.of(replace(document, signals=(*document.signals, self.signal)))
        parent = None if self.signal.secondary_target else _parent(document, self.signal.source)
        return draft.pinned(Pin.of(parent)) if parent else draft


class RemoveSignal(Edit, frozen=True):
    number: int

    def on(self, document: Document) -> Draft:
        kept = tuple(s for number, s in enumerate(document.signals) if number != self.number)
        return replace(Draft.of(document), signals=kept)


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
        return replace(draft, edges=(*edges, SecondaryEdge(*ends, checked_relation(self.relation))))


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
    raise InputError(f"EDUs {span[0] + 1} to {span[1] + 1} are no node with parts. Choose one.")


def _parent(document: Document, span: EduRange) -> Node | None:
    nodes = inner_nodes(document)
    return next((n for n in nodes if any((c.first, c.last) == span for c in n.children)), None)


def _nodes_at(document: Document, span: EduRange, below: bool) -> list[Node]:
    if not below:
        return [_inner_node(document, span)]
    return [
        node for node in inner_nodes(document) if span[0] <= node.first and node.last <= span[1]
    ]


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


def _with_lists_joined(draft: Draft, pin: Pin) -> Draft:
    """A list is built by attaching one item after another, and is one node in the end."""
    was_open = pin.stretch in draft.pins and not draft.pins[pin.stretch].relations
    if was_open and pin.relations and "S" not in pin.roles:
        for part in filter(None, map(draft.pins.get, pin.parts)):
            if set(part.relations) == set(pin.relations):
                pin = _spliced(pin, part)
    return replace(draft.pinned(pin), overruled=0)
