"""A tree as an indented outline, with a row for each node. It stays readable at any length."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import SPAN, Node
from rhetorica.views.canvas import CAPTION, LABEL, TEXT, Block, Canvas
from rhetorica.views.captions import caption_of, relation_label
from rhetorica.views.edges import EdgeLanes
from rhetorica.views.palette import colour_of
from rhetorica.views.signals import Cues

_STEP, _DEEPEST_INDENT, _TEXT_ROOM, _LABEL_ROOM, _GAP = 16, 640, 480, 220, 7
_GUIDE = "#c4c4c4"


class Row(NamedTuple):
    node: Node
    depth: int
    parent: Node | None = None

    @property
    def relation(self) -> str | None:
        return None if self.node.relation == SPAN else self.node.relation

    def label(self, cues: Cues) -> str:
        role = {"nucleus": "N", "satellite": "S", "root": ""}[self.node.role]
        if not (self.relation and self.parent):
            return role
        markers = cues.markers(cues.of(self.node))
        return f"{role} {relation_label(self.relation, self.parent.confidence)}{markers}"


def outline_rows(tree: Node) -> Iterator[Row]:
    pending = [Row(root, 0) for root in (tree.children[::-1] if tree.is_forest else [tree])]
    while pending:
        row = pending.pop()
        yield row
        pending += [Row(child, row.depth + 1, row.node) for child in reversed(row.node.children)]


class _Line(NamedTuple):
    """Each block comes with where it starts."""

    row: Row
    indent: float
    blocks: list[tuple[float, Block]]

    @property
    def height(self) -> float:
        return max(TEXT.leading, *(block.height + 2 for _, block in self.blocks)) + 3

    @property
    def end(self) -> float:
        return self.blocks[-1][0] + self.blocks[-1][1].width


def draw_outline(document: Document) -> str:
    rows = list(outline_rows(tree_required(document, "the outline")))
    step = min(_STEP, _DEEPEST_INDENT / max(1, *(row.depth for row in rows)))
    cues = Cues(document)
    lines = [_line(document, row, row.depth * step, cues) for row in rows]
    tops, right = [0, *accumulate(line.height for line in lines)], max(line.end for line in lines)
    at = {
        (r.node.first, r.node.last): y + TEXT.leading / 2 for r, y in zip(rows, tops, strict=False)
    }
    lanes = EdgeLanes.beside(cues.edges, at)
    canvas = Canvas(document, right + lanes.size)
    lanes.draw(canvas, right)
    # For each level above the row, how far down its guide has been drawn.
    reached: list[float] = []
    for line, top in zip(lines, tops, strict=False):
        (node, depth, _), x, middle = line.row, line.indent, top + TEXT.leading / 2
        if depth:
            corner = x - step + 2, middle
            start = corner[0], reached[depth - 1]
            canvas.path(_GUIDE, 1, "M", start, "L", corner, (max(x, corner[0]), middle))
            reached[depth - 1] = middle
        reached[depth:] = [middle + 7]
        with canvas.node(node.first, node.last):
            relation = line.row.relation
            canvas.box(x, middle - 7, 5, 14, colour_of(relation) if relation else _GUIDE)
            for left, block in line.blocks:
                y = top if block.font is TEXT else middle - block.font.leading / 2
                canvas.write(block, left, y)
    return canvas.svg(tops[-1])


def _line(document: Document, row: Row, indent: float, cues: Cues) -> _Line:
    node, blocks, x = row.node, [], indent + 5 + 4
    for text, font, room in (
        (row.label(cues), LABEL, _LABEL_ROOM),
        (caption_of(document, node), CAPTION, _LABEL_ROOM),
        ("" if node.children else document.edus[node.first].text, TEXT, _TEXT_ROOM),
    ):
        if text:
            marks = cues.marks(node.first) if font is TEXT else None
            blocks.append((x, Block.of(text, font, room, marks)))
            x += blocks[-1][1].width + _GAP
    return _Line(row, indent, blocks)
