"""The diagram of rstWeb and RSTTool: a column for each EDU, and a bar for each node.

Siblings share a level. Below a node's bar come its caption and then the lines to its children.
"""

from bisect import bisect_right
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from rhetorica.tree.document import tree_required
from rhetorica.tree.node import EduRange, Node, roots_of
from rhetorica.views.canvas import CAPTION, LABEL, TEXT, Block, Canvas, Plate, Point
from rhetorica.views.captions import caption_of, difference_mark, relation_label
from rhetorica.views.edges import EdgeLanes
from rhetorica.views.palette import INK, colour_of
from rhetorica.views.relations import Analysis, Relation, handle
from rhetorica.views.typesetting import width_of

_NARROWEST, _WIDEST, _GUTTER = 136, 280, 12
_ARC_HEIGHT, _FAN_HEIGHT, _BEND = 20, 22, 60
_STROKE = 1.8
_FOLDED = "#eef0f3"
_BLANK = Plate.of("", "", 0)


class _Label(NamedTuple):
    plate: Plate
    x: float


class _Arc(NamedTuple):
    """A satellite's way to its nucleus. `rank` counts the satellites between the two."""

    target: float
    rank: int
    height: float


@dataclass
class _Place:
    """`anchor` is where lines meet the node: above its central unit, or amid its nuclei.

    `relation` joins it to a sibling, and `label` stands between the two. `name` is the label at the
    top of the lines that fan out to its own nuclei.
    """

    node: Node
    level: int
    children: list["_Place"] = field(default_factory=list, repr=False)
    anchor: float = 0
    caption: Block = Block([], CAPTION)  # noqa: RUF009
    inside: Block = Block([], LABEL)  # noqa: RUF009
    body: Block = Block([], TEXT)  # noqa: RUF009
    name: Plate = _BLANK
    relation: Relation | None = None
    label: _Label = _Label(_BLANK, 0)  # noqa: RUF009
    arc: _Arc | None = None

    @property
    def height(self) -> float:
        return 3 + self.caption.height + self.inside.height + self.body.height + self.name.height

    @property
    def room_to_children(self) -> float:
        rooms = (
            (child.arc.height if child.arc else _FAN_HEIGHT) + child.room_for_label
            for child in self.children
        )
        return self.height + max(rooms)

    @property
    def room_for_label(self) -> float:
        return self.label.plate.height and self.label.plate.height + 4


def draw_diagram(
    analysis: Analysis, top: Node | None = None, gists: Mapping[EduRange, str] | None = None
) -> str:
    """All of the tree, or what lies below `top`. A node with one of the `gists` is folded."""
    document, gists = analysis.document, gists or {}
    places = _places(top or tree_required(document, "the diagram"), gists)
    columns = sorted((place for place in places if not place.children), key=lambda p: p.node.first)
    lefts, rights, right = {}, {}, -float(_GUTTER)
    for place in columns:
        node, gist = place.node, gists.get((place.node.first, place.node.last))
        text = gist or document.edus[node.first].text
        width = room_for("" if gist else text) - _GUTTER
        lefts[node.first] = right + _GUTTER
        rights[node.last] = right = lefts[node.first] + width
        marks, place.anchor = None if gist else analysis.cues.marks(node.first), right - width / 2
        place.body = Block.of(text, TEXT, width - 8 * bool(gist), marks)
        if gist and (inside := analysis.differences_within(node)):
            place.inside = Block.of(difference_mark([f"{inside} inside"]), LABEL, _NARROWEST)
    for place in reversed(places):
        node = place.node
        caption = "+ " * ((node.first, node.last) in gists) + caption_of(document, node)
        place.caption = Block.of(caption, CAPTION, _NARROWEST)
        for child in place.children:
            child.relation = analysis.carried_by(child.node, node)
        if place.children:
            (_join_nuclei if node.is_multinuclear else _join_satellites)(place)
    gaps = [0.0] * (places[-1].level + 1)
    for place in places:
        if place.children:
            gaps[place.level] = max(gaps[place.level], place.room_to_children)
    tops = [0, *accumulate(gaps)]
    lanes = EdgeLanes(list(_edges_among(columns, analysis)), below=True)
    canvas = Canvas(document, max(right, lanes.length))
    for place in places:
        span, (y, next_y) = (place.node.first, place.node.last), tops[place.level : place.level + 2]
        with canvas.group(handle(span, takes_part_in=[place.relation], folded=span in gists)):
            _draw_node(canvas, place, (lefts[span[0]], rights[span[1]]), y, next_y)
        if place.arc:
            with canvas.group(handle(stands_for=place.relation)):
                _draw_arc(canvas, place, place.arc, y)
        if place.children and place.node.is_multinuclear:
            _draw_fan(canvas, place, (place.anchor, y + place.height), next_y)
    bottom = max(tops[place.level] + place.height for place in places)
    lanes.draw(canvas, bottom + 3)
    return canvas.svg(bottom + lanes.size)


def _edges_among(
    columns: list[_Place], analysis: Analysis
) -> Iterator[tuple[Relation, float, float]]:
    """An edge joins the middles of its ends' columns. One inside a folded column is left to it."""
    firsts, last = [column.node.first for column in columns], columns[-1].node.last
    for edge in analysis.edges:
        edus = *edge.source, *edge.target
        if firsts[0] <= min(edus) and max(edus) <= last:
            a, b, c, d = (columns[bisect_right(firsts, edu) - 1] for edu in edus)
            if not (a is b is c is d and a.node.children):
                yield edge, (a.anchor + b.anchor) / 2, (c.anchor + d.anchor) / 2


def room_for(text: str) -> float:
    """A column's width with its gutter. Long EDUs get wider, so that they stay about square."""
    side: float = (width_of(text, TEXT.size) * TEXT.leading) ** 0.5
    return round(min(_WIDEST, max(_NARROWEST, 1.3 * side))) + _GUTTER


def _places(tree: Node, folded: Container[EduRange]) -> list[_Place]:
    """Level by level. No bar joins the trees of a forest."""
    places = [_Place(root, 0) for root in roots_of(tree)]
    for place in places:
        if (place.node.first, place.node.last) not in folded:
            place.children = [_Place(child, place.level + 1) for child in place.node.children]
        places += place.children
    return places


def _join_nuclei(place: _Place) -> None:
    """Two nuclei have one relation. Among more, what is each one's own stands between its two."""
    first, *later = place.children
    place.anchor = (first.anchor + later[-1].anchor) / 2
    names = dict.fromkeys(str(child.node.relation) for child in place.children)
    confidence = first.relation and first.relation.link.confidence
    name, mark = relation_label(", ".join(names), confidence), ""
    for before, child in pairwise(place.children):
        if child.relation and later[1:]:
            child.label = _label(child.relation.markers, child.relation.mark, child, before)
        elif child.relation:
            name, mark = name + child.relation.markers, child.relation.mark
    place.name = Plate.of(name, mark, 2 * _NARROWEST)


def _join_satellites(place: _Place) -> None:
    children, nucleus = place.children, place.node.nuclearity.index("N")
    place.anchor = children[nucleus].anchor
    for outwards in children[nucleus:], children[nucleus::-1]:
        height: float = _ARC_HEIGHT
        for rank, (inner, satellite) in enumerate(pairwise(outwards)):
            relation = satellite.relation
            assert relation
            satellite.label = _label(relation.label, relation.mark, satellite, inner)
            satellite.arc = _Arc(place.anchor, rank, height)
            height += satellite.label.plate.height + 6


def _label(text: str, mark: str, own: _Place, neighbour: _Place) -> _Label:
    """Near its own node, since the middle of a long way is far from either end."""
    gap = abs(own.anchor - neighbour.anchor)
    plate = Plate.of(text, mark, min(gap, 2 * _NARROWEST) - 16)
    shift = min(gap / 2, max(_BEND + 14, plate.width / 2 + 8))
    return _Label(plate, own.anchor + (shift if own.anchor < neighbour.anchor else -shift))


def _draw_node(
    canvas: Canvas, place: _Place, ends: tuple[float, float], top: float, next_top: float
) -> None:
    (left, right), x = ends, place.anchor
    if place.node.children and not place.children:
        canvas.box(left, top, right - left, place.height + 3, _FOLDED)
    canvas.box(left, top, right - left, place.height if not place.children else 16, None)
    canvas.path(INK, 1.4, "M", (left, top), "L", (right, top))
    canvas.write(place.caption, x, top + 2, centred=True)
    y = top + 2 + place.caption.height
    canvas.mark(place.inside, x, y, centred=True)
    canvas.write(place.body, x, y + place.inside.height, centred=True)
    if place.children and not place.node.is_multinuclear:
        canvas.path(INK, 1, "M", (x, y + 1), "L", (x, next_top))


def _draw_fan(canvas: Canvas, place: _Place, apex: Point, base: float) -> None:
    first, *later = place.children
    drop = max(child.room_for_label for child in later)

    def draw_name() -> None:
        canvas.plate(place.name, apex[0], apex[1] - 1 - place.name.height)

    def draw_line(child: _Place) -> None:
        bend = [(child.anchor, base - 1 - drop)] * bool(drop)
        colour = colour_of(str(child.node.relation))
        canvas.path(colour, _STROKE, "M", apex, "L", *bend, (child.anchor, base - 1))

    if later[1:]:
        with canvas.group(handle(takes_part_in=[child.relation for child in later])):
            draw_name()
    for child in later:
        with canvas.group(handle(stands_for=child.relation)):
            if not later[1:]:
                draw_name()
            if child is later[0]:
                draw_line(first)
            draw_line(child)
            canvas.plate(child.label.plate, child.label.x, base - 3 - child.label.plate.height)


def _draw_arc(canvas: Canvas, place: _Place, arc: _Arc, base: float) -> None:
    start, colour = place.anchor, colour_of(str(place.node.relation))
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
    canvas.plate(place.label.plate, place.label.x, top - place.label.plate.height - 2)
