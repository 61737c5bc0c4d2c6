"""A tree as an indented outline, with a row for each node. It stays readable at any length."""

from itertools import accumulate
from typing import NamedTuple

from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import SPAN, Node, descend, roots_of
from rhetorica.views.canvas import CAPTION, LABEL, TEXT, Block, Canvas
from rhetorica.views.captions import caption_of, relation_label
from rhetorica.views.edges import EdgeLanes
from rhetorica.views.palette import colour_of
from rhetorica.views.relations import Analysis, Relation, handle

_STEP, _DEEPEST_INDENT, _TEXT_ROOM, _LABEL_ROOM, _GAP = 16, 640, 480, 220, 7
_GUIDE = "#c4c4c4"


class Row(NamedTuple):
    node: Node
    depth: int
    parent: Node | None

    @property
    def relation(self) -> str | None:
        return None if self.node.relation == SPAN else self.node.relation

    def carried(self, analysis: Analysis) -> Relation | None:
        return analysis.carried_by(self.node, self.parent) if self.parent else None

    def stands_for(self, analysis: Analysis) -> Relation | None:
        """A first nucleus only takes part in the relation, which the next one's row stands for."""
        relation = self.carried(analysis)
        return relation if relation and relation.source[0] == self.node.first else None

    def label(self, analysis: Analysis) -> str:
        role = {"nucleus": "N", "satellite": "S", "root": ""}[self.node.role]
        if relation := self.stands_for(analysis):
            return f"{role} {relation.label}"
        if self.relation and self.parent:
            return f"{role} {relation_label(self.relation, self.parent.confidence)}"
        return role


def outline_rows(document: Document) -> list[Row]:
    return [Row(*place) for place in descend(roots_of(tree_required(document, "the outline")))]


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
    rows = outline_rows(document)
    step = min(_STEP, _DEEPEST_INDENT / max(1, *(row.depth for row in rows)))
    analysis = Analysis(document)
    lines = [_line(analysis, row, row.depth * step) for row in rows]
    tops, right = [0, *accumulate(line.height for line in lines)], max(line.end for line in lines)
    at = {
        (r.node.first, r.node.last): y + TEXT.leading / 2 for r, y in zip(rows, tops, strict=False)
    }
    lanes = EdgeLanes.beside(analysis.edges, at)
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
        with canvas.group(handle((node.first, node.last))):
            relation = line.row.relation
            canvas.box(x, middle - 7, 5, 14, colour_of(relation) if relation else _GUIDE)
            for left, block in line.blocks:
                y = top if block.font is TEXT else middle - block.font.leading / 2
                canvas.write(block, left, y)
    return canvas.svg(max(tops[-1], lanes.length))


def _line(analysis: Analysis, row: Row, indent: float) -> _Line:
    document, node, blocks, x = analysis.document, row.node, [], indent + 5 + 4
    for text, font, room in (
        (row.label(analysis), LABEL, _LABEL_ROOM),
        (caption_of(document, node), CAPTION, _LABEL_ROOM),
        ("" if node.children else document.edus[node.first].text, TEXT, _TEXT_ROOM),
    ):
        if text:
            marks = analysis.cues.marks(node.first) if font is TEXT else None
            blocks.append((x, Block.of(text, font, room, marks)))
            x += blocks[-1][1].width + _GAP
    return _Line(row, indent, blocks)
