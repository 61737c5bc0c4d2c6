"""The dependency view: a row for each EDU, and an arrow to it from its head."""

from itertools import accumulate
from typing import NamedTuple

from rhetorica.tree.dependencies import Arcs, head_places
from rhetorica.views.canvas import CAPTION, LABEL, TEXT, Block, Canvas
from rhetorica.views.captions import difference_mark, edu_number
from rhetorica.views.edges import EdgeLanes
from rhetorica.views.palette import colour_of
from rhetorica.views.relations import Analysis, differing, handle

_LANE, _GAP = 12, 8


class _Rooms(NamedTuple):
    lanes: float
    label: float
    text: float


# Two analyses share a screen, so there each label stands above its text.
_WIDE, _NARROW = _Rooms(480, 180, 520), _Rooms(110, 210, 290)


class _Row(NamedTuple):
    label: Block
    mark: Block
    number: Block
    text: Block


def draw_dependencies(analysis: Analysis) -> str:
    document, compared = analysis.document, analysis.compared
    arcs, rooms = (compared.arcs, _NARROW) if compared else (document.arcs(), _WIDE)
    lanes = _lanes(arcs)
    lane_width = min(_LANE, rooms.lanes / max(1, *lanes))
    edge = max(lanes) * lane_width + 10
    relations = {r.link.satellite.head: r for r in analysis.relations if not r.link.secondary}
    mismatches = compared.of_arcs if compared else {}
    marks = {edu: difference_mark(mismatch.kinds) for edu, mismatch in mismatches.items()}
    rows = [
        _Row(
            Block.of(relations[edu].label if edu in relations else "root", LABEL, rooms.label),
            Block.of(marks.get(edu, ""), LABEL, rooms.label),
            Block([edu_number(document, edu)], CAPTION),
            Block.of(unit.text, TEXT, rooms.text, analysis.cues.marks(edu)),
        )
        for edu, unit in enumerate(document.edus)
    ]
    label_x, label_width = edge + 4, max(row.label.width for row in rows)
    number_x = label_x if compared else label_x + label_width + _GAP
    text_x = number_x + max(row.number.width for row in rows) + _GAP
    right = max(max(text_x + row.text.width, label_x + _width_with_mark(row)) for row in rows)
    drops = [row.label.height + 2 if compared else 0 for row in rows]
    heights = (
        max(r.label.height, drop + r.text.height) for r, drop in zip(rows, drops, strict=True)
    )
    tops = [0, *accumulate(height + 7 for height in heights)]
    heads = head_places(document.tree) if document.tree and analysis.edges else {}
    at = {node: tops[head] + TEXT.leading / 2 for node, (head, _) in heads.items()}
    secondary = EdgeLanes.beside(analysis.edges, at)
    canvas = Canvas(document, right + secondary.size)
    for edu, (arc, row) in enumerate(zip(arcs, rows, strict=True)):
        top, small = tops[edu], tops[edu] + (TEXT.leading - LABEL.leading) / 2
        own = handle((edu, edu), relations.get(edu)) | differing(mismatches.get(edu))
        with canvas.group(own):
            canvas.box(edge + 2, top - 2, right - edge, tops[edu + 1] - top - 3, None)
            canvas.write(row.label, label_x, small)
            canvas.mark(row.mark, label_x + row.label.width + _GAP, small)
            canvas.write(row.number, number_x, small + drops[edu])
            canvas.write(row.text, text_x, top + drops[edu])
            if arc.head is not None:
                ends = tops[arc.head] + TEXT.leading / 2, top + TEXT.leading / 2
                x = edge - 10 - lanes[edu] * lane_width
                _draw_arrow(canvas, colour_of(str(arc.relation)), (x, edge), ends)
    secondary.draw(canvas, right)
    return canvas.svg(max(tops[-1] - 7, secondary.length))


def _width_with_mark(row: _Row) -> float:
    return row.label.width + (row.mark.width and _GAP + row.mark.width)


def _draw_arrow(
    canvas: Canvas, colour: str, across: tuple[float, float], down: tuple[float, float]
) -> None:
    """It leaves above or below the middle of its head's row, where that row's own arrow arrives."""
    (x, edge), (head, end) = across, down
    way = 1 if end > head else -1
    start, bend = head + 6 * way, 5 * way
    canvas.path(
        colour,
        1.5,
        *("M", (edge, start), "L", (x + 5, start), "Q", (x, start), (x, start + bend)),
        *("L", (x, end - bend), "Q", (x, end), (x + 5, end), "L", (edge - 6, end)),
    )
    canvas.arrowhead(colour, (edge, end), (1, 0))


def _lanes(arcs: Arcs) -> list[int]:
    """How far out each arc runs, from 1: beyond every shorter one beside it."""
    lanes, taken = [0] * len(arcs), [0] * len(arcs)
    linked = [(edu, arc.head) for edu, arc in enumerate(arcs) if arc.head is not None]
    for edu, head in sorted(linked, key=lambda pair: abs(pair[0] - pair[1])):
        low, high = sorted((edu, head))
        lanes[edu] = 1 + max(taken[low:high])
        taken[low:high] = [lanes[edu]] * (high - low)
    return lanes
