"""Binary trees: making them, undoing that, and listing them as splits."""

from collections.abc import Container, Iterable
from typing import Literal, NamedTuple, cast

from rhetorica.tree.node import (
    SPAN,
    EduRange,
    Node,
    Role,
    attached,
    branch,
    fold,
    leaf,
    with_children,
)

Nuclearity = Literal["NS", "SN", "NN"]
Label = tuple[Nuclearity, str]
Place = tuple[Role, str | None]

FOREST_RELATION = "virtual-root"


class Split(NamedTuple):
    """An inner node of a binary tree. Its left child ends with the EDU `middle`."""

    first: int
    middle: int
    last: int
    nuclearity: Nuclearity
    relation: str


def join_forest(tree: Node) -> Node:
    """One tree from a forest: its trees become the nuclei of a `virtual-root` relation."""
    if not tree.is_forest:
        return tree
    return branch(attached(root, "nucleus", FOREST_RELATION) for root in tree.children)


def binarize(tree: Node) -> Node:
    """The right-branching binary form: (a b c) becomes (a (b c)).

    A nucleus takes its satellites nearest first, those on the right before those on the left.
    """
    return fold(join_forest(tree), _binarize_node)


def _binarize_node(node: Node, children: list[Node]) -> Node:
    if not children:
        return node
    if node.is_multinuclear:
        joined = children[-1]
        for member in reversed(children[:-1]):
            joined = branch((member, joined), "nucleus", member.relation)
    else:
        position = node.nuclearity.index("N")
        joined = children[position]
        for satellite in children[position + 1 :]:
            joined = branch((joined, satellite), "nucleus", SPAN)
        for satellite in reversed(children[:position]):
            joined = branch((satellite, joined), "nucleus", SPAN)
    return with_children(node, joined.children)


def flatten(tree: Node, keep: Container[EduRange] = ()) -> Node:
    """Undo `binarize` on multinuclear relations: (a (b c)) becomes (a b c) if one name joins all.

    ((a b) c) stays: binarising never makes it, so the grouping means something. So do the spans
    in `keep`.
    """
    members: dict[int, list[Node]] = {}
    absorbed: set[int] = set()
    nodes = list(tree.walk())
    for node in nodes:
        if id(node) in absorbed:
            continue
        chain = list(node.children)
        if node.is_multinuclear and len({child.relation for child in chain}) == 1:
            while _continues_chain(chain[-1]) and (chain[-1].first, chain[-1].last) not in keep:
                absorbed.add(id(chain[-1]))
                chain.extend(chain.pop().children)
        members[id(node)] = chain
    built: dict[int, Node] = {}
    for node in reversed(nodes):
        if id(node) not in absorbed:
            children = tuple(built.pop(id(child)) for child in members[id(node)])
            built[id(node)] = with_children(node, children)
    return built[id(tree)]


def _continues_chain(member: Node) -> bool:
    return member.is_multinuclear and all(c.relation == member.relation for c in member.children)


def splits_of(tree: Node) -> list[Split]:
    """The inner nodes of the binarised tree, parents first."""
    splits = []
    for node in binarize(tree).walk():
        if node.children:
            left, right = node.children
            relation = right.relation if left.relation == SPAN else left.relation
            nuclearity = cast(Nuclearity, node.nuclearity)
            splits.append(Split(node.first, left.last, node.last, nuclearity, str(relation)))
    return splits


def places_in(nuclearity: Nuclearity, relation: str) -> tuple[Place, Place]:
    """The role and relation of a split's left child, and those of its right one."""
    if nuclearity == "NN":
        return ("nucleus", relation), ("nucleus", relation)
    if nuclearity == "NS":
        return ("nucleus", SPAN), ("satellite", relation)
    return ("satellite", relation), ("nucleus", SPAN)


def tree_of(splits: Iterable[Split]) -> Node:
    """The binary tree with these splits, in any order. No splits make a tree of one EDU."""
    ordered = sorted(splits, key=lambda s: s.last - s.first)
    places: dict[EduRange, Place] = {}
    for first, middle, last, nuclearity, relation in ordered:
        places[first, middle], places[middle + 1, last] = places_in(nuclearity, relation)
    built = {span: Node(*span, *place) for span, place in places.items() if span[0] == span[1]}
    tree = leaf(0)
    for first, middle, last, _, _ in ordered:
        children = built.pop((first, middle)), built.pop((middle + 1, last))
        place = places.get((first, last), ("root", None))
        tree = built[first, last] = Node(first, last, *place, children)
    return tree
