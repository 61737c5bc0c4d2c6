"""A tree as an indented outline, with a row for each node. It stays readable at any length."""

from collections.abc import Iterator
from typing import NamedTuple

from rhetorica.tree.document import Document, tree_required
from rhetorica.tree.node import SPAN, Node
from rhetorica.views.canvas import CAPTION, LABEL, TEXT, Block, Canvas
from rhetorica.views.captions import caption_of, relation_label
from rhetorica.views.palette import colour_of

_STEP, _DEEPEST_INDENT, _TEXT_ROOM, _LABEL_ROOM, _GAP = 16, 640, 480, 220, 7
_GUIDE = "#c4c4c4"


class Row(NamedTuple):
    node: Node
    depth: int
    parent: Node | None = None

    @property
    def relation(self) -> str | None:
        return None if self.node.relation == SPAN else self.node.relation

    @property
    def label(self) -> str:
        role = {"nucleus": "N", "satellite": "S", "root": ""}[self.node.role]
        if not (self.relation and self.parent):
            return role
        return f"{role} {relation_label(self.relation, self.parent.confidence)}"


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
    def end(self) -> float:
        return self.blocks[-1][0] + self.blocks[-1][1].width


def draw_outline(document: Document) -> str:
    rows = list(outline_rows(tree_required(document, "the outline")))
    step = min(_STEP, _DEEPEST_INDENT / max(1, *(row.depth for row in rows)))
    lines = [_line(document, row, row.depth * step) for row in rows]
    canvas, top = Canvas(document, max(line.end for line in lines)), 0.0
    # For each level above the row, how far down its guide has been drawn.
    reached: list[float] = []
    for line in lines:
        (node, depth, _), x, middle = line.row, line.indent, top + TEXT.leading / 2
        height = max(TEXT.leading, *(block.height + 2 for _, block in line.blocks))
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
        top += height + 3
    return canvas.svg(top)


def _line(document: Document, row: Row, indent: float) -> _Line:
    node, blocks, x = row.node, [], indent + 5 + 4
    for text, font, room in (
        (row.label, LABEL, _LABEL_ROOM),
        (caption_of(document, node), CAPTION, _LABEL_ROOM),
        ("" if node.children else document.edus[node.first].text, TEXT, _TEXT_ROOM),
    ):
        if text:
            blocks.append((x, Block.of(text, font, room)))
            x += blocks[-1][1].width + _GAP
    return _Line(row, indent, blocks)
