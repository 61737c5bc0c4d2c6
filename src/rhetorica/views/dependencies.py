"""The dependency view: a row for each EDU, and an arrow to it from its head."""

from itertools import accumulate

from rhetorica.analysis.comparison import Differences
from rhetorica.analysis.links import links_of
from rhetorica.tree.dependencies import Arcs, head_places
from rhetorica.tree.document import Document
from rhetorica.views.canvas import CAPTION, LABEL, TEXT, Block, Canvas
from rhetorica.views.captions import difference_mark, edu_number, relation_label
from rhetorica.views.edges import EdgeLanes
from rhetorica.views.palette import MARK, colour_of
from rhetorica.views.signals import Cues

_LANE, _ALL_LANES, _TEXT_ROOM, _LABEL_ROOM, _GAP = 12, 480, 520, 180, 8


def draw_dependencies(document: Document, differences: Differences | None = None) -> str:
    arcs, differences, cues = document.arcs(), differences or {}, Cues(document)
    lanes = _lanes(arcs)
    lane_width = min(_LANE, _ALL_LANES / max(1, *lanes))
    edge = max(lanes) * lane_width + 10
    labels = {
        link.satellite.head: relation_label(link.relation, link.confidence)
        + cues.markers(link.signals)
        for link in links_of(document)
    }
    marks = [difference_mark(differences.get((edu, edu), ())) for edu in range(len(arcs))]
    columns = (
        [Block.of(labels.get(edu, "root"), LABEL, _LABEL_ROOM) for edu in range(len(arcs))],
        *([[Block.of(mark, LABEL, _LABEL_ROOM) for mark in marks]] if differences else []),
        [Block([edu_number(document, edu)], CAPTION) for edu in range(len(arcs))],
        [Block.of(e.text, TEXT, _TEXT_ROOM, cues.marks(n)) for n, e in enumerate(document.edus)],
    )
    widths = (max(block.width for block in column) + _GAP for column in columns)
    *lefts, right = accumulate(widths, initial=edge + 4)
    rows = list(zip(*columns, strict=True))
    tops = [0, *accumulate(max(block.height for block in row) + 7 for row in rows)]
    heads = head_places(document.tree) if document.tree and cues.edges else {}
    at = {node: tops[head] + TEXT.leading / 2 for node, (head, _) in heads.items()}
    secondary = EdgeLanes.beside(cues.edges, at)
    canvas = Canvas(document, right - _GAP + secondary.size)
    secondary.draw(canvas, right - _GAP)
    for edu, (arc, row) in enumerate(zip(arcs, rows, strict=True)):
        top = tops[edu]
        with canvas.node(edu, edu, differs=bool(marks[edu])):
            canvas.box(edge + 2, top - 2, right - _GAP - edge, tops[edu + 1] - top - 3, None)
            if marks[edu]:
                canvas.box(lefts[1] - 2, top + 2, row[1].width + 4, row[1].height, MARK)
            for left, block in zip(lefts, row, strict=True):
                canvas.write(block, left, top + (TEXT.leading - block.font.leading) / 2)
            if arc.head is not None:
                # Arrows leave above or below the middle of a row, where its own arrow arrives.
                way, end = 1 if edu > arc.head else -1, top + TEXT.leading / 2
                start, x = tops[arc.head] + TEXT.leading / 2 + 6 * way, lanes[edu] * lane_width
                x, bend, colour = edge - 10 - x, 5 * way, colour_of(str(arc.relation))
                canvas.path(
                    colour,
                    1.5,
                    *("M", (edge, start), "L", (x + 5, start), "Q", (x, start), (x, start + bend)),
                    *("L", (x, end - bend), "Q", (x, end), (x + 5, end), "L", (edge - 6, end)),
                )
                canvas.arrowhead(colour, (edge, end), (1, 0))
    return canvas.svg(tops[-1] - 7)


def _lanes(arcs: Arcs) -> list[int]:
    """How far out each arc runs, from 1: beyond every shorter one beside it."""
    lanes, taken = [0] * len(arcs), [0] * len(arcs)
    linked = [(edu, arc.head) for edu, arc in enumerate(arcs) if arc.head is not None]
    for edu, head in sorted(linked, key=lambda pair: abs(pair[0] - pair[1])):
        low, high = sorted((edu, head))
        lanes[edu] = 1 + max(taken[low:high])
        taken[low:high] = [lanes[edu]] * (high - low)
    return lanes
