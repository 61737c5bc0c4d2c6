"""A diagram that is too wide for a screen, as parts that each fit. A part folds the next ones."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rhetorica.analysis.salience import salience
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import EduRange, Node, attached, branch, fold, with_children
from rhetorica.tree.pins import UNDECIDED
from rhetorica.views.diagram import room_for

_MOST_EDUS_WHOLE, _MOST_EDUS_NOT_WORTH_A_PART = 15, 3
# A page shrinks this much to fit a screen of 1,280 pixels.
_WIDEST_PART = 1500
_MOST_SIDE_BY_SIDE = 5
_LONGEST_GIST = 90


class Part(NamedTuple):
    """`gists` has what stands for each folded node. `above` tops the part that folds this one."""

    top: Node
    gists: dict[EduRange, str]
    above: EduRange | None


def parts_of(document: Document) -> Iterator[Part]:
    """In the order of the text, each before those that it folds."""
    tree, rooms = tree_required(document, "the diagram"), [room_for(e.text) for e in document.edus]
    if len(rooms) <= _MOST_EDUS_WHOLE:
        yield Part(tree, {}, None)
        return
    ranks = salience(document)
    waiting: list[tuple[Node, EduRange | None]] = [(fold(tree, _with_short_lists), None)]
    while waiting:
        top, above = waiting.pop()
        folded = _folded_below(top, rooms)
        yield Part(top, {(n.first, n.last): _gist(document, n, ranks) for n in folded}, above)
        waiting += [(node, (top.first, top.last)) for node in reversed(folded)]


def _with_short_lists(node: Node, children: list[Node]) -> Node:
    """A long list goes on as its own last item, so that it can be folded there."""
    while len(children) > _MOST_SIDE_BY_SIDE and "S" not in node.nuclearity:
        if node.is_forest:
            children = [attached(child, "nucleus", UNDECIDED) for child in children]
        rest = children[-_MOST_SIDE_BY_SIDE:]
        children[-_MOST_SIDE_BY_SIDE:] = [branch(rest, "nucleus", rest[0].relation)]
    return with_children(node, tuple(children))


def _folded_below(top: Node, rooms: Sequence[float]) -> list[Node]:
    """The largest nodes are unfolded first, as long as there is room."""

    def room(nodes: Sequence[Node]) -> float:
        return sum(room_for("") if node.children else rooms[node.first] for node in nodes)

    columns = _unfolded(top) if room(_unfolded(top)) <= _WIDEST_PART else list(top.children)
    while fitting := [
        node
        for node in columns
        if node.children and room(columns) - room([node]) + room(_unfolded(node)) <= _WIDEST_PART
    ]:
        largest = max(fitting, key=lambda node: node.last - node.first)
        place = next(number for number, node in enumerate(columns) if node is largest)
        columns[place : place + 1] = _unfolded(largest)
    return [node for node in columns if node.children]


def _unfolded(node: Node) -> list[Node]:
    """The columns that take its place: its children, and the EDUs of those that are small."""
    columns = []
    for child in node.children:
        is_small = child.last - child.first < _MOST_EDUS_NOT_WORTH_A_PART
        columns += [below for below in child.walk() if not below.children] if is_small else [child]
    return columns


def _gist(document: Document, node: Node, ranks: Sequence[int]) -> str:
    """Its most salient unit, with all of that unit's pieces."""
    own = range(node.first, node.last + 1)
    best = min(map(ranks.__getitem__, own))
    text = " … ".join(document.edus[edu].text for edu in own if ranks[edu] == best)
    whole_words = text[: _LONGEST_GIST + 1].rpartition(" ")[0] if text[_LONGEST_GIST:] else text
    return f"{whole_words or text[:_LONGEST_GIST]} …"
