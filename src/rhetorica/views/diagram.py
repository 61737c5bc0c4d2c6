"""The diagram of rstWeb and RSTTool: a column for each EDU, and a bar for each node.

Siblings share a level. Below a node's bar come its caption and then the lines to its children.
"""

from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from rhetorica.analysis.comparison import Differences
from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import EduRange, Node
from rhetorica.views.canvas import CAPTION, LABEL, TEXT, Block, Canvas
from rhetorica.views.captions import caption_of, difference_mark, relation_label
from rhetorica.views.edges import EdgeLanes
from rhetorica.views.palette import INK, MARK, colour_of
from rhetorica.views.signals import Cues, Edge
from rhetorica.views.typesetting import width_of

_NARROWEST, _WIDEST, _GUTTER = 136, 280, 12
_ARC_HEIGHT, _FAN_HEIGHT, _BEND = 20, 22, 60
_STROKE = 1.8
_FOLDED = "#eef0f3"


class _Arc(NamedTuple):
    """A satellite's way to its nucleus. `rank` counts the satellites between the two."""

    target: float
    rank: int
    height: float
    label: Block
    label_x: float


@dataclass
class _Place:
    """`anchor` is where lines meet the node: above its central unit, or amid its nuclei."""

    node: Node
    level: int
    children: list["_Place"] = field(default_factory=list, repr=False)
    anchor: float = 0
    caption: Block = Block([], CAPTION)  # noqa: RUF009
    mark: Block = Block([], LABEL)  # noqa: RUF009
    body: Block = Block([], LABEL)  # noqa: RUF009
    arc: _Arc | None = None

    @property
    def height(self) -> float:
        return 3 + self.caption.height + self.mark.height + self.body.height

    @property
    def room_to_children(self) -> float:
        arcs = (c.arc.height + c.arc.label.height + 4 for c in self.children if c.arc)
        return self.height + max(arcs, default=_FAN_HEIGHT)


def draw_diagram(
    document: Document,
    differences: Differences | None = None,
    top: Node | None = None,
    gists: Mapping[EduRange, str] | None = None,
    cues: Cues | None = None,
) -> str:
    """All of the tree, or what lies below `top`. A node with one of the `gists` is folded."""
    differences, gists, cues = differences or {}, gists or {}, cues or Cues(document)
    places = _places(top or tree_required(document, "the diagram"), gists)
    columns = sorted((place for place in places if not place.children), key=lambda p: p.node.first)
    lefts, rights, right = {}, {}, -float(_GUTTER)
    for place in columns:
        node, gist = place.node, gists.get((place.node.first, place.node.last))
        text = gist or document.edus[node.first].text
        width = room_for("" if gist else text) - _GUTTER
        lefts[node.first] = right + _GUTTER
        rights[node.last] = right = lefts[node.first] + width
        marks, place.anchor = None if gist else cues.marks(node.first), right - width / 2
        place.body = Block.of(text, TEXT, width - 8 * bool(gist), marks)
    for place in reversed(places):
        node = place.node
        is_folded = (node.first, node.last) in gists
        caption = "+ " * is_folded + caption_of(document, node)
        place.caption = Block.of(caption, CAPTION, _NARROWEST)
        place.mark = Block.of(_mark(node, differences, is_folded), LABEL, _NARROWEST)
        if place.children:
            _join(place, cues)
    gaps = [0.0] * (places[-1].level + 1)
    for place in places:
        if place.children:
            gaps[place.level] = max(gaps[place.level], place.room_to_children)
    tops = [0, *accumulate(gaps)]
    canvas = Canvas(document, right)
    for place in places:
        span = place.node.first, place.node.last
        with canvas.node(*span, folded=span in gists, differs=span in differences):
            ends = lefts[span[0]], rights[span[1]]
            _draw_node(canvas, place, ends, tops[place.level], tops[place.level + 1])
    bottom = max(tops[place.level] + place.height for place in places)
    lanes = EdgeLanes(list(_edges_among(columns, cues)), below=True)
    lanes.draw(canvas, bottom + 3)
    return canvas.svg(bottom + lanes.size)


def _edges_among(columns: list[_Place], cues: Cues) -> Iterator[tuple[Edge, float, float]]:
    """An edge joins the middles of its ends' columns. One inside a folded column is left to it."""
    firsts, last = [column.node.first for column in columns], columns[-1].node.last
    for entry in cues.edges:
        edus = *entry.edge.source, *entry.edge.target
        if firsts[0] <= min(edus) and max(edus) <= last:
            a, b, c, d = (columns[bisect_right(firsts, edu) - 1] for edu in edus)
            if not a is b is c is d:
                yield entry, (a.anchor + b.anchor) / 2, (c.anchor + d.anchor) / 2


def room_for(text: str) -> float:
    """A column's width with its gutter. Long EDUs get wider, so that they stay about square."""
    side: float = (width_of(text, TEXT.size) * TEXT.leading) ** 0.5
    return round(min(_WIDEST, max(_NARROWEST, 1.3 * side))) + _GUTTER


def _mark(node: Node, differences: Differences, is_folded: bool) -> str:
    kinds: list[str] = list(differences.get((node.first, node.last), ()))
    below = node.walk() if is_folded and differences else ()
    if inside := sum((n.first, n.last) in differences for n in below if n is not node):
        kinds.append(f"{inside} inside")
    return difference_mark(kinds)


def _places(tree: Node, folded: Container[EduRange]) -> list[_Place]:
    """Level by level. No bar joins the trees of a forest."""
    places = [_Place(root, 0) for root in (tree.children if tree.is_forest else [tree])]
    for place in places:
        if (place.node.first, place.node.last) not in folded:
            place.children = [_Place(child, place.level + 1) for child in place.node.children]
        places += place.children
    return places


def _join(place: _Place, cues: Cues) -> None:
    children, confidence = place.children, place.node.confidence
    if place.node.is_multinuclear:
        place.anchor = (children[0].anchor + children[-1].anchor) / 2
        names = dict.fromkeys(str(child.node.relation) for child in children)
        markers = cues.markers(cues.of(*(child.node for child in children)))
        name = relation_label(", ".join(names), confidence) + markers
        place.body = Block.of(name, LABEL, 2 * _NARROWEST)
        return
    nucleus = place.node.nuclearity.index("N")
    place.anchor = children[nucleus].anchor
    for outwards in children[nucleus:], children[nucleus::-1]:
        height: float = _ARC_HEIGHT
        for rank, (inner, satellite) in enumerate(pairwise(outwards)):
            gap = abs(satellite.anchor - inner.anchor)
            name = relation_label(str(satellite.node.relation), confidence)
            name += cues.markers(cues.of(satellite.node))
            label = Block.of(name, LABEL, min(gap, 2 * _NARROWEST) - 16)
            # Near the satellite, since the middle of a long arc is far from either end.
            shift = min(gap / 2, max(_BEND + 14, label.width / 2 + 8))
            label_x = satellite.anchor + (shift if satellite.anchor < place.anchor else -shift)
            satellite.arc = _Arc(place.anchor, rank, height, label, label_x)
            height += label.height + 6


def _draw_node(
    canvas: Canvas, place: _Place, ends: tuple[float, float], top: float, next_top: float
) -> None:
    (left, right), x = ends, place.anchor
    if place.node.children and not place.children:
        canvas.box(left, top, right - left, place.height + 3, _FOLDED)
    canvas.box(left, top, right - left, place.height if not place.children else 17, None)
    canvas.path(INK, 1.4, "M", (left, top), "L", (right, top))
    y = top + 2
    for block in place.caption, place.mark, place.body:
        if block is place.mark and block.lines:
            canvas.box(x - block.width / 2 - 2, y, block.width + 4, block.height, MARK)
        canvas.write(block, x, y, centred=True)
        y += block.height
    if place.node.is_multinuclear:
        for child in place.children:
            colour = colour_of(str(child.node.relation))
            canvas.path(colour, _STROKE, "M", (x, y + 1), "L", (child.anchor, next_top - 1))
    elif place.children:
        canvas.path(INK, 1, "M", (x, y + 1), "L", (x, next_top))
    if place.arc:
        _draw_arc(canvas, place.arc, x, top, colour_of(str(place.node.relation)))


def _draw_arc(canvas: Canvas, arc: _Arc, start: float, base: float, colour: str) -> None:
    way = 1 if arc.target > start else -1
    end, top = arc.target - way * (5 if arc.rank else 7), base - arc.height
    rise = min(_BEND, abs(end - start) / 2)
    # An outer arc comes straight down, to pass the labels of those within it.
    fall = 4 if arc.rank else rise
    canvas.path(
        colour,
        _STROKE,
        *("M", (start, base - 1), "Q", (start, top), (start + way * rise, top)),
        *("L", (end - way * fall, top)),
        *(
            ("Q", (end, top), (end, top + fall), "L", (end, base - 7))
            if arc.rank
            else ("Q", (end, top), (end, base - 7))
        ),
    )
    canvas.arrowhead(colour, (end, base - 1), (0, 1))
    canvas.write(arc.label, arc.label_x, top - arc.label.height - 2, centred=True)
